//! Observes a database and plans a request, fetching each fact that the planner asks for. It writes nothing.

use holdfast_core::cluster::Cluster;
use holdfast_core::domain::Domain;
use holdfast_core::{Attributes, Database, Facts, Journal, KindId, Plan, Request, Secret, Situation};

use crate::{Aws, Error, Service, facts};

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Depth {
    /// Enough to know what to do now. A request that must wait then costs few calls.
    NextAction,
    EveryAction,
}

#[derive(Debug)]
pub struct Survey {
    /// The database that the request is about.
    pub name: String,
    /// It may belong to someone else.
    pub database: Option<Database>,
    /// Empty unless the database is the request's own.
    pub attributes: Attributes,
    /// The observation stands even if a further fact could not be had.
    pub plan: Result<Plan, Error>,
    /// What the plan's calls carry, and no message may.
    pub(crate) secrets: Vec<Secret>,
}

pub async fn survey(aws: &Aws, request: &Request, journal: &Journal, depth: Depth) -> Result<Survey, Error> {
    match request.spec.resource_type.kind {
        KindId::Cluster => Box::pin(survey_as::<Cluster>(aws, request, journal, depth)).await,
        KindId::Domain => Box::pin(survey_as::<Domain>(aws, request, journal, depth)).await,
    }
}

async fn survey_as<K: Service>(aws: &Aws, request: &Request, journal: &Journal, depth: Depth) -> Result<Survey, Error> {
    let (name, live) = locate::<K>(aws, request, journal).await?;
    let (mut facts, mut kind_facts) = (Facts::default(), K::Facts::default());
    let now = aws.now();
    let plan = loop {
        let situation = Situation::<K> { request, name: &name, journal, now, facts: &facts, kind_facts: &kind_facts };
        let plan = match holdfast_core::plan(&situation, live.as_ref()) {
            Ok(plan) if depth == Depth::NextAction => break Ok(plan),
            plan => plan,
        };
        let answered =
            async { Ok(facts::answer(aws, &mut facts).await? || K::answer(aws, &name, &mut kind_facts).await?) };
        match answered.await {
            Ok(true) => {}
            Ok(false) => break Ok(plan.expect("a planner that lacks a fact leaves a question")),
            Err(error) => break Err(error),
        }
    };
    let own = live.as_ref().filter(|live| is_ours::<K>(live, request));
    Ok(Survey {
        attributes: K::attributes(&request.spec, &name, own),
        database: live.as_ref().map(|live| K::database(live).clone()),
        secrets: facts.secrets.answers().flatten().cloned().collect(),
        name,
        plan,
    })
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
