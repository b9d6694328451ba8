//! Many databases, created at the same instant and then upgraded at the same instant, against throttled APIs.

use std::collections::BTreeMap;

use holdfast_sim::{ApiError, Caller, RateLimit, Service, Simulation, StackStatus};
use serde::Serialize;

use crate::database::{self, Database, Stage};

/// AWS publishes no rates for these three, so this is a guess on the low side.
const CONTROL_PLANE: RateLimit = RateLimit { per_second: 10.0, burst: 40.0 };
/// The function calls these two only as a request starts and ends.
const BOOKKEEPING: RateLimit = RateLimit { per_second: 50.0, burst: 50.0 };
const LIMITS: [(Service, RateLimit); 5] = [
    (Service::CloudFormation, CONTROL_PLANE),
    (Service::OpenSearch, CONTROL_PLANE),
    (Service::Rds, CONTROL_PLANE),
    (Service::SecretsManager, BOOKKEEPING),
    (Service::StepFunctions, BOOKKEEPING),
];

/// One deployment of every database.
#[derive(Debug, Serialize)]
pub(crate) struct Wave {
    databases: usize,
    succeeded: usize,
    /// Until the last stack is at rest.
    seconds: f64,
    /// The function's calls, the SDK's retries included.
    calls: usize,
    throttled: usize,
    /// The most calls in one second, after the minute in which all requests arrive.
    busiest_second: usize,
}

pub(crate) fn deploy(databases: usize, allowance: f64) -> anyhow::Result<[Wave; 2]> {
    let mut simulation = holdfast::simulation::with_provider(database::settings(0));
    let scaled =
        |limit: RateLimit| RateLimit { per_second: limit.per_second * allowance, burst: limit.burst * allowance };
    simulation.cloud().throttle(LIMITS.map(|(service, limit)| (service, scaled(limit))));
    let databases: Vec<_> = (0..databases).map(Database::numbered).collect();
    Ok([wave(&mut simulation, &databases, Stage::Created)?, wave(&mut simulation, &databases, Stage::OneHop)?])
}

fn wave(simulation: &mut Simulation, databases: &[Database], stage: Stage) -> anyhow::Result<Wave> {
    let started = simulation.cloud().elapsed();
    // A stack that failed its creation takes no update, and so counts as a failure again.
    let mut stacks = Vec::new();
    for database in databases {
        stacks.extend(simulation.start_deployment(database.at(stage)?));
    }
    let mut succeeded = 0;
    for stack in &stacks {
        let status = simulation.wait_for(stack)?;
        succeeded += usize::from(matches!(status, StackStatus::CreateComplete | StackStatus::UpdateComplete));
    }
    let seconds = (simulation.cloud().elapsed() - started).as_secs_f64();
    simulation.settle();

    let mut calls = std::mem::take(&mut simulation.cloud().record.calls);
    calls.retain(|served| matches!(served.call.caller, Caller::Function { .. }));
    let mut by_second = BTreeMap::new();
    for served in &calls {
        *by_second.entry((served.call.at - started).as_secs()).or_insert(0) += 1;
    }
    let throttling = Some(ApiError::throttled());
    Ok(Wave {
        databases: databases.len(),
        succeeded,
        seconds,
        calls: calls.len(),
        throttled: calls.iter().filter(|served| served.error == throttling).count(),
        busiest_second: by_second.range(60..).map(|(_, calls)| *calls).max().unwrap_or_default(),
    })
}
