//! CloudFormation never moves a database from one stack to another: it lets go of one, and makes another.

use super::Entry;
use super::declaration::is_blank;
use super::edit::Edit;
use super::presence::Presence;
use super::update::Update;
use crate::resources::class::ResourceClass;

/// A database that holds data, with the place of its entry.
struct Database<'e, 't> {
    index: usize,
    edit: &'e Edit<'t>,
    update: &'e Update<'t>,
    class: ResourceClass,
}

/// Links each new database to one of its kind that leaves another stack. `entries` follow the edits' databases.
pub(super) fn flag(edits: &[Edit<'_>], entries: &mut [Entry]) {
    let all = edits.iter().flat_map(|edit| edit.databases().map(move |(update, class)| (edit, update, class)));
    let all = all.enumerate().map(|(index, (edit, update, class))| Database { index, edit, update, class });
    let all: Vec<_> = all.filter(Database::holds_data).collect();
    let mut departures: Vec<_> = all.iter().filter(|it| it.leaves()).collect();
    // An adoption claims its database first, so that the move is not blamed on a database that is merely new.
    let (adopting, created): (Vec<_>, Vec<_>) = all.iter().filter(|it| it.arrives()).partition(|it| it.adopts());
    for arrival in adopting.into_iter().chain(created) {
        let name = &entries[arrival.index].name;
        let has_same_name = |it: &Database<'_, '_>| name.is_some() && *name == entries[it.index].name;
        let candidates = departures
            .iter()
            .enumerate()
            .filter(|(_, it)| it.edit.place.path != arrival.edit.place.path && it.class.kind() == arrival.class.kind());
        let likeness = |it: &Database<'_, '_>| (has_same_name(it), it.update.logical_id == arrival.update.logical_id);
        let Some((at, _)) = candidates.max_by_key(|(_, it)| likeness(it)) else { continue };
        let departure = departures.swap_remove(at);
        let [from, to] = [departure, arrival].map(|it| it.edit.place.label(it.update.logical_id));
        if arrival.adopts() {
            // Holdfast lets no resource adopt a database that another still declares.
            let is_held = departure.class.is_custom() && departure.edit.place.new.is_some();
            let note = format!("If it adopts the database of {from}, that resource's stack must be deployed first.");
            entries[arrival.index].notes.extend(is_held.then_some(note));
            continue;
        }
        let outcome = if has_same_name(departure) { "fails, since the name is taken" } else { "makes a new one" };
        entries[arrival.index].mark_unsafe(format!(
            "{from} leaves its stack in the same deployment. If this is a move, CloudFormation does not take the \
             database along: it {outcome}. Leave it where it is, or retain it there and then adopt it here."
        ));
        entries[departure.index].notes.push(format!("If it moves to {to}, that is another database."));
    }
    for database in &all {
        if let Some([old, new]) = relocation(database.edit).filter(|_| !database.arrives()) {
            entries[database.index].mark_unsafe(format!(
                "Its stack moves from {old} to {new}, where the deployment makes a new, empty database."
            ));
        }
    }
}

/// The two environments of a stack whose account or region is known to change.
fn relocation<'t>(edit: &Edit<'t>) -> Option<[&'t str; 2]> {
    let [old, new] = [edit.place.old?.stack, edit.place.new?.stack];
    let differs = |key: &&str| {
        old.inputs.pseudo_parameters.get(*key).zip(new.inputs.pseudo_parameters.get(*key)).is_some_and(|(a, b)| a != b)
    };
    let environments = [old.environment.as_deref()?, new.environment.as_deref()?];
    ["AWS::AccountId", "AWS::Region"].iter().any(differs).then_some(environments)
}

impl Database<'_, '_> {
    fn holds_data(&self) -> bool {
        let mut declarations = self.update.before.iter().chain(&self.update.after);
        !self.update.condition.is_switched_off && declarations.any(|it| it.holds_data())
    }

    fn leaves(&self) -> bool {
        matches!(self.update.condition.presence, Presence::Leaves)
            && !self.edit.adoptions.is_adopted(self.update.logical_id)
    }

    fn arrives(&self) -> bool {
        matches!(self.update.condition.presence, Presence::Arrives)
            && self.edit.adoptions.source_of(self.update.logical_id).is_none()
    }

    fn adopts(&self) -> bool {
        self.class.is_custom() && self.update.after.as_ref().is_some_and(|it| is_blank(it.at("Adopt")) == Some(false))
    }
}
