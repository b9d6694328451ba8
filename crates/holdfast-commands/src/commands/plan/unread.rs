//! The rule for what cannot be read: it gets an entry, which is `unknown` if anything that it is made from changes.
//!
//! Its values are then unknowns with [`Cause::Unevaluated`], and a database that is given one is `unknown` too.

mod macros;

use holdfast_template::{Cause, Span, UnevaluatedKind, Value};

use super::edit::Edit;
use super::presence::Presence;
use super::update::Update;
use super::{Entry, Survivor, Verdict, native};
use crate::application::{Reason, Unread};

/// A nested stack, module, include, macro or loop whose content is not known.
struct Part {
    name: String,
    type_name: String,
    /// A clause that says what it is, and why it was not read.
    description: String,
    /// Where the new template has it.
    span: Option<Span>,
    fate: Fate,
}

enum Fate {
    Same,
    /// A stack or a module that is only added, and so can destroy nothing.
    Added,
    Retained,
    /// With a clause that says how.
    Changed(String),
}

/// An entry for each unread part of a stack. `has_departures` tells whether any stack lets go of a database, and
/// `disabled_key` names a KMS key that any stack may disable.
pub(super) fn entries(edit: &Edit<'_>, has_departures: bool, disabled_key: Option<&str>) -> Vec<Entry> {
    let children = edit.unread_children.iter().filter_map(|id| child(edit, edit.update(id)?));
    let entries = children.chain(macros::parts(edit)).map(|Part { name, type_name, description, span, fate }| {
        let mut entry = Entry { location: edit.place.locate(span), ..Entry::of_part(&edit.place, &name, &type_name) };
        let mut doubt = |change: &str| {
            entry.mark_unknown(format!("{change}, and what that does to databases is not known, since {description}."));
        };
        match fate {
            Fate::Changed(change) => doubt(&change),
            Fate::Added if has_departures => doubt("It is added while a database leaves"),
            Fate::Added => {
                entry.verdict = Verdict::Create;
                entry.assumptions.push(format!("it only adds resources; {description}"));
            }
            Fate::Retained => {
                entry.verdict = Verdict::Retain;
                entry.reasons.push("It leaves the stack with all that it holds, as its DeletionPolicy says.".into());
            }
            Fate::Same => match disabled_key {
                Some(key) => doubt(&may_use(key)),
                None => entry.assumptions.push(format!("what it stands for has not changed; {description}")),
            },
        }
        entry
    });
    entries.collect()
}

/// Makes a database `unknown` if it is given a value that an unread part may have changed.
pub(super) fn check_dependent(edit: &Edit<'_>, update: &Update<'_>, disabled_key: Option<&str>, entry: &mut Entry) {
    if !entry.is_safe {
        return;
    }
    // The cause is not shown: a password that begins with `!` and has no quotes reads as a function of that name.
    let is_unread = |value: &Value| value.causes().iter().any(|cause| matches!(cause, Cause::Unevaluated(_)));
    if let Some(change) = update.changes.iter().find(|change| !change.is_certain && is_unread(&change.new)) {
        entry.mark_unknown(format!("{} may change, and comes from something that cannot be read.", change.path));
    } else if macros::may_affect(edit, update) {
        entry.mark_unknown("It depends on a macro or an include that changes, and that cannot be read.");
    } else if let Some(unread) = macros::within(edit, update).filter(|_| update.was_deployed()) {
        match macros::changed_context(edit).or_else(|| disabled_key.map(may_use)) {
            Some(change) => entry.mark_unknown(format!("{change}, since {unread}.")),
            None => entry.assumptions.push(format!("what is expanded in its properties has not changed; {unread}")),
        }
    }
}

/// Unread text can name a key of any stack, by its alias.
fn may_use(disabled_key: &str) -> String {
    format!("It may use the KMS key {disabled_key}, which may be disabled")
}

impl<'t> Edit<'t> {
    /// Whether this resource is a nested stack or a module that was not read, and whose outputs may change.
    pub(super) fn is_unread_and_changed(&self, update: &Update<'_>) -> bool {
        self.unread_children.contains(&update.logical_id) && matches!(fate(self, update), Some(Fate::Changed(_)))
    }

    /// Why the old and the new template's child of this logical id were not read.
    fn why_unread(&self, logical_id: &str) -> [Option<&'t Unread>; 2] {
        let is_it = |it: &&Unread| is_child(it.part.kind) && it.part.name == logical_id;
        [self.place.old, self.place.new].map(|version| version?.stack.unread.iter().find(is_it))
    }
}

/// Whether a part is a resource that stands for further resources.
pub(super) fn is_child(kind: UnevaluatedKind) -> bool {
    matches!(kind, UnevaluatedKind::NestedStack | UnevaluatedKind::Module)
}

fn child(edit: &Edit<'_>, update: &Update<'_>) -> Option<Part> {
    let [old, new] = edit.why_unread(update.logical_id);
    Some(Part {
        name: update.logical_id.into(),
        type_name: update.type_name().into(),
        description: new.or(old)?.to_string(),
        span: update.after.as_ref().map(|after| after.resource.span()),
        fate: fate(edit, update)?,
    })
}

/// `None` for a child that neither side deploys, and that the new template lacks.
fn fate(edit: &Edit<'_>, update: &Update<'_>) -> Option<Fate> {
    let [old, new] = edit.why_unread(update.logical_id);
    let is_retained = update.before.as_ref().is_some_and(|before| {
        native::survivor(&edit.deletion_policy(before.resource), Survivor::Nothing) == Survivor::Database
    });
    // Tags reach a nested stack's resources, but replace none.
    let changed = update.changes.iter().filter(|change| change.property() != "Tags").map(|change| &*change.path);
    let changed = Vec::from_iter(changed).join(", ");
    let change = match update.condition.presence {
        Presence::Absent => return None,
        _ if update.condition.is_switched_off => return Some(Fate::Same),
        Presence::Arrives if new.is_some_and(|it| matches!(it.reason, Reason::Missing(_))) => "It is added".into(),
        Presence::Arrives => return Some(Fate::Added),
        Presence::Leaves if is_retained => return Some(Fate::Retained),
        Presence::Leaves => "It leaves".into(),
        Presence::MayLeave(_) => "Its condition may turn false".into(),
        Presence::Stays if !changed.is_empty() => format!("It is given another {changed}"),
        Presence::Stays if update.former_type().is_some() => "Its type changes".into(),
        Presence::Stays if old.is_some() != new.is_some() => "Only one of its two templates was read".into(),
        Presence::Stays => return Some(Fate::Same),
    };
    Some(Fate::Changed(change))
}
