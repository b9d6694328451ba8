//! One simulated account, and the deployments to it.

use anyhow::{Context, bail};
use holdfast_sim::{Deployment, Parameter, Rejection, Settings, Simulation, StackStatus};

use super::databases::{Database, History};
use super::report::DeploymentReport;
use super::stacks::TopLevelStack;
use super::timeline::{Line, TimelineReader};
use crate::simulation;

/// Every stack of a CDK app reads this parameter, which `cdk bootstrap` leaves in the account.
const BOOTSTRAP_VERSION: (&str, &str) = ("/cdk-bootstrap/hnb659fds/version", "30");

pub(super) struct Account {
    simulation: Simulation,
    timeline: TimelineReader,
    history: History,
}

impl Account {
    pub(super) fn new(settings: Settings) -> Self {
        let simulation = simulation::with_provider(settings);
        let (name, version) = BOOTSTRAP_VERSION;
        let parameter = Parameter { secure: false, values: vec![version.to_owned()] };
        simulation.cloud().account.parameters.insert(name.to_owned(), parameter);
        Self { simulation, timeline: TimelineReader::default(), history: History::default() }
    }

    /// Deploys a stack of `source`, which has the place `number` on the command line.
    pub(super) fn deploy(
        &mut self,
        source: &str,
        number: usize,
        stack: TopLevelStack,
    ) -> anyhow::Result<DeploymentReport> {
        let TopLevelStack { label, deployment, warnings, .. } = stack;
        let start = self.simulation.cloud().elapsed();
        let status = self.run(deployment).with_context(|| match &label {
            Some(label) => format!("cannot deploy {label} of {source}"),
            None => format!("cannot deploy {source}"),
        })?;
        let cloud = self.simulation.cloud();
        self.history.observe(&cloud.account);
        Ok(DeploymentReport {
            number,
            template: source.to_owned(),
            stack: label,
            status: status.map(StackStatus::as_str),
            succeeded: status.is_none_or(StackStatus::is_success),
            seconds: (cloud.elapsed() - start).as_secs(),
            timeline: warnings.into_iter().map(Line::warning).chain(self.timeline.catch_up(&cloud, start)).collect(),
        })
    }

    /// The stack's final status. `None` if there was nothing to update.
    fn run(&mut self, deployment: Deployment) -> anyhow::Result<Option<StackStatus>> {
        // A stack whose creation failed can only be deleted, which is what the SAM and CDK commands do too.
        let status = self.simulation.cloud().account.stack(&deployment.stack).map(|stack| stack.status);
        if status == Some(StackStatus::RollbackComplete) {
            self.simulation.delete(&deployment.stack)?;
        }
        match self.simulation.deploy(deployment) {
            Err(Rejection::NoUpdates) => Ok(None),
            Err(missing @ Rejection::MissingParameters(_)) => bail!("{missing}\nPass each as --parameter KEY=VALUE."),
            status => Ok(Some(status?)),
        }
    }

    pub(super) fn no_echo_values(&self) -> Vec<String> {
        self.simulation.cloud().record.no_echo_values.iter().cloned().collect()
    }

    /// Lets AWS finish. Gives what it went on to do, and what became of each database.
    pub(super) fn conclude(mut self) -> (Vec<Line>, Vec<Database>) {
        let start = self.simulation.cloud().elapsed();
        self.simulation.settle();
        let cloud = self.simulation.cloud();
        self.history.observe(&cloud.account);
        (self.timeline.catch_up(&cloud, start), self.history.conclude(&cloud))
    }
}
