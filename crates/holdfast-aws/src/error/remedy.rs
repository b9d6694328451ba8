//! The one table that says what each of AWS's errors means for a request.

use holdfast_core::staleness::WRITE_SURELY_SHOWS;
use jiff::SignedDuration;
use wildmatch::WildMatch;

use self::Meaning::{Denied, Final, NotFound, NotYet, Throttled, Unavailable};

/// Longer than IAM takes to show a new role, or OpenSearch Service a new tag. An error that outlasts it is permanent.
const LIMITED_WAIT: SignedDuration = SignedDuration::from_mins(10);

const ANY: &str = "*";
const RDS: &str = "rds";
const OPENSEARCH: &str = "opensearch";

/// The service, the code, a phrase of the message, and what they mean. The first row that matches counts, and an error
/// without one is final. A phrase stands only where AWS gives an error no code of its own.
const TABLE: &[(&str, &str, &str, Meaning)] = &[
    (ANY, "Throttling*", "", Throttled),
    (ANY, "RequestLimitExceeded", "", Throttled),
    (ANY, "RequestThrottled", "", Throttled),
    (ANY, "TooManyRequestsException", "", Throttled),
    // These name a state, but not one that passes.
    (RDS, "InvalidVPCNetworkStateFault", "", Final),
    (RDS, "InvalidDBSubnetGroupStateFault", "", Final),
    (RDS, "InvalidDBSecurityGroupState", "", Final),
    (RDS, "InvalidDBClusterStateFault", "last instance of the read replica", Final),
    // A busy database, as a rule. Some are permanent, and nothing but time tells which.
    (ANY, "Invalid*State", "", NotYet),
    (ANY, "Invalid*StateFault", "", NotYet),
    (ANY, ANY, "in progress", NotYet),
    (OPENSEARCH, ANY, "DP Nodes are OOS", NotYet),
    (OPENSEARCH, ANY, "Domain is still being deleted", NotYet),
    // A green's protection has just been lifted.
    (RDS, "InvalidParameterCombination", "disable deletion protection", Denied),
    // An earlier try made it, and no read shows that yet. If someone else did, a later read has the request refused.
    (ANY, "*AlreadyExists*", "", NotYet),
    // IAM has not spread a new role, policy or tag.
    (RDS, "InvalidParameterValue", "IAM role ARN value is invalid", NotYet),
    (OPENSEARCH, ANY, "enable a service-linked role", NotYet),
    (OPENSEARCH, ANY, "Error setting policy", NotYet),
    (OPENSEARCH, ANY, "must be allowed to use the passed role", NotYet),
    (OPENSEARCH, ANY, "passed role has not propagated", NotYet),
    (OPENSEARCH, ANY, "must be authorised to describe", NotYet),
    (OPENSEARCH, ANY, "passed role must authorize", NotYet),
    (OPENSEARCH, ANY, "Authentication error", NotYet),
    (OPENSEARCH, ANY, "Resource Access Policy specified for the CloudWatch Logs", NotYet),
    (OPENSEARCH, "AccessDenied*", "", NotYet),
    (ANY, "AccessDenied*", "", Denied),
    (ANY, "*NotFound*", "", NotFound),
    (ANY, "*DoesNotExist", "", NotFound),
    (OPENSEARCH, "ValidationException", "Domain not found", NotFound),
    (OPENSEARCH, "ValidationException", "No progress information found", NotFound),
    ("cloudformation", "ValidationError", "does not exist", NotFound),
    ("cloudformation", "ValidationError", "is not imported by any stack", NotFound),
];

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Meaning {
    /// The call was not looked at.
    Throttled,
    /// A server's error or a lost connection. The call may have taken effect.
    Unavailable,
    NotYet,
    NotFound,
    Denied,
    Final,
}

/// What a request does about an error.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Remedy {
    /// Try again until the deadline.
    WaitOut,
    /// Try again for ten minutes, counted while the database shows no work under way.
    WaitLimited,
    /// Try again until no read can be stale, since the write may have been planned on one.
    LookAgain,
    Fail,
}

impl Meaning {
    pub(super) fn of(service: &str, status: u16, code: &str, message: &str) -> Self {
        let fits = |pattern, text| WildMatch::new(pattern).matches(text);
        let listed = TABLE.iter().find(|row| fits(row.0, service) && fits(row.1, code) && message.contains(row.2));
        match (status, listed.map(|row| row.3)) {
            (429, _) | (_, Some(Throttled)) => Throttled,
            (500.., _) => Unavailable,
            (_, meaning) => meaning.unwrap_or(Final),
        }
    }

    pub(super) fn remedy(self) -> Remedy {
        match self {
            Throttled | Unavailable => Remedy::WaitOut,
            NotYet => Remedy::WaitLimited,
            // The role asks for tags, which a database that is gone does not have. So IAM may answer for the service.
            NotFound | Denied => Remedy::LookAgain,
            Final => Remedy::Fail,
        }
    }
}

impl Remedy {
    /// For how long the error may last before it fails the request.
    pub(crate) fn patience(self) -> SignedDuration {
        match self {
            Self::WaitOut => SignedDuration::MAX,
            Self::WaitLimited => LIMITED_WAIT,
            Self::LookAgain => WRITE_SURELY_SHOWS,
            Self::Fail => SignedDuration::ZERO,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Remedy::*;
    use super::*;

    #[test]
    fn an_error_gets_its_remedy_from_its_service_its_code_and_at_times_its_words() {
        let new_role =
            "IAM role ARN value is invalid or does not include the required permissions for: ENHANCED_MONITORING";
        let last_member = "Cannot delete the last instance of the read replica DB cluster.";
        for (service, status, code, message, remedy) in [
            (RDS, 400, "Throttling", "Rate exceeded", WaitOut),
            (RDS, 500, "InternalFailure", "A change is in progress.", WaitOut),
            (RDS, 400, "InvalidDBInstanceState", "", WaitLimited),
            (RDS, 400, "InvalidDBClusterStateFault", "", WaitLimited),
            (RDS, 400, "InvalidDBClusterStateFault", last_member, Fail),
            (RDS, 400, "InvalidVPCNetworkStateFault", "", Fail),
            (RDS, 400, "InvalidParameterValue", new_role, WaitLimited),
            (RDS, 400, "InvalidParameterValue", "Invalid DB engine", Fail),
            (RDS, 400, "DBClusterAlreadyExistsFault", "", WaitLimited),
            (RDS, 404, "DBInstanceNotFound", "", LookAgain),
            (RDS, 403, "AccessDenied", "", LookAgain),
            (OPENSEARCH, 403, "AccessDeniedException", "", WaitLimited),
            ("kms", 400, "AccessDeniedException", "", LookAgain),
            (OPENSEARCH, 409, "InvalidTypeException", "Error setting policy: [...]", WaitLimited),
            (OPENSEARCH, 400, "ValidationException", "Invalid ARN. Domain not found.", LookAgain),
            (OPENSEARCH, 400, "ValidationException", "Invalid instance type", Fail),
        ] {
            assert_eq!(Meaning::of(service, status, code, message).remedy(), remedy, "{code}: {message}");
        }
    }
}
