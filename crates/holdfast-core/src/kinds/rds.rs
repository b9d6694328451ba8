//! What the kinds of RDS share. To RDS, a cluster's member and an instance that stands alone are the same thing, and
//! both have classes, parameter groups, upgrade routes, snapshots, events and blue/green deployments.

pub(super) mod activity;
pub(super) mod classes;
pub(super) mod events;
mod facts;
pub(super) mod forecast;
pub(super) mod green;
pub(super) mod groups;
mod live;
pub(super) mod passwords;
pub(super) mod properties;
pub(super) mod queue;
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

use self::green::GreenStep;
pub use crate::model::{Group, Level};
use crate::model::{Settings, Tags, Version};
pub use crate::planning::route::Hop;
use crate::planning::{Action, Context, Draft, Kind};
use crate::properties::{Members, Property};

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

    fn snapshot_id(snapshot: String) -> SourceId;

    fn snapshot_action(database: &str, snapshot: String, tags: Tags) -> Action;

    fn green_action(step: GreenStep) -> Action;
}

impl<K: Kind<Facts = Facts>> Context<'_, K> {
    pub(super) fn engine(&self) -> &str {
        self.spec.settings.text("Engine").unwrap_or_default()
    }

    pub(super) fn is_mysql(&self) -> bool {
        self.engine().ends_with("mysql")
    }
}
