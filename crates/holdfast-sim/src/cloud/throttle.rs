//! Request rates, limited as AWS limits them: a token bucket for each service of an account.

use std::time::Duration;

use super::{Cloud, Fate};
use crate::api::{ApiError, Service};

/// How fast a service may be called.
#[derive(Clone, Copy, Debug)]
pub struct RateLimit {
    pub per_second: f64,
    /// How many calls the service accepts at once after a quiet time.
    pub burst: f64,
}

struct Bucket {
    limit: RateLimit,
    tokens: f64,
    filled: Duration,
}

impl Bucket {
    fn take(&mut self, at: Duration) -> bool {
        let earned = at.saturating_sub(self.filled).as_secs_f64() * self.limit.per_second;
        (self.tokens, self.filled) = (self.limit.burst.min(self.tokens + earned), at);
        let has_token = self.tokens >= 1.0;
        if has_token {
            self.tokens -= 1.0;
        }
        has_token
    }
}

impl Cloud {
    /// Throttles the SDK's calls to these services. It takes the place of any [`Cloud::intercept`].
    pub fn throttle(&mut self, limits: impl IntoIterator<Item = (Service, RateLimit)>) {
        let full = |limit: RateLimit| Bucket { limit, tokens: limit.burst, filled: Duration::ZERO };
        let mut buckets: Vec<_> = limits.into_iter().map(|(service, limit)| (service, full(limit))).collect();
        self.intercept(move |call, _| {
            let bucket = buckets.iter_mut().find(|(service, _)| *service == call.service);
            let is_let_through = bucket.is_none_or(|(_, bucket)| bucket.take(call.at));
            if is_let_through { Fate::Proceed } else { Fate::Fail(ApiError::throttled()) }
        });
    }
}
