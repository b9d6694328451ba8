//! A new cluster: empty, or restored. Whatever the call cannot carry follows as a change.

use super::properties::CLUSTER_GROUP;
use super::settings::drop_idle_pause;
use super::{Action, Context, Level, SourceId, Start, classes, members, upgrade};
use crate::kinds::rds::create::{self, Stops};
use crate::kinds::rds::groups::Families;
use crate::kinds::rds::passwords;
use crate::kinds::rds::roster::Roster;
use crate::model::{Arn, Refusal, Settings, Unanswered};
use crate::planning::Draft;
use crate::planning::ownership::{Origin, tags_for};

/// RDS takes these in a restore only from a Limitless source, so they follow as a change.
const AFTER_A_RESTORE: [&str; 5] = [
    "MonitoringInterval",
    "MonitoringRoleArn",
    "PerformanceInsightsEnabled",
    "PerformanceInsightsKmsKeyId",
    "PerformanceInsightsRetentionPeriod",
];
/// With these values a restore has no VPC. RDS takes both or neither, and neither with its default.
const WITHOUT_VPC: [(&str, bool); 2] = [("EnableVPCNetworking", false), ("EnableInternetAccessGateway", true)];

pub(super) fn plan(context: &Context<'_>, draft: &mut Draft) -> Result<(), Unanswered> {
    let mut settings =
        context.spec.settings.resolved(context.facts, draft)?.without_idle(&context.spec.resource_type.properties);
    passwords::vet(context, &settings, draft);
    drop_idle_pause(&mut settings, &Settings::new());
    let source_cluster = settings.text("SourceDBClusterIdentifier").or(settings.text("SourceDbClusterResourceId"));
    let start = match (settings.text("SnapshotIdentifier"), source_cluster) {
        (Some(snapshot), _) => Start::Snapshot(snapshot.into()),
        (None, Some(cluster)) => Start::Cluster(cluster.into()),
        (None, None) => Start::Empty,
    };
    let stops = match &start {
        Start::Empty => check_empty(context, draft)?,
        _ => {
            fit_to_restore(context, &mut settings, draft);
            check_restore(context, &start, &mut settings, draft)?
        }
    };

    let roster = Roster::of_new_database(context, draft)?;
    let Stops { first, last } = &stops;
    if first.is_some() && last.is_some() && first != last && roster.additions.is_empty() {
        draft.refuse(upgrade::lacks_a_writer(context));
    }
    Families { context, version: last.as_ref() }.vet_all(&roster, draft)?;
    classes::vet_changes(context, &roster, stops.exact_last(context)?, None, draft)?;
    // A group of a later family is attached by the upgrade that gets there.
    if let Some(group) = settings.text(CLUSTER_GROUP)
        && !(Families { context, version: first.as_ref() }).suits(Level::Cluster, group)?
    {
        settings.remove(CLUSTER_GROUP);
    }
    let tags = tags_for(context.request, context.name, Origin::Created, &context.spec.tags());
    draft.act(Action::Create { cluster: context.name.into(), start, version: stops.first, settings, tags });
    roster.additions.iter().for_each(|declared| draft.act(members::addition(context, declared, true)));
    Ok(())
}

fn check_empty(context: &Context<'_>, draft: &mut Draft) -> Result<Stops, Unanswered> {
    let settings = &context.spec.settings;
    if !context.spec.has_origin() {
        create::require_credentials(context, draft);
    }
    let is_clone = settings.text("RestoreType") == Some("copy-on-write");
    if is_clone || settings.text("RestoreToTime").is_some() || settings.is_on("UseLatestRestorableTime") {
        draft.refuse(Refusal::of(
            "SourceDBClusterIdentifier",
            "is required for a clone or a restore to a point in time",
            "",
        ));
    }
    for (key, value) in WITHOUT_VPC.into_iter().filter(|(key, value)| settings.boolean(key) == Some(*value)) {
        draft.refuse(Refusal::of(key, format!("can be {value} only in a restore"), "Remove it."));
    }
    create::stops_of_empty(context, draft)
}

/// Takes out what a restore would be rejected for.
fn fit_to_restore(context: &Context<'_>, settings: &mut Settings, draft: &mut Draft) {
    AFTER_A_RESTORE.into_iter().for_each(|key| drop(settings.remove(key)));
    let Some((key, value)) = WITHOUT_VPC.into_iter().find(|(key, value)| settings.boolean(key) == Some(*value)) else {
        return WITHOUT_VPC.into_iter().for_each(|(key, _)| drop(settings.remove(key)));
    };
    let needed = WITHOUT_VPC.into_iter().chain([("EnableIAMDatabaseAuthentication", true)]);
    for (other, needed) in needed.filter(|(other, needed)| settings.boolean(other) != Some(*needed)) {
        let refusal = Refusal::of(key, format!("can be {value} only while {other} is {needed}"), "Declare both.");
        draft.refuse(refusal.decided_by([other]));
    }
    if context.is_mysql() {
        draft.refuse(Refusal::of(key, format!("can be {value} only for PostgreSQL"), "Remove it."));
    }
}

fn check_restore(
    context: &Context<'_>,
    start: &Start,
    settings: &mut Settings,
    draft: &mut Draft,
) -> Result<Stops, Unanswered> {
    let wanted = context.spec.version();
    let (property, id) = match start {
        // An instance's snapshot is migrated, and a resource id may name a deleted cluster: only AWS can judge those.
        Start::Snapshot(arn) if Arn::parse(arn).is_some_and(|arn| arn.resource_type() == "snapshot") => {
            return Ok(Stops::only(wanted));
        }
        Start::Snapshot(snapshot) => ("SnapshotIdentifier", SourceId::Snapshot(snapshot.clone())),
        Start::Cluster(cluster) if settings.has("SourceDBClusterIdentifier") => {
            ("SourceDBClusterIdentifier", SourceId::Cluster(cluster.clone()))
        }
        _ => return Ok(Stops::from_unknown_source(wanted)),
    };
    let (name, is_snapshot) = (id.name(), matches!(id, SourceId::Snapshot(_)));
    let Some(source) = context.kind_facts.sources.ask(&id)? else {
        if Arn::parse(name).is_some() && !is_snapshot {
            // A share can be accepted and not listed yet, so AWS is left to judge it.
            return Ok(Stops::from_unknown_source(wanted));
        }
        draft.refuse(create::missing_source(property, name));
        return Ok(Stops::default());
    };
    create::check_inherited(source, settings, draft);
    if is_snapshot {
        create::wait_for_snapshot(name, source, draft);
    }
    // Restoring a snapshot can make the first hop by itself.
    create::stops_of_copy(context, (name, source), is_snapshot, draft)
}
