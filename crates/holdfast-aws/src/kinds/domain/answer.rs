//! Answers the domain planner's questions.

use std::collections::BTreeMap;

use aws_sdk_opensearch::types::{ChangeProgressStage, UpgradeHistory, UpgradeStatus, ValidationFailure};
use holdfast_core::Version;
use holdfast_core::domain::{Attempt, Facts, Progress, live_version};

use crate::error::if_found;
use crate::facts::fill;
use crate::{Aws, Error, time};

pub(super) async fn one(aws: &Aws, domain: &str, facts: &mut Facts) -> Result<bool, Error> {
    Ok(fill(&mut facts.targets, |_| targets(aws, domain)).await?
        || fill(&mut facts.history, |()| history(aws, domain)).await?
        || fill(&mut facts.rejections, |change| rejections(aws, domain, change)).await?)
}

/// The general table gives the later hops, and the domain's own answer overrides it for the first.
async fn targets(aws: &Aws, domain: &str) -> Result<BTreeMap<Version, Vec<Version>>, Error> {
    let mut targets = BTreeMap::new();
    for name in [None, Some(domain.into())] {
        let answer = aws.opensearch().get_compatible_versions().set_domain_name(name).send().await?;
        targets.extend(answer.compatible_versions().iter().filter_map(|entry| {
            Some((
                live_version(entry.source_version()?),
                entry.target_versions().iter().map(|it| live_version(it)).collect(),
            ))
        }));
    }
    Ok(targets)
}

async fn history(aws: &Aws, domain: &str) -> Result<Vec<Attempt>, Error> {
    let pages = aws.opensearch().get_upgrade_history().domain_name(domain).into_paginator().send().try_collect().await;
    Ok(if_found(pages)?.iter().flatten().flat_map(|page| page.upgrade_histories()).filter_map(attempt).collect())
}

fn attempt(entry: &UpgradeHistory) -> Option<Attempt> {
    let progress = match entry.upgrade_status()? {
        UpgradeStatus::Succeeded | UpgradeStatus::SucceededWithIssues => Progress::Succeeded,
        UpgradeStatus::Failed => Progress::Failed,
        _ => Progress::Running,
    };
    let issues = entry.steps_list().iter().flat_map(|step| step.issues()).cloned().collect();
    Some(Attempt { started: time::from_aws(entry.start_timestamp()?), progress, issues })
}

async fn rejections(aws: &Aws, domain: &str, change: String) -> Result<Vec<String>, Error> {
    let answer = if_found(
        aws.opensearch().describe_domain_change_progress().domain_name(domain).change_id(change).send().await,
    )?;
    let Some(status) = answer.and_then(|answer| answer.change_progress_status) else { return Ok(Vec::new()) };
    let describe = |failure: &ValidationFailure| {
        format!("{} ({})", failure.message().unwrap_or_default(), failure.code().unwrap_or("no code"))
    };
    if !status.validation_failures().is_empty() {
        return Ok(status.validation_failures().iter().map(describe).collect());
    }
    // Some rejections are explained only by the stage that failed.
    let has_failed = |stage: &&ChangeProgressStage| stage.status().is_some_and(|it| it.eq_ignore_ascii_case("FAILED"));
    Ok(status.change_progress_stages().iter().filter(has_failed).filter_map(|it| it.description.clone()).collect())
}
