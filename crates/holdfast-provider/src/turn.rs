//! One invocation within an execution.

use std::panic::AssertUnwindSafe;

use futures_util::FutureExt;
use holdfast_core::Journal;
use jiff::{SignedDuration, Timestamp};

use crate::admission::{self, Ruling};
use crate::continuation::{Answer, Role};
use crate::deadline::polling_interval;
use crate::event::RequestType;
use crate::stack_state::Phase;
use crate::verdict::Verdict;
use crate::{Continuation, Error, Provider, database, lag, relay};

/// A stack that shows no operation for this long is not waiting for the request: it is late, or forged.
const LONGEST_WITHOUT_OPERATION: SignedDuration = SignedDuration::from_mins(2);
/// How often a request that only waits makes sure that it is still wanted.
const CONFIRMATION_INTERVAL: SignedDuration = SignedDuration::from_mins(1);

/// What a step found.
pub(crate) enum Progress {
    /// Take the next step after this long.
    Again(SignedDuration),
    /// Look again at the usual interval. The status says what for.
    Waiting,
    /// Time is up. `unfinished` is a sentence that says what still runs.
    OutOfTime {
        unfinished: String,
    },
    Finished(Verdict),
}

pub(crate) struct Turn<'a> {
    pub provider: &'a Provider,
    pub state: &'a mut Continuation,
    /// When the first step ran.
    pub seen: Timestamp,
}

pub(crate) async fn take(provider: &Provider, mut state: Continuation) -> Result<Continuation, Error> {
    let seen = state.journal.get_or_insert_with(|| Journal::new(provider.aws.now())).started();
    state.wait_seconds = 0;
    let mut turn = Turn { provider, state: &mut state, seen };
    if let Some(error) = turn.state.error.take() {
        // This step answers at once, so its repeat may find the rollback over, and must come to the same answer.
        let cause = error["Cause"].as_str().or(error["Error"].as_str()).unwrap_or("unknown");
        turn.give_up(cause, &[Phase::RollingBack, Phase::AtRest]).await?;
        turn.close(false).await?;
    } else if turn.state.outcome.is_some() || matches!(turn.state.answer, Answer::Due(_)) {
        turn.close(lag::is_young(turn.age())).await?;
    } else if let Err(panic) = AssertUnwindSafe(Box::pin(turn.work())).catch_unwind().await {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        turn.give_up(message.unwrap_or("a panic"), &[Phase::RollingBack]).await?;
    }
    Ok(state)
}

impl Turn<'_> {
    pub(crate) fn now(&self) -> Timestamp {
        self.provider.aws.now()
    }

    pub(crate) fn age(&self) -> SignedDuration {
        self.now().duration_since(self.seen)
    }

    pub(crate) fn is_out_of_time(&self) -> bool {
        self.now() >= self.state.deadline(self.seen)
    }

    /// Whether a read may still show what was before the request, and there is time to wait for a better one.
    pub(crate) fn may_read_the_past(&self) -> bool {
        lag::is_young(self.age()) && !self.is_out_of_time()
    }

    async fn work(&mut self) {
        let progress = match self.advance().await {
            Ok(progress) => progress,
            Err(error) if error.is_transient() => self.waiting(error.to_string()),
            Err(error) => Progress::Finished(Verdict::failure(error.to_string())),
        };
        match progress {
            Progress::Again(pause) => self.pause(pause),
            Progress::Waiting => self.pause(polling_interval(self.age())),
            Progress::OutOfTime { unfinished } => self.run_out_of_time(&unfinished).await,
            Progress::Finished(verdict) => self.finish(verdict).await,
        }
    }

    async fn advance(&mut self) -> Result<Progress, holdfast_aws::Error> {
        let Some(admission) = &self.state.admission else { return self.admit().await };
        let was_seen_too_early = admission.is_in_doubt(self.seen) && !lag::is_young(self.age());
        if (was_seen_too_early || self.now().duration_since(admission.confirmed) >= CONFIRMATION_INTERVAL)
            && let Some(instead) = self.confirm().await?
        {
            return Ok(instead);
        }
        if self.state.request.is_for_relay() { relay::step(self).await } else { Box::pin(database::step(self)).await }
    }

    async fn admit(&mut self) -> Result<Progress, holdfast_aws::Error> {
        if self.state.request.is_for_relay() && self.state.request.is(RequestType::Delete) {
            return Ok(Progress::Finished(Verdict::success("")));
        }
        let ruling =
            admission::admit(&self.provider.aws, &self.state.request, self.seen, !self.is_out_of_time()).await?;
        Ok(match self.follow(ruling).await {
            Ok(admission) => {
                self.state.admission = Some(admission);
                Progress::Again(SignedDuration::ZERO)
            }
            Err(instead) => instead,
        })
    }

    /// Makes sure that the request is still wanted. If it is not, says what to do instead.
    pub(crate) async fn confirm(&mut self) -> Result<Option<Progress>, holdfast_aws::Error> {
        let Some(admission) = &self.state.admission else { return Ok(Some(Progress::Waiting)) };
        let ruling = admission::confirm(&self.provider.aws, &self.state.request, admission, self.seen).await?;
        let instead = self.follow(ruling).await.err();
        let now = self.now();
        if let Some(admission) = self.state.admission.as_mut().filter(|_| instead.is_none()) {
            admission.confirmed = now;
        }
        Ok(instead)
    }

    async fn follow<T>(&mut self, ruling: Ruling<T>) -> Result<T, Progress> {
        let (now, no_operation_since) = (self.now(), self.state.no_operation_since.take());
        Err(match ruling {
            Ruling::Proceed(proof) => return Ok(proof),
            Ruling::TooSoonToTell(age) => {
                self.state.status = format!("the request waits {} s to rule out a stale read", age.as_secs());
                Progress::Again((age - self.age()).max(SignedDuration::ZERO))
            }
            Ruling::Misplaced => {
                self.state.admission = None;
                Progress::Again(SignedDuration::ZERO)
            }
            Ruling::Overtaken(_) if self.may_be_the_rollback() => {
                Progress::Again(lag::longest(&self.state.request) - self.age())
            }
            Ruling::Overtaken(reason) => Progress::Finished(Verdict::failure(reason)),
            Ruling::Excused(reason) => {
                database::refresh_attributes(self).await;
                Progress::Finished(Verdict::success(reason))
            }
            Ruling::NoOperation
                if no_operation_since.is_some_and(|since| now.duration_since(since) >= LONGEST_WITHOUT_OPERATION) =>
            {
                Progress::Finished(Verdict::failure("The stack is not waiting for this request, so it stopped."))
            }
            Ruling::NoOperation => {
                self.state.no_operation_since = no_operation_since.or(Some(now));
                self.waiting("the stack shows no operation that this request belongs to".into())
            }
        })
    }

    /// A stale read can admit the rollback's own Update as a forward one. To fail that would strand the stack, so it
    /// waits until the second look before a failure cannot be stale as well.
    fn may_be_the_rollback(&self) -> bool {
        let request = &self.state.request;
        let is_forward_update = request.is(RequestType::Update) && self.state.role() == Some(Role::Forward);
        is_forward_update && self.age() < lag::longest(request) && !self.is_out_of_time()
    }

    pub(crate) fn waiting(&mut self, reason: String) -> Progress {
        self.state.report("waiting", reason);
        if self.is_out_of_time() {
            return Progress::OutOfTime { unfinished: format!("Time ran out, and {}.", self.state.status) };
        }
        Progress::Waiting
    }

    /// Never past the deadline, so that the answer is on time.
    pub(crate) fn pause(&mut self, pause: SignedDuration) {
        let left = self.state.deadline(self.seen).duration_since(self.now()).max(SignedDuration::ZERO);
        self.state.wait_seconds = pause.min(left).as_secs_f64().ceil() as i64;
    }
}
