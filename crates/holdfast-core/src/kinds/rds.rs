//! What the kinds of RDS share. To RDS, a cluster's member and an instance that stands alone are the same thing, and
//! both have classes, parameter groups, upgrade routes, snapshots, events and blue/green deployments.

pub(super) mod activity;
pub(super) mod classes;
pub(super) mod create;
pub(super) mod delete;
pub(super) mod encryption;
pub(super) mod events;
mod facts;
pub(super) mod forecast;
pub(super) mod green;
pub(super) mod groups;
pub(super) mod kept_ids;
mod live;
pub(super) mod logs;
pub(super) mod passwords;
pub(super) mod properties;
pub(super) mod queue;
pub(super) mod reboots;
pub(super) mod roles;
pub(super) mod roster;
pub(super) mod route;
pub(super) mod rules;
pub(super) mod snapshot;
mod status;
pub(super) mod version;

pub use facts::{Catalogue, Facts, Offer, Release, Source, SourceId};
pub use green::{VERSION_TAG, deployment_name};
pub use groups::is_custom_group;
pub use live::{Deployment, Green, GreenStatus, Live, Member, Pending};
pub use roster::{DeclaredMember, declared_members};
pub use snapshot::Purpose;
pub use status::Status;
pub use version::{changes_major, engine_version, fits_family, is_major_upgrade, live_version};

use crate::model::{Attributes, Refusal, Settings, Tags, Version};
pub use crate::model::{Group, Level};
pub use crate::planning::action::green::GreenStep;
pub use crate::planning::route::Hop;
use crate::planning::{Action, Context, Departure, Draft, Kind};
use crate::properties::{Members, OnDelete, Property, Spec};

/// What differs between the kinds of RDS, as far as their shared rules must know.
pub(crate) trait RdsKind: Kind<Facts = Facts> {
    const MEMBERS: Members;
    /// The level of the database's own parameter group, and the property that names it.
    const GROUP: (Level, &'static str);
    /// The properties that name a group which a green is built with.
    const GREEN_GROUPS: &'static [&'static str];
    /// The properties whose change may wait for the maintenance window, unless its call applies at once.
    const DEFERRABLE: &'static [&'static str];

    fn member_properties() -> &'static [Property];

    /// A member's declared settings, without those that its database overrides.
    fn effective_settings(
        context: &Context<'_, Self>,
        live: Option<&Live>,
        member: &DeclaredMember<'_>,
        draft: &mut Draft,
    ) -> Settings;

    /// How RDS names the family of a version's parameter groups, for a plan that cannot ask.
    fn family(engine: &str, version: &Version) -> String;

    fn is_major_upgrade(_engine: &str, from: &Version, to: &Version) -> bool {
        is_major_upgrade(from, to)
    }

    /// The smaller size that a green must give the database's storage, if any.
    fn size_for_green(_context: &Context<'_, Self>, _live: &Live) -> Option<i32> {
        None
    }

    fn snapshot_id(snapshot: String) -> SourceId;

    fn snapshot_action(database: &str, snapshot: String, tags: Tags) -> Action;

    fn green_action(step: GreenStep) -> Action;
}

impl<K: Kind<Facts = Facts>> Context<'_, K> {
    pub(super) fn engine(&self) -> &str {
        self.spec.settings.text("Engine").unwrap_or_default()
    }

    /// MariaDB counts, since RDS has the same rules for both.
    pub(super) fn is_mysql(&self) -> bool {
        self.engine().ends_with("mysql") || self.engine() == "mariadb"
    }
}

/// Refuses a database that RDS shows as something which this kind does not manage.
pub(super) fn refuse_unsupported(live: &Live, way_forward: &str, draft: &mut Draft) {
    if let Some(what) = &live.unsupported {
        let cause = format!("{} is {what}, which Holdfast does not support", live.database.name);
        draft.refuse(Refusal::new(cause, way_forward));
        draft.halt();
    }
}

/// A switchover of somebody else's would undo an upgrade, and RDS builds no second green.
pub(super) fn refuse_foreign_deployment(live: &Live, draft: &mut Draft) {
    if let Some(deployment) = &live.foreign_deployment {
        let name = &live.database.name;
        let cause = format!("{name} is part of the blue/green deployment {deployment}, which Holdfast did not make");
        draft.refuse(Refusal::new(cause, "Switch it over or delete it first."));
    }
}

pub(super) fn is_blue_green(spec: &Spec) -> bool {
    spec.settings.text("UpgradeStrategy") == Some("BlueGreen")
}

pub(super) fn default_on_delete(departure: Departure) -> OnDelete {
    match departure {
        Departure::LeftTemplate => OnDelete::Retain,
        Departure::StackDeleted | Departure::CreateRolledBack => OnDelete::Snapshot,
    }
}

/// A request that hands over to a relay answers with the port that the database is about to get.
pub(super) fn await_port(spec: &Spec, attributes: &mut Attributes) {
    let port = spec.settings.integer::<u16>("Port").map(|port| ("Endpoint.Port".to_owned(), port.to_string()));
    attributes.awaited.extend(port.filter(|(name, port)| attributes.values[name] != *port));
}
