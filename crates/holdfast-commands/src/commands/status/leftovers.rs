//! Finds what Holdfast made for a stack and no stack lists. Such a thing is a leftover only if nothing declares it and
//! no running work uses it. If that is uncertain it is withheld: the report names it, but gives no command to remove
//! it.

use std::collections::HashSet;

use holdfast_aws::inventory::{self, BlueGreen, Cluster, Domain, Snapshot};
use holdfast_aws::{Aws, Error, stacks};
use holdfast_core::Tags;
use holdfast_core::cluster::{GreenStatus, Status};
use holdfast_core::ownership::{NAME, Owner};
use jiff::{SignedDuration, Timestamp};

use super::needs::{self, CLUSTERS, DOMAINS, Namespace, Needs};
use super::roles::{Inventory, Role, belongs_to};
use super::{Leftover, LeftoverKind, Withheld, removal};
use crate::conventions::clones::ENDED_TAG;

/// A rehearsal that is killed cannot tag its clone as ended.
/// The slowest upgrades take hours, so the rehearsal of a clone this old is over.
const LONGEST_REHEARSAL: SignedDuration = SignedDuration::from_hours(48);

/// The leftovers of several stacks, and what is withheld. What no tag ties to a stack is listed once.
pub(super) async fn of_all(
    aws: &Aws,
    stacks: &[String],
    inventory: &Inventory,
    needs: &Needs,
) -> Result<(Vec<Leftover>, Vec<Withheld>), Error> {
    let (mut leftovers, mut withheld) = (Vec::new(), Vec::new());
    for stack in stacks {
        let (more_leftovers, more_withheld) = of(aws, stack, inventory, needs).await?;
        leftovers.extend(more_leftovers);
        withheld.extend(more_withheld);
    }
    leftovers.retain(|it| it.is_of_this_stack || withheld.iter().all(|kept| kept.name != it.name));
    leftovers.sort_by(|a, b| (a.kind, &a.name, !a.is_of_this_stack).cmp(&(b.kind, &b.name, !b.is_of_this_stack)));
    leftovers.dedup_by(|a, b| (a.kind, &a.name) == (b.kind, &b.name));
    Ok((leftovers, withheld))
}

async fn of(
    aws: &Aws,
    stack: &str,
    inventory: &Inventory,
    needs: &Needs,
) -> Result<(Vec<Leftover>, Vec<Withheld>), Error> {
    let clusters: Vec<_> =
        inventory.clusters.iter().filter_map(|it| Some((it, inventory.role_of(stack, it)?))).collect();
    let is_own = |domain: &&Domain| belongs_to(stack, &domain.tags) && domain.tags.get(NAME) == Some(&domain.name);
    let domains: Vec<_> = inventory.domains.iter().filter(is_own).collect();

    let mut listed = HashSet::new();
    let of_clusters = clusters.iter().map(|(it, _)| (CLUSTERS, it.name.as_str(), &it.tags));
    for (namespace, name, tags) in of_clusters.chain(domains.iter().map(|it| (DOMAINS, &*it.name, &it.tags))) {
        if needs.lists(namespace, name) || is_listed_elsewhere(aws, namespace, name, tags).await? {
            listed.insert((namespace, name));
        }
    }

    let unlisted = clusters.iter().filter(|(it, _)| !listed.contains(&(CLUSTERS, it.name.as_str())));
    for member in Vec::from_iter(unlisted.flat_map(|(it, _)| &it.members)) {
        if is_listed_elsewhere(aws, Namespace::Instances, member, &Tags::new()).await? {
            listed.insert((Namespace::Instances, member));
        }
    }

    let search = Search { stack, inventory, needs, listed, now: aws.now() };
    let found = (clusters.into_iter().filter_map(|(cluster, role)| search.cluster(cluster, role)))
        .chain(domains.into_iter().filter_map(|domain| search.domain(domain)))
        .chain(inventory.snapshots.iter().filter_map(|snapshot| search.snapshot(snapshot)));

    let region = aws.config().region().map(ToString::to_string).unwrap_or_default();
    let (mut leftovers, mut withheld) = (Vec::new(), Vec::new());
    for Found { name, description, is_of_this_stack, verdict } in found {
        match verdict {
            Ok((kind, calls)) => {
                let removal = calls.iter().map(|call| format!("aws {call} --region {region}")).collect();
                leftovers.push(Leftover { kind, name, description, is_of_this_stack, removal });
            }
            Err(reason) => withheld.extend(is_of_this_stack.then_some(Withheld { name, description, reason })),
        }
    }
    Ok((leftovers, withheld))
}

/// Whether another stack lists this database or member.
/// One that was imported as a native resource still has Holdfast's tags.
async fn is_listed_elsewhere(aws: &Aws, namespace: Namespace, name: &str, tags: &Tags) -> Result<bool, Error> {
    for stack in inventory::possible_holders(aws, name, tags).await? {
        if needs::lists(&stacks::resources(aws, &stack).await?, namespace, name) {
            return Ok(true);
        }
    }
    Ok(false)
}

struct Found {
    name: String,
    description: String,
    is_of_this_stack: bool,
    /// The kind of leftover and the calls that remove it, or else why it is withheld.
    verdict: Result<(LeftoverKind, Vec<String>), String>,
}

struct Search<'a> {
    stack: &'a str,
    inventory: &'a Inventory,
    needs: &'a Needs,
    /// The stack's databases and members that it or another stack lists.
    listed: HashSet<(Namespace, &'a str)>,
    now: Timestamp,
}

impl Search<'_> {
    fn cluster(&self, cluster: &Cluster, role: Role<'_>) -> Option<Found> {
        let name = &cluster.name;
        if self.is_listed(CLUSTERS, name) {
            return None;
        }
        let verdict = self.judge(cluster, role);
        let description = match role {
            Role::Own if verdict.is_ok() => "a retained cluster".into(),
            Role::Own => "a cluster that the stack does not list".into(),
            Role::Clone { source } => format!("a rehearsal's clone of {source}"),
            Role::Green(deployment) => format!("a green cluster of {}", deployment.source),
            Role::Blue { original } => format!("the former cluster behind {original}"),
            Role::Unknown { original } => format!("a cluster with the tags of {original}"),
        };
        Some(Found { name: name.clone(), description, is_of_this_stack: true, verdict })
    }

    fn judge(&self, cluster: &Cluster, role: Role<'_>) -> Result<(LeftoverKind, Vec<String>), String> {
        let owner = Owner::named_in(&cluster.tags).filter(|_| matches!(role, Role::Own));
        self.check_unneeded(CLUSTERS, &cluster.name, owner.as_ref())?;
        if let Some(member) = cluster.members.iter().find(|member| self.is_listed(Namespace::Instances, member)) {
            return Err(format!("a stack lists its member {member}"));
        }
        let exists = |name| self.inventory.cluster(name).is_some();
        let (kind, deployment, is_proved_copy) = match role {
            Role::Own => (LeftoverKind::RetainedCluster, None, false),
            Role::Clone { source } => (LeftoverKind::Clone, None, exists(source)),
            Role::Green(deployment) => (LeftoverKind::Green, Some(deployment), exists(&deployment.source)),
            Role::Blue { original } => {
                self.check_serving(original)?;
                (LeftoverKind::Blue, self.inventory.switched_from(&cluster.name), false)
            }
            Role::Unknown { .. } => return Err("it may be a former blue, or somebody's own copy".into()),
        };
        match role {
            Role::Green(deployment) => self.check_abandoned(cluster, deployment)?,
            _ => self.check_unused(cluster)?,
        }
        Ok((kind, removal::of_cluster(cluster, deployment, is_proved_copy)))
    }

    fn domain(&self, Domain { name, tags }: &Domain) -> Option<Found> {
        if self.is_listed(DOMAINS, name) {
            return None;
        }
        let unneeded = self.check_unneeded(DOMAINS, name, Owner::named_in(tags).as_ref());
        let description = match unneeded {
            Ok(()) => "a retained domain, of which a delete leaves no snapshot",
            Err(_) => "a domain that the stack does not list",
        };
        let verdict = unneeded.map(|()| (LeftoverKind::RetainedDomain, removal::of_domain(name)));
        Some(Found { name: name.clone(), description: description.into(), is_of_this_stack: true, verdict })
    }

    fn snapshot(&self, snapshot: &Snapshot) -> Option<Found> {
        let Snapshot { name, cluster, status, taken, .. } = snapshot;
        let (what, is_of_this_stack) = self.inventory.purpose_of(self.stack, snapshot)?;
        let when = taken.map(|time| format!(", taken {}", time.strftime("%F"))).unwrap_or_default();
        let whose = if is_of_this_stack { "" } else { ", which may have been in another stack" };
        // While work runs on its cluster, a snapshot may be needed to undo that work.
        let verdict = (self.check_unneeded(Namespace::Snapshots, name, None))
            .and_then(|()| check_at_rest(name, status))
            .and_then(|()| self.inventory.cluster_behind(snapshot).map_or(Ok(()), |it| self.check_unused(it)))
            .and_then(|()| self.check_serving(cluster))
            .map(|()| (LeftoverKind::Snapshot, removal::of_snapshot(name)));
        let description = format!("{what} of {cluster}{whose}{when}");
        Some(Found { name: name.clone(), description, is_of_this_stack, verdict })
    }

    fn is_listed(&self, namespace: Namespace, name: &str) -> bool {
        self.needs.lists(namespace, name) || self.listed.contains(&(namespace, name))
    }

    fn check_unneeded(&self, namespace: Namespace, name: &str, owner: Option<&Owner>) -> Result<(), String> {
        let needed_by = self.needs.needed_by(namespace, name, owner);
        let declared = needed_by.map(|logical_id| format!("{logical_id} in the template needs it"));
        declared.or_else(|| self.needs.operation.clone()).map_or(Ok(()), Err)
    }

    /// The cluster that the stack lists under this name must be well. Until then, any copy may be the last good one.
    fn check_serving(&self, name: &str) -> Result<(), String> {
        match self.inventory.cluster(name) {
            _ if !self.needs.lists(CLUSTERS, name) => Ok(()),
            None => Err(format!("the stack lists {name}, which does not exist")),
            Some(cluster) if !cluster.status.is_available() => Err(format!("{name} is {}", cluster.status)),
            Some(cluster) if cluster.tags.get(NAME) != Some(&cluster.name) => {
                Err(format!("{name} has not been adopted"))
            }
            Some(_) => Ok(()),
        }
    }

    /// Fails with the reason if an upgrade, a blue/green deployment, a rehearsal or other work is using this cluster.
    fn check_unused(&self, cluster: &Cluster) -> Result<(), String> {
        let Cluster { name, tags, created, .. } = cluster;
        if let Some(deployment) = self.inventory.open_deployment(name) {
            return Err(format!("{name} is part of the blue/green deployment {}", deployment.id));
        }
        let is_clone = matches!(self.inventory.role_of(self.stack, cluster), Some(Role::Clone { .. }));
        let is_old = created.is_some_and(|created| self.now.duration_since(created) > LONGEST_REHEARSAL);
        if is_clone && !tags.contains_key(ENDED_TAG) && !is_old {
            return Err("its rehearsal may still be running".into());
        }
        if cluster.has_pending_upgrade {
            return Err(format!("{name} has an upgrade pending"));
        }
        check_at_rest(name, &cluster.status)
    }

    /// Fails with the reason if a template waits for this green cluster, or AWS is working on it.
    fn check_abandoned(&self, green: &Cluster, deployment: &BlueGreen) -> Result<(), String> {
        let BlueGreen { source, status, .. } = deployment;
        let wants_no_upgrade =
            self.inventory.cluster(source).is_some_and(|it| self.needs.wants_no_upgrade(source, &it.version));
        if self.is_listed(CLUSTERS, source) && !wants_no_upgrade {
            return Err(format!("the template waits for it. To remove it, declare the live version of {source}"));
        }
        match status {
            GreenStatus::Available | GreenStatus::SwitchoverFailed | GreenStatus::Broken(_) => {
                check_at_rest(&green.name, &green.status)
            }
            _ => Err(format!("its blue/green deployment is {}", status.as_str())),
        }
    }
}

fn check_at_rest(name: &str, status: &Status) -> Result<(), String> {
    if status.is_available() || status.is_stuck() { Ok(()) } else { Err(format!("{name} is {status}")) }
}
