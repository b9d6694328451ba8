//! CloudFormation fails a deployment that drops or changes an export while another stack imports it.

use std::collections::{BTreeMap, HashMap};

use holdfast_aws::stacks;
use holdfast_template::{Difference, Evaluator, Output, Truth, Value};

use super::changes::Comparer;
use super::crossing::{Values, exists};
use super::directory::spelling;
use super::edit::Edit;
use super::uncertainty::Uncertainty;
use super::{Entry, Report, Verdict};
use crate::application::imports::imports;
use crate::resources::class::ResourceClass;
use crate::resources::native::NativeType;

/// The `type` of an export's entry.
const TYPE: &str = "Export";

/// A name that the old or the new template exports.
pub(super) struct Export<'t> {
    name: Value,
    before: Option<Exported<'t>>,
    after: Option<Exported<'t>>,
}

struct Exported<'t> {
    output: Output<'t>,
    value: Value,
    exists: Truth,
}

/// The stacks that import an export, or why that is not known.
type Importers = Result<Vec<String>, String>;

impl<'t> Export<'t> {
    pub(super) fn all_of(edit: &Edit<'t>, outputs: &Values) -> Vec<Self> {
        let [was, is] = &edit.place.exists;
        let mut after = exported(edit.new, &outputs.after, is);
        let before = exported(edit.old, &outputs.before, was).into_iter();
        let mut all: Vec<_> = before
            .map(|(key, (name, before))| Self { name, before: Some(before), after: after.remove(&key).map(|it| it.1) })
            .collect();
        all.extend(after.into_values().map(|(name, after)| Self { name, before: None, after: Some(after) }));
        all
    }

    /// Makes it known to the stacks that are compared later.
    pub(super) fn publish(&self, values: &mut Values) {
        let Some(name) = self.name.as_text() else { return };
        values.before.extend(self.before.as_ref().map(|it| (name.into(), it.value.clone())));
        values.after.extend(self.after.as_ref().map(|it| (name.into(), it.value.clone())));
    }

    /// Whether importers would no longer get what they have.
    fn difference(&self, edit: &Edit<'_>) -> Difference {
        let Some(before) = &self.before else { return Difference::None };
        let Some(after) = &self.after else { return Difference::Certain };
        let has_rules = |type_name| NativeType::named(type_name).is_some() || ResourceClass::of(type_name).is_some();
        let types = || before.sources(edit).map(|it| it.type_name());
        match (Comparer { old: edit.old.template() }).difference(&before.value, &after.value) {
            Difference::None if after.exists != Truth::True && after.exists != before.exists => Difference::Possible,
            // Any edit of a function or a queue may change its ARN, for all that `plan` knows.
            Difference::Possible if !types().any(has_rules) => Difference::None,
            difference => difference,
        }
    }
}

impl<'t> Exported<'t> {
    /// The resources of the old template that its value is made from.
    fn sources<'e>(&self, edit: &Edit<'e>) -> impl Iterator<Item = holdfast_template::Resource<'e>> + use<'e, 't> {
        let template = edit.old.template();
        self.output.node().references().into_iter().filter_map(|it| template.resource(it.target))
    }
}

/// A template's exports, by the [`spelling`] of their names.
fn exported<'t>(
    side: &Evaluator<'t>,
    values: &BTreeMap<String, Value>,
    stack_exists: &Truth,
) -> BTreeMap<String, (Value, Exported<'t>)> {
    let all = side.template().outputs().filter_map(|output| {
        let (name, value) = (side.evaluate(output.export_name()?).ok()?, values.get(output.name())?.clone());
        let exists = stack_exists.clone().and(exists(side, output));
        (exists != Truth::False).then(|| (spelling(&name), (name, Exported { output, value, exists })))
    });
    all.collect()
}

/// The exports that the deployment may drop or change. Nothing deletes a stack that is retained, or a top-level one.
fn at_risk<'e, 't>(edits: &'e [Edit<'t>]) -> impl Iterator<Item = (&'e Edit<'t>, &'e Export<'t>)> {
    let deployed = edits.iter().filter(|it| !it.place.is_retained && (it.place.new.is_some() || !it.place.is_root()));
    let all = deployed.flat_map(|edit| edit.exports.iter().map(move |export| (edit, export)));
    all.filter(|(edit, export)| export.difference(edit) != Difference::None)
}

/// Checks against the importers that the old application has, and assumes that there is no other.
pub(super) fn check_offline(edits: &[Edit<'_>], report: &mut Report) {
    let mut importers: HashMap<_, Vec<String>> = HashMap::new();
    for edit in edits.iter().filter(|edit| edit.place.exists[0] != Truth::False) {
        for name in imports(edit.old) {
            importers.entry((edit.place.environment, name)).or_default().push(edit.place.path.to_string());
        }
    }
    for (edit, export) in at_risk(edits) {
        match importers.get(&(edit.place.environment, spelling(&export.name))) {
            Some(stacks) => flag(edit, export, Ok(stacks.clone()), report),
            None => report.assumptions.push(format!("no other stack imports {}, which goes or changes", export.name)),
        }
    }
}

/// Asks CloudFormation for the importers.
pub(super) async fn check_live(edits: &[Edit<'_>], report: &mut Report) {
    for (edit, export) in at_risk(edits).collect::<Vec<_>>() {
        let importers = match edit.place.live.zip(export.name.as_text().filter(|_| !export.name.is_secret())) {
            Some((live, name)) => stacks::importers(&live.aws, name).await.map_err(|error| error.to_string()),
            None => Err("its name is not known".into()),
        };
        if !importers.as_ref().is_ok_and(Vec::is_empty) {
            flag(edit, export, importers, report);
        }
    }
}

/// Gives the export an entry, and makes the databases behind it unsafe.
fn flag(edit: &Edit<'_>, export: &Export<'_>, importers: Importers, report: &mut Report) {
    let Some(before) = &export.before else { return };
    let (name, verb) = (&export.name, if export.after.is_some() { "change" } else { "drop" });
    let mut entry = Entry::of_part(&edit.place, before.output.name(), TYPE);
    entry.location = edit.place.locate(export.after.as_ref().map(|after| after.output.node().span()));
    match (importers.map(|it| it.join(", ")), export.difference(edit)) {
        (Ok(stacks), Difference::Certain) => entry.refuse(format!(
            "CloudFormation cannot {verb} the export {name} while it is imported by {stacks}. Keep it until a \
             deployment has removed the import; in the CDK, `exportValue` does that."
        )),
        (Ok(stacks), _) => {
            let outcome = format!("The export {name} may change, which fails while it is imported by {stacks}");
            let values = export.after.iter().flat_map(|it| [it.value.clone(), it.exists.clone().into()]);
            entry.mark_unknown(Uncertainty::new(outcome, &Vec::from_iter(values)).explain(edit));
        }
        (Err(cause), _) => entry.mark_unknown(format!(
            "CloudFormation cannot {verb} the export {name} if a stack imports it, and that is not known: {cause}."
        )),
    }
    let sources: Vec<_> = before.sources(edit).map(|it| it.logical_id()).collect();
    for database in
        report.resources.iter_mut().filter(|it| it.stack == entry.stack && sources.contains(&&*it.logical_id))
    {
        let may = if entry.verdict == Verdict::Refused { "" } else { "may " };
        database.mark_unsafe(format!("Other stacks {may}still need its export {name}."));
    }
    report.resources.push(entry);
}
