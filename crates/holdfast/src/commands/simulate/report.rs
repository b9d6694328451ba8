//! The result of `simulate`, as `--format json` prints it.

use serde::Serialize;

use super::databases::Database;
use super::timeline::Line;

pub(super) const NOTE: &str = "AWS is simulated here. Upgrade routes and durations are illustrative.";

#[derive(Serialize)]
pub(super) struct Report {
    pub(super) note: &'static str,
    pub(super) deployments: Vec<DeploymentReport>,
    /// What AWS went on to do once the last deployment had ended.
    pub(super) afterwards: Vec<Line>,
    pub(super) databases: Vec<Database>,
}

/// One deployment.
#[derive(Serialize)]
pub(super) struct DeploymentReport {
    pub(super) template: String,
    /// `None` if there was nothing to update.
    pub(super) status: Option<&'static str>,
    pub(super) succeeded: bool,
    pub(super) seconds: u64,
    pub(super) timeline: Vec<Line>,
}

impl Report {
    /// Each timeline under its heading.
    pub(super) fn sections(&self) -> impl Iterator<Item = (String, &[Line])> {
        let count = self.deployments.len();
        let deployments = self.deployments.iter().zip(1..).map(move |(deployment, number)| {
            (format!("Deployment {number} of {count}: {}", deployment.template), &deployment.timeline[..])
        });
        deployments.chain((!self.afterwards.is_empty()).then(|| ("Afterwards".to_owned(), &self.afterwards[..])))
    }
}

pub(super) const NO_UPDATES: &str = "No updates are to be performed.";
pub(super) const NO_DATABASES: &str = "No database is left.";
