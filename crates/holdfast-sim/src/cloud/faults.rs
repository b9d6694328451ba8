//! What a test can make go wrong.

use std::collections::VecDeque;
use std::time::Duration;

use super::{Account, Call};
use crate::api::ApiError;
use crate::services::opensearch::DomainScript;

/// Sees each call that the SDK makes, each reply, and each invocation of the function, before it takes effect.
pub(crate) type Interceptor = Box<dyn FnMut(&Call, &Account) -> Fate + Send>;

/// What becomes of a call.
#[derive(Clone, Debug, PartialEq)]
pub enum Fate {
    Proceed,
    /// It has no effect, and gets this error.
    Fail(ApiError),
    /// It never arrives, and the connection breaks.
    LoseRequest,
    /// It takes effect, and the connection breaks.
    LoseAnswer,
    /// The invocation that makes it dies first. Outside the function, the request is lost.
    CrashBefore,
    /// It takes effect, and the invocation that made it dies. Outside the function, the answer is lost.
    CrashAfter,
    /// A read sees the account as it was this long ago. Needs [`Settings::stale_reads`](crate::Settings).
    Stale(Duration),
    /// It arrives this late.
    Delay(Duration),
    /// It arrives now, and again after this long.
    Repeat(Duration),
}

/// How an upgrade of a cluster, a green or a domain goes wrong, with the reason that AWS gives.
#[derive(Clone, Debug, Eq, PartialEq)]
pub enum UpgradeFailure {
    /// At once, so that a cluster never shows `upgrading`. A domain fails its check.
    Precheck(String),
    /// After the upgrade's whole time. AWS then restores the old version.
    Late(String),
}

impl UpgradeFailure {
    pub(crate) fn reason(&self) -> &str {
        let (Self::Precheck(reason) | Self::Late(reason)) = self;
        reason
    }
}

/// The failures that lie ahead.
#[derive(Debug, Default)]
pub struct Script {
    /// One entry is taken for each hop that starts. `None` lets it succeed.
    pub upgrades: VecDeque<Option<UpgradeFailure>>,
    /// One reason is taken for each change to a domain, which is accepted and later fails validation.
    pub rejected_domain_changes: VecDeque<String>,
    /// One reason is taken for each switchover, which times out and reverts.
    pub failed_switchovers: VecDeque<String>,
    pub domains: DomainScript,
}

impl Script {
    pub(crate) fn next_upgrade(&mut self) -> Option<UpgradeFailure> {
        self.upgrades.pop_front().flatten()
    }
}
