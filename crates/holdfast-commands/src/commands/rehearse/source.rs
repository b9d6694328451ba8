//! Chooses the database to rehearse, and reads what the new template wants of it.

use std::collections::BTreeMap;

use holdfast_aws::{Aws, stacks};
use holdfast_core::ownership::Owner;
use holdfast_core::stack::Listed;
use holdfast_core::{Intent, KindId, ResourceType, Spec, Tags};
use holdfast_template::{Evaluator, Template};

use super::live::Live;
use super::specs::{self, VERSION};
use super::{Error, Target, clone};
use crate::application::deployed::Deployed;
use crate::application::lost_text::may_have_lost;
use crate::resources::spec::spec_of;

const KINDS: [KindId; 2] = [KindId::Cluster, KindId::Instance];

/// A database that a stack lists.
pub(super) struct Source {
    pub owner: Owner,
    pub name: String,
    pub resource_type: &'static ResourceType,
}

pub(super) struct Upgrade {
    pub source: Source,
    pub live: Live,
    pub wanted: Spec,
    pub stack_tags: Tags,
}

/// The one database that `template` upgrades, or may upgrade for all that can be told.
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
        let (logical_id, resource_type) = (source.owner.logical_id.clone(), source.resource_type);
        let resource = match template.resource(&logical_id).filter(|it| it.type_name() == resource_type.name) {
            Some(resource) if evaluator.exists(resource)?.known() != Some(false) => resource,
            _ => {
                passed_over.push(format!("{logical_id} is not in the template."));
                continue;
            }
        };
        let wanted = spec_of(resource_type, &evaluator.properties(resource, &deployed)?);
        // Blue/green deployments are read only for an update that may involve one.
        let update = Intent::Update { previous: specs::disposable(resource_type, &source.name) };
        let request = clone::request(&source.owner, &source.name, update, wanted.clone(), aws.now());
        let Some(live) = Live::observe(aws, &request, &source.name).await? else {
            let noun = resource_type.info.noun;
            passed_over.push(format!("{logical_id} is the {noun} {}, which no longer exists.", source.name));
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
        passed_over.push(format!("The stack {} has no cluster or instance of Holdfast's.", target.stack));
    }
    at_most_one(upgrades)?.ok_or(Error::NoUpgrade(passed_over))
}

/// The stack's clusters and instances, or the one that the target names.
pub(super) async fn databases_of(aws: &Aws, target: Target<'_>) -> Result<Vec<Source>, Error> {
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
    let source = |listed: &Listed| {
        let resource_type = ResourceType::named(&listed.type_name).ok().filter(|it| KINDS.contains(&it.kind))?;
        let owner = Owner { stack: deployed.stack.id.clone(), logical_id: listed.logical_id.clone() };
        Some(Source { owner, name: listed.physical_id.clone(), resource_type })
    };
    let chosen = deployed.resources.iter().filter(|it| target.logical_id.is_none_or(|chosen| chosen == it.logical_id));
    let sources: Vec<_> = chosen.filter_map(source).collect();
    match target.logical_id.filter(|_| sources.is_empty()) {
        Some(chosen) => Err(Error::NoSuchResource { logical_id: chosen.into(), stack: target.stack.into() }),
        None => Ok(sources),
    }
}

/// Why the template does not upgrade this database, as a phrase to follow its logical id.
/// An unknown or invalid version counts as an upgrade, so that its fault is reported later.
fn why_no_upgrade(live: &Live, wanted: &Spec) -> Option<String> {
    let current = &live.rds.database.version;
    let is_faulty = wanted.problems.iter().any(|problem| problem.property.as_deref() == Some(VERSION));
    match wanted.version() {
        _ if is_faulty => None,
        Some(version) => {
            current.against(version).is_ge().then(|| format!("is on {current}, and the template says {version}"))
        }
        None => (!wanted.settings.has(VERSION)).then(|| format!("has no {VERSION} in the template")),
    }
}
