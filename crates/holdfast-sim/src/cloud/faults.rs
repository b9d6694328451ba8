//! What a test can make go wrong.

use std::collections::VecDeque;
use std::time::Duration;

use super::{Account, Call};
use crate::api::ApiError;
use crate::services::opensearch::DomainScript;

/// Sees each call that the SDK makes, each reply, and each invocation of the function, before it takes effect.
pub(crate) type Interceptor = Box<dyn FnMut(&Call, &Account) -> Fate + Send>;

/// What the interceptor decides should happen to a call.
#[derive(Clone, Debug, PartialEq)]
pub enum Fate {
    Proceed,
    /// The call has no effect, and gets this error.
    Fail(ApiError),
    /// The call never arrives, and the connection breaks.
    LoseRequest,
    /// The call takes effect, but the connection breaks before the answer.
    LoseAnswer,
    /// The function crashes before the call is sent. For any other caller, this is `LoseRequest`.
    CrashBefore,
    /// The call takes effect, and then the function crashes. For any other caller, this is `LoseAnswer`.
    CrashAfter,
    /// A read sees the account as it was this long ago. Needs [`Settings::stale_reads`](crate::Settings).
    Stale(Duration),
    /// The call arrives after this delay.
    Delay(Duration),
    /// The call arrives now, and a second time after this delay.
    Repeat(Duration),
}

/// How an upgrade of a cluster, an instance, a green or a domain goes wrong, with the reason that AWS gives.
#[derive(Clone, Debug, Eq, PartialEq)]
pub enum UpgradeFailure {
    /// The precheck fails at once, so RDS never shows `upgrading`. A domain fails its upgrade check.
    Precheck(String),
    /// The upgrade fails at its very end, and AWS restores the old version.
    Late(String),
}

impl UpgradeFailure {
    pub(crate) fn reason(&self) -> &str {
        let (Self::Precheck(reason) | Self::Late(reason)) = self;
        reason
    }
}

/// The failures that a test has queued.
#[derive(Debug, Default)]
pub struct Script {
    /// Each upgrade to a next version takes one entry when it starts. `None` lets that upgrade succeed.
    pub upgrades: VecDeque<Option<UpgradeFailure>>,
    /// Each change to a domain takes one reason. The change is accepted, and later fails validation.
    pub rejected_domain_changes: VecDeque<String>,
    /// Each switchover takes one reason. The switchover then times out and reverts.
    pub failed_switchovers: VecDeque<String>,
    pub domains: DomainScript,
}

impl Script {
    /// How the next upgrade will fail, without taking its entry.
    pub(crate) fn coming_failure(&self) -> Option<&UpgradeFailure> {
        self.upgrades.front()?.as_ref()
    }

    pub(crate) fn next_upgrade(&mut self) -> Option<UpgradeFailure> {
        self.upgrades.pop_front().flatten()
    }
}
