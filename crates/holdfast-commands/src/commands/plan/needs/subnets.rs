//! Subnets that the deployment takes from a database whose network interfaces are in them.

use holdfast_template::{Difference, Value};

use super::super::Entry;
use super::super::changes::Comparer;
use super::super::declaration::Declaration;
use super::super::locator::{Located, Locator};
use super::super::presence::Presence;
use super::super::uncertainty::Uncertainty;
use super::super::update::Update;
use super::Deletion;
use crate::resources::native::{SUBNET_GROUP_TYPE, SUBNET_TYPE};

const DOMAIN_SUBNETS: &str = "VPCOptions.SubnetIds";
const STILL_IN_USE: &str = "the delete fails or the database is cut off, since it is still in use";

pub(super) fn check(locator: Locator<'_>, update: &Update<'_>, before: &Declaration<'_>, entry: &mut Entry) {
    match &update.after {
        _ if before.is_member() => return,
        Some(after) if !matches!(update.condition.presence, Presence::Leaves) => {
            check_vpc(locator, before, after, entry);
        }
        _ => check_deletions(locator, items(before.at(DOMAIN_SUBNETS)), entry),
    }
    let Some(group) = locator.named_before(before.at("DBSubnetGroupName"), SUBNET_GROUP_TYPE) else { return };
    if let Some(deletion) = Deletion::of(group) {
        return entry.mark_unsafe(deletion.explain("subnet group", group, STILL_IN_USE));
    }
    let update = group.update();
    let Some(old) = update.before.as_ref().map(|before| before.at("SubnetIds")) else { return };
    match update.after.as_ref().map(|after| after.at("SubnetIds")) {
        Some(new) if matches!(update.condition.presence, Presence::Stays) && !update.may_be_replaced() => {
            check_members_of_group(group, (old, new), entry);
            check_deletions(group.locator, items(old).iter().filter(|it| items(new).contains(it)), entry);
        }
        _ => check_deletions(group.locator, items(old), entry),
    }
}

/// RDS lets a subnet leave a group only while no instance is in it, and no template says where the instances are.
fn check_members_of_group(group: Located<'_>, (old, new): (&Value, &Value), entry: &mut Entry) {
    let dropped: Vec<_> = items(old).iter().filter(|subnet| !items(new).contains(subnet)).collect();
    if dropped.is_empty() {
        return;
    }
    let edit = group.locator.edit;
    let comparer = Comparer { old: edit.old.template() };
    let is_gone = |subnet: &Value| items(new).iter().all(|it| comparer.difference(subnet, it) == Difference::Certain);
    if old.as_list().and(new.as_list()).is_some() && items(old).iter().all(is_gone) {
        entry.refuse(format!(
            "Every subnet leaves its subnet group {group}, and RDS refuses to drop one that is in use. Keep them; to \
             move, restore a snapshot into a second database."
        ));
    } else if new.as_list().is_some() && dropped.iter().all(|subnet| is_gone(subnet)) {
        entry.mark_unknown(format!(
            "Its subnet group {group} loses {}, which RDS refuses if an instance is there. Keep the subnet, or look up \
             the instances' availability zones first.",
            Vec::from_iter(dropped.iter().map(ToString::to_string)).join(", ")
        ));
    } else {
        let outcome = format!("Its subnet group {group} may lose a subnet that is in use, which RDS refuses");
        entry.mark_unknown(Uncertainty::new(outcome, [old, new]).explain(edit));
    }
}

/// A domain can move to other subnets, but only within its VPC.
fn check_vpc(locator: Locator<'_>, before: &Declaration<'_>, after: &Declaration<'_>, entry: &mut Entry) {
    let subnet = items(before.at(DOMAIN_SUBNETS)).iter().find_map(|it| locator.named_before(it, SUBNET_TYPE));
    let new = items(after.at(DOMAIN_SUBNETS)).iter().find_map(|it| locator.named_after(it, SUBNET_TYPE));
    let (Some(subnet), Some(old), Some(new)) = (subnet, subnet.and_then(Located::before), new) else { return };
    let comparer = Comparer { old: subnet.locator.edit.old.template() };
    if comparer.difference(old.at("VpcId"), new.at("VpcId")) == Difference::Certain {
        entry.refuse(
            "Its new subnets are in another VPC, to which a domain cannot move. Restore a snapshot into a second \
             domain.",
        );
    }
}

fn check_deletions<'v>(locator: Locator<'_>, subnets: impl IntoIterator<Item = &'v Value>, entry: &mut Entry) {
    for subnet in subnets.into_iter().filter_map(|subnet| locator.named_before(subnet, SUBNET_TYPE)) {
        if let Some(deletion) = Deletion::of(subnet) {
            entry.mark_unsafe(deletion.explain("subnet", subnet, STILL_IN_USE));
        }
    }
}

/// A list's items. A list that is unknown as a whole counts as one item.
fn items(value: &Value) -> &[Value] {
    value.as_list().unwrap_or(if value.is_absent() { &[] } else { std::slice::from_ref(value) })
}
