//! Steps a request for the clone to its end, as the state machine does for a deployment.

use std::time::Duration;

use aws_smithy_async::rt::sleep::{AsyncSleep, default_async_sleep};
use holdfast_aws::{Aws, Outcome, Step, Written, decide};
use holdfast_core::{Intent, Journal, Request};

use super::Progress;
use super::clone::Identity;
use super::fence::Fenced;
use super::hops::Stopwatch;
use super::specs::VERSION;

/// A hop's duration is too long by at most this.
const POLL_INTERVAL: Duration = Duration::from_secs(10);
/// Half an hour of looks. No deadline ends a rehearsal, so expired credentials must not hold it for ever.
const MOST_BLIND_LOOKS: u32 = 180;
/// Each try is followed by 30 s in which reads settle, so this too is half an hour.
const MOST_DEFERRED_WRITES: u32 = 60;

/// Why a request did not get to its end.
#[derive(Debug)]
pub(super) enum Halt {
    /// The planner or AWS said no.
    Denied(String),
    /// AWS could not be seen, or kept putting the work off.
    Obstructed(String),
}

impl Halt {
    pub(super) fn into_reason(self) -> String {
        let (Self::Denied(reason) | Self::Obstructed(reason)) = self;
        reason
    }
}

impl From<holdfast_aws::Error> for Halt {
    fn from(error: holdfast_aws::Error) -> Self {
        Self::Obstructed(error.to_string())
    }
}

pub(super) struct Driver<'a> {
    pub aws: &'a Aws,
    pub clone: &'a Identity,
    pub stopwatch: Stopwatch,
    /// The address of this run's clone, once it has one.
    pub endpoint: Option<String>,
    on_progress: &'a mut dyn FnMut(Progress),
    latest: Option<Progress>,
}

impl<'a> Driver<'a> {
    pub(super) fn new(aws: &'a Aws, clone: &'a Identity, on_progress: &'a mut dyn FnMut(Progress)) -> Self {
        Self { aws, clone, stopwatch: Stopwatch::default(), endpoint: None, on_progress, latest: None }
    }

    /// May be dropped at any point, like the steps that it makes.
    pub(super) async fn drive(&mut self, request: &Request, journal: &mut Journal) -> Result<(), Halt> {
        let (mut blind_looks, mut deferred_writes) = (0, 0);
        loop {
            let decision = decide(self.aws, request, journal).await;
            let seen = decision.attributes.map(|attributes| attributes.values);
            blind_looks = if seen.is_some() { 0 } else { blind_looks + 1 };
            if let Some(seen) = seen.as_ref().filter(|_| matches!(request.intent, Intent::Create)) {
                self.endpoint = seen.get("Endpoint.Address").filter(|address| !address.is_empty()).cloned();
                let is_at_rest = !matches!(decision.step, Step::Waiting { .. } | Step::Settling);
                let version = seen.get(VERSION).filter(|_| is_at_rest);
                if let Some(hop) = version.and_then(|version| self.stopwatch.arrive(version, self.aws.now())) {
                    self.report(Progress::HopEnded(hop));
                }
            }
            match decision.step {
                Step::Recorded => {}
                Step::Waiting { reason, .. } if blind_looks > MOST_BLIND_LOOKS => return Err(Halt::Obstructed(reason)),
                Step::Settling => self.pause().await?,
                Step::Waiting { reason, .. } => self.wait(reason).await?,
                Step::Ready(write) => {
                    let write = Fenced::new(write, self.clone).map_err(Halt::Obstructed)?;
                    self.report(Progress::Doing(write.action().to_string()));
                    self.stopwatch.depart(write.action(), self.aws.now());
                    match write.make(self.aws, request, journal).await {
                        Written::Accepted => deferred_writes = 0,
                        Written::NotNow(_) if deferred_writes < MOST_DEFERRED_WRITES => deferred_writes += 1,
                        Written::NotNow(error) => return Err(error.into()),
                        Written::Rejected(error) | Written::Abandoned(error) => return Err(rejection(&error)),
                    }
                }
                Step::Finished(Outcome::Done) => return Ok(()),
                Step::Finished(Outcome::Failed(reason)) if seen.is_none() => return Err(Halt::Obstructed(reason)),
                Step::Finished(Outcome::Failed(reason)) => return Err(Halt::Denied(reason)),
                Step::Finished(Outcome::Refused(refusals)) => {
                    return Err(Halt::Denied(refusals.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")));
                }
            }
        }
    }

    pub(super) fn report(&mut self, progress: Progress) {
        if self.latest.replace(progress.clone()).as_ref() != Some(&progress) {
            (self.on_progress)(progress);
        }
    }

    pub(super) async fn wait(&mut self, reason: String) -> Result<(), Halt> {
        self.report(Progress::Waiting(reason));
        self.pause().await
    }

    async fn pause(&self) -> Result<(), Halt> {
        let timer = self.aws.config().sleep_impl().or_else(default_async_sleep);
        timer.ok_or_else(|| Halt::Obstructed("The SDK has no timer.".into()))?.sleep(POLL_INTERVAL).await;
        Ok(())
    }
}

/// A permission that the user lacks says nothing about the upgrade, which runs with the provider's role.
fn rejection(error: &holdfast_aws::Error) -> Halt {
    let halt = if error.code().starts_with("AccessDenied") { Halt::Obstructed } else { Halt::Denied };
    halt(error.to_string())
}
