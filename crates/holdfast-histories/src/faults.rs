//! What goes wrong with calls and invocations.

use std::collections::BTreeMap;
use std::time::Duration;

use holdfast_sim::{ApiError, Call, Caller, Fate, Service};
use serde_json::Value;

use crate::dice::Dice;
use crate::passing_errors;

/// How stale a read commonly is, and how stale one may be that must still fail nothing. In seconds.
pub(crate) const COMMONLY_STALE: u64 = 30;
pub(crate) const MOST_STALE: u64 = 120;
/// Lambda tries an event three times, and the state machine tries a step seven times, with growing pauses. With at most
/// this many failures for one request, a try is always left, and the retries fit in the minute before the deadline.
const MOST_FAILURES: usize = 2;
/// The machine's retries take 315 s in all, so an outage needs a request with more time than that left.
const TIME_FOR_AN_OUTAGE: Duration = Duration::from_mins(7);
/// An error that lasted longer would not be one that passes: the provider rightly gives up on it after ten minutes.
const PASSES_WITHIN: Duration = Duration::from_mins(8);

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Fault {
    CrashBefore,
    CrashAfter,
    LostRequest,
    LostAnswer,
    Duplicate,
    Late,
    StaleRead,
    VeryStaleRead,
    PassingError,
    Throttling,
    ServerError,
    /// One step fails until the machine's retries have run out.
    Outage,
    /// The account has no room for another member or replica, which fails a Create after it has made its database.
    Quota,
}

impl Fault {
    /// These may cost time, and must fail nothing.
    pub(crate) const PASSING: [Self; 4] = [Self::StaleRead, Self::VeryStaleRead, Self::PassingError, Self::Throttling];
    pub(crate) const ALL: [Self; 13] = [
        Self::CrashBefore,
        Self::CrashAfter,
        Self::LostRequest,
        Self::LostAnswer,
        Self::Duplicate,
        Self::Late,
        Self::StaleRead,
        Self::VeryStaleRead,
        Self::PassingError,
        Self::Throttling,
        Self::ServerError,
        Self::Outage,
        Self::Quota,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::CrashBefore => "crash before a call",
            Self::CrashAfter => "crash after a call",
            Self::LostRequest => "lost request",
            Self::LostAnswer => "lost answer",
            Self::Duplicate => "duplicate request",
            Self::Late => "late request",
            Self::StaleRead => "stale read",
            Self::VeryStaleRead => "read that is minutes stale",
            Self::PassingError => "error that passes",
            Self::Quota => "no room for a member",
            Self::Throttling => "throttling",
            Self::ServerError => "server error",
            Self::Outage => "retries run out",
        }
    }

    fn is_setback(self) -> bool {
        matches!(self, Self::CrashBefore | Self::CrashAfter | Self::LostRequest | Self::LostAnswer | Self::ServerError)
    }

    /// In percent. Writes are few and are where a fault hurts, so they are hit far more often than reads.
    fn chance(self, call: &Call) -> u32 {
        let is_invocation = call.service == Service::Lambda;
        let is_event = call.caller == Caller::CloudFormation;
        match self {
            Self::Duplicate | Self::Late if is_event => 30,
            Self::Duplicate if is_invocation => 10,
            Self::StaleRead if !call.is_write() => 40,
            Self::VeryStaleRead
                if !call.is_write() && (call.service.holds_databases() || call.service == Service::CloudFormation) =>
            {
                30
            }
            Self::PassingError if call.is_write() && call.service.holds_databases() => 40,
            Self::Quota if adds_a_member(call) => 40,
            Self::Throttling if !is_invocation && call.service != Service::S3 => 10,
            Self::Outage if is_invocation && !is_event => 2,
            _ if !self.is_setback() => 0,
            _ if call.is_write() && !is_invocation => 12,
            _ => 1,
        }
    }

    fn fate(self, call: &Call, dice: &mut Dice) -> Option<Fate> {
        Some(match self {
            Self::CrashBefore | Self::Outage => Fate::CrashBefore,
            Self::CrashAfter => Fate::CrashAfter,
            Self::LostRequest => Fate::LoseRequest,
            Self::LostAnswer => Fate::LoseAnswer,
            // The machine repeats a step at once, and waits for it. Lambda can deliver an event again much later.
            Self::Duplicate if call.caller == Caller::StepFunctions => Fate::Repeat(dice.seconds(0..=5)),
            Self::Duplicate if dice.percent(50) => Fate::Repeat(dice.seconds(0..=40)),
            Self::Duplicate => Fate::Repeat(dice.seconds(0..=240)),
            Self::Late => Fate::Delay(dice.seconds(1..=120)),
            Self::StaleRead => Fate::Stale(dice.seconds(1..=COMMONLY_STALE)),
            Self::VeryStaleRead => Fate::Stale(dice.seconds(COMMONLY_STALE..=MOST_STALE)),
            Self::PassingError => Fate::Fail(passing_errors::for_call(call, dice)?),
            Self::Quota => Fate::Fail(ApiError::new("InstanceQuotaExceeded", "The quota of instances is used up.")),
            Self::Throttling => Fate::Fail(ApiError::throttled()),
            Self::ServerError => Fate::Fail(ApiError::internal()),
        })
    }
}

fn adds_a_member(call: &Call) -> bool {
    let names_an_owner =
        ["DBClusterIdentifier", "SourceDBInstanceIdentifier"].iter().any(|it| call.parameters[it].is_string());
    call.action.starts_with("CreateDBInstance") && names_an_owner
}

/// Decides the fate of each call.
pub(crate) struct FaultInjector {
    dice: Dice,
    /// The faults that may strike now.
    pub(crate) armed: Vec<Fault>,
    /// By request id.
    targets: BTreeMap<String, Target>,
    /// The inputs of the steps that fail however often they are tried.
    always_failing: Vec<Value>,
}

#[derive(Default)]
struct Target {
    deadline: Duration,
    failures: usize,
    /// When each action first met an error that passes.
    rejected_since: BTreeMap<String, Duration>,
}

impl FaultInjector {
    pub(crate) fn new(dice: Dice) -> Self {
        Self { dice, armed: Vec::new(), targets: BTreeMap::new(), always_failing: Vec::new() }
    }

    pub(crate) fn strike(&mut self, call: &Call) -> Option<(Fault, Fate)> {
        if let (Caller::CloudFormation, Some(request_id)) = (&call.caller, call.parameters["RequestId"].as_str()) {
            let timeout = call.parameters["ResourceProperties"]["ServiceTimeout"].as_str();
            let timeout = timeout.and_then(|it| it.parse().ok()).map_or(Duration::from_hours(1), Duration::from_secs);
            self.targets
                .entry(request_id.to_owned())
                .or_insert(Target { deadline: call.at + timeout, ..Target::default() });
        }
        if call.caller == Caller::StepFunctions && self.always_failing.contains(&call.parameters) {
            return Some((Fault::Outage, Fate::CrashBefore));
        }
        let fault = *self.armed.iter().find(|fault| self.dice.percent(fault.chance(call)))?;
        let target = self.target(call)?;
        if fault == Fault::Outage {
            if target.failures > 0 || call.at + TIME_FOR_AN_OUTAGE > target.deadline {
                return None;
            }
            target.failures = MOST_FAILURES;
            self.always_failing.push(call.parameters.clone());
        } else if fault == Fault::PassingError {
            let since = *target.rejected_since.entry(call.action.to_string()).or_insert(call.at);
            if call.at > since + PASSES_WITHIN {
                return None;
            }
        } else if fault.is_setback() {
            target.failures = Some(target.failures + 1).filter(|failures| *failures <= MOST_FAILURES)?;
        }
        Some((fault, fault.fate(call, &mut self.dice)?))
    }

    /// The request that a call serves. An invocation's input names it, and a relay's names an earlier one too.
    fn target(&mut self, call: &Call) -> Option<&mut Target> {
        let text = match &call.caller {
            Caller::Function { request_id, .. } => return self.targets.get_mut(request_id),
            Caller::CloudFormation | Caller::StepFunctions => call.parameters.to_string(),
            Caller::Client | Caller::Outsider => return None,
        };
        let named = self.targets.iter_mut().filter(|(id, _)| text.contains(*id));
        named.map(|(_, target)| target).max_by_key(|target| target.deadline)
    }
}
