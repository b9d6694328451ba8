//! The result of `simulate`, as `--format json` prints it.

use serde::Serialize;

use super::databases::Database;
use super::no_echo::Mask;
use super::timeline::Line;

const NOTE: &str = "AWS is simulated here. Durations are illustrative.";

#[derive(Serialize)]
pub(super) struct Report {
    pub(super) note: &'static str,
    pub(super) deployments: Vec<DeploymentReport>,
    /// What AWS went on to do once the last deployment had ended.
    pub(super) afterwards: Vec<Line>,
    pub(super) databases: Vec<Database>,
}

/// The deployment of one top-level stack.
#[derive(Serialize)]
pub(super) struct DeploymentReport {
    /// The place of its template or cloud assembly on the command line, from 1.
    #[serde(skip)]
    pub(super) number: usize,
    pub(super) template: String,
    /// Its path in a cloud assembly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) stack: Option<String>,
    /// `None` if there was nothing to update.
    pub(super) status: Option<&'static str>,
    pub(super) succeeded: bool,
    pub(super) seconds: u64,
    pub(super) timeline: Vec<Line>,
}

impl Report {
    pub(super) fn new(deployments: Vec<DeploymentReport>) -> Self {
        Self { note: NOTE, deployments, afterwards: Vec::new(), databases: Vec::new() }
    }

    pub(super) fn is_success(&self) -> bool {
        self.deployments.iter().all(|deployment| deployment.succeeded) && self.databases.iter().all(|it| it.safe)
    }

    pub(super) fn hide(&mut self, mask: &Mask) {
        let lines = self.deployments.iter_mut().flat_map(|it| &mut it.timeline).chain(&mut self.afterwards);
        lines.for_each(|line| line.hide(mask));
        self.databases.iter_mut().for_each(|database| database.hide(mask));
    }

    /// Each timeline under its heading.
    pub(super) fn sections(&self) -> impl Iterator<Item = (String, &[Line])> {
        let count = self.deployments.last().map_or(0, |last| last.number);
        let deployments =
            self.deployments.iter().map(move |DeploymentReport { number, template, stack, timeline, .. }| {
                let stack = stack.as_ref().map(|stack| format!(", stack {stack}")).unwrap_or_default();
                (format!("Deployment {number} of {count}: {template}{stack}"), &timeline[..])
            });
        deployments.chain((!self.afterwards.is_empty()).then(|| ("Afterwards".to_owned(), &self.afterwards[..])))
    }
}

pub(super) const NO_UPDATES: &str = "No updates are to be performed.";
pub(super) const NO_DATABASES: &str = "No database is left.";
