//! Parameters that do not take effect when the deployment ends.

use super::super::declaration::Declaration;
use super::super::edit::Edit;
use super::super::update::Update;
use super::super::{Change, Entry};
use crate::resources::class::ResourceClass;
use crate::resources::native::{CLUSTER_GROUP_TYPE, MEMBER_GROUP_TYPE};

const CLUSTER_GROUP: &str = "DBClusterParameterGroupName";
const MEMBER_GROUP: &str = "DBParameterGroupName";
const TOKEN: &str = "RebootToken";
const UPGRADE_GROUP: &str = "DBInstanceParameterGroupName";

pub(super) fn describe(
    edit: &Edit<'_>,
    update: &Update<'_>,
    class: ResourceClass,
    (before, after): (&Declaration<'_>, &Declaration<'_>),
    entry: &mut Entry,
) {
    let is_edited = |path| before.at(path) != after.at(path) && !after.at(path).is_absent();
    if is_edited(CLUSTER_GROUP) && !class.is_custom() {
        entry.notes.push("The static parameters of its new group wait until each member is rebooted.".into());
    }
    if is_edited(UPGRADE_GROUP) && !is_edited("EngineVersion") {
        entry.notes.push(format!("{UPGRADE_GROUP} acts only in a major upgrade, so the members keep their group."));
    }
    if update.was_deployed() {
        describe_edited_groups(edit, class, (before, after), entry);
    }
}

/// Lists the edited parameters of the groups that stay attached among the database's own changes.
fn describe_edited_groups(
    edit: &Edit<'_>,
    class: ResourceClass,
    (before, after): (&Declaration<'_>, &Declaration<'_>),
    entry: &mut Entry,
) {
    let attached = |database: &Declaration<'_>| -> Vec<_> {
        let list = class.info().members.as_ref().and_then(|members| database.at(members.property).as_list());
        let members = list.unwrap_or_default().iter();
        let own = [CLUSTER_GROUP, MEMBER_GROUP].map(|property| database.at(property));
        own.into_iter().chain(members.filter_map(|member| member.get(MEMBER_GROUP))).cloned().collect()
    };
    let (old, mut seen) = (attached(before), Vec::new());
    for name in attached(after).iter().filter(|name| !name.is_absent() && old.contains(name)) {
        let group = [CLUSTER_GROUP_TYPE, MEMBER_GROUP_TYPE].map(|it| edit.named_after(name, it));
        for id in group.into_iter().flatten().map(|group| group.resource.logical_id()) {
            let changes = edit.compare(id).changes;
            let mut parameters = changes.iter().filter(|change| change.property() == "Parameters").peekable();
            if parameters.peek().is_none() || seen.contains(&id) {
                continue;
            }
            seen.push(id);
            entry.changes.extend(
                parameters
                    .map(|change| Change { property: format!("{id}.{}", change.path), ..Change::new(change, false) }),
            );
            let reboot = if !class.is_custom() {
                "CloudFormation may make in this deployment, and which interrupts service"
            } else if after.at(TOKEN).is_absent() || after.at(TOKEN) == before.at(TOKEN) {
                "Holdfast makes only if RebootToken gets a new value"
            } else {
                "Holdfast makes, since RebootToken changes"
            };
            entry.notes.push(format!("A static parameter of {id} waits for a reboot, which {reboot}."));
        }
    }
}
