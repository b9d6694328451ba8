//! What AWS cannot tell about a request, carried from step to step. This is a stored format.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::WaitReason;

/// Allowed between our clock and AWS's, some of whose times are cut to whole seconds.
const CLOCK_SKEW: SignedDuration = SignedDuration::from_secs(2);

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Journal {
    started: Timestamp,
    /// The database that the request is about. Once chosen it stays, also after that database is gone.
    #[serde(default)]
    pub name: Option<String>,
    #[serde(default)]
    marks: BTreeSet<String>,
    /// Writes that AWS accepted, by the action's key.
    #[serde(default)]
    writes: BTreeMap<String, Written>,
    /// Writes that a rollback gave up, by the action's key, with AWS's reason.
    #[serde(default)]
    abandoned: BTreeMap<String, String>,
    /// How often a write was sent without being accepted, though an earlier try may have been. By the action's key.
    #[serde(default)]
    contradictions: BTreeMap<String, u32>,
    /// When a write was last sent, whether or not it took effect.
    #[serde(default)]
    attempted: Option<Timestamp>,
    /// What has been waited for since AWS last accepted a write or showed work under way.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    timers: Vec<Timer<WaitReason>>,
    /// The one timer that version 0.1 kept, under its reason's sentence. The next wait takes it over.
    #[serde(default)]
    waiting: Option<Timer<String>>,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
struct Written {
    at: Timestamp,
    count: u32,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
struct Timer<R> {
    reason: R,
    since: Timestamp,
}

impl Journal {
    pub fn new(started: Timestamp) -> Self {
        Self {
            started,
            name: None,
            marks: BTreeSet::new(),
            writes: BTreeMap::new(),
            abandoned: BTreeMap::new(),
            contradictions: BTreeMap::new(),
            attempted: None,
            timers: Vec::new(),
            waiting: None,
        }
    }

    pub fn started(&self) -> Timestamp {
        self.started
    }

    /// Whatever AWS dates before this is not the work of this request.
    pub fn horizon(&self) -> Timestamp {
        self.started - CLOCK_SKEW
    }

    /// Whatever AWS dates before this is not the result of that write. `None` if the write was not made.
    pub fn horizon_of(&self, key: &str) -> Option<Timestamp> {
        self.writes.get(key).map(|written| written.at - CLOCK_SKEW)
    }

    pub fn times_written(&self, key: &str) -> u32 {
        self.writes.get(key).map_or(0, |written| written.count)
    }

    pub fn has_written(&self, key: &str) -> bool {
        self.writes.contains_key(key)
    }

    /// Whether this write may have taken effect, even if AWS never said so.
    pub(crate) fn has_tried(&self, key: &str) -> bool {
        self.has_written(key) || self.contradictions.contains_key(key)
    }

    pub(crate) fn last_attempt(&self) -> Option<Timestamp> {
        self.attempted
    }

    /// Whether any write may have taken effect.
    pub fn has_attempted(&self) -> bool {
        self.attempted.is_some()
    }

    pub fn record_attempt(&mut self, at: Timestamp) {
        self.attempted = Some(at);
    }

    pub fn record_write(&mut self, key: String, at: Timestamp) {
        let count = self.times_written(&key) + 1;
        self.writes.insert(key, Written { at, count });
        (self.timers, self.waiting) = (Vec::new(), None);
    }

    /// Counts a write that AWS did not accept, although it or an earlier try may have taken effect. Gives the count.
    pub fn record_contradiction(&mut self, key: String) -> u32 {
        self.timers.retain(|timer| !matches!(&timer.reason, WaitReason::Repeat { write } if *write == key));
        let count = self.contradictions.entry(key).or_default();
        *count += 1;
        *count
    }

    pub fn abandon(&mut self, key: String, reason: String) {
        self.abandoned.insert(key, reason);
    }

    pub(crate) fn abandoned(&self) -> &BTreeMap<String, String> {
        &self.abandoned
    }

    pub(crate) fn has_mark(&self, mark: &str) -> bool {
        self.marks.contains(mark)
    }

    /// The rest of the first mark that begins with `prefix`.
    pub(crate) fn mark_after(&self, prefix: &str) -> Option<&str> {
        self.marks.iter().find_map(|mark| mark.strip_prefix(prefix))
    }

    /// Adds a plan's marks, and says whether any was new.
    pub fn add_marks(&mut self, marks: &BTreeSet<String>) -> bool {
        let known = self.marks.len();
        self.marks.extend(marks.iter().cloned());
        self.marks.len() > known
    }

    /// Starts the reason's timer, unless it runs already. Work under way stops every timer, since it explains the wait.
    pub fn start_timer(&mut self, reason: &WaitReason, now: Timestamp) {
        if matches!(reason, WaitReason::Work(_) | WaitReason::Window(_)) {
            self.timers.clear();
        } else if self.timers.iter().all(|timer| timer.reason != *reason) {
            self.timers.push(Timer { reason: reason.clone(), since: now - self.waited_for(reason, now) });
        }
        self.waiting = None;
    }

    /// For how long the reason's timer has run.
    pub fn waited_for(&self, reason: &WaitReason, now: Timestamp) -> SignedDuration {
        let typed = self.timers.iter().find(|timer| timer.reason == *reason).map(|timer| timer.since);
        let worded = || self.waiting.as_ref().filter(|timer| timer.reason == reason.to_string()).map(|it| it.since);
        typed.or_else(worded).map_or(SignedDuration::ZERO, |since| now.duration_since(since))
    }

    /// [`Self::start_timer`] for a caller that has only the reason's sentence.
    pub fn record_wait(&mut self, reason: &str, now: Timestamp) {
        if self.waiting.as_ref().is_none_or(|timer| timer.reason != reason) {
            self.waiting = Some(Timer { reason: reason.into(), since: now });
        }
    }
}
