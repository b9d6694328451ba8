//! One invocation within an execution.

use std::panic::AssertUnwindSafe;

use futures_util::FutureExt;
use holdfast_aws::stacks;
use holdfast_core::{Journal, STALE_READ};
use jiff::{SignedDuration, Timestamp};

use crate::admission::{self, Ruling};
use crate::continuation::{Answer, Role};
use crate::deadline::polling_interval;
use crate::event::RequestType;
use crate::standing::{Phase, Standing};
use crate::verdict::Verdict;
use crate::{Continuation, Error, Provider, database, relay, reply, vault};

/// A stack that shows no operation for this long is not waiting for the request: it is late, or forged.
const LONGEST_ADRIFT: SignedDuration = SignedDuration::from_mins(2);
/// How often a request that only waits makes sure that it is still wanted.
const CONFIRMATION_INTERVAL: SignedDuration = SignedDuration::from_mins(1);
const REDELIVERY_INTERVAL: SignedDuration = SignedDuration::from_secs(5);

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
        turn.give_up(error["Cause"].as_str().or(error["Error"].as_str()).unwrap_or("unknown")).await;
        turn.close().await?;
    } else if turn.state.outcome.is_some() || matches!(turn.state.answer, Answer::Due(_)) {
        turn.close().await?;
    } else if let Err(panic) = AssertUnwindSafe(Box::pin(turn.work())).catch_unwind().await {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        turn.give_up(message.unwrap_or("a panic")).await;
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
        if self.now().duration_since(admission.confirmed) >= CONFIRMATION_INTERVAL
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
        let ruling = admission::admit(&self.provider.aws, &self.state.request, self.seen).await?;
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
        let ruling = admission::confirm(&self.provider.aws, &self.state.request, admission).await?;
        let instead = self.follow(ruling).await.err();
        let now = self.now();
        if let Some(admission) = self.state.admission.as_mut().filter(|_| instead.is_none()) {
            admission.confirmed = now;
        }
        Ok(instead)
    }

    async fn follow<T>(&mut self, ruling: Ruling<T>) -> Result<T, Progress> {
        let (now, adrift_since) = (self.now(), self.state.adrift_since.take());
        Err(match ruling {
            Ruling::Proceed(proof) => return Ok(proof),
            Ruling::Overtaken(reason) => Progress::Finished(Verdict::failure(reason)),
            Ruling::Excused(reason) => {
                database::refresh_attributes(self).await;
                Progress::Finished(Verdict::success(reason))
            }
            Ruling::Adrift if adrift_since.is_some_and(|since| now.duration_since(since) >= LONGEST_ADRIFT) => {
                Progress::Finished(Verdict::failure("The stack is not waiting for this request, so it stopped."))
            }
            Ruling::Adrift => {
                self.state.adrift_since = adrift_since.or(Some(now));
                self.waiting("the stack shows no operation that this request belongs to".into())
            }
        })
    }

    pub(crate) fn waiting(&mut self, reason: String) -> Progress {
        self.state.report("waiting", reason);
        if self.is_out_of_time() {
            return Progress::OutOfTime { unfinished: format!("Time ran out, and {}.", self.state.status) };
        }
        Progress::Waiting
    }

    /// Never past the deadline, so that the answer is on time.
    fn pause(&mut self, pause: SignedDuration) {
        let left = self.state.deadline(self.seen).duration_since(self.now()).max(SignedDuration::ZERO);
        self.state.wait_seconds = pause.min(left).as_secs_f64().ceil() as i64;
    }

    /// A rollback looks like any other Update until the stack's status shows it, and failing one strands the stack.
    /// So an Update fails only once that status can no longer be stale.
    async fn finish(&mut self, verdict: Verdict) {
        let state = &mut *self.state;
        let may_be_rollback =
            !verdict.is_success && state.request.is(RequestType::Update) && matches!(state.answer, Answer::Open);
        if let Some(admission) = state.admission.as_ref().filter(|it| may_be_rollback && it.role == Role::Forward) {
            let is_in_doubt = admission.confirmed.duration_since(self.seen) < STALE_READ;
            if is_in_doubt && self.is_rolling_back().await {
                match admission::is_the_rollback(&self.provider.aws, &self.state.request).await {
                    Some(true) => self.state.admission = None,
                    Some(false) => self.state.conclude(verdict),
                    None => {
                        database::refresh_attributes(self).await;
                        self.state.conclude(Verdict::success(admission::BY_ROLLBACK));
                    }
                }
                return;
            }
            if self.age() < STALE_READ && !self.is_out_of_time() {
                return self.pause(STALE_READ - self.age());
            }
        }
        self.state.conclude(verdict);
    }

    async fn is_rolling_back(&self) -> bool {
        Standing::read(&self.provider.aws, &self.state.request).await.is_ok_and(|it| it.phase == Phase::RollingBack)
    }

    async fn run_out_of_time(&mut self, unfinished: &str) {
        let request = &self.state.request;
        let can_be_relayed = self.state.role() == Some(Role::Forward)
            && matches!(self.state.answer, Answer::Open)
            && self.state.adrift_since.is_none();
        let knows_enough = request.is_for_relay() || self.state.attributes.are_complete;
        if can_be_relayed && knows_enough && self.is_followed_by_relay().await {
            let verdict = Verdict::success(format!("Handed over to the next relay, since {}.", self.state.status));
            if self.state.request.is_for_relay() {
                return self.state.conclude(verdict);
            }
            self.state.request.log("handover", &verdict.reason);
            self.state.answer = Answer::Due(verdict);
            return;
        }
        let way_forward = match self.state.role() {
            Some(Role::Rollback) => "",
            Some(Role::Delete(_)) => " Delete again to resume.",
            _ if self.state.request.is(RequestType::Create) && !self.state.request.is_for_relay() => {
                " Deploy again, with a longer ServiceTimeout if it was short. Relays (Custom::HoldfastRelay) add an hour \
                 each once the database has its endpoint."
            }
            _ => {
                " AWS carries on. Deploy again to resume, or add relays (Custom::HoldfastRelay), which wait an hour each."
            }
        };
        self.state.conclude(Verdict::failure(format!("{unfinished}{way_forward}")));
    }

    async fn is_followed_by_relay(&self) -> bool {
        let request = &self.state.request;
        let declarations = stacks::declarations(&self.provider.aws, &request.stack_id).await;
        declarations.is_ok_and(|declarations| declarations.has_relay_after(&request.logical_id))
    }

    /// Ends work that cannot go on because the function itself fails.
    async fn give_up(&mut self, cause: &str) {
        if self.state.outcome.is_some() {
            return;
        }
        let verdict =
            Verdict::failure(format!("Holdfast's function failed, and {}. The cause: {cause}", self.state.status));
        let is_unmarked = self.state.admission.is_none() && self.state.request.is(RequestType::Update);
        if is_unmarked && self.is_rolling_back().await {
            database::refresh_attributes(self).await;
            return self.state.conclude(verdict.forgiven());
        }
        self.state.conclude(verdict);
    }

    /// Sends the answer that is due, and ends the execution if the work has ended.
    async fn close(&mut self) -> Result<(), Error> {
        let (aws, state) = (&self.provider.aws, &*self.state);
        if let Answer::Due(verdict) = &state.answer {
            // The vault is emptied only after the answer has gone, so without it this step is a repeat.
            let sent = match vault::open(aws, &state.request).await {
                Ok(Some(secrets)) => secrets.url.put(aws, &reply::body(state, verdict)).await,
                Ok(None) => Ok(()),
                Err(error) => Err(error.to_string()),
            };
            match sent {
                Ok(()) => self.state.request.log("answered", if verdict.is_success { "SUCCESS" } else { "FAILED" }),
                Err(fault) if self.now() < self.state.expiry(self.seen) => {
                    self.state.report("undelivered", fault);
                    self.state.wait_seconds = REDELIVERY_INTERVAL.as_secs();
                    return Ok(());
                }
                Err(fault) => self.state.request.log("undelivered", &fault),
            }
            self.state.answer = Answer::Given;
        }
        if self.state.outcome.is_some() {
            vault::empty(aws, &self.state.request).await?;
            self.state.done = true;
        }
        Ok(())
    }
}
