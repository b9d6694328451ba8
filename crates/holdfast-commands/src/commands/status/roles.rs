//! What a cluster, an instance or a snapshot is to a stack, by AWS's records and Holdfast's tags.
//!
//! Tags alone do not tell, since greens, clones and a user's own copies inherit them. A database's name tells nothing:
//! `shop-old1` or `shop-green-x` may be anybody's choice.

use holdfast_aws::inventory::{self, BlueGreen, Database, Domain, Snapshot};
use holdfast_aws::{Aws, Error};
use holdfast_core::ownership::{NAME, Owner};
use holdfast_core::rds::{GreenStatus, Purpose};
use holdfast_core::{KindId, Tags};

use crate::conventions::clones::{AURORA_SNAPSHOT_PREFIX, source_of_clone};

/// What the account holds in the Region.
pub(super) struct Account {
    pub rds: [Inventory; 2],
    pub domains: Vec<Domain>,
}

/// What there is of one kind of RDS. Another kind may use the same names.
pub(super) struct Inventory {
    pub kind: KindId,
    pub databases: Vec<Database>,
    pub snapshots: Vec<Snapshot>,
    pub deployments: Vec<BlueGreen>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Role<'a> {
    /// Its tags hold its own name, so it is or was the database of one of the stack's resources.
    Own,
    Clone {
        source: &'a str,
    },
    Green(&'a BlueGreen),
    /// It had the name `original` until another database took its place.
    Blue {
        original: &'a str,
    },
    /// It has the tags of `original`, and nothing shows how it came by them.
    Unknown {
        original: &'a str,
    },
}

/// Whether the tags name a stack of this name.
/// Deleted stacks of the same name count, since nobody would think to ask for them by id.
pub(super) fn belongs_to(stack: &str, tags: &Tags) -> bool {
    Owner::named_in(tags).is_some_and(|owner| owner.stack.name() == stack)
}

impl Account {
    pub(super) async fn read(aws: &Aws) -> Result<Self, Error> {
        let databases = (inventory::clusters(aws).await?, inventory::instances(aws).await?);
        let snapshots = (inventory::snapshots(aws).await?, inventory::instance_snapshots(aws).await?);
        let deployments: (Vec<_>, Vec<_>) =
            inventory::blue_greens(aws).await?.into_iter().partition(|it| it.kind == KindId::Cluster);
        let rds = [
            Inventory {
                kind: KindId::Cluster,
                databases: databases.0,
                snapshots: snapshots.0,
                deployments: deployments.0,
            },
            Inventory {
                kind: KindId::Instance,
                databases: databases.1,
                snapshots: snapshots.1,
                deployments: deployments.1,
            },
        ];
        Ok(Self { rds, domains: inventory::domains(aws).await? })
    }
}

impl Inventory {
    pub(super) fn database(&self, name: &str) -> Option<&Database> {
        self.databases.iter().find(|database| database.name == name)
    }

    /// The database that a snapshot was taken of, under whatever name it has now.
    pub(super) fn database_behind(&self, snapshot: &Snapshot) -> Option<&Database> {
        match &snapshot.cluster_resource_id {
            Some(id) => self.databases.iter().find(|database| database.resource_id == *id),
            None => self.database(&snapshot.cluster),
        }
    }

    /// The blue/green deployment, Holdfast's or not, that has this database on either side and has not switched over.
    pub(super) fn open_deployment(&self, name: &str) -> Option<&BlueGreen> {
        self.deployments
            .iter()
            .find(|it| it.status != GreenStatus::Switched && (it.source == name || it.target == name))
    }

    /// The deployment that has switched over from this database, until Holdfast closes it.
    pub(super) fn switched_from(&self, name: &str) -> Option<&BlueGreen> {
        self.deployments.iter().find(|it| it.status == GreenStatus::Switched && it.source == name)
    }

    /// What the database is to the stack. `None` if it has nothing to do with the stack, and for a replica, which goes
    /// with its source.
    pub(super) fn role_of<'a>(&'a self, stack: &str, database: &'a Database) -> Option<Role<'a>> {
        let Database { name, tags, .. } = database;
        let green = self.open_deployment(name).filter(|it| it.target == *name && belongs_to(stack, &it.tags));
        // After a switchover the green database has the name that its tags hold.
        // A stale read of the deployment may still call it green.
        if let Some(deployment) = green.filter(|_| tags.get(NAME) != Some(name)) {
            return Some(Role::Green(deployment));
        }
        let original = tags.get(NAME).filter(|_| belongs_to(stack, tags) && !database.is_replica)?;
        Some(match source_of_clone(name, tags) {
            Some(source) => Role::Clone { source },
            None if original == name => Role::Own,
            None if self.was_blue(stack, database) => Role::Blue { original },
            None => Role::Unknown { original },
        })
    }

    /// Whether the database was the blue side of a switchover.
    /// Once the deployment is closed, the only record of that is the snapshot from before green was built.
    fn was_blue(&self, stack: &str, database: &Database) -> bool {
        let is_proof = |snapshot: &Snapshot| {
            snapshot.cluster_resource_id.as_ref() == Some(&database.resource_id)
                && belongs_to(stack, &snapshot.tags)
                && matches!(Purpose::of(&snapshot.name), Some(Purpose::BeforeUpgrade | Purpose::BeforeChange))
        };
        self.switched_from(&database.name).is_some_and(|it| belongs_to(stack, &it.tags))
            || self.snapshots.iter().any(is_proof)
    }

    /// A phrase for a snapshot that Holdfast or Aurora took, and whether it surely is the stack's.
    pub(super) fn purpose_of(&self, stack: &str, snapshot: &Snapshot) -> Option<(&'static str, bool)> {
        let (database, is_untagged) = (self.database_behind(snapshot), Owner::named_in(&snapshot.tags).is_none());
        let is_of_own_database = database.is_some_and(|it| belongs_to(stack, &it.tags));
        let is_of_stack = belongs_to(stack, &snapshot.tags) || (is_untagged && is_of_own_database);
        let what = match Purpose::of(&snapshot.name) {
            // RDS puts no tags on a final snapshot, unless CopyTagsToSnapshot is on. Its database is gone by then.
            Some(Purpose::Final) if database.is_none() && (is_of_stack || is_untagged) => "the final snapshot",
            Some(Purpose::BeforeUpgrade) if belongs_to(stack, &snapshot.tags) => "a snapshot from before an upgrade",
            Some(Purpose::BeforeChange) if belongs_to(stack, &snapshot.tags) => "a snapshot from before a change",
            None if is_of_stack && snapshot.name.starts_with(AURORA_SNAPSHOT_PREFIX) => {
                "Aurora's own snapshot before an upgrade"
            }
            _ => return None,
        };
        Some((what, is_of_stack))
    }
}
