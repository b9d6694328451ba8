//! What a test can make go wrong with domains.

use std::collections::VecDeque;
use std::time::{Duration, SystemTime};

use super::domain::invalid;
use crate::api::ApiError;

/// The failures of OpenSearch Service that a test has queued. By default there are none.
#[derive(Debug, Default)]
pub struct DomainScript {
    /// Each new domain takes one reason. The domain then fails validation, and never becomes active.
    pub rejected_creations: VecDeque<String>,
    /// Whether a change that failed validation keeps its domain `Modifying` until somebody cancels it.
    pub rejections_block: bool,
    /// Whether only the failed stage gives the reason for a rejection, and `ValidationFailures` is empty.
    pub rejections_are_terse: bool,
    /// Each upgrade takes one entry, and is then accepted but never carried out. A check alone takes none.
    pub dropped_upgrades: VecDeque<DroppedUpgrade>,
    /// How long IAM goes on seeing a domain's earlier tags. A new domain has none until then.
    pub tag_lag: Duration,
    refusal: Option<Refusal>,
}

/// What the history shows of an upgrade that was dropped. The domain stays active on its version.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum DroppedUpgrade {
    Unlisted,
    ListedAsRunning,
}

/// A transient error of `CreateDomain` or `UpdateDomainConfig`. It looks permanent, but a later retry succeeds.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum PassingError {
    /// An account's first VPC domain creates the service's role, and fails all the same.
    LinkedRoleMissing,
    /// The access policy names a principal that is too new.
    PolicyNotSettable,
    RoleNotUsable,
    RoleNotPropagated,
    RoleNotAuthorised,
    ServiceNotAuthorised,
    Authentication,
    /// An earlier domain of the name is no longer listed, and not quite gone.
    StillBeingDeleted,
}

#[derive(Debug)]
struct Refusal {
    error: PassingError,
    lasting: Duration,
    first_given: Option<SystemTime>,
}

impl DomainScript {
    /// Answers the next creation or change with `error`, and every further one until `lasting` has passed.
    pub fn refuse(&mut self, error: PassingError, lasting: Duration) {
        self.refusal = Some(Refusal { error, lasting, first_given: None });
    }

    pub(super) fn admit(&mut self, now: SystemTime) -> Result<(), ApiError> {
        let Some(refusal) = &mut self.refusal else { return Ok(()) };
        if now < *refusal.first_given.get_or_insert(now) + refusal.lasting { Err(refusal.error.into()) } else { Ok(()) }
    }
}

impl PassingError {
    pub const ALL: [Self; 8] = [
        Self::LinkedRoleMissing,
        Self::PolicyNotSettable,
        Self::RoleNotUsable,
        Self::RoleNotPropagated,
        Self::RoleNotAuthorised,
        Self::ServiceNotAuthorised,
        Self::Authentication,
        Self::StillBeingDeleted,
    ];
}

impl From<PassingError> for ApiError {
    fn from(error: PassingError) -> Self {
        invalid(match error {
            PassingError::PolicyNotSettable => {
                return Self::new("InvalidTypeException", "Error setting policy.").with_status(409);
            }
            PassingError::LinkedRoleMissing => {
                "Before you can proceed, you must enable a service-linked role to give Amazon OpenSearch Service \
                 permissions to access your VPC."
            }
            PassingError::RoleNotUsable => "Amazon OpenSearch Service must be allowed to use the passed role.",
            PassingError::RoleNotPropagated => "The passed role has not propagated yet.",
            PassingError::RoleNotAuthorised => {
                "The passed role must authorize Amazon OpenSearch Service to describe the user pool."
            }
            PassingError::ServiceNotAuthorised => {
                "Unauthorized Operation: OpenSearch Service must be authorised to describe the subnets."
            }
            PassingError::Authentication => "Authentication error",
            PassingError::StillBeingDeleted => "Domain is still being deleted",
        })
    }
}
