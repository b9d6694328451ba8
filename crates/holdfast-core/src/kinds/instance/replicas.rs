//! Adding and removing replicas, and seeing that they follow their source. Nothing here promotes one.

use jiff::SignedDuration;

use super::settings::BACKUPS;
use super::{Action, Context, Instance, Live, Replica, create, replica_properties, storage};
use crate::kinds::rds::passwords::MANAGED;
use crate::kinds::rds::properties::{MEMBER_GROUP, SIZE};
use crate::kinds::rds::roster::Roster;
use crate::kinds::rds::{DeclaredMember, Member, delete};
use crate::model::{Refusal, Settings, WaitReason};
use crate::planning::ownership::{Origin, tags_for};
use crate::planning::{Draft, Kind, Mode};
use crate::properties::declared_tags;

/// How long a replica at rest may take to show its source's version, or to resume its replication.
const TIME_TO_FOLLOW: SignedDuration = SignedDuration::from_mins(10);

/// `source` holds the source's settings by then, and `arn` is `None` until it exists.
pub(super) fn add(
    context: &Context<'_>,
    declared: &DeclaredMember<'_>,
    (source, arn): (&Settings, Option<&str>),
    draft: &mut Draft,
) {
    if source.integer(BACKUPS) == Some(0) {
        let predicate = format!("needs backups, which {} has turned off", context.name);
        draft.refuse(Refusal::of(&declared.path, predicate, format!("Declare {BACKUPS}.")).decided_by([BACKUPS]));
    }
    if source.is_on(MANAGED) {
        let predicate = format!("cannot be added while RDS manages the password of {}", context.name);
        let way_forward = format!("Add it with a MasterUserPassword in the place of {MANAGED}, and then go back.");
        draft.refuse(Refusal::of(&declared.path, predicate, way_forward).decided_by([MANAGED]));
    }
    let mut settings = declared.settings.clone().without_idle(replica_properties());
    create::vet_zone(&declared.path, &settings, draft);
    // RDS takes no parameter group for a replica in its source's Region, so that follows as a change.
    settings.remove(MEMBER_GROUP);
    let size = [&settings, source].into_iter().filter_map(|it| it.integer::<i32>(SIZE)).max();
    if !settings.has(storage::TYPE) && storage::VOLUME.iter().any(|key| settings.has(key)) {
        settings.copy_from(source, storage::TYPE);
    }
    storage::drop_defaults(&mut settings, size);
    if size == source.integer(SIZE) {
        settings.remove(SIZE);
    }
    storage::vet(&declared.path, &settings, source).into_iter().for_each(|refusal| draft.refuse(refusal));
    if storage::VOLUME.iter().any(|key| settings.has(key)) {
        storage::add_size_and_iops(&mut settings, source);
    }
    // RDS takes a subnet group only beside the source's ARN.
    let source = arn.filter(|_| settings.has("DBSubnetGroupName")).unwrap_or(context.name).into();
    let tags = tags_for(context.request, &declared.id, Origin::Created, &declared_tags(declared.settings));
    draft.act(Action::AddReplica { source, replica: declared.id.clone(), settings, tags });
}

/// Why the replica must not be deleted.
pub(super) fn obstacles_to_removal(live: &Live, replica: &Member) -> Vec<Refusal> {
    let protection =
        replica.settings.is_on("DeletionProtection").then(|| delete::protection(Instance::NOUN, &replica.id));
    let followers = live.replicas.get(&replica.id).into_iter().flat_map(|it| &it.replicas);
    protection.into_iter().chain(followers.map(|follower| promotion(&replica.id, follower))).collect()
}

pub(super) fn promotion(source: &str, replica: &str) -> Refusal {
    Refusal::new(format!("Deleting {source} would cut off its replica {replica}"), "Delete or promote that replica.")
}

/// Takes the replicas that leave out of the roster.
pub(super) fn remove_leaving(live: &Live, roster: &mut Roster<'_>, draft: &mut Draft) {
    for plan in roster.members.extract_if(.., |plan| plan.is_leaving) {
        let obstacles = obstacles_to_removal(live, plan.member);
        if obstacles.is_empty() && !plan.member.status.is_deleting() {
            draft.act(Action::RemoveReplica { replica: plan.member.id.clone() });
        }
        obstacles.into_iter().for_each(|obstacle| draft.refuse(obstacle));
    }
}

/// RDS replicates from the backups, so it keeps them on while there is a replica.
pub(super) fn refuse_backups_off(context: &Context<'_>, live: &Live, roster: &Roster<'_>, draft: &mut Draft) {
    for replica in roster.members.iter().map(|plan| &plan.member.id).chain(&live.remote_replicas) {
        let predicate = format!("cannot be 0 while {} has the replica {replica}", context.name);
        draft.refuse(Refusal::of(BACKUPS, predicate, "Put it back, or remove the replica."));
    }
}

/// A request succeeds only once every declared replica is on its source's version, and replicates.
pub(super) fn confirm(context: &Context<'_>, live: &Live, roster: &Roster<'_>, draft: &mut Draft) {
    if context.mode == Mode::Rollback {
        return;
    }
    if !draft.actions.is_empty() {
        // One that is only behind its source is upgraded by those actions.
        let broken = declared(live, roster).filter_map(|(id, replica)| Some((id, replica.broken_replication()?)));
        let risk =
            |(id, fault)| format!("The replica {id} {fault}. If it stays so, the update fails after its changes.");
        return draft.risks.extend(broken.map(risk));
    }
    for (id, fault) in faults(live, roster) {
        if !context.waits_up_to(TIME_TO_FOLLOW, WaitReason::ReplicaNotReady { replica: id.clone() }, draft) {
            draft.fail(format!("The replica {id} {fault}. Repair it, or give it a new Name to have it rebuilt."));
        }
    }
}

/// The same for an adoption, which can do nothing about it.
pub(super) fn refuse_faulty(live: &Live, roster: &Roster<'_>, draft: &mut Draft) {
    for (id, fault) in faults(live, roster) {
        let refusal = Refusal::new(format!("The replica {id} {fault}"), "Repair it, or leave it out of Replicas.");
        draft.refuse(refusal.decided_by(["Replicas"]).may_be_stale());
    }
}

/// The declared replicas that do not follow their source, each with a predicate that says how.
fn faults<'a>(live: &'a Live, roster: &Roster<'_>) -> Vec<(&'a String, String)> {
    let version = &live.rds.database.version;
    let fault = |replica: &Replica| {
        let behind =
            (replica.version < *version).then(|| format!("is on {}, and its source on {version}", replica.version));
        behind.or_else(|| replica.broken_replication())
    };
    declared(live, roster).filter_map(|(id, replica)| Some((id, fault(replica)?))).collect()
}

fn declared<'a>(live: &'a Live, roster: &Roster<'_>) -> impl Iterator<Item = (&'a String, &'a Replica)> {
    roster.declared().filter_map(|declared| live.replicas.get_key_value(&declared.id))
}
