//! Standalone instances of PostgreSQL, MySQL and MariaDB, with their read replicas.

mod attributes;
mod converge;
mod create;
mod delete;
mod engine;
mod forecast;
mod green;
mod live;
mod properties;
mod replicas;
mod settings;
mod storage;
mod upgrade;
mod validate;
mod wanted;

use std::borrow::Cow;

pub use self::engine::{ENGINES, is_major_upgrade};
pub use self::live::{Live, Replica};
use super::rds::kept_ids;
use super::rds::properties::{CERTIFICATE, CLASS, MEMBER_GROUP, OPTION_GROUP, SIZE};
use super::rds::roster::Roster;
use super::rds::{
    self, DeclaredMember, Facts, GreenStep, Level, Member, RdsKind, SourceId, Status, activity, snapshot,
};
use crate::model::name::NameRule;
use crate::model::{Activity, Attributes, Database, Retag, Settings, Tagged, Tags, Unanswered, Version};
pub use crate::planning::action::instance::{Action, Groups, Start, Target};
use crate::planning::{self, Departure, Draft, Kind, Mode, Request, Wanted};
use crate::properties::{KindId, KindInfo, Members, OnDelete, Property, ResourceType, Spec};

type Context<'a> = planning::Context<'a, Instance>;

#[derive(Clone, Copy, Debug)]
pub struct Instance;

/// The declarations of an entry of `Replicas`.
pub fn replica_properties() -> &'static [Property] {
    &properties::OF_A_REPLICA
}

impl Kind for Instance {
    const INFO: &'static KindInfo = &KindInfo {
        id: KindId::Instance,
        noun: "instance",
        // A derived name leaves room for a replica's name and for the suffix that a green gets.
        names: NameRule { shortest: 1, longest: 63, longest_derived: 36, has_strict_hyphens: true },
        twins: &[("Custom::RdsInstance", "AWS::RDS::DBInstance")],
        storage_key: "KmsKeyId",
        leaves_snapshot: true,
        upgrade_interrupts: true,
        members: Some(Self::MEMBERS),
    };

    type Live = Live;
    type Facts = Facts;

    fn types() -> Vec<ResourceType> {
        let twin = Self::INFO.twins[0];
        vec![ResourceType::of::<Self>(twin, properties::all(), attributes::NAMES, validate::across_properties)]
    }

    fn database(live: &Live) -> &Database {
        &live.rds.database
    }

    fn parts(live: &Live) -> Vec<Tagged<'_>> {
        live.rds.members.iter().map(Member::tagged).collect()
    }

    fn complete<'a>(request: &'a Request, live: &Live) -> Cow<'a, Request> {
        kept_ids::complete::<Self>(request, &live.rds)
    }

    fn activity(context: &Context<'_>, live: &Live) -> Activity {
        // More storage is the repair, and RDS takes that call.
        if live.rds.status.is_storage_full() && context.mode == Mode::Update && storage::is_to_grow(context, live) {
            return activity::of(context, &rds::Live { status: Status::new("available"), ..live.rds.clone() });
        }
        activity::of(context, &live.rds)
    }

    fn attributes(spec: &Spec, name: &str, live: Option<&Live>) -> Attributes {
        attributes::of(spec, name, live)
    }

    fn wanted(context: &Context<'_>, live: &Live, draft: &mut Draft) -> Result<Settings, Unanswered> {
        wanted::of_source(context, &live.rds, draft)
    }

    fn upgrades_a_copy(spec: &Spec) -> bool {
        rds::is_blue_green(spec)
    }

    fn has_copy(live: &Live) -> bool {
        live.rds.deployment.is_some()
    }

    fn default_on_delete(departure: Departure) -> OnDelete {
        rds::default_on_delete(departure)
    }

    fn create(context: &Context<'_>, draft: &mut Draft) -> Result<(), Unanswered> {
        create::plan(context, draft)
    }

    fn claim_parts(context: &Context<'_>, live: &Live, draft: &mut Draft) -> Result<Vec<Retag>, Unanswered> {
        converge::refuse_unsupported(context, live, draft);
        let roster = Roster::of(context, &live.rds, draft)?;
        replicas::refuse_faulty(live, &roster, draft);
        Ok(roster.claims)
    }

    fn converge(context: &Context<'_>, live: &Live, wanted: Wanted<'_>, draft: &mut Draft) -> Result<(), Unanswered> {
        converge::plan(context, live, wanted, draft)
    }

    fn delete(context: &Context<'_>, live: &Live, how: OnDelete, draft: &mut Draft) {
        delete::plan(context, live, how, draft);
    }

    fn remove_new_parts(context: &Context<'_>, live: &Live, draft: &mut Draft) {
        delete::remove_new_replicas(context, live, draft);
    }

    fn confirm_deletion(context: &Context<'_>, draft: &mut Draft) -> Result<(), Unanswered> {
        snapshot::confirm_final(context, draft)
    }
}

impl RdsKind for Instance {
    const MEMBERS: Members = Members {
        noun: "replica",
        property: "Replicas",
        native: "AWS::RDS::DBInstance",
        owner_property: "SourceDBInstanceIdentifier",
        attributes: attributes::OF_A_REPLICA,
    };
    const GROUP: (Level, &'static str) = (Level::Member, MEMBER_GROUP);
    const GREEN_GROUPS: &'static [&'static str] = &[MEMBER_GROUP, OPTION_GROUP];
    const DEFERRABLE: &'static [&'static str] = &[
        CLASS,
        CERTIFICATE,
        OPTION_GROUP,
        SIZE,
        storage::TYPE,
        storage::IOPS,
        storage::THROUGHPUT,
        settings::BACKUPS,
        "DedicatedLogVolume",
        "EnableIAMDatabaseAuthentication",
        "LicenseModel",
        "MultiAZ",
        "NetworkType",
    ];

    fn member_properties() -> &'static [Property] {
        replica_properties()
    }

    fn effective_settings(
        context: &Context<'_>,
        live: Option<&rds::Live>,
        replica: &DeclaredMember<'_>,
        draft: &mut Draft,
    ) -> Settings {
        wanted::of_replica(context, live, replica, draft)
    }

    fn family(engine: &str, version: &Version) -> String {
        engine::family(engine, version)
    }

    fn is_major_upgrade(engine: &str, from: &Version, to: &Version) -> bool {
        is_major_upgrade(engine, from, to)
    }

    fn size_for_green(context: &Context<'_>, live: &rds::Live) -> Option<i32> {
        storage::size_for_green(context, live)
    }

    fn snapshot_id(snapshot: String) -> SourceId {
        SourceId::InstanceSnapshot(snapshot)
    }

    fn snapshot_action(instance: &str, snapshot: String, tags: Tags) -> planning::Action {
        Action::Snapshot { instance: instance.into(), snapshot, tags }.into()
    }

    fn green_action(step: GreenStep) -> planning::Action {
        Action::Green(step).into()
    }
}
