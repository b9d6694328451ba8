//! The course of a rehearsal: clone, upgrade, read the logs, remove.

use std::pin::pin;

use futures_util::future::{Either, select};
use futures_util::{Stream, StreamExt, stream};
use holdfast_aws::Aws;
use holdfast_core::{Departure, Intent, Journal, Request};
use jiff::Timestamp;

use super::driver::{Driver, Halt};
use super::{Disposal, Finding, Hop, HopResult, Leftover, Progress, Rehearsal, Report, Verdict};
use super::{findings, snapshots};

/// Two minutes of polls. A log can appear after the event that reports the failure.
const MOST_POLLS_FOR_LOGS: usize = 12;
/// CloudFormation gives a resource an hour. The rest of it goes on the snapshot and on rebooting the members.
const SECONDS_THAT_FIT_A_DEPLOYMENT: u64 = 45 * 60;

/// What to do with the clone at the end.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Afterwards {
    Remove,
    Keep,
}

impl Rehearsal {
    /// Runs the rehearsal. The first of the `interruptions` ends the upgrade, and the second one the clone's removal.
    pub async fn run(
        self,
        aws: &Aws,
        afterwards: Afterwards,
        interruptions: impl Stream<Item = ()>,
        mut on_progress: impl FnMut(Progress),
    ) -> Report {
        let mut interruptions = pin!(interruptions.chain(stream::pending()));
        let mut driver = Driver::new(aws, &self.clone, &mut on_progress);
        let mut notes = self.notes.clone();

        let attempt = unless_interrupted(interruptions.next(), self.attempt(&mut driver, &mut notes)).await;
        let (verdict, findings) = attempt.unwrap_or_else(|| {
            driver.report(Progress::Interrupted);
            (Verdict::Interrupted, Vec::new())
        });
        driver.stopwatch.stop(HopResult::Unfinished, aws.now());
        let hops = driver.stopwatch.hops_along(&self.proposal.route);
        notes.extend(advice_on_time(&hops));

        // A clone that never got an address is of no use, and may not even exist.
        let disposal = match driver.endpoint.clone().filter(|_| afterwards == Afterwards::Keep) {
            Some(endpoint) => {
                if let Some(Err(error)) = unless_interrupted(interruptions.next(), self.clone.mark_ended(aws)).await {
                    notes.push(format!("`holdfast status` cannot tell that this rehearsal has ended: {error}"));
                }
                Disposal::Kept { endpoint }
            }
            None => dispose(&mut driver, interruptions.skip(usize::from(verdict != Verdict::Interrupted))).await,
        };
        Report { proposal: self.proposal, verdict, hops, findings, disposal, notes }
    }

    async fn attempt(&self, driver: &mut Driver<'_>, notes: &mut Vec<String>) -> (Verdict, Vec<Finding>) {
        let noun = self.clone.method().noun();
        let inconclusive =
            |stage: &str, halt: Halt| (Verdict::Inconclusive(format!("{stage}: {}", halt.into_reason())), Vec::new());
        // An earlier clone may be upgraded or edited, and its data is old, so it would prove nothing.
        if self.proposal.replaces_clone_on.is_some()
            && let Err(halt) = remove(driver).await
        {
            return inconclusive(&format!("The earlier {noun} could not be removed"), halt);
        }

        // Both requests are Creates of one operation.
        // The planner then treats the clone as new, and takes no snapshot before the upgrade.
        let began = driver.aws.now();
        // A Create waits while the stack's template does not declare it, in case that read is stale.
        // No template declares the clone, so the journal is backdated past that wait.
        let mut journal = Journal::beyond_doubt(began);
        let [fresh, upgraded] = [&self.fresh, &self.upgraded].map(|spec| Request {
            stack_tags: self.stack_tags.clone(),
            ..self.clone.request(Intent::Create, spec.clone(), began)
        });
        if let Err(halt) = driver.drive(&fresh, &mut journal).await {
            return inconclusive(&format!("The {noun} could not be made"), halt);
        }
        match driver.drive(&upgraded, &mut journal).await {
            Ok(()) => (Verdict::Passed, Vec::new()),
            Err(Halt::Denied(reason)) => (Verdict::Failed(reason), fail_hop(driver, notes).await),
            Err(halt) => inconclusive("The upgrade could not be followed to its end", halt),
        }
    }
}

impl Leftover {
    /// Removes the clone, unless it is interrupted.
    pub async fn remove(
        self,
        aws: &Aws,
        interruptions: impl Stream<Item = ()>,
        mut on_progress: impl FnMut(Progress),
    ) -> Disposal {
        dispose(&mut Driver::new(aws, &self.clone, &mut on_progress), interruptions.chain(stream::pending())).await
    }
}

/// Ends the running hop, if there is one, and finds out what stopped it.
async fn fail_hop(driver: &mut Driver<'_>, notes: &mut Vec<String>) -> Vec<Finding> {
    let since = driver.stopwatch.running_since();
    let Some((since, hop)) = since.zip(driver.stopwatch.stop(HopResult::Failed, driver.aws.now())) else {
        return Vec::new();
    };
    driver.report(Progress::HopEnded(hop));
    await_findings(driver, since).await.unwrap_or_else(|halt| {
        notes.push(format!("The writer's upgrade logs could not be read: {}", halt.into_reason()));
        Vec::new()
    })
}

async fn await_findings(driver: &mut Driver<'_>, since: Timestamp) -> Result<Vec<Finding>, Halt> {
    for _ in 0..MOST_POLLS_FOR_LOGS {
        match findings::read(driver.aws, &driver.clone.writer(), since).await {
            Ok(Some(findings)) => return Ok(findings),
            Err(error) if !error.is_transient() => return Err(error.into()),
            _ => driver.wait("the writer shows no upgrade log yet".into()).await?,
        }
    }
    Err(Halt::Blocked("it shows none.".into()))
}

async fn dispose(driver: &mut Driver<'_>, interruptions: impl Stream<Item = ()>) -> Disposal {
    match unless_interrupted(pin!(interruptions).next(), remove(driver)).await {
        Some(Ok(kept_snapshots)) => Disposal::Removed { kept_snapshots },
        Some(Err(halt)) => Disposal::LeftBehind { reason: halt.into_reason() },
        None => Disposal::LeftBehind { reason: "Its removal was interrupted.".into() },
    }
}

/// Removes the clone and Aurora's snapshots of it. Returns the snapshots that somebody took by hand, which stay.
async fn remove(driver: &mut Driver<'_>) -> Result<Vec<String>, Halt> {
    driver.report(Progress::Removing);
    let now = driver.aws.now();
    let spec = driver.clone.disposable();
    let request = driver.clone.request(Intent::Delete(Departure::StackDeleted), spec, now);
    let mut journal = Journal::new(now);
    // An interruption may have cut a write short, and reads may not show it yet.
    journal.record_attempt(now);
    driver.drive(&request, &mut journal).await?;
    // The planner also reports success when it leaves alone a database that has a new owner.
    // This read fails in that case.
    driver.clone.observe(driver.aws).await.map_err(|error| Halt::Blocked(error.to_string()))?;
    snapshots::sweep(driver).await
}

async fn unless_interrupted<T>(interruption: impl Future, work: impl Future<Output = T>) -> Option<T> {
    match select(pin!(interruption), Box::pin(work)).await {
        Either::Left(_) => None,
        Either::Right((result, _)) => Some(result),
    }
}

fn advice_on_time(hops: &[Hop]) -> Option<String> {
    let seconds: u64 = hops.iter().filter(|hop| hop.result == HopResult::Upgraded).filter_map(|hop| hop.seconds).sum();
    (seconds > SECONDS_THAT_FIT_A_DEPLOYMENT).then(|| {
        format!(
            "The hops took {} minutes, and CloudFormation gives a resource 60. Each Custom::HoldfastRelay adds an hour.",
            seconds / 60
        )
    })
}
