//! Parameter and option groups, each of which fits one major version.

use holdfast_core::rds;
use holdfast_template::Value;

use super::super::Entry;
use super::super::declaration::{Declaration, is_blank};
use super::super::directory::spelling;
use super::InPlace;
use super::upgrade::{VERSION, engine, read};
use crate::resources::class::ResourceClass;
use crate::resources::native::{CLUSTER_GROUP_TYPE, MEMBER_GROUP_TYPE, OPTION_GROUP_TYPE};

/// A property that attaches a group.
struct Slot {
    property: &'static str,
    type_name: &'static str,
    /// The group's property that ends in the major version.
    family: &'static str,
}

const CLUSTER: Slot = Slot { property: "DBClusterParameterGroupName", type_name: CLUSTER_GROUP_TYPE, family: "Family" };
const INSTANCE: Slot = Slot { property: "DBParameterGroupName", type_name: MEMBER_GROUP_TYPE, family: "Family" };
/// The group that a cluster's major upgrade gives every member.
const MEMBERS: Slot = Slot { property: "DBInstanceParameterGroupName", ..INSTANCE };
const OPTIONS: Slot = Slot { property: "OptionGroupName", type_name: OPTION_GROUP_TYPE, family: "MajorEngineVersion" };

/// Checks the groups of a cluster, or of an instance that is no member.
pub(super) fn check(change: &InPlace<'_, '_>, is_major: bool, entry: &mut Entry) {
    let is_instance = matches!(change.class, ResourceClass::Instance);
    for slot in if is_instance { &[INSTANCE, OPTIONS][..] } else { &[CLUSTER] } {
        let (property, old, new) = (slot.property, change.before.at(slot.property), change.after.at(slot.property));
        if is_major && is_custom(old) && (old == new || is_blank(new) == Some(true)) {
            entry.refuse(format!("A major upgrade needs a group of the new version in {property}. Name a second one."));
        } else if old != new || (is_major && !is_instance) {
            // An instance's handler sends only a group that changes, and RDS then swaps one default for another.
            check_fit(change, slot, change.after, entry);
        }
    }
    if is_major && !is_instance {
        check_upgrade_of_members(change, entry);
    }
}

pub(super) fn check_member(change: &InPlace<'_, '_>, entry: &mut Entry) {
    let cluster = change.edit.cluster_of(change.after).and_then(|cluster| cluster.after.as_ref());
    if let Some(cluster) = cluster.filter(|_| change.of(INSTANCE.property).is_some()) {
        check_fit(change, &INSTANCE, cluster, entry);
    }
}

/// The cluster's handler passes the members' new group to the upgrade only if its property changes too.
fn check_upgrade_of_members(change: &InPlace<'_, '_>, entry: &mut Entry) {
    if change.of(MEMBERS.property).is_some_and(|(_, new)| is_blank(new) != Some(true)) {
        return check_fit(change, &MEMBERS, change.after, entry);
    }
    let mut members = change.edit.native_members(change.update.logical_id);
    if let Some(member) = members.find(|it| it.before.as_ref().is_some_and(|it| is_custom(it.at(INSTANCE.property)))) {
        entry.refuse(format!(
            "Its member {} has a custom parameter group, so a major upgrade needs {} on the cluster, changed to a \
             group of the new version. After `holdfast adopt`, Holdfast takes it from the members.",
            member.logical_id, MEMBERS.property
        ));
    }
}

/// Refuses a group whose family is not that of the version which `database` declares.
fn check_fit(change: &InPlace<'_, '_>, slot: &Slot, database: &Declaration<'_>, entry: &mut Entry) {
    let (property, name, declared) = (slot.property, change.after.at(slot.property), database.at(VERSION));
    let engine = engine(database);
    if is_blank(name) == Some(true) {
        return;
    }
    // The name of a group that may be replaced is unknown, but its `Ref` still tells which group it is.
    let referred = || {
        let logical_id = change.after.resource.property(property)?.get("Ref")?.as_text()?;
        change.edit.update(logical_id)?.after.clone()
    };
    let family = match change.edit.named_after(name, slot.type_name).or_else(referred) {
        Some(group) => group.at(slot.family).clone(),
        None if name.as_text().is_some_and(|name| !rds::is_custom_group(name)) => name.clone(),
        None => Value::ABSENT,
    };
    let Some(version) = read(declared, |text| rds::engine_version(&engine, text)) else {
        return check_family_stays(change, slot, (&family, declared), entry);
    };
    match family.as_text().and_then(|family| rds::fits_family(&engine, &version, family)) {
        Some(true) => {}
        Some(false) => entry.refuse(format!(
            "The group in {property} is for {family}, and does not fit {VERSION} {declared}. Change the two together."
        )),
        None => entry.assumptions.push(format!("the group in {property} fits {VERSION} {declared}")),
    }
}

/// Where the templates do not tell the version, the old group's family is the one that is known to fit.
fn check_family_stays(change: &InPlace<'_, '_>, slot: &Slot, (family, version): (&Value, &Value), entry: &mut Entry) {
    let (edit, property) = (change.edit, slot.property);
    let groups = edit.directory.in_old(&spelling(change.before.at(property)));
    let group =
        groups.filter(|it| it.type_name() == slot.type_name).find_map(|it| edit.compare(it.logical_id()).before);
    if group.is_some_and(|old| !family.is_absent() && old.at(slot.family) != family) {
        change.doubt(format!("The group in {property} is now for {family}, which may not fit it"), [version], entry);
    }
}

/// Whether the value surely names a group that is not AWS's own. Its option groups are called `default:…`.
fn is_custom(group: &Value) -> bool {
    let is_default = |side: &&Value| {
        let start = side.parts().first().and_then(Value::as_text);
        start.is_some_and(|name| !rds::is_custom_group(name) || name.starts_with("default:"))
    };
    is_blank(group) == Some(false) && !group.alternatives().iter().any(is_default)
}
