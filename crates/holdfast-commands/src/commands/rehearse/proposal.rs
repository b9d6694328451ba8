//! Finds out what a rehearsal would do. Nothing here writes.

use std::collections::BTreeMap;

use holdfast_aws::{Aws, Depth, survey};
use holdfast_core::rds::Live;
use holdfast_core::{Intent, Journal, Next, Refusal, Spec, Tags};
use holdfast_template::Template;

use super::clone::{self, Identity};
use super::source::{self, Source, Upgrade};
use super::specs::{self, CLASS, VERSION};
use super::{Error, Method, Proposal, hops, snapshots};

/// Which database to rehearse.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    pub stack: &'a str,
    /// The database's logical id. Needed only if the stack has several candidates.
    pub logical_id: Option<&'a str>,
}

/// Where a rehearsal writes.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Location {
    pub account: String,
    pub region: String,
}

/// A rehearsal that is ready to [run](Self::run).
#[derive(Debug)]
pub struct Rehearsal {
    pub(super) proposal: Proposal,
    pub(super) clone: Identity,
    pub(super) fresh: Spec,
    pub(super) upgraded: Spec,
    pub(super) stack_tags: Tags,
    pub(super) notes: Vec<String>,
}

/// What an earlier run left: a clone, or Aurora's snapshots of one.
#[derive(Debug)]
pub struct Leftover {
    pub(super) clone: Identity,
}

impl Rehearsal {
    pub fn proposal(&self) -> &Proposal {
        &self.proposal
    }

    pub fn location(&self) -> Location {
        self.clone.location()
    }
}

impl Leftover {
    pub fn name(&self) -> &str {
        self.clone.name()
    }

    pub fn method(&self) -> Method {
        self.clone.method()
    }

    pub fn location(&self) -> Location {
        self.clone.location()
    }
}

/// Plans the rehearsal of the upgrade that `template` would make. A parameter that is not given keeps its value.
pub async fn prepare(
    aws: &Aws,
    target: Target<'_>,
    template: &Template,
    parameters: &BTreeMap<String, String>,
) -> Result<Rehearsal, Error> {
    let Upgrade { source, live, wanted, stack_tags } = source::upgrade_in(aws, target, template, parameters).await?;
    let clone = Identity::of_clone(&source);
    vet(&source, clone.method(), &live.rds)?;
    let route = route(aws, &source, &live.rds, &wanted).await?;
    let writer = live.writer.as_ref().ok_or_else(|| Error::NoWriter(source.name.clone()))?;
    Ok(Rehearsal {
        proposal: Proposal {
            stack: source.owner.stack.name().into(),
            logical_id: source.owner.logical_id,
            source: source.name,
            clone: clone.name().into(),
            method: clone.method(),
            member_class: writer.settings.text(CLASS).unwrap_or_default().into(),
            route,
            replaces_clone_on: clone.observe(aws).await?.map(|earlier| earlier.rds.database.version.to_string()),
        },
        fresh: specs::fresh_clone(&clone, &live.rds, writer),
        upgraded: specs::upgraded_clone(&clone, &wanted, writer),
        notes: caveats(clone.method(), &live.rds, &wanted),
        clone,
        stack_tags,
    })
}

/// Refuses a source that cannot be copied now.
fn vet(source: &Source, method: Method, live: &Live) -> Result<(), Error> {
    if let Some(deployment) = live.deployment.as_ref().filter(|deployment| deployment.holds_green()) {
        let endpoint = deployment.green.as_ref().and_then(|green| green.endpoint.clone());
        return Err(Error::GreenWaits { database: source.name.clone(), endpoint });
    }
    if method == Method::Restore && live.database.settings.integer("BackupRetentionPeriod") == Some(0) {
        return Err(Error::NoBackups(source.name.clone()));
    }
    Ok(())
}

/// Where the rehearsal differs from the deployment.
fn caveats(method: Method, live: &Live, wanted: &Spec) -> Vec<String> {
    let blue_green = (wanted.settings.text("UpgradeStrategy") == Some("BlueGreen")).then(|| {
        format!(
            "The template upgrades with blue/green. The {} was upgraded in place, as green will be; \
             replication and the switchover were not rehearsed.",
            method.noun()
        )
    });
    let replicas = (method == Method::Restore && !live.members.is_empty())
        .then(|| "The copy has no replicas. The deployment upgrades those too, and takes longer.".into());
    blue_green.into_iter().chain(replicas).collect()
}

/// What an earlier rehearsal in the stack has left, if anything.
pub async fn find_leftover(aws: &Aws, target: Target<'_>) -> Result<Option<Leftover>, Error> {
    let mut found = Vec::new();
    for source in source::databases_of(aws, target).await? {
        let clone = Identity::of_clone(&source);
        if clone.observe(aws).await?.is_some()
            || snapshots::of(aws, &clone).await?.iter().any(|it| it.is_taken_by_aurora())
        {
            found.push((source.owner.logical_id, Leftover { clone }));
        }
    }
    source::at_most_one(found)
}

/// The versions that a deployment would take the source through, as the planner has it.
async fn route(aws: &Aws, source: &Source, live: &Live, wanted: &Spec) -> Result<Vec<String>, Error> {
    let logical_id = source.owner.logical_id.clone();
    let spec = specs::upgrade_alone(&source.name, wanted);
    if let Some(property) = specs::first_unknown(&spec.settings) {
        return Err(Error::Unknown { logical_id, property });
    }
    if !wanted.problems.is_empty() {
        return Err(Error::Refused { logical_id, refusals: wanted.problems.clone() });
    }
    let mut previous = spec.clone();
    previous.settings.insert(VERSION, live.database.version.clone());
    let request = clone::request(&source.owner, &source.name, Intent::Update { previous }, spec, aws.now());
    let plan = survey(aws, &request, &Journal::new(aws.now()), Depth::EveryAction).await?.plan?;

    let (actions, obstacle) = match plan.next {
        Next::Act(actions) => (actions, None),
        // The database is available and only has a change queued for its maintenance window. It can be cloned now.
        Next::Wait(waiting) if live.status.is_available() => (waiting.then, Some(waiting.reason)),
        Next::Wait(waiting) => return Err(Error::Busy(waiting.reason)),
        Next::Refuse(refusals) => return Err(Error::Refused { logical_id, refusals }),
        Next::Fail(reason) => return Err(Error::Refused { logical_id, refusals: vec![Refusal::new(reason, "")] }),
        Next::Done => (Vec::new(), None),
    };
    let stops = actions.iter().filter_map(hops::made_by).map(|[_, to]| to);
    match [&live.database.version].into_iter().chain(stops).map(ToString::to_string).collect::<Vec<_>>() {
        route if route.len() > 1 => Ok(route),
        _ => Err(Error::Busy(obstacle.unwrap_or_else(|| format!("{} is changing its version", source.name)))),
    }
}
