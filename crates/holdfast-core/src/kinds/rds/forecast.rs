//! The database that a template stands for, and what a plan without AWS takes for granted about RDS.

use std::collections::BTreeMap;

use super::green::prerequisites::REPLICATION;
use super::properties::{MEMBER_GROUP, OPTION_GROUP};
use super::{
    Facts, Group, Hop, Level, Live, Member, Pending, Purpose, RdsKind, Release, Source, SourceId, Status,
    declared_members, reboots,
};
use crate::model::{Settings, Tags, Version};
use crate::planning::forecast::{DeclaredDatabase, DeclaredGroup, Premises, reply};
use crate::properties::declared_tags;

const AVAILABLE: &str = "available";

pub(crate) fn anticipate<K: RdsKind>(groups: &BTreeMap<Group, DeclaredGroup>) -> Facts {
    let mut facts = Facts { edited_groups: groups.keys().cloned().collect(), ..Facts::default() };
    for (group, declared) in groups.iter().filter(|(_, declared)| declared.family.is_some()) {
        facts.families.answer(group.clone(), declared.family.clone());
        if group.level == K::GROUP.0 {
            facts.parameters.answer(group.name.clone(), declared.parameters.clone().unwrap_or_else(replicating));
        }
    }
    facts
}

pub(crate) fn assumed_live(premises: &mut Premises<'_>, old: &DeclaredDatabase) -> Live {
    let own = declared_members(&old.spec, premises.name).into_iter().map(|declared| {
        let tags = premises.tags(old, &declared.id, declared_tags(declared.settings));
        member(&declared.id, declared.settings, tags)
    });
    let mut members: Vec<_> = own.collect();
    for (id, settings) in &old.native_members {
        if members.iter().all(|member| member.id != *id) {
            members.push(member(id, settings, declared_tags(settings)));
        }
    }
    if reboots::has_new_token(premises.request) {
        premises.assume("every instance waits for a reboot; one that does not gets none");
        members.iter_mut().for_each(|member| member.own_group_needs_reboot = true);
    }
    Live {
        database: premises.database(old),
        status: Status::new(AVAILABLE),
        pending: Pending::default(),
        members,
        unsupported: None,
        has_cross_region_replica: false,
        deployment: None,
        foreign_deployment: None,
    }
}

pub(crate) fn suppose<K: RdsKind>(premises: &mut Premises<'_>, facts: &mut Facts) -> bool {
    reply(&mut facts.releases, |asked| asked.version.iter().map(|version| release::<K>(premises, version)).collect())
        || reply(&mut facts.offers, |_| {
            premises.assume("AWS offers each instance class on each version");
            true
        })
        || reply(&mut facts.families, |group| Some(family_of_group::<K>(premises, group)))
        || reply(&mut facts.parameters, |group| parameters::<K>(premises, group))
        || reply(&mut facts.sources, |id| source(premises, id))
        || reply(&mut facts.sizes, |_| None)
        || reply(&mut facts.events, |_| Vec::new())
        || reply(&mut facts.member_events, |_| Vec::new())
        || reply(&mut facts.instances, |_| None)
}

pub(crate) fn member(id: &str, settings: &Settings, tags: Tags) -> Member {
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

fn release<K: RdsKind>(premises: &mut Premises<'_>, version: &Version) -> Release {
    let mut hops = Vec::new();
    match premises.upgrade() {
        Some((from, to)) if from == *version => {
            premises.assume(format!("AWS offers {from} to {to} as one hop; it may take several, or have no route"));
            if to.satisfies(&from) {
                premises.assume(format!("the live version behind {from} is older than {to}; otherwise it stays"));
            }
            hops.push(Hop { is_major: K::is_major_upgrade(engine(premises), &from, &to), to });
        }
        None if premises.old.is_none() => premises.assume(format!("AWS offers {version}")),
        _ => {}
    }
    Release { version: version.clone(), family: K::family(engine(premises), version), hops }
}

fn family_of_group<K: RdsKind>(premises: &mut Premises<'_>, group: &Group) -> String {
    let declared = premises.groups.get(group).and_then(|declared| declared.family.clone());
    if let Some(family) = declared.filter(|_| !premises.live_version().numbers().is_empty()) {
        return family;
    }
    if premises.old.is_some_and(|old| old.spec.version().is_some() && is_attached::<K>(premises, old, group)) {
        return K::family(engine(premises), &premises.live_version());
    }
    let sort = if group.level == Level::Option { "option" } else { "parameter" };
    premises.assume(format!("the {sort} group {} exists, and fits the version", group.name));
    K::family(engine(premises), premises.request.spec.version().unwrap_or(&premises.live_version()))
}

fn is_attached<K: RdsKind>(premises: &Premises<'_>, old: &DeclaredDatabase, group: &Group) -> bool {
    let name = Some(group.name.as_str());
    let is_in = |key, settings: &Settings| settings.text(key) == name;
    let is_a_members = |key| {
        declared_members(&old.spec, premises.name).iter().any(|member| is_in(key, member.settings))
            || old.native_members.iter().any(|(_, settings)| is_in(key, settings))
    };
    match group.level {
        Level::Option => is_in(OPTION_GROUP, &old.spec.settings) || is_a_members(OPTION_GROUP),
        level => {
            (level == K::GROUP.0 && is_in(K::GROUP.1, &old.spec.settings))
                || (level == Level::Member && is_a_members(MEMBER_GROUP))
        }
    }
}

fn parameters<K: RdsKind>(premises: &mut Premises<'_>, name: &str) -> BTreeMap<String, String> {
    let declared = premises.groups.get(&Group { level: K::GROUP.0, name: name.into() });
    declared.and_then(|declared| declared.parameters.clone()).unwrap_or_else(|| {
        premises.assume(format!("the parameter group {name} turns on the replication that blue/green needs"));
        replicating()
    })
}

fn replicating() -> BTreeMap<String, String> {
    REPLICATION.map(|(parameter, on)| (parameter.into(), on.into())).into()
}

/// A snapshot that the request is to take does not exist yet. Any other source does.
fn source(premises: &mut Premises<'_>, id: &SourceId) -> Option<Source> {
    let name = id.name();
    if Purpose::of(name).is_some_and(|purpose| name == purpose.snapshot_name(premises.name, premises.request)) {
        return None;
    }
    premises.assume(format!("{name} exists, with the declared engine, version and encryption"));
    let settings = &premises.request.spec.settings;
    Some(Source {
        status: Status::new(AVAILABLE),
        engine: engine(premises).into(),
        version: premises.live_version(),
        master_username: None,
        is_encrypted: settings.is_on("StorageEncrypted"),
    })
}

fn engine<'a>(premises: &Premises<'a>) -> &'a str {
    premises.request.spec.settings.text("Engine").unwrap_or_default()
}
