//! How long a stack goes on waiting after AWS has finished.

use std::ops::Range;
use std::time::Duration;

use anyhow::{Context, ensure};
use holdfast_sim::{Durations, Settings, Simulation, StackStatus};
use serde::Serialize;

use crate::database::{self, Database, Kind, Stage};

/// How many databases, and the minutes from which their upgrade's length is drawn. Each polling interval gets some.
const UPGRADES: [(usize, Range<u64>); 3] = [(120, 1..45), (24, 60..350), (6, 365..480)];

const INSTANCES: u64 = 30;
/// An instance's replica takes the upgrade first, and both fit in the hour.
const INSTANCE_UPGRADE: Range<u64> = 1..22;

/// One deployment. Times are seconds since it began.
#[derive(Debug, Serialize)]
pub(crate) struct Sample {
    work: String,
    finished: f64,
    replied: f64,
}

pub(crate) fn sample() -> anyhow::Result<Vec<Sample>> {
    let lengths = UPGRADES.into_iter().flat_map(|(databases, minutes)| std::iter::repeat_n(minutes, databases));
    let mut samples = Vec::new();
    for (number, minutes) in lengths.enumerate() {
        let mut settings = database::settings(number as u64);
        let upgrade = between(&mut fastrand::Rng::with_seed(!settings.seed), minutes);
        settings.durations = varied(settings.seed).with_upgrades_of(upgrade);
        // The snapshot or the check comes on top of the upgrade, and each resource hands over a minute early.
        let relays = ((upgrade + Duration::from_mins(10)).as_secs() / (59 * 60)) as usize;
        let database = Database { relays, ..Database::numbered(number) };
        samples.extend(create_and_upgrade(settings, &database)?);
    }
    Ok(samples)
}

/// Every second instance has a replica.
pub(crate) fn sample_instances() -> anyhow::Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for seed in 0..INSTANCES {
        let upgrade = between(&mut fastrand::Rng::with_seed(!seed), INSTANCE_UPGRADE);
        let settings = Settings { durations: varied(seed).with_upgrades_of(upgrade), ..database::settings(seed) };
        let database = Database { kind: Kind::Instance, members: (seed % 2) as u8, ..Database::numbered(0) };
        samples.extend(create_and_upgrade(settings, &database)?);
    }
    Ok(samples)
}

fn create_and_upgrade(settings: Settings, database: &Database) -> anyhow::Result<[Sample; 2]> {
    let mut simulation = holdfast::simulation::with_provider(settings);
    Ok([watch(&mut simulation, database, Stage::Created)?, watch(&mut simulation, database, Stage::OneHop)?])
}

fn between(random: &mut fastrand::Rng, minutes: Range<u64>) -> Duration {
    Duration::from_millis(random.u64(minutes.start * 60_000..minutes.end * 60_000))
}

fn varied(seed: u64) -> Durations {
    let mut random = fastrand::Rng::with_seed(seed);
    Durations {
        create_cluster: between(&mut random, 1..4),
        create_instance: between(&mut random, 3..12),
        snapshot: between(&mut random, 1..6),
        create_domain: between(&mut random, 10..30),
        check_domain: between(&mut random, 1..3),
        ..Durations::default()
    }
}

/// AWS has finished when the database turns idle for the last time.
fn watch(simulation: &mut Simulation, database: &Database, stage: Stage) -> anyhow::Result<Sample> {
    let work = format!("{:?} {stage:?}", database.kind);
    let started = simulation.cloud().elapsed();
    let stack = simulation.start_deployment(database.at(stage)?)?;
    let mut idle_since = None;
    let status = simulation.run_until(|cloud| {
        idle_since = database.is_idle(&cloud.account).then(|| idle_since.unwrap_or(cloud.elapsed()));
        cloud.account.stack(&stack).map(|stack| stack.status).filter(|status| !status.is_in_progress())
    });
    ensure!(matches!(status, StackStatus::CreateComplete | StackStatus::UpdateComplete), "{work} ended in {status}");
    let finished = idle_since.with_context(|| format!("{work} succeeded while AWS was busy"))?;

    // A handover leaves the stack waiting, so the reply that counts is the first other one.
    let cloud = simulation.cloud();
    let replies = cloud.record.requests.iter().flat_map(|request| &request.replies);
    let mut outcomes = replies.filter(|reply| reply.at > started && !reply.body.contains("Handed over"));
    let replied = outcomes.next().with_context(|| format!("{work} had no reply"))?.at;
    ensure!(finished > started, "{work} was never seen to keep AWS busy");
    ensure!(replied >= finished, "{work} was answered before AWS had finished");
    Ok(Sample { work, finished: (finished - started).as_secs_f64(), replied: (replied - started).as_secs_f64() })
}
