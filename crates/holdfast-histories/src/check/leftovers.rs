//! Nothing is left behind unreported.

use std::time::Duration;

use holdfast_sim::{Call, Ending, StackStatus};

use super::Property::{LeftoversAreReported, SuccessIsTrue};
use super::asked::{Asked, Kind, Verb};
use super::data::{Allowed, allowed};
use super::live::Live;
use super::{Case, Violation};
use crate::edit::SECRET_NAME;

pub(super) fn check(case: &Case<'_>) -> Vec<Violation> {
    let account = &case.evidence.account;
    let end = case.evidence.operations.last().map_or(Duration::ZERO, |operation| operation.ended);
    let stored = account.parameters.keys().chain(account.secrets.keys()).filter(|name| *name != SECRET_NAME);
    let stored = stored.map(|name| format!("the secret {name} outlives its request"));
    let executions = account.executions.values().filter(|it| !matches!(it.end, Some((_, Ending::Succeeded { .. }))));
    let executions = executions.map(|it| format!("the execution {} did not come to its end", it.name));
    let strays = Live::all(account).filter(|live| is_stray(case, *live));
    let takes = |call: &Call, name: &str| {
        let ids = ["DBClusterSnapshotIdentifier", "DBSnapshotIdentifier"];
        call.action.starts_with("Create") && ids.iter().any(|id| call.parameters[id] == name)
    };
    let snapshots = account.rds.snapshots().map(|it| it.id.as_str());
    let snapshots = snapshots.chain(account.rds.instance_snapshots().map(|it| it.id.as_str()));
    let snapshots = snapshots.filter(|name| case.attempts().any(|(_, it)| takes(&it.call, name)));
    let unlisted = strays.map(Live::name).chain(snapshots).filter(|name| !case.evidence.leftovers.contains(*name));
    let strays = unlisted.map(|name| format!("no stack has {name}, and status does not list it"));
    let leftovers = stored.chain(executions).chain(strays).map(|detail| LeftoversAreReported.broken(end, detail));
    leftovers.chain(case.requests.iter().filter_map(|asked| left_by_delete(case, asked))).collect()
}

/// A Delete that succeeds has removed its database, or says that it has not.
fn left_by_delete(case: &Case<'_>, asked: &Asked<'_>) -> Option<Violation> {
    let answer = asked.success().filter(|_| asked.verb() == Verb::Delete && asked.kind() != Kind::Relay)?;
    let live = Live::find(case.account_at_answer(asked)?, asked.kind(), case.database_name(asked)?)?;
    if !asked.is_named_in(live.tags()) || live.is_being_deleted() {
        return None;
    }
    let (property, flaw) = match allowed(case, asked) {
        Allowed::Retain if case.precedes_a_retry(asked) || answer.names(live.name()) => return None,
        Allowed::Retain => (LeftoversAreReported, "does not say that it kept"),
        _ if asked.follows_a_refused_create() && answer.names(live.name()) => return None,
        _ if was_handed_back_meanwhile(case, asked, live.name()) && answer.names(live.name()) => return None,
        Allowed::Snapshot | Allowed::Delete if case.was_misled(asked) => return None,
        Allowed::Snapshot | Allowed::Delete => (SuccessIsTrue, "succeeded without removing"),
    };
    Some(property.broken(answer.at, format!("{asked} {flaw} {}", live.name())))
}

/// Whether the database was still its adopter's when the Delete was sent. A stack deletes both resources side by side,
/// and either order is right.
fn was_handed_back_meanwhile(case: &Case<'_>, asked: &Asked<'_>, name: &str) -> bool {
    let mut writes = case.attempts().filter(|(_, it)| asked.lifetime().contains(&it.call.at));
    writes.any(|(other, it)| {
        let before = Live::find(&it.account, asked.kind(), name);
        other.verb() == Verb::Delete
            && !other.is_for_the_same_resource(asked)
            && before.is_some_and(|live| other.is_named_in(live.tags()))
    })
}

/// Whether it was Holdfast's, and is now in no stack.
fn is_stray(case: &Case<'_>, live: Live<'_>) -> bool {
    let (account, name) = (&case.evidence.account, live.name());
    let is_holdfasts = case.requests.iter().any(|asked| {
        asked.is_named_in(live.tags()) && case.database_name(asked).is_some_and(|own| name.starts_with(own))
    });
    let living = account.stacks.iter().filter(|stack| stack.status != StackStatus::DeleteComplete);
    let mut listed = living.flat_map(|stack| stack.resources.values()).filter_map(|it| it.physical_id.as_deref());
    is_holdfasts && !listed.any(|id| id == name)
}
