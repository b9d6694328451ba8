//! `watch`: follows one deployment of a stack to its end. It only reads, so stopping it stops nothing else.

mod report;
mod requests;
mod stack;

use aws_smithy_async::rt::sleep::AsyncSleep;
use holdfast_aws::Aws;
use jiff::SignedDuration;

pub use self::report::{Report, State, Task, Work};
use self::requests::Tracker;
use self::stack::Stack;

/// Shorter than the time between a request's steps, and light on the rate limits that the provider shares.
const POLL_INTERVAL: SignedDuration = SignedDuration::from_secs(5);
/// A request that a rollback has overtaken notices within this time, also when it polls at its slowest.
const LONGEST_AFTERMATH: SignedDuration = SignedDuration::from_mins(3);
/// Outlasts throttling, or a laptop that changes networks.
const LONGEST_SILENCE: SignedDuration = SignedDuration::from_mins(10);

/// What to do about a stack that is at rest.
#[derive(Clone, Copy, Debug)]
pub enum IfAtRest {
    /// Wait this long for its next deployment. The stack need not exist yet.
    WaitFor(SignedDuration),
    ReportTheLast,
}

/// What one look at AWS found.
#[derive(Debug)]
pub enum Progress<'a> {
    /// No deployment has begun. The status is `None` if there is no such stack.
    Waiting {
        status: Option<&'a str>,
    },
    Following(&'a Report),
    /// AWS did not answer, and is asked again.
    Interrupted(&'a holdfast_aws::Error),
}

/// Why there is no outcome to report. Lines after a message's first give the way forward.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no stack named {0}\nCheck --profile and --region.")]
    NoSuchStack(String),
    #[error(
        "no deployment of {stack} began, and it is still in {status}\n\
         Pass --last to see the previous one, or a longer --wait."
    )]
    NoDeployment { stack: String, status: String },
    #[error("cannot wait without a timer")]
    NoTimer,
    #[error(transparent)]
    Aws(#[from] holdfast_aws::Error),
}

/// Follows the deployment that runs on the stack of this name or id, with the stacks nested in it, or else the next.
pub async fn watch(
    aws: &Aws,
    stack: &str,
    if_at_rest: IfAtRest,
    show: impl FnMut(Progress<'_>),
) -> Result<Report, Error> {
    let mut watcher = Watcher { aws, show };
    // This read is not repeated, so that wrong credentials or a wrong endpoint are reported at once.
    let stack = match (Stack::read(aws, stack).await?, if_at_rest) {
        (Some(found), _) if found.is_running() => found,
        (Some(found), IfAtRest::ReportTheLast) if found.was_deployed() => found,
        (found, IfAtRest::ReportTheLast) => return Err(nothing_began(stack, found)),
        (found, IfAtRest::WaitFor(patience)) => watcher.next_deployment(stack, found, patience).await?,
    };
    watcher.follow(stack).await
}

fn nothing_began(name: &str, stack: Option<Stack>) -> Error {
    match stack {
        Some(stack) => Error::NoDeployment { stack: name.into(), status: stack.status.to_string() },
        None => Error::NoSuchStack(name.into()),
    }
}

struct Watcher<'a, Show> {
    aws: &'a Aws,
    show: Show,
}

impl<Show: FnMut(Progress<'_>)> Watcher<'_, Show> {
    async fn next_deployment(
        &mut self,
        name: &str,
        mut stack: Option<Stack>,
        patience: SignedDuration,
    ) -> Result<Stack, Error> {
        let (aws, started) = (self.aws, self.aws.now());
        let previous = stack.as_ref().map(|it| it.began);
        while aws.now().duration_since(started) < patience {
            (self.show)(Progress::Waiting { status: stack.as_ref().map(|it| it.status.as_str()) });
            self.pause().await?;
            // A stack that is deleted between two looks is found only by its id.
            let known = stack.as_ref().filter(|it| it.was_deployed()).map_or(name, |it| it.id.as_str());
            stack = self.persist(async || Stack::read(aws, known).await).await?;
            // A quick deployment may have come and gone, and then only its time tells.
            if let Some(new) = stack.take_if(|it| it.is_running() || (it.was_deployed() && Some(it.began) > previous)) {
                return Ok(new);
            }
        }
        Err(nothing_began(name, stack))
    }

    async fn follow(&mut self, mut stack: Stack) -> Result<Report, Error> {
        let (aws, began) = (self.aws, stack.began);
        let mut tracker = Tracker::new(aws, &stack.id, began);
        let (mut was_creating, mut ended) = (false, None);
        loop {
            // The requests are read after the stack, so a stack at rest comes with all of its requests.
            self.persist(async || tracker.refresh().await).await?;
            let now = aws.now();
            was_creating |= stack.is_creation;
            ended = if stack.is_running() { None } else { ended.or(Some(now)) };
            let report = Report {
                stack: stack.id.name().into(),
                stack_status: stack.status.to_string(),
                reason: stack.reason.clone(),
                is_success: ended.map(|_| stack.has_succeeded(was_creating)),
                began,
                observed: now,
                work: tracker.work(now, stack.superseded),
            };
            (self.show)(Progress::Following(&report));
            let is_busy = report.work.iter().any(|work| work.state == State::Running);
            if ended.is_some_and(|ended| !is_busy || now.duration_since(ended) >= LONGEST_AFTERMATH) {
                return Ok(report);
            }
            self.pause().await?;
            if ended.is_none() {
                stack =
                    self.persist(async || Stack::read_deployment(aws, &stack.id, began).await).await?.unwrap_or(stack);
            }
        }
    }

    /// Repeats a read for as long as its error may pass.
    async fn persist<T>(&mut self, mut read: impl AsyncFnMut() -> Result<T, holdfast_aws::Error>) -> Result<T, Error> {
        let started = self.aws.now();
        loop {
            match read().await {
                Err(error) if error.is_transient() && self.aws.now().duration_since(started) < LONGEST_SILENCE => {
                    (self.show)(Progress::Interrupted(&error));
                    self.pause().await?;
                }
                result => return Ok(result?),
            }
        }
    }

    async fn pause(&self) -> Result<(), Error> {
        self.aws.config().sleep_impl().ok_or(Error::NoTimer)?.sleep(POLL_INTERVAL.unsigned_abs()).await;
        Ok(())
    }
}
