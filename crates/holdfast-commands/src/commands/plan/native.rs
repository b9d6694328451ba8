//! What CloudFormation does to a cluster, an instance or a domain of its own types.

mod cluster;
mod groups;
mod settings;
mod storage;
mod upgrade;

use holdfast_template::{Error, Value};

use super::declaration::{Declaration, is_blank};
use super::directory::spelling;
use super::edit::Edit;
use super::presence::Presence;
use super::uncertainty::Uncertainty;
use super::update::Update;
use super::{Entry, Survivor, Verdict};
use crate::resources::class::{INSTANCE_TYPE, ResourceClass};
use crate::resources::native::Trigger;
use crate::resources::policies;
use crate::resources::spec::spec_of;

const SOURCES: [&str; 5] = [
    "DBClusterSnapshotIdentifier",
    "DBSnapshotIdentifier",
    "SnapshotIdentifier",
    "SourceDBClusterIdentifier",
    "SourceDBInstanceIdentifier",
];

pub(super) fn judge(edit: &Edit<'_>, update: &Update<'_>, class: ResourceClass, entry: &mut Entry) {
    match (&update.condition.presence, &update.before, &update.after) {
        (Presence::Arrives, _, Some(after)) => arrive(edit, update, after, class, entry),
        (Presence::Leaves, Some(before), _) => leave(edit, before, class, entry),
        (_, Some(before), Some(after)) if update.replacement.is_certain() => {
            replace(edit, update, (before, after), class, entry);
        }
        _ if update.changes.is_empty() && update.replacement.uncertainties.is_empty() => {}
        (_, Some(before), Some(after)) => InPlace { edit, update, class, before, after }.judge(entry),
        _ => {}
    }
    cluster::check_member(edit, update, entry);
}

fn arrive(edit: &Edit<'_>, update: &Update<'_>, after: &Declaration<'_>, class: ResourceClass, entry: &mut Entry) {
    entry.verdict = Verdict::Create;
    if let Some(holder) = holder_of_name(edit, update, after).filter(|_| !after.holds_data()) {
        return entry.refuse(format!(
            "Its name is taken by {holder}, so CloudFormation fails the deployment. Keep the logical id, or \
             give it another name."
        ));
    }
    let mut replaced = edit.departures(class).filter(|other| !edit.adoptions.is_adopted(other.logical_id));
    if let Some(other) = replaced.next().filter(|_| after.holds_data() && !update.condition.is_switched_off) {
        let shares_name = entry.name.is_some() && entry.name == edit.name_of(other.logical_id);
        let outcome = if shares_name {
            "fails, since the name is taken".into()
        } else {
            format!("makes {}", describe_new_database(after))
        };
        entry.mark_unsafe(format!(
            "{} leaves in the same deployment. If this is a rename, CloudFormation does not move the database: it \
             {outcome}. Keep the logical id, or use two deployments.",
            other.logical_id
        ));
    }
}

/// The deployed instance whose name a new one declares.
fn holder_of_name<'t>(edit: &Edit<'t>, update: &Update<'_>, after: &Declaration<'_>) -> Option<&'t str> {
    let namesakes = edit.directory.in_old(&spelling(after.at("DBInstanceIdentifier")));
    let mut instances =
        namesakes.filter_map(|it| edit.update(it.logical_id())).filter(|it| it.type_name() == INSTANCE_TYPE);
    let holder = instances.find(|it| it.was_deployed() && it.condition.remark.is_none())?;
    (!update.condition.is_switched_off).then_some(holder.logical_id)
}

fn describe_new_database(after: &Declaration<'_>) -> &'static str {
    let is_copy = SOURCES.iter().any(|key| is_blank(after.at(key)) == Some(false));
    if is_copy { "a new one from its source" } else { "a new, empty one" }
}

fn leave(edit: &Edit<'_>, before: &Declaration<'_>, class: ResourceClass, entry: &mut Entry) {
    let policy = edit.deletion_policy(before.resource);
    let by_default = if class.info().leaves_snapshot { Survivor::Snapshot } else { Survivor::Nothing };
    let survivor = without_impossible_snapshot(survivor(&policy, by_default), class);
    entry.survivor = before.holds_data().then_some(survivor);
    entry.verdict = if survivor == Survivor::Database { Verdict::Retain } else { Verdict::Delete };
    match survivor {
        Survivor::Unknown => {
            entry.mark_unknown(Uncertainty::new("It leaves, and its DeletionPolicy is unknown", &policy).explain(edit))
        }
        Survivor::Database if edit.adoptions.is_adopted(&entry.logical_id) => {
            entry.reasons.push("Holdfast has adopted it, and it keeps running.".into());
        }
        Survivor::Database => {
            entry.reasons.push("It leaves the stack and keeps running, as its DeletionPolicy says.".into())
        }
        _ if !before.holds_data() => {
            entry.reasons.push("It is a member or a replica, and holds no data of its own.".into())
        }
        Survivor::Snapshot => entry.mark_unsafe(
            "CloudFormation deletes it, and only a final snapshot remains. To keep it, first deploy with \
             DeletionPolicy: Retain.",
        ),
        Survivor::Nothing => entry.mark_unsafe(
            "CloudFormation deletes it, and no copy of its data remains. To keep it, first deploy with \
             DeletionPolicy: Retain.",
        ),
    }
    if entry.verdict == Verdict::Delete && before.at("DeletionProtection").as_bool() == Some(true) {
        entry.notes.push("While it has DeletionProtection the delete fails, and the stack then forgets it.".into());
    }
    if let Some(other) = edit.arrivals(class).next().filter(|_| before.holds_data()) {
        entry.notes.push(format!("If {} is its new logical id, that is another database.", other.logical_id));
    }
}

fn replace(
    edit: &Edit<'_>,
    update: &Update<'_>,
    (before, after): (&Declaration<'_>, &Declaration<'_>),
    class: ResourceClass,
    entry: &mut Entry,
) {
    entry.verdict = Verdict::Replace;
    for (path, trigger) in &update.replacement.causes {
        entry.reasons.push(match trigger {
            Trigger::Version => format!("{path} changes, and UpdatePolicy does not have EnableVersionUpgrade: true."),
            _ => format!("CloudFormation cannot change {path} in place."),
        });
    }
    if edit.keeps_name_through_replacement(update) {
        entry.mark_unsafe("It keeps its name, which two cannot share, so CloudFormation fails the deployment.");
    }
    if !before.holds_data() && after.holds_data() {
        return entry.mark_unsafe(format!(
            "It loses its source, and a replacement puts {} in its place.",
            describe_new_database(after)
        ));
    }
    if !before.holds_data() {
        return entry.reasons.push("It is a member or a replica, and holds no data of its own.".into());
    }
    let survivor = without_impossible_snapshot(
        survivor(&edit.new.update_replace_policy(after.resource), Survivor::Nothing),
        class,
    );
    let fate = match survivor {
        Survivor::Database => "The old one leaves the stack and keeps running",
        Survivor::Snapshot => "Of the old one, only a final snapshot remains",
        Survivor::Nothing => "The old one is deleted, and no UpdateReplacePolicy saves a copy of its data",
        Survivor::Unknown => "What remains of the old one depends on its UpdateReplacePolicy, which is unknown",
    };
    entry.survivor = Some(survivor);
    let replacement = if edit.keeps_name_through_replacement(update) { "Under another name, a" } else { "A" };
    entry.mark_unsafe(format!("{replacement} replacement puts {} in its place. {fate}.", describe_new_database(after)));
    if a_green_could_encrypt(update, after, class) {
        entry.notes.push(
            "Holdfast can encrypt it, or change its key, and keep the data: run `holdfast adopt` before this edit, then \
             make the edit with UpgradeStrategy: BlueGreen."
                .into(),
        );
    }
}

/// Whether it is replaced for nothing but encryption that is turned on or gets another key, on one of Holdfast's engines.
fn a_green_could_encrypt(update: &Update<'_>, after: &Declaration<'_>, class: ResourceClass) -> bool {
    let is_encryption = |(path, _): &(&str, _)| ["StorageEncrypted", "KmsKeyId"].contains(path);
    update.replacement.causes.iter().all(is_encryption)
        && is_blank(after.at("StorageEncrypted")) != Some(true)
        && class.resource_type().is_some_and(|twin| spec_of(twin, &after.properties).settings.has("Engine"))
}

/// A native database that changes, and is not known to be replaced.
struct InPlace<'e, 't> {
    edit: &'e Edit<'t>,
    update: &'e Update<'t>,
    class: ResourceClass,
    before: &'e Declaration<'t>,
    after: &'e Declaration<'t>,
}

impl InPlace<'_, '_> {
    fn judge(&self, entry: &mut Entry) {
        entry.verdict = Verdict::InPlace;
        let uncertainties = &self.update.replacement.uncertainties;
        if !uncertainties.is_empty() {
            return uncertainties.iter().for_each(|uncertainty| entry.mark_unknown(uncertainty.explain(self.edit)));
        }
        if self.class.is_domain() {
            upgrade::check_domain(self, entry);
            settings::check_domain(self, entry);
        } else {
            upgrade::check_rds(self, entry);
            settings::check_rds(self, entry);
        }
        if entry.verdict == Verdict::Refused {
            entry.assumptions.clear();
        }
    }

    /// The old and the new value at this path, if they may differ.
    fn of(&self, path: &str) -> Option<(&Value, &Value)> {
        Some((self.before.at(path), self.after.at(path))).filter(|(old, new)| old != new)
    }

    /// Makes the verdict `unknown`, for an `outcome` that depends on the unknown parts of `values`.
    fn doubt<'v>(&self, outcome: String, values: impl IntoIterator<Item = &'v Value>, entry: &mut Entry) {
        entry.mark_unknown(Uncertainty::new(outcome, values).explain(self.edit));
    }
}

fn number(value: &Value) -> Option<u64> {
    value.as_text()?.parse().ok()
}

/// Whether a resource of the old template keeps running once it leaves the stack.
pub(super) fn is_retained(edit: &Edit<'_>, before: &Declaration<'_>) -> bool {
    survivor(&edit.deletion_policy(before.resource), Survivor::Nothing) == Survivor::Database
}

/// A domain leaves no snapshot, whatever its policy says.
fn without_impossible_snapshot(survivor: Survivor, class: ResourceClass) -> Survivor {
    if !class.info().leaves_snapshot && survivor == Survivor::Snapshot { Survivor::Nothing } else { survivor }
}

/// What a `DeletionPolicy` or an `UpdateReplacePolicy` leaves.
pub(super) fn survivor(policy: &Result<Value, Error>, by_default: Survivor) -> Survivor {
    match policy.as_ref().map(|policy| (policy.is_absent(), policy.as_text())) {
        Ok((true, _)) => by_default,
        Ok((_, Some(text))) if policies::retains(text) => Survivor::Database,
        Ok((_, Some("Snapshot"))) => Survivor::Snapshot,
        Ok((_, Some(_))) => Survivor::Nothing,
        _ => Survivor::Unknown,
    }
}
