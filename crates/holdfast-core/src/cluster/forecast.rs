//! The cluster that a template stands for, and what is taken for granted about RDS.

use std::collections::BTreeMap;

use super::member_properties::MEMBER_GROUP;
use super::properties::{CLUSTER_GROUP, POSTGRESQL};
use super::{
    Action, Cluster, Facts, Group, Hop, Level, Live, Member, Pending, Purpose, Release, Source, SourceId, Status,
    declared_members, green_prerequisites, is_major_upgrade,
};
use crate::forecast::{DeclaredGroup, Foreseeable, Premises, Sketch, reply};
use crate::property::Settings;
use crate::{Next, Plan, Tags, Version, tags};

const AVAILABLE: &str = "available";

impl Foreseeable for Cluster {
    fn anticipate(groups: &BTreeMap<Group, DeclaredGroup>) -> Facts {
        let mut facts = Facts::default();
        for (group, declared) in groups.iter().filter(|(_, declared)| declared.family.is_some()) {
            facts.families.answer(group.clone(), declared.family.clone());
            if group.level == Level::Cluster {
                facts.parameters.answer(group.name.clone(), declared.parameters.clone().unwrap_or_else(replicating));
            }
        }
        facts
    }

    fn imagine(premises: &mut Premises<'_>, sketch: &Sketch) -> Live {
        let own = declared_members(&sketch.spec, premises.name).into_iter().map(|declared| {
            let tags = premises.tags(sketch, &declared.id, tags::declared_in(declared.settings));
            member(&declared.id, declared.settings, tags)
        });
        let mut members: Vec<_> = own.collect();
        for (id, settings) in &sketch.native_members {
            if members.iter().all(|member| member.id != *id) {
                members.push(member(id, settings, tags::declared_in(settings)));
            }
        }
        if members.is_empty() && premises.upgrade().is_some() && !premises.request.spec.settings.has("Instances") {
            premises.assume("the cluster has a member, which neither template declares");
            members.push(member("(undeclared)", &Settings::new(), Tags::new()));
        }
        if let Some(first) = members.first_mut() {
            first.is_writer = true;
        }
        Live {
            database: premises.database(sketch),
            status: Status::new(AVAILABLE),
            pending: Pending::default(),
            members,
            unsupported: None,
            has_cross_region_replica: false,
            deployment: None,
            foreign_deployment: None,
        }
    }

    fn suppose(premises: &mut Premises<'_>, facts: &mut Facts) -> bool {
        reply(&mut facts.releases, |asked| asked.version.iter().map(|version| release(premises, version)).collect())
            || reply(&mut facts.offers, |_| {
                premises.assume("AWS offers each instance class on each version");
                true
            })
            || reply(&mut facts.families, |group| Some(family_of_group(premises, group)))
            || reply(&mut facts.parameters, |group| parameters(premises, group))
            || reply(&mut facts.sources, |id| source(premises, id))
            || reply(&mut facts.events, |_| Vec::new())
            || reply(&mut facts.member_events, |_| Vec::new())
            || reply(&mut facts.instances, |_| None)
    }

    fn review(premises: &mut Premises<'_>, plan: &Plan) {
        let Next::Act(actions) = &plan.next else { return };
        if actions.iter().any(|action| matches!(action, crate::Action::Cluster(Action::Failover { .. }))) {
            premises.assume("the first member is the writer");
        }
    }
}

fn member(id: &str, settings: &Settings, tags: Tags) -> Member {
    Member {
        id: id.into(),
        arn: id.into(),
        status: Status::new(AVAILABLE),
        is_writer: false,
        settings: settings.clone(),
        tags,
        has_pending_changes: false,
        cluster_group_needs_reboot: false,
        own_group_needs_reboot: false,
    }
}

fn release(premises: &mut Premises<'_>, version: &Version) -> Release {
    let mut hops = Vec::new();
    match premises.upgrade() {
        Some((from, to)) if from == *version => {
            premises.assume(format!("AWS offers {from} to {to} as one hop; it may take several, or have no route"));
            if to.satisfies(&from) {
                premises.assume(format!("the live version behind {from} is older than {to}; otherwise it stays"));
            }
            hops.push(Hop { is_major: is_major_upgrade(&from, &to), to });
        }
        None if premises.sketch.is_none() => premises.assume(format!("AWS offers {version}")),
        _ => {}
    }
    Release { version: version.clone(), family: family(version), hops }
}

/// How RDS names a version's family. The two engines share no major version.
fn family(version: &Version) -> String {
    match version.numbers() {
        [5, 6, ..] => "aurora5.6".into(),
        [major @ ..9, minor, ..] => format!("aurora-mysql{major}.{minor}"),
        [9, minor, ..] => format!("{POSTGRESQL}9.{minor}"),
        [major, ..] => format!("{POSTGRESQL}{major}"),
        [] => String::new(),
    }
}

fn family_of_group(premises: &mut Premises<'_>, group: &Group) -> String {
    let declared = premises.groups.get(group).and_then(|declared| declared.family.clone());
    if let Some(family) = declared.filter(|_| !premises.live_version().numbers().is_empty()) {
        return family;
    }
    if premises.sketch.is_some_and(|sketch| sketch.spec.version().is_some() && is_attached(premises, sketch, group)) {
        return family(&premises.live_version());
    }
    premises.assume(format!("the parameter group {} exists, and fits the version", group.name));
    family(premises.request.spec.version().unwrap_or(&premises.live_version()))
}

fn is_attached(premises: &Premises<'_>, sketch: &Sketch, group: &Group) -> bool {
    let name = Some(group.name.as_str());
    match group.level {
        Level::Cluster => sketch.spec.settings.text(CLUSTER_GROUP) == name,
        Level::Member => {
            declared_members(&sketch.spec, premises.name).iter().any(|member| member.group() == name)
                || sketch.native_members.iter().any(|(_, settings)| settings.text(MEMBER_GROUP) == name)
        }
    }
}

fn parameters(premises: &mut Premises<'_>, name: &str) -> BTreeMap<String, String> {
    let declared = premises.groups.get(&Group { level: Level::Cluster, name: name.into() });
    declared.and_then(|declared| declared.parameters.clone()).unwrap_or_else(|| {
        premises.assume(format!("the parameter group {name} turns on the replication that blue/green needs"));
        replicating()
    })
}

fn replicating() -> BTreeMap<String, String> {
    green_prerequisites::REPLICATION.map(|(parameter, on)| (parameter.into(), on.into())).into()
}

/// A snapshot that the request is to take does not exist yet. Any other source does.
fn source(premises: &mut Premises<'_>, id: &SourceId) -> Option<Source> {
    let (SourceId::Snapshot(name) | SourceId::Cluster(name)) = id;
    if *name == Purpose::BeforeUpgrade.snapshot_name(premises.name, premises.request) {
        return None;
    }
    premises.assume(format!("{name} exists, with the declared engine, version and encryption"));
    let settings = &premises.request.spec.settings;
    Some(Source {
        status: Status::new(AVAILABLE),
        engine: settings.text("Engine").unwrap_or_default().into(),
        version: premises.live_version(),
        master_username: None,
        is_encrypted: settings.is_on("StorageEncrypted"),
    })
}
