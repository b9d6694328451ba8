//! Plays a range of seeds on several threads.

use std::fmt;
use std::num::NonZero;
use std::ops::Range;
use std::panic::RefUnwindSafe;
use std::sync::{Mutex, PoisonError};

use crate::{Coverage, History, Violation, provider};

/// What a range of seeds came to.
#[derive(Debug, Default)]
pub struct Campaign {
    pub coverage: Coverage,
    /// By seed.
    pub failures: Vec<Failure>,
}

/// A seed that broke the promise.
#[derive(Debug)]
pub struct Failure {
    pub seed: u64,
    /// Empty if the history panicked.
    pub violations: Vec<Violation>,
}

/// Hands each seed's result to `add`, in any order. It is `None` if `play` panicked.
pub(crate) fn play_all<T>(
    seeds: Range<u64>,
    threads: NonZero<usize>,
    play: impl Fn(u64) -> T + RefUnwindSafe + Sync,
    add: impl FnMut(u64, Option<T>) + Send,
) {
    let (seeds, add) = (Mutex::new(seeds), Mutex::new(add));
    let next = || seeds.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || {
        while let Some(seed) = next() {
            let played = std::panic::catch_unwind(|| play(seed));
            add.lock().unwrap_or_else(PoisonError::into_inner)(seed, played.ok());
        }
    };
    std::thread::scope(|scope| (0..threads.get()).for_each(|_| drop(scope.spawn(work))));
}

impl Campaign {
    pub fn run(seeds: Range<u64>, threads: NonZero<usize>) -> Self {
        let mut campaign = Self::default();
        let play = |seed| {
            let history = History::play(seed, provider);
            (history.coverage(), history.violations())
        };
        play_all(seeds, threads, play, |seed, played| campaign.add(seed, played));
        campaign.failures.sort_by_key(|failure| failure.seed);
        campaign
    }

    fn add(&mut self, seed: u64, played: Option<(Coverage, Vec<Violation>)>) {
        let Some((coverage, violations)) = played else {
            return self.failures.push(Failure { seed, violations: Vec::new() });
        };
        self.coverage.add(coverage);
        self.failures.extend((!violations.is_empty()).then_some(Failure { seed, violations }));
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.violations.is_empty() {
            return writeln!(formatter, "seed {}: panicked", self.seed);
        }
        self.violations.iter().try_for_each(|violation| writeln!(formatter, "seed {}: {violation}", self.seed))
    }
}
