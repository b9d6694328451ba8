//! Each entry of `Instances` or `Replicas` becomes a native instance.

use holdfast_core::{KindId, Members};
use holdfast_template::{Child, Draft, Node};

use super::{Builder, Natives, WAY_TO_TELL, identifier, import, is_blank, retype};
use crate::conventions::twins::native_id;

const ID: &str = "DBInstanceIdentifier";

/// An entry that is written out, perhaps as `!If [Condition, entry, !Ref AWS::NoValue]`.
struct Entry<'t> {
    name: &'t str,
    node: &'t Node,
    condition: Option<&'t str>,
}

impl<'t> Entry<'t> {
    fn read(item: &'t Node) -> Option<Self> {
        let (node, condition) = match item.as_function().map(|(name, argument)| (name, argument.one_or_many())) {
            None => (item, None),
            Some(("Fn::If", [condition, node, otherwise])) if otherwise.get("Ref")?.as_text()? == "AWS::NoValue" => {
                (node, Some(condition.as_text()?))
            }
            Some(_) => return None,
        };
        Some(Self { name: node.get("Name")?.as_text()?, node, condition })
    }
}

impl Builder<'_, '_> {
    /// Moves the list of members from the database's `properties` to `natives`, and returns what is left of it.
    /// `database` is its name, if it is deployed.
    pub(super) fn take_members(
        &mut self,
        properties: &mut Draft,
        database: Option<&str>,
        natives: &mut Natives,
    ) -> Result<Option<Child>, String> {
        let Some(list) = &self.resource_type.info.members else { return Ok(None) };
        let Some(mut items) = properties.take(list.property) else { return Ok(None) };
        let nodes = self.twin.property(list.property).and_then(Node::as_list);
        let entries = nodes.and_then(|nodes| nodes.iter().map(Entry::read).collect::<Option<Vec<_>>>());
        let entries =
            entries.ok_or_else(|| format!("a function makes its {} or a Name; write them out", list.property))?;

        for (entry, mut item) in entries.iter().zip(items.value_mut().take_where(|_| true)) {
            let mut own = Draft::map(settings_in(item.value_mut()));
            let name = own.take("Name");
            let logical_id = self.logical_id(entry.name, &natives.ejected.native);
            let id = database.map(|database| self.id_of(entry, database, natives)).transpose()?.flatten();
            self.declare_name(&mut own, (ID, entry.node.get(ID)), id.as_deref());
            self.tie(&mut own, list, properties, &natives.ejected.native);

            let mut resource = Draft::map([]);
            retype(&mut resource, list.native);
            if let Some(condition) = self.condition(entry, &logical_id, natives) {
                resource.push(Child::entry("Condition", Draft::text(condition)));
            }
            resource.push(Child::entry("Properties", own));
            let mut native = Child::entry(&logical_id, resource);
            native.annotate([item].iter().chain(&name).flat_map(Child::comments));
            natives.entries.push(native);
            natives.imports.extend(id.map(|id| import(&logical_id, list.native, ID, &id)));
            natives.ejected.members.insert(entry.name.into(), logical_id);
        }
        Ok(Some(items))
    }

    /// `adopt` names an entry after its native resource, which so gets its logical id back.
    fn logical_id(&mut self, name: &str, database: &str) -> String {
        let capitalised = |word: &str| {
            let mut letters = word.chars().filter(char::is_ascii_alphanumeric);
            letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect::<String>()
        };
        let own: String = name.split('-').map(capitalised).collect();
        let was_adopted = native_id(self.twin.logical_id()).is_some() && own == name;
        self.reserve(if was_adopted { own } else { format!("{database}{own}") })
    }

    /// The member's id, unless its condition is false.
    fn id_of(&self, entry: &Entry<'_>, database: &str, natives: &mut Natives) -> Result<Option<String>, String> {
        if !self.holds(entry.condition)? {
            return Ok(None);
        }
        let (name, declared) = (entry.name, self.source.value(entry.node.get(ID)));
        let kept = self.live().and_then(|live| live.kept_ids.get(name)).cloned();
        if let Some(id) = identifier(&declared).or(kept) {
            return Ok(Some(id));
        }
        if !is_blank(&declared) {
            return Err(format!("the id of {name} is not known; {WAY_TO_TELL}"));
        }
        let derived = format!("{database}-{}", name.to_ascii_lowercase());
        if self.source.account.is_none() {
            let message = format!("{name} is taken to be {derived}. If it was adopted under another id, pass --stack.");
            natives.notes.push(super::Note::new(self.twin.logical_id(), message));
        }
        Ok(Some(derived))
    }

    /// Adds what a native instance needs in order to belong to its database.
    fn tie(&self, own: &mut Draft, list: &Members, database: &Draft, native: &str) {
        let needs_engine = self.resource_type.kind == KindId::Cluster && own.get("Engine").is_none();
        if let Some(engine) = database.get("Engine").filter(|_| needs_engine) {
            own.push_front(Child::entry("Engine", engine.clone()));
        }
        own.push_front(Child::entry(list.owner_property, Draft::call("Ref", Draft::text(native))));
    }

    /// A resource has only one condition, so a member that depends on two gets a new one.
    fn condition(&mut self, entry: &Entry<'_>, logical_id: &str, natives: &mut Natives) -> Option<String> {
        let Some(both) = self.twin.condition().zip(entry.condition).filter(|(of_twin, own)| of_twin != own) else {
            return entry.condition.or(self.twin.condition()).map(str::to_owned);
        };
        let operand = |name| Child::item(Draft::map([Child::entry("Condition", Draft::text(name))]));
        let name = self.reserve(format!("Has{logical_id}"));
        let operands = Draft::list([both.0, both.1].map(operand));
        natives.conditions.push(Child::entry(&name, Draft::call("Fn::And", operands)));
        Some(name)
    }
}

/// Takes the properties out of an item that [`Entry::read`] accepts.
fn settings_in(item: &mut Draft) -> Vec<Child> {
    match item.get_mut("Fn::If").and_then(|sides| sides.children_mut().nth(1)) {
        Some(side) => side.value_mut().take_where(|_| true),
        None => item.take_where(|_| true),
    }
}
