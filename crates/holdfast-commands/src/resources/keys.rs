//! Which of a template's KMS keys encrypt a database.
//! Without its key, neither a database nor its snapshots can be read.

use holdfast_core::path;
use holdfast_template::{Evaluator, Node, Resource, Value};

use crate::resources::class::{ALIAS_TYPE, KEY_TYPES, ResourceClass};

pub(crate) struct Keys<'e, 't> {
    evaluator: &'e Evaluator<'t>,
    /// The template's aliases, each with its `AliasName`. A database may use an alias by that name, without a `Ref`.
    aliases: Vec<(Resource<'t>, Option<Value>)>,
}

impl<'e, 't> Keys<'e, 't> {
    pub(crate) fn new(evaluator: &'e Evaluator<'t>) -> Self {
        let aliases = evaluator.template().resources().filter(|resource| resource.type_name() == ALIAS_TYPE);
        let name = |alias: Resource<'t>| evaluator.evaluate(alias.property("AliasName")?).ok();
        Self { evaluator, aliases: aliases.map(|alias| (alias, name(alias))).collect() }
    }

    /// The keys that may encrypt the database, on either side of any condition.
    pub(crate) fn of(&self, database: Resource<'_>, class: ResourceClass) -> Vec<Resource<'t>> {
        self.at(database, class.info().storage_key)
    }

    /// The keys that a resource may name at this path.
    pub(crate) fn at(&self, resource: Resource<'_>, path: &str) -> Vec<Resource<'t>> {
        // Where a function makes all the properties, any key in it may be the one.
        let function = resource.properties().filter(|all| all.as_function().is_some());
        function.or_else(|| resource.property(path::top(path))).map(|node| self.behind(node)).unwrap_or_default()
    }

    /// The keys that a `KmsKeyId`, or the object around one, names: directly or through an alias.
    pub(crate) fn behind(&self, node: &Node) -> Vec<Resource<'t>> {
        let mut named = self.mentioned_in(node);
        let value = self.evaluator.evaluate(node).unwrap_or(Value::ABSENT);
        let sides = value.alternatives().into_iter();
        let ids: Vec<_> = sides.flat_map(|side| side.get("KmsKeyId").unwrap_or(side).alternatives()).collect();
        let is_arn_of = |id: &Value, name: &Value| {
            let end = id.parts().last().and_then(Value::as_text).zip(name.as_text());
            end.is_some_and(|(end, name)| end.strip_suffix(name).is_some_and(|rest| rest.ends_with(':')))
        };
        let used = self.aliases.iter().filter(|(alias, name)| {
            named.iter().any(|it| it.logical_id() == alias.logical_id())
                || name.as_ref().is_some_and(|name| ids.iter().any(|id| *id == name || is_arn_of(id, name)))
        });
        let targets = used.filter_map(|(alias, _)| alias.property("TargetKeyId"));
        let through_aliases: Vec<_> = targets.flat_map(|target| self.mentioned_in(target)).collect();
        named.extend(through_aliases);
        named.retain(|resource| KEY_TYPES.contains(&resource.type_name()));
        named.sort_by_key(|key| key.span());
        named.dedup_by_key(|key| key.logical_id());
        named
    }

    fn mentioned_in(&self, node: &Node) -> Vec<Resource<'t>> {
        node.references().iter().filter_map(|reference| self.evaluator.template().resource(reference.target)).collect()
    }
}
