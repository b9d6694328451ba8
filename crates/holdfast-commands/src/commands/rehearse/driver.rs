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

/// A hop's measured duration is too long by at most this interval.
const POLL_INTERVAL: Duration = Duration::from_secs(10);
/// Half an hour of polls.
/// A rehearsal has no deadline, so without this limit expired credentials would keep it waiting for ever.
const MOST_FAILED_READS: u32 = 180;
/// Also half an hour, since each try is followed by a wait of 30 s for reads to catch up.
const MOST_DEFERRED_WRITES: u32 = 60;

/// Why a request did not get to its end.
#[derive(Debug)]
pub(super) enum Halt {
    /// The planner or AWS said no.
    Denied(String),
    /// AWS could not be read, or kept answering "try later". This says nothing about the upgrade.
    Blocked(String),
}

impl Halt {
    pub(super) fn into_reason(self) -> String {
        let (Self::Denied(reason) | Self::Blocked(reason)) = self;
        reason
    }
}

impl From<holdfast_aws::Error> for Halt {
    fn from(error: holdfast_aws::Error) -> Self {
        Self::Blocked(error.to_string())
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

    /// Steps the request until it ends. The future may be dropped at any point, as on Ctrl-C.
    pub(super) async fn drive(&mut self, request: &Request, journal: &mut Journal) -> Result<(), Halt> {
        let (mut failed_reads, mut deferred_writes) = (0, 0);
        loop {
            let decision = decide(self.aws, request, journal).await;
            let seen = decision.attributes.map(|attributes| attributes.values);
            failed_reads = if seen.is_some() { 0 } else { failed_reads + 1 };
            if let Some(seen) = seen.as_ref().filter(|_| matches!(request.intent, Intent::Create)) {
                self.endpoint = seen.get("Endpoint.Address").filter(|address| !address.is_empty()).cloned();
                let is_at_rest = !matches!(decision.step, Step::Waiting { .. } | Step::Settling);
                let version = seen.get(VERSION).filter(|_| is_at_rest);
                if let Some(hop) = version.and_then(|version| self.stopwatch.finish_hop(version, self.aws.now())) {
                    self.report(Progress::HopEnded(hop));
                }
            }
            match decision.step {
                Step::Recorded => {}
                Step::Waiting { reason, .. } if failed_reads > MOST_FAILED_READS => return Err(Halt::Blocked(reason)),
                Step::Settling => self.pause().await?,
                Step::Waiting { reason, .. } => self.wait(reason).await?,
                Step::Ready(write) => {
                    let write = Fenced::new(write, self.clone).map_err(Halt::Blocked)?;
                    self.report(Progress::Doing(write.action().to_string()));
                    self.stopwatch.start_hop(write.action(), self.aws.now());
                    match write.make(self.aws, request, journal).await {
                        Written::Accepted => deferred_writes = 0,
                        Written::NotNow(_) if deferred_writes < MOST_DEFERRED_WRITES => deferred_writes += 1,
                        Written::NotNow(error) => return Err(error.into()),
                        Written::Rejected(error) | Written::Abandoned(error) => return Err(rejection(&error)),
                    }
                }
                Step::Finished(Outcome::Done) => return Ok(()),
                Step::Finished(Outcome::Failed(reason)) if seen.is_none() => return Err(Halt::Blocked(reason)),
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
        timer.ok_or_else(|| Halt::Blocked("The SDK has no timer.".into()))?.sleep(POLL_INTERVAL).await;
        Ok(())
    }
}

/// Classifies a write that AWS rejected.
/// A missing permission does not fail the upgrade: a deployment runs with the provider's role, not the user's.
fn rejection(error: &holdfast_aws::Error) -> Halt {
    let halt = if error.code().starts_with("AccessDenied") { Halt::Blocked } else { Halt::Denied };
    halt(error.to_string())
}
