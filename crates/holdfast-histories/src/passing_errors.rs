//! Transient errors of AWS that look permanent.

use holdfast_sim::{ApiError, Call, Service};

use crate::dice::Dice;

/// OpenSearch Service authorises by tags that it caches for minutes.
pub(crate) const TAG_NOT_CACHED: &str = "User is not authorized to perform this action with the tags of the domain";

const BUSY: (&str, &str) = ("InvalidDBClusterStateFault", "The DB cluster is not in the available state.");
const BUSY_INSTANCE: (&str, &str) = ("InvalidDBInstanceState", "Database instance is not in available state.");
const NEW_ROLE: (&str, &str) = (
    "InvalidParameterValue",
    "IAM role ARN value is invalid or does not include the required permissions for: ENHANCED_MONITORING",
);
const DENIED: (&str, &str) = ("AccessDeniedException", TAG_NOT_CACHED);
const OF_DOMAIN_SETTINGS: [(&str, &str); 5] = [
    ("InvalidTypeException", "Error setting policy: [...]"),
    ("ValidationException", "Authentication error"),
    ("ValidationException", "Before you can proceed, you must enable a service-linked role."),
    ("ValidationException", "The passed role has not propagated yet"),
    ("ValidationException", "The passed role must authorize Amazon OpenSearch Service to describe your Cognito pool."),
];
const OLD_NAMESAKE: (&str, &str) = ("ValidationException", "Domain is still being deleted");

/// Picks a transient error that this call could get, if there is any.
pub(crate) fn for_call(call: &Call, dice: &mut Dice) -> Option<ApiError> {
    let (code, message) = match (call.service, call.action.as_str()) {
        (Service::Rds, "CreateDBCluster") => NEW_ROLE,
        (Service::Rds, "CreateDBInstance" | "ModifyDBCluster") => dice.one_of([BUSY, NEW_ROLE]),
        (Service::Rds, "ModifyDBInstance") => dice.one_of([BUSY, BUSY_INSTANCE, NEW_ROLE]),
        (Service::Rds, "CreateDBInstanceReadReplica") => dice.one_of([BUSY_INSTANCE, NEW_ROLE]),
        (Service::Rds, "CreateDBSnapshot" | "RebootDBInstance") => BUSY_INSTANCE,
        (Service::Rds, "CreateDBClusterSnapshot" | "DeleteDBCluster" | "DeleteDBInstance" | "FailoverDBCluster") => {
            BUSY
        }
        (Service::OpenSearch, "CreateDomain") => dice.pick(OF_DOMAIN_SETTINGS.into_iter().chain([OLD_NAMESAKE]))?,
        (Service::OpenSearch, "UpdateDomainConfig") => dice.pick(OF_DOMAIN_SETTINGS.into_iter().chain([DENIED]))?,
        (Service::OpenSearch, "DeleteDomain" | "UpgradeDomain") => DENIED,
        _ => return None,
    };
    Some(ApiError::new(code, message))
}
