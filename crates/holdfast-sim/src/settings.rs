//! What is fixed for the life of a simulation.

use std::time::{Duration, SystemTime};

/// The Region that is simulated.
pub const REGION: &str = "us-east-1";
/// The account that is simulated. AWS reserves this id for examples.
pub const ACCOUNT_ID: &str = "123456789012";

/// 2026-01-05 09:00 UTC. Any fixed time would do.
const START: Duration = Duration::from_secs(1_767_603_600);

/// How a simulation is set up.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The source of all randomness, the SDK's retry jitter included.
    pub seed: u64,
    /// Where the clock starts.
    pub start: SystemTime,
    pub durations: Durations,
    /// The most items on one page. AWS may give fewer than were asked for.
    pub page_size: usize,
    /// Whether to make up, with a warning, the engine versions, imports, secrets and SSM parameters that a template
    /// names and the account lacks.
    pub invent_what_is_missing: bool,
    /// Whether to keep recent copies of the account, which [`Fate::Stale`](crate::Fate::Stale) needs. It slows the run.
    pub stale_reads: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            start: SystemTime::UNIX_EPOCH + START,
            durations: Durations::default(),
            // The smallest page that RDS allows, so that tests catch a caller that reads only the first page.
            page_size: 20,
            invent_what_is_missing: true,
            stale_reads: false,
        }
    }
}

/// How long AWS takes. The defaults are illustrative: of the right order for a small database.
#[derive(Clone, Copy, Debug)]
pub struct Durations {
    /// One round trip to an API.
    pub call: Duration,
    /// From an accepted change until the status shows it.
    pub status_lag: Duration,
    pub create_cluster: Duration,
    pub create_instance: Duration,
    pub modify: Duration,
    pub resize: Duration,
    pub reboot: Duration,
    pub failover: Duration,
    pub snapshot: Duration,
    pub minor_upgrade: Duration,
    pub major_upgrade: Duration,
    pub delete: Duration,
    /// The time to copy blue. The upgrade of the green comes on top.
    pub create_green: Duration,
    pub switchover: Duration,
    pub create_domain: Duration,
    pub change_domain: Duration,
    pub check_domain: Duration,
    pub upgrade_domain: Duration,
}

impl Default for Durations {
    fn default() -> Self {
        let (seconds, minutes) = (Duration::from_secs, Duration::from_mins);
        Self {
            call: Duration::from_millis(20),
            status_lag: seconds(15),
            create_cluster: minutes(2),
            create_instance: minutes(5),
            modify: seconds(40),
            resize: minutes(5),
            reboot: minutes(1),
            failover: seconds(30),
            snapshot: minutes(2),
            minor_upgrade: minutes(4),
            major_upgrade: minutes(12),
            delete: minutes(3),
            create_green: minutes(15),
            switchover: seconds(40),
            create_domain: minutes(15),
            change_domain: minutes(8),
            check_domain: minutes(1),
            upgrade_domain: minutes(16),
        }
    }
}

impl Durations {
    /// Every change takes `duration`, and its status shows after half of that.
    pub fn all(duration: Duration) -> Self {
        Self {
            call: Self::default().call,
            status_lag: duration / 2,
            create_cluster: duration,
            create_instance: duration,
            modify: duration,
            resize: duration,
            reboot: duration,
            failover: duration,
            snapshot: duration,
            minor_upgrade: duration,
            major_upgrade: duration,
            delete: duration,
            create_green: duration,
            switchover: duration,
            create_domain: duration,
            change_domain: duration,
            check_domain: duration,
            upgrade_domain: duration,
        }
    }

    /// Every hop of every upgrade takes `duration`.
    #[must_use]
    pub fn with_upgrades_of(self, duration: Duration) -> Self {
        Self { minor_upgrade: duration, major_upgrade: duration, upgrade_domain: duration, ..self }
    }
}
