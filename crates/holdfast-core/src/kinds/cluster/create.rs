//! A new cluster: empty, or restored. Whatever the call cannot carry follows as a change.

use super::properties::CLUSTER_GROUP;
use super::settings::drop_idle_pause;
use super::{Action, Context, Level, Source, SourceId, Start, classes, members, upgrade};
use crate::kinds::rds::groups::Families;
use crate::kinds::rds::roster::Roster;
use crate::kinds::rds::{passwords, route};
use crate::model::{Arn, Refusal, Settings, Unanswered, Version};
use crate::planning::Draft;
use crate::planning::ownership::{Origin, tags_for};
use crate::planning::route::Fewest;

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
/// Encrypts the copy of an unencrypted source when the template names no key.
const DEFAULT_KEY: &str = "alias/aws/rds";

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
    let Stops { first, last } = match &start {
        Start::Empty => check_empty(context, draft)?,
        _ => {
            fit_to_restore(context, &mut settings, draft);
            check_restore(context, &start, &mut settings, draft)?
        }
    };

    let roster = Roster::of_new_database(context, draft)?;
    if first.is_some() && last.is_some() && first != last && roster.additions.is_empty() {
        draft.refuse(upgrade::lacks_a_writer(context));
    }
    Families { context, version: last.as_ref() }.vet_all(&roster, draft)?;
    let releases =
        last.as_ref().map(|version| route::releases(context, Some(version))).transpose()?.unwrap_or_default();
    let exact = last.as_ref().filter(|version| releases.iter().any(|release| release.version == **version));
    classes::vet_changes(context, &roster, exact, None, draft)?;
    // A group of a later family is attached by the upgrade that gets there.
    if let Some(group) = settings.text(CLUSTER_GROUP)
        && !(Families { context, version: first.as_ref() }).suits(Level::Cluster, group)?
    {
        settings.remove(CLUSTER_GROUP);
    }
    let tags = tags_for(context.request, context.name, Origin::Created, &context.spec.tags());
    draft.act(Action::Create { cluster: context.name.into(), start, version: first, settings, tags });
    roster.additions.iter().for_each(|declared| draft.act(members::addition(context, declared, true)));
    Ok(())
}

/// The version that a cluster starts on, and the one that it ends on. `None` leaves it to AWS.
#[derive(Default)]
struct Stops {
    first: Option<Version>,
    last: Option<Version>,
}

impl Stops {
    fn only(version: Option<&Version>) -> Self {
        Self { first: version.cloned(), last: version.cloned() }
    }
}

fn check_empty(context: &Context<'_>, draft: &mut Draft) -> Result<Stops, Unanswered> {
    let settings = &context.spec.settings;
    if !context.spec.has_origin() {
        if !settings.has("MasterUsername") {
            draft.refuse(Refusal::of("MasterUsername", "is required for a new cluster", ""));
        }
        let has_credentials = settings.has("MasterUserPassword")
            || settings.get("ManageMasterUserPassword").is_some_and(|value| value.is_on())
            || settings.text("MasterUserAuthenticationType") == Some("iam-db-auth");
        if !has_credentials {
            let way_forward = "Declare it, or set ManageMasterUserPassword to true.";
            draft.refuse(
                Refusal::of("MasterUserPassword", "is required for a new cluster", way_forward)
                    .decided_by(["ManageMasterUserPassword"]),
            );
        }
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
    if let Some(version) = context.spec.version()
        && route::family_of(context, version)?.is_none()
    {
        let known = route::releases(context, None)?.iter().map(|release| &release.version);
        let way_forward =
            format!("List them with `aws rds describe-db-engine-versions`.{}", version.quoting_hint(known));
        draft.refuse(Refusal::of(
            "EngineVersion",
            format!("{version} is not a version of {}", context.engine()),
            way_forward,
        ));
        return Ok(Stops::default());
    }
    Ok(Stops::only(context.spec.version()))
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
        _ => return Ok(Stops { first: None, last: wanted.cloned() }),
    };
    let (SourceId::Snapshot(name) | SourceId::Cluster(name)) = &id;
    let Some(source) = context.kind_facts.sources.ask(&id)? else {
        if Arn::parse(name).is_some() && matches!(id, SourceId::Cluster(_)) {
            // A share can be accepted and not listed yet, so AWS is left to judge it.
            return Ok(Stops { first: None, last: wanted.cloned() });
        }
        draft.refuse(
            Refusal::of(property, format!("{name} does not exist"), "Check the name, the account and the Region.")
                .may_be_stale(),
        );
        return Ok(Stops::default());
    };
    check_inherited(source, settings, draft);
    if matches!(id, SourceId::Snapshot(_)) && !source.status.is_available() && !source.status.is_stuck() {
        draft.wait_while(format!("the snapshot {name} is {}", source.status));
    }

    let Some(wanted) = wanted.filter(|wanted| !source.version.satisfies(wanted)) else {
        // Without a version, a restore would take the Region's default.
        return Ok(Stops::only(Some(&source.version)));
    };
    if source.version > *wanted {
        let predicate = format!("is {wanted}, but {name} is already on {}", source.version);
        draft.refuse(Refusal::of("EngineVersion", predicate, format!("Declare {} or later.", source.version)));
        return Ok(Stops::default());
    }
    let legs = route::find(context, &source.version, wanted, Fewest::Hops, draft)?;
    // Restoring a snapshot can make the first hop by itself.
    let first = legs.first().filter(|_| matches!(id, SourceId::Snapshot(_))).map_or(&source.version, |leg| &leg.to);
    Ok(Stops { first: Some(first.clone()), last: legs.last().map(|leg| leg.to.clone()) })
}

/// A copy takes these from its source, whatever the template says.
fn check_inherited(source: &Source, settings: &mut Settings, draft: &mut Draft) {
    let mut refuse = |key: &str, detail: String| {
        draft.refuse(Refusal::of(key, format!("differs from the source's{detail}"), "A restore cannot change it."));
    };
    let is_same_engine =
        |engine: &str| engine == source.engine || (source.engine == "aurora" && engine == "aurora-mysql");
    if settings.text("Engine").is_some_and(|engine| !is_same_engine(engine)) {
        refuse("Engine", format!(", {}", source.engine));
    }
    if settings.exposed("MasterUsername").zip(source.master_username.as_ref()).is_some_and(|(own, its)| own != *its) {
        refuse("MasterUsername", String::new());
    }
    match (settings.boolean("StorageEncrypted"), source.is_encrypted) {
        (Some(false), true) => refuse("StorageEncrypted", ", which is encrypted".into()),
        (Some(true), false) if !settings.has("KmsKeyId") => settings.insert("KmsKeyId", DEFAULT_KEY),
        _ => {}
    }
}
