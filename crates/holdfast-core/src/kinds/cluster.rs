//! Aurora clusters and their members.

mod classes;
mod converge;
mod create;
mod delete;
mod forecast;
mod green;
mod groups;
mod inheritance;
mod member_properties;
mod members;
mod properties;
mod rolling;
mod settings;
mod upgrade;
mod validate;

use std::borrow::Cow;
use std::sync::LazyLock;

pub(crate) use self::properties::ENGINES;
use self::properties::{CLUSTER_GROUP, UPGRADE_MEMBER_GROUP};
use super::rds::properties::{CERTIFICATE, CLASS};
use super::rds::roster::Roster;
pub use super::rds::{
    Catalogue, DeclaredMember, Deployment, Facts, Green, GreenStatus, Group, Hop, Level, Live, Member, Offer, Pending,
    Purpose, Release, Source, SourceId, Status, VERSION_TAG, declared_members, deployment_name, is_major_upgrade,
    live_version,
};
use super::rds::{GreenStep, RdsKind, activity, encryption, kept_ids, snapshot};
use crate::model::name::NameRule;
use crate::model::{Activity, Attributes, Database, Retag, Settings, Tagged, Tags, Unanswered, Version};
pub use crate::planning::action::cluster::{Action, Groups, Start};
use crate::planning::{self, Departure, Draft, Kind, Request, Wanted};
use crate::properties::{KindId, KindInfo, Members, OnDelete, Property, ResourceType, Spec};

type Context<'a> = planning::Context<'a, Cluster>;

const ATTRIBUTES: &[&str] = &[
    "DBClusterArn",
    "DBClusterResourceId",
    "Endpoint.Address",
    "Endpoint.Port",
    "EngineVersion",
    "GreenEndpoint.Address",
    "GreenStatus",
    "MasterUserSecret.SecretArn",
    "Notes",
    "Operation",
    "ReadEndpoint.Address",
    "StorageEncryptionType",
    "StorageThroughput",
];

#[derive(Clone, Copy, Debug)]
pub struct Cluster;

/// The one resource type of a cluster.
pub fn resource_type() -> &'static ResourceType {
    static TYPE: LazyLock<Vec<ResourceType>> = LazyLock::new(Cluster::types);
    &TYPE[0]
}

/// The declarations of an entry of `Instances`.
pub fn member_properties() -> &'static [Property] {
    &member_properties::ALL
}

impl Kind for Cluster {
    const INFO: &'static KindInfo = &KindInfo {
        id: KindId::Cluster,
        noun: "cluster",
        // A derived name leaves room for a member's name and for the suffix that a green gets.
        names: NameRule { shortest: 1, longest: 63, longest_derived: 36, has_strict_hyphens: true },
        twins: &[("Custom::RdsCluster", "AWS::RDS::DBCluster")],
        storage_key: "KmsKeyId",
        leaves_snapshot: true,
        upgrade_interrupts: true,
        members: Some(Self::MEMBERS),
    };

    type Live = Live;
    type Facts = Facts;

    fn types() -> Vec<ResourceType> {
        vec![ResourceType::of::<Self>(Self::INFO.twins[0], properties::all(), ATTRIBUTES, validate::across_properties)]
    }

    fn database(live: &Live) -> &Database {
        &live.database
    }

    fn parts(live: &Live) -> Vec<Tagged<'_>> {
        live.members.iter().map(Member::tagged).collect()
    }

    fn complete<'a>(request: &'a Request, live: &Live) -> Cow<'a, Request> {
        kept_ids::complete::<Self>(request, live)
    }

    fn activity(context: &Context<'_>, live: &Live) -> Activity {
        activity::of(context, live)
    }

    fn attributes(spec: &Spec, name: &str, live: Option<&Live>) -> Attributes {
        let mut essential = vec!["Endpoint.Address", "ReadEndpoint.Address"];
        if spec.settings.is_on("ManageMasterUserPassword") {
            essential.push("MasterUserSecret.SecretArn");
        }
        let mut attributes = Attributes::new(ATTRIBUTES, &essential, live.map(Self::database));
        super::rds::await_port(spec, &mut attributes);
        let members = declared_members(spec, name).into_iter();
        attributes.values.extend(members.map(|member| (format!("Instances.{}.Id", member.name), member.id)));
        attributes.values.extend(live.into_iter().flat_map(Live::green_attributes));
        attributes
    }

    fn wanted(context: &Context<'_>, live: &Live, draft: &mut Draft) -> Result<Settings, Unanswered> {
        let mut wanted = context.spec.settings.clone();
        encryption::settle(context, live, &mut wanted, draft)?;
        Ok(wanted)
    }

    fn upgrades_a_copy(spec: &Spec) -> bool {
        super::rds::is_blue_green(spec)
    }

    fn has_copy(live: &Live) -> bool {
        live.deployment.is_some()
    }

    fn default_on_delete(departure: Departure) -> OnDelete {
        super::rds::default_on_delete(departure)
    }

    fn create(context: &Context<'_>, draft: &mut Draft) -> Result<(), Unanswered> {
        create::plan(context, draft)
    }

    fn claim_parts(context: &Context<'_>, live: &Live, draft: &mut Draft) -> Result<Vec<Retag>, Unanswered> {
        converge::refuse_unsupported(live, draft);
        Ok(Roster::of(context, live, draft)?.claims)
    }

    fn converge(context: &Context<'_>, live: &Live, wanted: Wanted<'_>, draft: &mut Draft) -> Result<(), Unanswered> {
        converge::plan(context, live, wanted, draft)
    }

    fn delete(context: &Context<'_>, live: &Live, how: OnDelete, draft: &mut Draft) {
        delete::plan(context, live, how, draft);
    }

    fn remove_new_parts(context: &Context<'_>, live: &Live, draft: &mut Draft) {
        delete::remove_new_members(context, live, draft);
    }

    fn confirm_deletion(context: &Context<'_>, draft: &mut Draft) -> Result<(), Unanswered> {
        snapshot::confirm_final(context, draft)
    }
}

impl RdsKind for Cluster {
    const MEMBERS: Members = Members {
        noun: "member",
        property: "Instances",
        native: "AWS::RDS::DBInstance",
        owner_property: "DBClusterIdentifier",
        attributes: &["Id"],
    };
    const GROUP: (Level, &'static str) = (Level::Cluster, CLUSTER_GROUP);
    const GREEN_GROUPS: &'static [&'static str] = &[CLUSTER_GROUP, UPGRADE_MEMBER_GROUP];
    const DEFERRABLE: &'static [&'static str] = &[
        CLASS,
        CERTIFICATE,
        "BackupRetentionPeriod",
        "EnableIAMDatabaseAuthentication",
        "NetworkType",
        "Port",
        "StorageType",
    ];

    fn member_properties() -> &'static [Property] {
        member_properties()
    }

    fn effective_settings(
        context: &Context<'_>,
        live: Option<&Live>,
        member: &DeclaredMember<'_>,
        draft: &mut Draft,
    ) -> Settings {
        inheritance::effective_settings(context, live, member, draft)
    }

    fn family(_engine: &str, version: &Version) -> String {
        forecast::family(version)
    }

    fn snapshot_id(snapshot: String) -> SourceId {
        SourceId::Snapshot(snapshot)
    }

    fn snapshot_action(cluster: &str, snapshot: String, tags: Tags) -> planning::Action {
        Action::Snapshot { cluster: cluster.into(), snapshot, tags }.into()
    }

    fn green_action(step: GreenStep) -> planning::Action {
        planning::Action::Cluster(match step {
            GreenStep::SwitchOver { deployment } => Action::SwitchOver { deployment },
            GreenStep::Unprotect { green } => Action::UnprotectGreen { green },
            GreenStep::Discard { deployment } => Action::DiscardGreen { deployment },
            GreenStep::Close { deployment } => Action::CloseDeployment { deployment },
        })
    }
}
