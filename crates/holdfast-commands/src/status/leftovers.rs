//! What Holdfast made for a stack and the stack does not list: it costs money until somebody removes it.

use std::collections::HashSet;

use holdfast_aws::inventory::{self, BlueGreen, Cluster, Snapshot};
use holdfast_aws::{Aws, Error};
use holdfast_core::Tags;
use holdfast_core::cluster::{GreenStatus, Purpose};
use holdfast_core::ownership::{NAME, Owner, REHEARSAL};
use holdfast_core::stack::Listed;

use super::{Leftover, LeftoverKind};
use crate::rehearse::TAKEN_BY_AURORA;
use crate::sort::Sort;

/// An earlier stack of the same name counts as this one, since nobody would think to ask for it by its id.
pub(super) async fn of(aws: &Aws, stack: &str, listed: &[Listed]) -> Result<Vec<Leftover>, Error> {
    let region = aws.config().region().map(ToString::to_string).unwrap_or_default();
    let search = Search { stack, listed, region: &region };
    let deployments: Vec<_> =
        inventory::blue_greens(aws).await?.into_iter().filter(|it| search.made(&it.tags)).collect();
    let clusters = inventory::clusters(aws).await?;
    let mut found: Vec<_> = clusters.iter().filter_map(|it| search.cluster(it, &deployments)).collect();

    let own: HashSet<_> = clusters.iter().filter(|it| search.made(&it.tags)).map(|it| it.name.as_str()).collect();
    found.extend(inventory::snapshots(aws).await?.iter().filter_map(|it| search.snapshot(it, &own)));
    for domain in inventory::domains(aws).await? {
        if search.made(&domain.tags) && domain.tags.get(NAME) == Some(&domain.name) && !search.lists(&domain.name, true)
        {
            let removal = vec![search.command(format!("opensearch delete-domain --domain-name {}", domain.name))];
            let description = "a retained domain, of which a delete leaves no snapshot".into();
            let kind = LeftoverKind::RetainedDomain;
            found.push(Leftover { kind, name: domain.name, description, is_of_this_stack: true, removal });
        }
    }
    found.sort_by(|a, b| (a.kind, &a.name).cmp(&(b.kind, &b.name)));
    Ok(found)
}

struct Search<'a> {
    stack: &'a str,
    listed: &'a [Listed],
    region: &'a str,
}

impl Search<'_> {
    fn made(&self, tags: &Tags) -> bool {
        Owner::named_in(tags).is_some_and(|owner| owner.stack.name() == self.stack)
    }

    fn lists(&self, name: &str, is_domain: bool) -> bool {
        let is_alike = |it: &Listed| Sort::of(&it.type_name).is_some_and(|sort| sort.is_domain() == is_domain);
        self.listed.iter().any(|listed| listed.physical_id == name && is_alike(listed))
    }

    fn command(&self, arguments: String) -> String {
        format!("aws {arguments} --region {}", self.region)
    }

    fn cluster(&self, cluster: &Cluster, deployments: &[BlueGreen]) -> Option<Leftover> {
        let Cluster { name, tags, .. } = cluster;
        let original = tags.get(NAME).filter(|_| self.made(tags) && !self.lists(name, false))?;
        let deployment = deployments.iter().find(|it| [&it.source, &it.target].contains(&name));
        let is_green = deployment.is_some_and(|it| it.target == *name && it.status != GreenStatus::Switched);
        // Blue and green bear the tags of the cluster that they are named after. So does a copy that a user made.
        let (kind, description) = match name.rsplit_once('-').map_or("", |(_, last)| last) {
            _ if original == name
                && let Some(source) = tags.get(REHEARSAL) =>
            {
                (LeftoverKind::Clone, format!("a rehearsal's clone of {source}"))
            }
            _ if original == name => (LeftoverKind::RetainedCluster, "a retained cluster".into()),
            _ if is_green || name.contains("-green-") => {
                (LeftoverKind::Green, format!("a green cluster of {original}"))
            }
            last if last.strip_prefix("old").is_some_and(|number| number.parse::<u32>().is_ok()) => {
                (LeftoverKind::Blue, format!("the former cluster behind {original}, kept after a switchover"))
            }
            _ => return None,
        };
        let removal = self.removal(cluster, kind, deployment.map(|it| it.id.as_str()));
        Some(Leftover { kind, name: name.clone(), description, is_of_this_stack: true, removal })
    }

    fn removal(&self, cluster: &Cluster, kind: LeftoverKind, deployment: Option<&str>) -> Vec<String> {
        let by_name = format!("--db-cluster-identifier {}", cluster.name);
        let mut calls = Vec::new();
        calls.extend(
            deployment.map(|id| format!("delete-blue-green-deployment --blue-green-deployment-identifier {id}")),
        );
        calls.extend(cluster.is_protected.then(|| format!("modify-db-cluster {by_name} --no-deletion-protection")));
        calls.extend(cluster.members.iter().map(|id| format!("delete-db-instance --db-instance-identifier {id}")));
        calls.push(match kind {
            LeftoverKind::Green | LeftoverKind::Clone => format!("delete-db-cluster {by_name} --skip-final-snapshot"),
            _ => format!("delete-db-cluster {by_name} --final-db-snapshot-identifier {}-last", cluster.name),
        });
        calls.into_iter().map(|call| self.command(format!("rds {call}"))).collect()
    }

    /// `own` are the names of the clusters that bear this stack's tags.
    fn snapshot(&self, snapshot: &Snapshot, own: &HashSet<&str>) -> Option<Leftover> {
        let Snapshot { name, cluster, tags, taken } = snapshot;
        let is_of_this_stack = self.made(tags) || (Owner::named_in(tags).is_none() && own.contains(cluster.as_str()));
        let what = match Purpose::of(name) {
            // RDS puts no tags on a final snapshot, unless CopyTagsToSnapshot is on.
            Some(Purpose::Final) if is_of_this_stack || Owner::named_in(tags).is_none() => "the final snapshot",
            Some(Purpose::BeforeUpgrade) if is_of_this_stack => "a snapshot from before an upgrade",
            None if is_of_this_stack && name.starts_with(TAKEN_BY_AURORA) => "Aurora's own snapshot before an upgrade",
            _ => return None,
        };
        let when = taken.map(|time| format!(", taken {}", time.strftime("%F"))).unwrap_or_default();
        let whose = if is_of_this_stack { "" } else { ", which may have been in another stack" };
        Some(Leftover {
            kind: LeftoverKind::Snapshot,
            name: name.clone(),
            description: format!("{what} of {cluster}{whose}{when}"),
            is_of_this_stack,
            removal: vec![
                self.command(format!("rds delete-db-cluster-snapshot --db-cluster-snapshot-identifier {name}")),
            ],
        })
    }
}
