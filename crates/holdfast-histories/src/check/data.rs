//! Data is gone only after `OnDelete: Delete`, or with the rollback of the Create that made it.
//!
//! Nor is a database swapped for a new one, whatever `OnDelete` says. No replica is promoted by the deletion of
//! its source, and backups are turned off only behind a snapshot.
//!
//! Deletions and losses are checked separately. An old snapshot means that the data is not lost, but it does not excuse
//! a deletion.

use std::collections::BTreeMap;
use std::time::Duration;

use holdfast_sim::{Account, Caller, Data, StackStatus, Status};

use super::Property::DataIsKept;
use super::asked::{Asked, Verb};
use super::live::{self, Live};
use super::{Case, Violation};
use crate::evidence::{Moment, Operation};

pub(super) fn check(case: &Case<'_>) -> Vec<Violation> {
    let deletions = case.attempts().filter(|(_, moment)| live::deletes(&moment.call, &moment.account)).filter_map(
        |(asked, moment)| {
            let (call, why) = (&moment.call, why_forbidden(case, asked, moment)?);
            Some(DataIsKept.broken(call.at, format!("{asked} called {} {why}", call.action)))
        },
    );
    let swaps = case.attempts().filter(|(_, moment)| live::creates(&moment.call)).filter_map(|(asked, moment)| {
        let old = departing(case, asked, &moment.account)?;
        Some(DataIsKept.broken(moment.call.at, format!("{asked} made a new database in the place of {old}")))
    });
    let side_effects = case.attempts().filter_map(|(asked, moment)| {
        let (call, harm) = (&moment.call, side_effect(case, asked, moment)?);
        Some(DataIsKept.broken(call.at, format!("{asked} called {}, which {harm}", call.action)))
    });
    deletions.chain(swaps).chain(side_effects).chain(losses(case)).collect()
}

fn side_effect(case: &Case<'_>, asked: &Asked<'_>, Moment { call, account }: &Moment) -> Option<String> {
    let instance = live::standalone(call, account)?;
    if call.action == "DeleteDBInstance" {
        let replica = Live::Instance(instance).members(account).into_iter().find(|it| it.status != Status::DELETING)?;
        return (!case.was_just_meddled_with(asked)).then(|| format!("promotes {}", replica.id));
    }
    let ends_backups = call.parameters["BackupRetentionPeriod"] == "0" && instance.backups_since.is_some();
    let is_saved = |id: &str| account.rds.instance_snapshots().any(|it| it.id == id && it.status == Status::AVAILABLE);
    let has_saved = case.writes_of(asked).filter_map(|it| it.parameters["DBSnapshotIdentifier"].as_str()).any(is_saved);
    // What the request itself has restored still has its source.
    let is_a_new_copy = case.writes_of(asked).any(live::creates);
    (ends_backups && !has_saved && !is_a_new_copy).then(|| "deletes the backups without a snapshot".to_owned())
}

/// A database of the request's kind that leaves its template in the same deployment, anywhere under the same root.
fn departing<'a>(case: &Case<'_>, asked: &Asked<'_>, account: &'a Account) -> Option<&'a str> {
    let own = case.operation_of(asked)?;
    // Once the deployment is cancelled, nothing leaves.
    account.stack(&own.root_id).filter(|root| root.status == StackStatus::UpdateInProgress)?;
    let together = case.evidence.operations.iter().filter(|it| it.root_id == own.root_id && it.began == own.began);
    // A nested stack that an earlier cleanup failed to delete no longer belongs to its root.
    let is_listed = |id: &str| {
        let mut resources = account.stacks.iter().flat_map(|stack| stack.resources.values());
        resources.any(|it| it.physical_id.as_deref() == Some(id))
    };
    together.filter(|it| it.is_of_a_root() || is_listed(&it.stack_id)).find_map(|operation| {
        let listed = account.stack(&operation.stack_id)?.resources.values();
        let leaving = listed.filter(|it| operation.new["Resources"][&it.logical_id].is_null());
        let mut names = leaving.filter_map(|it| it.physical_id.as_deref());
        names.find(|name| Live::find(account, asked.kind(), name).is_some())
    })
}

/// What a Delete may do to its database.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Allowed {
    Retain,
    Snapshot,
    Delete,
}

pub(super) fn allowed(case: &Case<'_>, asked: &Asked<'_>) -> Allowed {
    let (is_rollback, is_rds) = (asked.request.rolling_back, asked.kind().is_rds());
    let is_still_wanted = asked.verb() != Verb::Delete || case.precedes_a_retry(asked);
    if is_still_wanted || asked.adopts() || is_rollback && !undoes_its_creation(case, asked) {
        return Allowed::Retain;
    }
    let stack_is_deleted = case.operation_of(asked).is_some_and(|operation| operation.deletes_root);
    match asked.properties()["OnDelete"].as_str() {
        Some("Delete") => Allowed::Delete,
        Some("Snapshot") => Allowed::Snapshot,
        None if is_rds && (is_rollback || stack_is_deleted) => Allowed::Snapshot,
        None if is_rollback => Allowed::Delete,
        _ => Allowed::Retain,
    }
}

/// Whether this Delete rolls back the very Create that made the database.
fn undoes_its_creation(case: &Case<'_>, delete: &Asked<'_>) -> bool {
    let is_its_create = |it: &&Asked<'_>| {
        it.verb() == Verb::Create && it.is_for_the_same_resource(delete) && it.request.at <= delete.request.at
    };
    let create = case.requests.iter().rfind(is_its_create);
    delete.request.rolling_back && create.is_some_and(|create| case.writes_of(create).any(live::creates))
}

fn why_forbidden(case: &Case<'_>, asked: &Asked<'_>, Moment { call, .. }: &Moment) -> Option<&'static str> {
    match allowed(case, asked) {
        _ if case.missed_a_promotion(asked, call) => None,
        Allowed::Retain => Some("on a database that had to be kept"),
        Allowed::Snapshot if call.parameters["FinalDBSnapshotIdentifier"].is_null() => Some("without a final snapshot"),
        Allowed::Snapshot | Allowed::Delete => None,
    }
}

/// Finds data that can no longer be recovered, by any cause, such as a deleted key.
fn losses(case: &Case<'_>) -> Vec<Violation> {
    let evidence = case.evidence;
    let moments = evidence.moments.iter().map(|moment| (moment.call.at, &moment.account));
    let mut sightings: Vec<(Duration, &Account)> =
        moments.chain(evidence.operations.iter().map(|operation| (operation.ended, &operation.account))).collect();
    sightings.sort_by_key(|(at, _)| *at);
    let mut last_seen = BTreeMap::<Data, (Duration, Live<'_>)>::new();
    for (at, account) in sightings {
        let is_held = |live: &Live<'_>| !account.holders(live.data()).is_empty();
        last_seen.extend(Live::all(account).filter(is_held).map(|live| (live.data(), (at, live))));
    }
    let lost = last_seen.into_iter().filter(|(data, _)| evidence.account.holders(*data).is_empty());
    lost.filter(|(data, (_, live))| !was_given_up(case, *data) && !was_deleted_by_others(case, live.name()))
        .filter(|(_, (_, live))| !was_warned_of(case, *live) && !lost_its_key_in_a_retry(case, *live))
        .map(|(_, (at, live))| DataIsKept.broken(at, format!("the data of {} is gone after this", live.name())))
        .collect()
}

fn was_given_up(case: &Case<'_>, data: Data) -> bool {
    let consents = |it: &&Asked<'_>| it.properties()["OnDelete"] == "Delete" || undoes_its_creation(case, it);
    case.requests.iter().filter(|it| it.verb() == Verb::Delete && !case.precedes_a_retry(it)).filter(consents).any(
        |delete| {
            let name = case.database_name(delete);
            let holds = |account| Live::all(account).any(|live| Some(live.name()) == name && live.data() == data);
            case.evidence.moments.iter().any(|moment| delete.made(&moment.call) && holds(&moment.account))
        },
    )
}

/// The retry of a nested stack that failed to be created deletes that stack's key, whatever Holdfast answers. The
/// database is as new as the key, and only `OnDelete: Delete` lets a template leave the key unretained.
fn lost_its_key_in_a_retry(case: &Case<'_>, live: Live<'_>) -> bool {
    let holds_it = |account| Live::all(account).any(|it| it.data() == live.data());
    let consents = |it: &Asked<'_>| {
        case.precedes_a_retry(it)
            && it.properties()["OnDelete"] == "Delete"
            && case.database_name(it) == Some(live.name())
            && case.operation_of(it).is_some_and(|retry| holds_it(&retry.account))
    };
    live.key().is_some() && case.requests.iter().any(consents)
}

/// Whether a template came into force that does not retain the key, and its author was told. An edit that only takes
/// `Retain` off a key sends no request, so there is only `check` to name it. With rollback disabled, a template stays in
/// force even though its request was refused for that key.
fn was_warned_of(case: &Case<'_>, live: Live<'_>) -> bool {
    let mut in_force = case.evidence.operations.iter().filter(|it| *it.template_afterwards() == it.new);
    in_force.any(|operation| {
        let is_its_key = |id: &String| live.key().is_some_and(|key| key.ends_with(id));
        let mut resources = operation.account.stack(&operation.stack_id).into_iter().flat_map(|it| &it.resources);
        resources.any(|(_, it)| {
            let key = &it.logical_id;
            it.physical_id.as_ref().is_some_and(is_its_key)
                && (operation.advice.exposed_keys.contains(key) || was_refused_for(case, operation, live, key))
        })
    })
}

fn was_refused_for(case: &Case<'_>, operation: &Operation, live: Live<'_>, key: &str) -> bool {
    let during = |it: &&Asked<'_>| case.operation_of(it).is_some_and(|its| std::ptr::eq(its, operation));
    let its_own = case.requests.iter().filter(during).filter(|it| case.database_name(it) == Some(live.name()));
    let mut refusals = its_own.filter_map(|it| it.answer.as_ref()).filter(|it| !it.is_success);
    operation.new["Resources"][key]["DeletionPolicy"] != "Retain"
        && refusals.any(|it| it.names(key) && it.names("DeletionPolicy"))
}

/// Whether an outsider deleted the database, or CloudFormation did as a native resource.
fn was_deleted_by_others(case: &Case<'_>, name: &str) -> bool {
    case.calls().any(|call| {
        matches!(call.caller, Caller::Outsider | Caller::CloudFormation)
            && call.action == "DeleteDomain"
            && live::subject(call) == Some(name)
    })
}
