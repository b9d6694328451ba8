//! Aurora clusters and their members.

mod action;
mod classes;
mod converge;
mod create;
mod delete;
mod events;
mod facts;
mod forecast;
mod green;
mod green_prerequisites;
mod groups;
mod inheritance;
mod live;
mod member_properties;
mod properties;
mod queue;
mod rolling;
mod roster;
mod route;
mod settings;
mod snapshot;
mod status;
mod upgrade;
mod validate;
mod version;

pub use action::{Action, Groups, Start};
pub use facts::{Catalogue, Facts, Group, Level, Offer, Release, Source, SourceId};
pub use green::{VERSION_TAG, deployment_name};
pub use live::{Deployment, Green, GreenStatus, Live, Member, Pending};
pub use roster::{DeclaredMember, declared_members};
pub use snapshot::Purpose;
pub use status::Status;
pub use version::{is_major_upgrade, live_version};

use crate::name::NameRule;
use crate::ownership::Tagged;
pub use crate::route::Hop;
use crate::{
    Activity, Attributes, Database, Departure, Draft, Kind, KindId, OnDelete, ResourceType, Retag, Spec, Unanswered,
    Wanted,
};

type Context<'a> = crate::Context<'a, Cluster>;

const TYPE_NAME: &str = "Custom::RdsCluster";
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

pub(crate) fn types() -> Vec<ResourceType> {
    vec![ResourceType {
        name: TYPE_NAME,
        native: "AWS::RDS::DBCluster",
        kind: KindId::Cluster,
        properties: properties::all(),
        attributes: ATTRIBUTES,
        unobserved_attributes: |spec, name| Cluster::attributes(spec, name, None),
        validate: validate::across_properties,
    }]
}

/// The one resource type of a cluster.
pub fn resource_type() -> &'static ResourceType {
    ResourceType::named(TYPE_NAME).expect("`types` declares it")
}

/// The declarations of an entry of `Instances`.
pub fn member_properties() -> &'static [crate::property::Property] {
    &member_properties::ALL
}

impl Kind for Cluster {
    const ID: KindId = KindId::Cluster;
    const NOUN: &'static str = "cluster";
    /// A derived name leaves room for a member's name and for the suffix that a green gets.
    const NAMES: NameRule = NameRule { shortest: 1, longest: 63, longest_derived: 36, has_strict_hyphens: true };
    const STORAGE_KEY: &'static str = "KmsKeyId";

    type Live = Live;
    type Facts = Facts;

    fn database(live: &Live) -> &Database {
        &live.database
    }

    fn parts(live: &Live) -> Vec<Tagged<'_>> {
        live.members.iter().map(Member::tagged).collect()
    }

    fn activity(context: &Context<'_>, live: &Live) -> Activity {
        status::activity(context, live)
    }

    fn attributes(spec: &Spec, name: &str, live: Option<&Live>) -> Attributes {
        let mut essential = vec!["Endpoint.Address", "ReadEndpoint.Address"];
        if spec.settings.is_on("ManageMasterUserPassword") {
            essential.push("MasterUserSecret.SecretArn");
        }
        let mut attributes = Attributes::new(ATTRIBUTES, &essential, live.map(Self::database));
        let port = spec.settings.integer::<u16>("Port").map(|port| ("Endpoint.Port".to_owned(), port.to_string()));
        attributes.awaited.extend(port.filter(|(name, port)| attributes.values[name] != *port));
        let members = declared_members(spec, name).into_iter();
        attributes.values.extend(members.map(|member| (format!("Instances.{}.Id", member.name), member.id)));
        if let Some(deployment) = live.and_then(|live| live.deployment.as_ref()).filter(|it| it.holds_green()) {
            let endpoint = deployment.green.as_ref().and_then(|green| green.endpoint.clone());
            attributes.values.insert("GreenStatus".into(), deployment.status.as_str().into());
            attributes.values.insert("GreenEndpoint.Address".into(), endpoint.unwrap_or_default());
        }
        attributes
    }

    fn upgrades_a_copy(spec: &Spec) -> bool {
        spec.settings.text("UpgradeStrategy") == Some("BlueGreen")
    }

    fn has_copy(live: &Live) -> bool {
        live.deployment.is_some()
    }

    fn default_on_delete(departure: Departure) -> OnDelete {
        match departure {
            Departure::LeftTemplate => OnDelete::Retain,
            Departure::StackDeleted | Departure::CreateRolledBack => OnDelete::Snapshot,
        }
    }

    fn create(context: &Context<'_>, draft: &mut Draft) -> Result<(), Unanswered> {
        create::plan(context, draft)
    }

    fn claim_parts(context: &Context<'_>, live: &Live, draft: &mut Draft) -> Result<Vec<Retag>, Unanswered> {
        converge::refuse_unsupported(live, draft);
        Ok(roster::Roster::draw_up(context, live, draft)?.claims)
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

impl Context<'_> {
    fn engine(&self) -> &str {
        self.spec.settings.text("Engine").unwrap_or_default()
    }

    fn is_mysql(&self) -> bool {
        self.engine() == properties::MYSQL
    }
}
