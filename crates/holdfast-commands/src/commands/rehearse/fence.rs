//! Keeps a rehearsal's writes to the clone. Every write of the planner's passes through here.
//!
//! The planner itself writes only to the database that the request names and owns.
//! The fence is a second check that does not rely on that: it reads the names in each write.

use holdfast_aws::{Aws, Write, Written};
use holdfast_core::cluster::{self, Start};
use holdfast_core::{Action, Arn, Journal, Request, instance};

use super::clone::Identity;

/// A write that is known to name nothing but the clone and its member.
pub(super) struct Fenced(Box<Write>);

impl Fenced {
    pub(super) fn new(write: Box<Write>, clone: &Identity) -> Result<Self, String> {
        if stays_within(&write.action, clone) {
            Ok(Self(write))
        } else {
            Err(format!("The next step is to {}, which a rehearsal may not do.", write.action))
        }
    }

    pub(super) fn action(&self) -> &Action {
        &self.0.action
    }

    pub(super) async fn make(&self, aws: &Aws, request: &Request, journal: &mut Journal) -> Written {
        self.0.make(aws, request, journal).await
    }
}

/// Whether an action names only the clone and its member. An action that is not listed here is refused.
fn stays_within(action: &Action, clone: &Identity) -> bool {
    use cluster::Action::{AddMember, Create, Delete, Modify, ModifyMember, Reboot, RemoveMember, Upgrade};
    let (is_clone, is_member) = (|name: &str| name == clone.name(), |id: &str| id == clone.writer());
    match action {
        Action::Cluster(
            Create { cluster, start: Start::Cluster(_), .. }
            | Upgrade { cluster, .. }
            | Modify { cluster, .. }
            | Delete { cluster, final_snapshot: None, .. },
        ) => is_clone(cluster),
        Action::Cluster(AddMember { cluster, member, .. }) => is_clone(cluster) && is_member(member),
        Action::Cluster(ModifyMember { member, .. } | Reboot { member, .. } | RemoveMember { member, .. }) => {
            is_member(member)
        }
        Action::Instance(action) => instance_of(action).is_some_and(is_clone),
        Action::Retag(retags) => {
            let mut names = retags.iter().map(|retag| Arn::name_in(&retag.arn));
            names.all(|name| is_clone(name) || is_member(name))
        }
        _ => false,
    }
}

/// The instance that an action writes to, if it is one that a rehearsal needs.
fn instance_of(action: &instance::Action) -> Option<&str> {
    use instance::Action::{Create, Delete, Modify, Reboot, Resize, Upgrade};
    match action {
        Create { instance, start: instance::Start::PointInTime(_), .. }
        | Delete { instance, final_snapshot: None, .. } => Some(instance),
        Upgrade { target, .. } | Resize { target, .. } | Modify { target, .. } | Reboot { target } => Some(target.id()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use holdfast_core::Retag;
    use holdfast_core::cluster::live_version;
    use holdfast_core::ownership::Owner;
    use holdfast_core::stack::StackId;

    use super::super::source::Source;
    use super::*;

    fn clone() -> Identity {
        let stack = StackId::new("arn:aws:cloudformation:us-east-1:123456789012:stack/shop/1");
        let owner = Owner { stack, logical_id: "Database".into() };
        Identity::of_clone(&Source { owner, name: "shop".into(), resource_type: cluster::resource_type() })
    }

    fn writes_to(cluster: &str, member: &str) -> Vec<Action> {
        let (from, to) = (live_version("16.4"), live_version("17.4"));
        let arn = format!("arn:aws:rds:us-east-1:123456789012:cluster:{cluster}");
        vec![
            cluster::Action::Upgrade { cluster: cluster.into(), from, to, is_major: true, groups: Default::default() }
                .into(),
            cluster::Action::Delete { cluster: cluster.into(), final_snapshot: None, deletes_backups: true }.into(),
            cluster::Action::Reboot { member: member.into(), is_writer: true }.into(),
            cluster::Action::RemoveMember { member: member.into(), is_writer: true }.into(),
            instance::Action::Reboot { target: instance::Target::Source(cluster.into()) }.into(),
            instance::Action::Delete { instance: cluster.into(), final_snapshot: None, deletes_backups: true }.into(),
            Action::Retag(vec![Retag { name: clone().name().into(), arn, set: [].into(), remove: [].into() }]),
        ]
    }

    #[test]
    fn a_write_passes_for_the_clone_and_never_for_the_source() {
        let clone = clone();
        assert!(writes_to(clone.name(), &clone.writer()).iter().all(|action| stays_within(action, &clone)));
        assert!(!writes_to("shop", "shop-writer").iter().any(|action| stays_within(action, &clone)));
    }

    #[test]
    fn a_snapshot_of_the_clone_is_kept_out() {
        let (cluster, final_snapshot) = (clone().name().into(), Some("last".into()));
        let delete = cluster::Action::Delete { cluster, final_snapshot, deletes_backups: true };
        assert!(!stays_within(&delete.into(), &clone()));
    }
}
