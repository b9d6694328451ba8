//! OpenSearch and Elasticsearch domains, which are two spellings of one kind.

mod facts;
mod features;
mod forecast;
mod live;
mod payload;
mod properties;
mod security_properties;
mod settings;
mod stopped_change;
mod upgrade;
mod version;

pub use crate::planning::action::domain::Action;
pub use facts::{Attempt, Facts, Progress};
pub use live::{ChangeStatus, ConfigChange, Live, Phase};
pub use version::{live_version, may_be_one_hop};

use crate::model::name::NameRule;
use crate::model::{Activity, Attributes, Database, Unanswered, WaitReason};
use crate::planning::ownership::{Origin, tags_for};
use crate::planning::{Departure, Draft, Kind, Mode, Wanted};
use crate::properties::{KindId, KindInfo, OnDelete, ResourceType, Spec};

type Context<'a> = crate::planning::Context<'a, Domain>;

const ATTRIBUTES: &[&str] = &[
    "AdvancedSecurityOptions.AnonymousAuthDisableDate",
    "Arn",
    "DomainArn",
    "DomainEndpoint",
    "DomainEndpointV2",
    "DomainEndpoints.vpc",
    "DomainEndpoints.vpcv2",
    "EngineVersion",
    "Id",
    "IdentityCenterOptions.IdentityCenterApplicationARN",
    "IdentityCenterOptions.IdentityStoreId",
    "Notes",
    "Operation",
    "ServiceSoftwareOptions.AutomatedUpdateDate",
    "ServiceSoftwareOptions.Cancellable",
    "ServiceSoftwareOptions.CurrentVersion",
    "ServiceSoftwareOptions.Description",
    "ServiceSoftwareOptions.NewVersion",
    "ServiceSoftwareOptions.OptionalDeployment",
    "ServiceSoftwareOptions.UpdateAvailable",
    "ServiceSoftwareOptions.UpdateStatus",
];

#[derive(Clone, Copy, Debug)]
pub struct Domain;

impl Kind for Domain {
    const INFO: &'static KindInfo = &KindInfo {
        id: KindId::Domain,
        noun: "domain",
        names: NameRule { shortest: 3, longest: 28, longest_derived: 28, has_strict_hyphens: false },
        twins: &[
            ("Custom::OpenSearchDomain", "AWS::OpenSearchService::Domain"),
            ("Custom::ElasticsearchDomain", "AWS::Elasticsearch::Domain"),
        ],
        storage_key: "EncryptionAtRestOptions.KmsKeyId",
        leaves_snapshot: false,
        upgrade_interrupts: false,
        members: None,
    };

    type Live = Live;
    type Facts = Facts;

    fn types() -> Vec<ResourceType> {
        let spellings = Self::INFO.twins.iter().zip([properties::of_opensearch(), properties::of_elasticsearch()]);
        spellings
            .map(|(twin, properties)| ResourceType::of::<Self>(*twin, properties, ATTRIBUTES, settings::validate))
            .collect()
    }

    fn database(live: &Live) -> &Database {
        &live.database
    }

    fn activity(context: &Context<'_>, live: &Live) -> Activity {
        // `converge` has AWS's reason for a creation that stopped, and only a domain at rest is judged.
        if live.stopped_creation().is_some() && matches!(context.mode, Mode::Create | Mode::Update) {
            return Activity::Idle;
        }
        live.activity(context.spec.version())
    }

    fn attributes(_spec: &Spec, _name: &str, live: Option<&Live>) -> Attributes {
        Attributes::new(ATTRIBUTES, &["DomainEndpoint"], live.map(Self::database))
    }

    /// A deleted domain leaves no snapshot, so only one that was never in use goes unasked.
    fn default_on_delete(departure: Departure) -> OnDelete {
        match departure {
            Departure::LeftTemplate | Departure::StackDeleted => OnDelete::Retain,
            Departure::CreateRolledBack => OnDelete::Delete,
        }
    }

    fn create(context: &Context<'_>, draft: &mut Draft) -> Result<(), Unanswered> {
        let (name, spec) = (context.name, context.spec);
        let (settings, changes) = payload::of_creation(context, draft)?;
        if let Some(version) = spec.version() {
            features::vet_creation(&settings, version, draft);
        }
        // Creating a domain that exists may overwrite it, so a stale "not found" must not be believed.
        if spec.name().is_some() && !context.reads_have_caught_up() {
            draft.wait(WaitReason::NameNotShown { name: name.into() });
        }
        let tags = tags_for(context.request, name, Origin::Created, &spec.tags());
        draft.act(Action::Create { domain: name.into(), version: spec.version().cloned(), settings, tags });
        if !changes.is_empty() {
            draft.act(Action::Modify { domain: name.into(), changes });
        }
        Ok(())
    }

    /// The upgrade goes first, since a new setting may need the new version.
    fn converge(context: &Context<'_>, live: &Live, wanted: Wanted<'_>, draft: &mut Draft) -> Result<(), Unanswered> {
        if let Some(creation) = live.stopped_creation() {
            return stopped_change::give_up_on_creation(context, creation, draft);
        }
        let changes = payload::of_change(context, live, wanted.changes, draft);
        features::vet_change(&changes, wanted.version.unwrap_or(&live.database.version), draft);
        stopped_change::unblock(context, live, wanted.version.is_some() || !changes.is_empty(), draft);
        match wanted.version {
            Some(version) => upgrade::plan(context, live, version, wanted.retag, draft)?,
            None => draft.retag(wanted.retag),
        }
        settings::plan(context, live, changes, draft)
    }

    fn delete(context: &Context<'_>, live: &Live, how: OnDelete, draft: &mut Draft) {
        match (how, live.activity(None)) {
            (OnDelete::Retain | OnDelete::Snapshot, _) => {}
            (OnDelete::Delete, Activity::Leaving(work)) => draft.wait_while(work),
            (OnDelete::Delete, _) => draft.act(Action::Delete { domain: context.name.into() }),
        }
    }
}
