//! Times the hops that the clone makes.

use holdfast_core::instance::{self, Target};
use holdfast_core::{Action, Version, cluster};
use jiff::Timestamp;

use super::{Hop, HopResult};

/// The two ends of the hop that an action makes. A replica's hop only repeats its source's, and does not count.
pub(super) fn made_by(action: &Action) -> Option<[&Version; 2]> {
    match action {
        Action::Cluster(cluster::Action::Upgrade { from, to, .. })
        | Action::Instance(instance::Action::Upgrade { target: Target::Source(_), from, to, .. }) => Some([from, to]),
        _ => None,
    }
}

#[derive(Debug, Default)]
pub(super) struct Stopwatch {
    ended: Vec<Hop>,
    running: Option<Running>,
}

#[derive(Debug)]
struct Running {
    from: String,
    to: String,
    since: Timestamp,
}

impl Stopwatch {
    /// Starts the watch if this is an upgrade. A call that is repeated starts it anew.
    pub(super) fn start_hop(&mut self, action: &Action, now: Timestamp) {
        if let Some([from, to]) = made_by(action) {
            self.running = Some(Running { from: from.to_string(), to: to.to_string(), since: now });
        }
    }

    /// Ends the running hop if the clone, at rest, is on its version.
    pub(super) fn finish_hop(&mut self, version: &str, now: Timestamp) -> Option<Hop> {
        self.running.as_ref().filter(|running| running.to == version)?;
        self.stop(HopResult::Upgraded, now)
    }

    pub(super) fn running_since(&self) -> Option<Timestamp> {
        self.running.as_ref().map(|running| running.since)
    }

    pub(super) fn stop(&mut self, result: HopResult, now: Timestamp) -> Option<Hop> {
        let Running { from, to, since } = self.running.take()?;
        self.ended.push(Hop { from, to, result, seconds: Some(now.duration_since(since).unsigned_abs().as_secs()) });
        self.ended.last().cloned()
    }

    /// The hops that were made, and then those of the planned `route` that lie beyond them.
    pub(super) fn hops_along(&self, route: &[String]) -> Vec<Hop> {
        let reached = self.ended.last().map(|hop| &hop.to).or(route.first());
        let ahead = route.windows(2).skip_while(|leg| Some(&leg[0]) != reached);
        let untried = |leg: &[String]| Hop {
            from: leg[0].clone(),
            to: leg[1].clone(),
            result: HopResult::NotTried,
            seconds: None,
        };
        self.ended.iter().cloned().chain(ahead.map(untried)).collect()
    }
}
