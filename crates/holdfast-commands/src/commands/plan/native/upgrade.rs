//! Changes of a native database's version that the two templates show AWS to refuse.

use std::cmp::Ordering;

use holdfast_core::{Version, domain, rds};
use holdfast_template::{Data, ScalarKind, Value};

use super::super::Entry;
use super::super::changes::has_dynamic_reference;
use super::super::declaration::{Declaration, is_blank};
use super::super::directory::spelling;
use super::{InPlace, groups};
use crate::resources::class::{ResourceClass, SOURCE_PROPERTY};
use crate::resources::native::GLOBAL_CLUSTER_TYPE;

pub(super) const VERSION: &str = "EngineVersion";
const GLOBAL: &str = "GlobalClusterIdentifier";
const CONSENT: &str = "AllowMajorVersionUpgrade";

pub(super) fn check_domain(change: &InPlace<'_, '_>, entry: &mut Entry) {
    let path = change.class.resource_type().map_or(VERSION, |it| it.version_property());
    let Some((from, to)) = upgrade(change, path, domain::live_version, entry) else { return };
    if !domain::may_be_one_hop(&from, &to) {
        entry.refuse(format!(
            "{path} goes from {} to {}, which takes several upgrades, and CloudFormation makes only one. Deploy each \
             in turn, or move it with `holdfast adopt`: Holdfast finds the route.",
            change.before.at(path),
            change.after.at(path)
        ));
    }
}

pub(super) fn check_rds(change: &InPlace<'_, '_>, entry: &mut Entry) {
    if change.after.is_member() {
        check_member(change, entry);
        return groups::check_member(change, entry);
    }
    let engine = engine(change.after);
    let upgrade = upgrade(change, VERSION, |text| rds::engine_version(&engine, text), entry);
    let is_major = upgrade.as_ref().is_some_and(|(from, to)| rds::changes_major(&engine, from, to));
    groups::check(change, is_major, entry);
    if is_major && [change.before, change.after].iter().all(|it| is_blank(it.at(GLOBAL)) == Some(false)) {
        check_global(change, entry);
    }
    if let (ResourceClass::Instance, Some((_, to))) = (change.class, &upgrade) {
        if is_major {
            check_consent(change, entry);
        }
        check_replicas(change, &engine, (to, is_major), entry);
    }
}

/// The engine's name, or nothing where it comes from a source.
pub(super) fn engine(declaration: &Declaration<'_>) -> String {
    declaration.at("Engine").as_text().unwrap_or_default().to_ascii_lowercase()
}

/// The version that a value spells, if it is one.
pub(super) fn read(value: &Value, notation: impl Fn(&str) -> Version) -> Option<Version> {
    value.as_text().filter(|_| !has_dynamic_reference(value)).map(notation).filter(Version::is_readable)
}

/// The two ends of an upgrade. Any other change of version is judged here.
fn upgrade(
    change: &InPlace<'_, '_>,
    path: &str,
    notation: impl Fn(&str) -> Version,
    entry: &mut Entry,
) -> Option<(Version, Version)> {
    let (old, new) = change.of(path).filter(|(_, new)| is_blank(new) != Some(true))?;
    if is_blank(old) == Some(true) {
        entry.assumptions.push(format!("the live version is {new}, or one minor upgrade before it"));
        return None;
    }
    let Some((from, to)) = read(old, &notation).zip(read(new, &notation)) else {
        change.doubt(format!("{path} may change to a version that AWS refuses"), [old, new], entry);
        return None;
    };
    match from.against(&to) {
        Ordering::Equal => None,
        Ordering::Less => {
            entry.assumptions.push(format!("no automatic upgrade has taken it past {new}"));
            Some((from, to))
        }
        Ordering::Greater => {
            let is_number = matches!(new.data(), Data::Scalar(_, ScalarKind::Number));
            let has_lost_a_zero = is_number && to.as_str().contains('.') && notation(&format!("{to}0")) >= from;
            let quoting = if has_lost_a_zero { " If it ends in 0, put it in quotes: YAML drops the zero." } else { "" };
            entry.refuse(format!(
                "{path} goes back from {old} to {new}, and AWS makes no downgrade.{quoting} Put it back, or restore a \
                 snapshot from before the upgrade into a second database."
            ));
            None
        }
    }
}

fn check_consent(change: &InPlace<'_, '_>, entry: &mut Entry) {
    let consent = change.after.at(CONSENT);
    match is_blank(consent) {
        Some(false) => {}
        Some(true) => entry.refuse(format!("RDS refuses a major upgrade without {CONSENT}. Set it to true.")),
        None => change.doubt(format!("RDS refuses this major upgrade unless {CONSENT} is true"), [consent], entry),
    }
}

/// A global database takes a major upgrade as a whole, after which a cluster's template only catches up.
fn check_global(change: &InPlace<'_, '_>, entry: &mut Entry) {
    let global = change.edit.named_after(change.after.at(GLOBAL), GLOBAL_CLUSTER_TYPE);
    if global.is_none_or(|global| global.at(VERSION) != change.after.at(VERSION)) {
        entry.mark_unknown(format!(
            "RDS refuses a major upgrade of one cluster in a global database, unless that has made it already. Raise \
             {VERSION} on the global cluster too."
        ));
    }
}

/// RDS refuses to change a member's version, and the rollback of a cluster that has upgraded by then fails too.
fn check_member(change: &InPlace<'_, '_>, entry: &mut Entry) {
    const WAY_FORWARD: &str = "Remove it from the member, which follows its cluster.";
    let Some((old, new)) = change.of(VERSION).filter(|(_, new)| is_blank(new) != Some(true)) else { return };
    let cluster = change.edit.cluster_of(change.after);
    let stays = cluster.is_some_and(|cluster| cluster.changes.iter().all(|it| it.path != VERSION));
    let catches_up = stays && cluster.and_then(|it| it.after.as_ref()).is_some_and(|it| it.at(VERSION) == new);
    if catches_up || !old.is_known() || !new.is_known() {
        entry.mark_unknown(format!("RDS may refuse a change to a member's {VERSION}. {WAY_FORWARD}"));
    } else {
        entry.refuse(format!(
            "RDS refuses a change to a member's {VERSION}, and if its cluster has upgraded by then, the rollback fails \
             too. {WAY_FORWARD} After `holdfast adopt`, only the cluster has a version."
        ));
    }
}

/// CloudFormation updates a source before its replicas. For these engines RDS wants the replicas first.
fn check_replicas(change: &InPlace<'_, '_>, engine: &str, (to, is_major): (&Version, bool), entry: &mut Entry) {
    if engine == "postgres" && is_major && is_blank(change.after.at(SOURCE_PROPERTY)) == Some(false) {
        let source = change.edit.directory.in_new(&spelling(change.after.at(SOURCE_PROPERTY)));
        let mut source = source.filter_map(|it| change.edit.update(it.logical_id()));
        if source.next().is_some_and(|source| source.changes.iter().all(|it| it.path != VERSION)) {
            entry.refuse("A PostgreSQL replica takes a major upgrade only with its source. Upgrade the source.");
        }
    }
    if !matches!((engine, is_major), ("mysql" | "mariadb", _) | ("postgres", false)) {
        return;
    }
    let replicas = change.edit.linked_to(change.update.logical_id, SOURCE_PROPERTY);
    for replica in replicas.filter_map(|it| change.edit.update(it.logical_id())).filter(|it| it.was_deployed()) {
        let Some(before) = replica.before.as_ref().filter(|before| before.is_replica()) else { continue };
        let declared = Some(before.at(VERSION)).filter(|it| !it.is_absent()).unwrap_or(change.before.at(VERSION));
        if read(declared, |text| rds::engine_version(engine, text)).is_some_and(|it| it.against(to).is_lt()) {
            let id = replica.logical_id;
            entry.refuse(format!(
                "RDS wants its replica {id} upgraded first, and CloudFormation starts with the source. Raise \
                 {VERSION} on {id} in a deployment of its own."
            ));
        }
    }
}
