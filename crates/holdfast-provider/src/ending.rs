//! How a request's work ends, and how its one answer is sent.

use holdfast_aws::stacks;
use holdfast_core::Attributes;
use jiff::SignedDuration;

use crate::continuation::{Admission, Answer, Role};
use crate::deadline::polling_interval;
use crate::direction::is_the_rollback;
use crate::event::RequestType;
use crate::stack_state::{Phase, StackState};
use crate::turn::Turn;
use crate::verdict::Verdict;
use crate::{Error, admission, database, lag, notification, reply, vault};

const REDELIVERY_INTERVAL: SignedDuration = SignedDuration::from_secs(5);

/// What a request that is about to fail turns out to be.
enum SecondLook {
    GoesForward,
    IsTheRollback,
    MayBeTheRollback,
}

impl Turn<'_> {
    /// Ends the work, unless a failure may rest on a stale read. It is then found again, or not, a little later.
    pub(crate) async fn finish(&mut self, verdict: Verdict) {
        let is_final = verdict.is_success || !matches!(self.state.answer, Answer::Open);
        if is_final || self.state.role() != Some(Role::Forward) {
            return self.state.conclude(verdict);
        }
        let patience = self.state.admission.as_ref().map(|it| lag::before_failure(&self.state.request, it));
        if let Some(patience) = patience.filter(|patience| self.age() < *patience && !self.is_out_of_time()) {
            return self.pause(patience - self.age());
        }
        match self.second_look(&[Phase::RollingBack]).await {
            Ok(SecondLook::IsTheRollback) => self.state.admission = None,
            Ok(SecondLook::MayBeTheRollback) => {
                database::refresh_attributes(self).await;
                self.state.conclude(Verdict::success(admission::BY_ROLLBACK));
            }
            Err(_) if !self.is_out_of_time() => self.pause(polling_interval(self.age())),
            Ok(SecondLook::GoesForward) | Err(_) => self.state.conclude(verdict),
        }
    }

    /// A rollback looks like any other Update until the stack's status shows it, and failing one strands the stack.
    /// `phases` are those in which this may be a rollback. An error is one that waiting mends.
    async fn second_look(&self, phases: &[Phase]) -> Result<SecondLook, holdfast_aws::Error> {
        let (aws, request) = (&self.provider.aws, &self.state.request);
        let is_in_doubt = |it: &Admission| it.role == Role::Forward && it.is_in_doubt(self.seen);
        if !request.is(RequestType::Update) || !self.state.admission.as_ref().is_none_or(is_in_doubt) {
            return Ok(SecondLook::GoesForward);
        }
        let is_past =
            |stack: &StackState| self.state.admission.as_ref().is_some_and(|it| stack.operation.0 < it.operation.0);
        match StackState::read(aws, request).await {
            Ok(stack) if phases.contains(&stack.phase) && !stack.is_halted && !is_past(&stack) => {}
            Err(error) if error.is_transient() => return Err(error),
            _ => return Ok(SecondLook::GoesForward),
        }
        Ok(match is_the_rollback(aws, request).await? {
            Some(true) => SecondLook::IsTheRollback,
            Some(false) => SecondLook::GoesForward,
            None => SecondLook::MayBeTheRollback,
        })
    }

    pub(crate) async fn run_out_of_time(&mut self, unfinished: &str) {
        let request = &self.state.request;
        let can_be_relayed = self.state.role() == Some(Role::Forward)
            && matches!(self.state.answer, Answer::Open)
            && self.state.no_operation_since.is_none();
        let knows_enough = request.is_for_relay() || self.state.attributes.are_complete;
        let has_relay = can_be_relayed && self.is_followed_by_relay().await;
        if has_relay && knows_enough {
            let verdict = Verdict::success(format!("Handed over to the next relay, since {}.", self.state.status));
            if self.state.request.is_for_relay() {
                return self.state.conclude(verdict);
            }
            self.state.request.log("handover", &verdict.reason);
            self.state.answer = Answer::Due(verdict);
            let Attributes { values, awaited, .. } = &mut self.state.attributes;
            values.append(awaited);
            return;
        }
        let way_forward = match self.state.role() {
            Some(Role::Rollback) => "",
            Some(Role::Delete(_)) => " Delete again to resume.",
            _ if has_relay && self.state.request.is(RequestType::Update) => {
                " No relay can take over, since this update adds an attribute that is not known yet. Deploy the new \
                 version on its own first."
            }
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

    /// Ends work that cannot go on because the function itself fails. `phases` are those in which it may be a rollback.
    pub(crate) async fn give_up(&mut self, cause: &str, phases: &[Phase]) -> Result<(), Error> {
        if self.state.outcome.is_some() {
            return Ok(());
        }
        let mut verdict =
            Verdict::failure(format!("Holdfast's function failed, and {}. The cause: {cause}", self.state.status));
        if !matches!(self.second_look(phases).await?, SecondLook::GoesForward) {
            database::refresh_attributes(self).await;
            verdict = verdict.into_incomplete_rollback();
        }
        self.state.conclude(verdict);
        Ok(())
    }

    /// Sends the answer that is due, and ends the execution if the work has ended.
    pub(crate) async fn close(&mut self, vault_may_be_unseen: bool) -> Result<(), Error> {
        let (aws, state) = (&self.provider.aws, &*self.state);
        if let Answer::Due(verdict) = &state.answer {
            let sent = match vault::open(aws, &state.request).await {
                Ok(Some(secrets)) => secrets.url.put(aws, &reply::body(state, verdict)).await,
                Ok(None) if vault_may_be_unseen => Err(vault::UNSEEN.into()),
                // The vault is emptied only after the answer has gone, so this step is a repeat.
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
            notification::publish(self.provider, self.state, &self.state.alerts).await;
            self.state.done = true;
        }
        Ok(())
    }
}
