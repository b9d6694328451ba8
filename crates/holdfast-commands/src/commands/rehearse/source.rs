//! Chooses the cluster to rehearse, and reads what the new template wants of it.

use std::collections::BTreeMap;

use holdfast_aws::{Aws, stacks};
use holdfast_core::cluster::{self, Live};
use holdfast_core::ownership::Owner;
use holdfast_core::{Spec, Tags};
use holdfast_template::{Evaluator, Template};

use super::specs::VERSION;
use super::{Error, Target, clone};
use crate::application::deployed::Deployed;
use crate::application::lost_text::may_have_lost;
use crate::resources::spec::spec_of;

/// A cluster that a stack lists.
pub(super) struct Source {
    pub owner: Owner,
    pub name: String,
}

pub(super) struct Upgrade {
    pub source: Source,
    pub live: Live,
    pub wanted: Spec,
    pub stack_tags: Tags,
}

/// The one cluster that `template` upgrades, or may upgrade for all that can be told.
pub(super) async fn upgrade_in(
    aws: &Aws,
    target: Target<'_>,
    template: &Template,
    parameters: &BTreeMap<String, String>,
) -> Result<Upgrade, Error> {
    let deployed = load(aws, target).await?;
    if stacks::is_running(&deployed.stack.status) {
        return Err(Error::Busy(format!("the stack {} is in {}", target.stack, deployed.stack.status)));
    }
    let inputs = deployed.inputs_for(template, parameters);
    if let Some(name) = inputs.undeclared(template).first() {
        return Err(Error::NoSuchParameter((*name).into()));
    }
    let evaluator = Evaluator::new(template, &inputs);

    let (mut upgrades, mut passed_over) = (Vec::new(), Vec::new());
    for source in listed_in(&deployed, target)? {
        let (logical_id, cluster_type) = (source.owner.logical_id.clone(), cluster::resource_type());
        let resource = match template.resource(&logical_id).filter(|it| it.type_name() == cluster_type.name) {
            Some(resource) if evaluator.exists(resource)?.known() != Some(false) => resource,
            _ => {
                passed_over.push(format!("{logical_id} is not in the template."));
                continue;
            }
        };
        let wanted = spec_of(cluster_type, &evaluator.properties(resource, &deployed)?);
        let Some(live) = clone::observe(aws, &source.owner, &source.name).await? else {
            passed_over.push(format!("{logical_id} is the cluster {}, which no longer exists.", source.name));
            continue;
        };
        match why_no_upgrade(&live, &wanted) {
            Some(reason) => passed_over.push(format!("{logical_id} {reason}.")),
            None => {
                // RDS takes no `?` in a tag, so one there stands for a character that CloudFormation has lost.
                let mut stack_tags = deployed.stack.tags.clone();
                stack_tags.retain(|key, value| !may_have_lost(key) && !may_have_lost(value));
                upgrades.push((logical_id, Upgrade { source, live, wanted, stack_tags }));
            }
        }
    }
    if passed_over.is_empty() {
        passed_over.push(format!("The stack {} has no {}.", target.stack, cluster::resource_type().name));
    }
    at_most_one(upgrades)?.ok_or(Error::NoUpgrade(passed_over))
}

/// The stack's clusters, or the one that the target names.
pub(super) async fn clusters_of(aws: &Aws, target: Target<'_>) -> Result<Vec<Source>, Error> {
    listed_in(&load(aws, target).await?, target)
}

/// The only candidate, if there is one. Several are an error that lists their logical ids.
pub(super) fn at_most_one<T>(mut candidates: Vec<(String, T)>) -> Result<Option<T>, Error> {
    if candidates.len() > 1 {
        return Err(Error::SeveralClusters(candidates.into_iter().map(|(logical_id, _)| logical_id).collect()));
    }
    Ok(candidates.pop().map(|(_, only)| only))
}

async fn load(aws: &Aws, target: Target<'_>) -> Result<Deployed, Error> {
    Deployed::load(aws, target.stack).await?.ok_or_else(|| Error::NoSuchStack(target.stack.into()))
}

fn listed_in(deployed: &Deployed, target: Target<'_>) -> Result<Vec<Source>, Error> {
    let clusters: Vec<_> = (deployed.resources.iter())
        .filter(|it| it.type_name == cluster::resource_type().name)
        .filter(|it| target.logical_id.is_none_or(|chosen| chosen == it.logical_id))
        .map(|it| Source {
            owner: Owner { stack: deployed.stack.id.clone(), logical_id: it.logical_id.clone() },
            name: it.physical_id.clone(),
        })
        .collect();
    match target.logical_id.filter(|_| clusters.is_empty()) {
        Some(chosen) => Err(Error::NoSuchResource { logical_id: chosen.into(), stack: target.stack.into() }),
        None => Ok(clusters),
    }
}

/// Why the template does not upgrade this cluster, as a phrase to follow its logical id.
/// An unknown or invalid version counts as an upgrade, so that its fault is reported later.
fn why_no_upgrade(live: &Live, wanted: &Spec) -> Option<String> {
    let current = &live.database.version;
    let is_faulty = wanted.problems.iter().any(|problem| problem.property.as_deref() == Some(VERSION));
    match wanted.version() {
        _ if is_faulty => None,
        Some(version) => {
            current.against(version).is_ge().then(|| format!("is on {current}, and the template says {version}"))
        }
        None => (!wanted.settings.has(VERSION)).then(|| format!("has no {VERSION} in the template")),
    }
}
