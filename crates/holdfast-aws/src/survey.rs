//! Observes a database, and has the planner judge it. Nothing here writes.

use holdfast_core::forecast::Surroundings;
use holdfast_core::{
    Attributes, Audit, Database, Intent, Journal, Next, Occasion, Plan, Request, Secret, Situation, with_kind,
};
use jiff::Timestamp;

use crate::inquiry::{Depth, Inquiry};
use crate::stacks::nesting;
use crate::{Aws, Error, Service};

#[derive(Debug)]
pub struct Survey {
    /// The database that the request is about.
    pub name: String,
    /// It may belong to someone else.
    pub database: Option<Database>,
    pub(crate) is_own: bool,
    /// Empty unless the database is the request's own.
    pub attributes: Attributes,
    /// The observation stands even if a further fact could not be had.
    pub plan: Result<Plan, Error>,
    /// What the plan's calls carry, and no message may.
    pub(crate) secrets: Vec<Secret>,
}

pub async fn survey(aws: &Aws, request: &Request, journal: &Journal, depth: Depth) -> Result<Survey, Error> {
    with_kind!(request.spec.resource_type.kind, K => Box::pin(survey_as::<K>(aws, request, journal, depth)).await)
}

async fn survey_as<K: Service>(aws: &Aws, request: &Request, journal: &Journal, depth: Depth) -> Result<Survey, Error> {
    let (name, live) = locate::<K>(aws, request, journal).await?;
    let mut inquiry = Inquiry::<K>::new(aws, request, &name, depth);
    let plan = async {
        if matches!(request.intent, Intent::Create) && !journal.has_attempted() {
            let may_lag = journal.may_read_the_past(aws.now());
            nesting::trace(aws, &request.owner, may_lag, &mut inquiry.facts).await?;
        }
        inquiry.ask(journal, |situation| holdfast_core::plan(situation, live.as_ref())).await
    }
    .await;
    let own = live.as_ref().filter(|live| is_ours::<K>(live, request));
    let completed = own.map(|live| K::complete(request, live));
    Ok(Survey {
        attributes: K::attributes(&completed.as_deref().unwrap_or(request).spec, &name, own),
        database: live.as_ref().map(|live| K::database(live).clone()),
        is_own: own.is_some(),
        secrets: inquiry.facts.secrets.answers().flatten().cloned().collect(),
        name,
        plan,
    })
}

/// Plans a request that has not been sent. `around` tells what its deployment will have changed by then.
pub async fn preview(aws: &Aws, request: &Request, around: Surroundings) -> Result<Plan, Error> {
    with_kind!(request.spec.resource_type.kind, K => Box::pin(preview_as::<K>(aws, request, around)).await)
}

async fn preview_as<K: Service>(aws: &Aws, request: &Request, around: Surroundings) -> Result<Plan, Error> {
    let mut journal = Journal::caught_up(aws.now());
    let (name, live) = locate::<K>(aws, request, &journal).await?;
    let mut inquiry = Inquiry::<K>::new(aws, request, &name, Depth::EveryAction);
    (inquiry.facts, inquiry.kind_facts) = (around.facts, K::anticipate(&around.groups));
    inquiry.facts.occasion = Occasion::Preview;
    let plan = |situation: &Situation<'_, K>| holdfast_core::plan(situation, live.as_ref());
    let first = inquiry.ask(&journal, plan).await?;
    let Next::Wait(waiting) = &first.next else { return Ok(first) };
    // Some waits end when patience does, as that for a change which is queued for the maintenance window.
    journal.start_timer(&waiting.cause, Timestamp::UNIX_EPOCH);
    inquiry.ask(&journal, plan).await
}

/// Compares a live database with the request's spec.
pub async fn audit<K: Service>(aws: &Aws, request: &Request, live: &K::Live) -> Result<Audit, Error> {
    let mut inquiry = Inquiry::<K>::new(aws, request, &K::database(live).name, Depth::EveryAction);
    inquiry.ask(&Journal::new(aws.now()), |situation| holdfast_core::audit(situation, live)).await
}

/// The first candidate that is ours, or else the likeliest.
async fn locate<K: Service>(
    aws: &Aws,
    request: &Request,
    journal: &Journal,
) -> Result<(String, Option<K::Live>), Error> {
    let candidates = journal.name.clone().map_or_else(|| request.candidate_names::<K>(), |name| vec![name]);
    let mut likeliest = None;
    for name in candidates {
        let live = Box::pin(K::observe(aws, request, &name)).await?;
        if live.as_ref().is_some_and(|live| is_ours::<K>(live, request)) {
            return Ok((name, live));
        }
        likeliest.get_or_insert((name, live));
    }
    Ok(likeliest.expect("every request has a candidate name"))
}

fn is_ours<K: Service>(live: &K::Live, request: &Request) -> bool {
    K::database(live).tagged().ownership(request).is_ours()
}
