//! What a cluster or a snapshot is to a stack, by AWS's records and Holdfast's tags.
//!
//! Tags alone do not tell, since greens, clones and a user's own copies inherit them. A cluster's name tells nothing:
//! `shop-old1` or `shop-green-x` may be anybody's choice.

use holdfast_aws::inventory::{self, BlueGreen, Cluster, Domain, Snapshot};
use holdfast_aws::{Aws, Error};
use holdfast_core::Tags;
use holdfast_core::cluster::{GreenStatus, Purpose};
use holdfast_core::ownership::{NAME, Owner};

use crate::conventions::clones::{AURORA_SNAPSHOT_PREFIX, source_of_clone};

/// What the account holds in the Region.
pub(super) struct Inventory {
    pub clusters: Vec<Cluster>,
    pub snapshots: Vec<Snapshot>,
    pub domains: Vec<Domain>,
    pub deployments: Vec<BlueGreen>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Role<'a> {
    /// Its tags hold its own name, so it is or was the cluster of one of the stack's resources.
    Own,
    Clone {
        source: &'a str,
    },
    Green(&'a BlueGreen),
    /// It had the name `original` until another cluster took its place.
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

impl Inventory {
    pub(super) async fn read(aws: &Aws) -> Result<Self, Error> {
        Ok(Self {
            clusters: inventory::clusters(aws).await?,
            snapshots: inventory::snapshots(aws).await?,
            domains: inventory::domains(aws).await?,
            deployments: inventory::blue_greens(aws).await?,
        })
    }

    pub(super) fn cluster(&self, name: &str) -> Option<&Cluster> {
        self.clusters.iter().find(|cluster| cluster.name == name)
    }

    /// The cluster that a snapshot was taken of, under whatever name it has now.
    pub(super) fn cluster_behind(&self, snapshot: &Snapshot) -> Option<&Cluster> {
        match &snapshot.cluster_resource_id {
            Some(id) => self.clusters.iter().find(|cluster| cluster.resource_id == *id),
            None => self.cluster(&snapshot.cluster),
        }
    }

    /// The blue/green deployment, Holdfast's or not, that has this cluster on either side and has not switched over.
    pub(super) fn open_deployment(&self, name: &str) -> Option<&BlueGreen> {
        self.deployments
            .iter()
            .find(|it| it.status != GreenStatus::Switched && (it.source == name || it.target == name))
    }

    /// The deployment that has switched over from this cluster, until Holdfast closes it.
    pub(super) fn switched_from(&self, name: &str) -> Option<&BlueGreen> {
        self.deployments.iter().find(|it| it.status == GreenStatus::Switched && it.source == name)
    }

    /// What the cluster is to the stack. `None` if it has nothing to do with the stack.
    pub(super) fn role_of<'a>(&'a self, stack: &str, cluster: &'a Cluster) -> Option<Role<'a>> {
        let Cluster { name, tags, .. } = cluster;
        let green = self.open_deployment(name).filter(|it| it.target == *name && belongs_to(stack, &it.tags));
        // After a switchover the green cluster has the name that its tags hold.
        // A stale read of the deployment may still call it green.
        if let Some(deployment) = green.filter(|_| tags.get(NAME) != Some(name)) {
            return Some(Role::Green(deployment));
        }
        let original = tags.get(NAME).filter(|_| belongs_to(stack, tags))?;
        Some(match source_of_clone(name, tags) {
            Some(source) => Role::Clone { source },
            None if original == name => Role::Own,
            None if self.was_blue(stack, cluster) => Role::Blue { original },
            None => Role::Unknown { original },
        })
    }

    /// Whether the cluster was the blue side of a switchover.
    /// Once the deployment is closed, the only record of that is the snapshot from before the upgrade.
    fn was_blue(&self, stack: &str, cluster: &Cluster) -> bool {
        let is_proof = |snapshot: &Snapshot| {
            snapshot.cluster_resource_id.as_ref() == Some(&cluster.resource_id)
                && belongs_to(stack, &snapshot.tags)
                && Purpose::of(&snapshot.name) == Some(Purpose::BeforeUpgrade)
        };
        self.switched_from(&cluster.name).is_some_and(|it| belongs_to(stack, &it.tags))
            || self.snapshots.iter().any(is_proof)
    }

    /// A phrase for a snapshot that Holdfast or Aurora took, and whether it surely is the stack's.
    pub(super) fn purpose_of(&self, stack: &str, snapshot: &Snapshot) -> Option<(&'static str, bool)> {
        let (cluster, is_untagged) = (self.cluster_behind(snapshot), Owner::named_in(&snapshot.tags).is_none());
        let is_of_own_cluster = cluster.is_some_and(|it| belongs_to(stack, &it.tags));
        let is_of_stack = belongs_to(stack, &snapshot.tags) || (is_untagged && is_of_own_cluster);
        let what = match Purpose::of(&snapshot.name) {
            // RDS puts no tags on a final snapshot, unless CopyTagsToSnapshot is on. Its cluster is gone by then.
            Some(Purpose::Final) if cluster.is_none() && (is_of_stack || is_untagged) => "the final snapshot",
            Some(Purpose::BeforeUpgrade) if belongs_to(stack, &snapshot.tags) => "a snapshot from before an upgrade",
            None if is_of_stack && snapshot.name.starts_with(AURORA_SNAPSHOT_PREFIX) => {
                "Aurora's own snapshot before an upgrade"
            }
            _ => return None,
        };
        Some((what, is_of_stack))
    }
}
