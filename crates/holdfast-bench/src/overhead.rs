//! How much longer a deployment takes than the work that AWS must do for it, one piece after another.

use anyhow::ensure;
use holdfast_sim::{Durations, Simulation, StackStatus};
use serde::Serialize;

use crate::database::{self, Database, Stage};

/// One deployment. Times are seconds.
#[derive(Debug, Serialize)]
pub(crate) struct Sample {
    work: &'static str,
    deployment: f64,
    critical_path: f64,
}

pub(crate) fn sample() -> anyhow::Result<Vec<Sample>> {
    let Durations { create_cluster, create_instance, snapshot, minor_upgrade, .. } = Durations::default();
    let with_members = |members| Database { members, ..Database::numbered(0) };
    let account = || holdfast::simulation::with_provider(database::settings(0));
    let (mut small, mut large) = (account(), account());
    let creation = (create_cluster + create_instance).as_secs_f64();
    Ok(vec![
        Sample {
            work: "Create with 2 members",
            deployment: time(&mut small, &with_members(2), Stage::Created)?,
            critical_path: creation,
        },
        Sample {
            work: "Create with 15 members",
            deployment: time(&mut large, &with_members(15), Stage::Created)?,
            critical_path: creation,
        },
        Sample {
            work: "patch upgrade",
            deployment: time(&mut small, &with_members(2), Stage::OneHop)?,
            critical_path: (snapshot + minor_upgrade).as_secs_f64(),
        },
    ])
}

fn time(simulation: &mut Simulation, database: &Database, stage: Stage) -> anyhow::Result<f64> {
    let started = simulation.cloud().elapsed();
    let status = simulation.deploy(database.at(stage)?)?;
    ensure!(matches!(status, StackStatus::CreateComplete | StackStatus::UpdateComplete), "{stage:?} ended in {status}");
    Ok((simulation.cloud().elapsed() - started).as_secs_f64())
}
