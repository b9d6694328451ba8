//! How often `plan` was right, over a range of seeds.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::num::NonZero;
use std::ops::Range;

use super::{Outcome, Pair};
use crate::campaign::play_all;

/// `plan` must raise a false alarm on fewer than this many in a hundred harmless edits whose values it was given.
const FALSE_ALARM_PERCENT: usize = 2;
/// Enough seeds to start from, and few enough for one line.
const SEEDS_SHOWN: usize = 12;

#[derive(Debug, Default)]
pub struct Tally {
    seeds: BTreeMap<Class, BTreeSet<u64>>,
    edits: BTreeMap<(&'static str, Outcome), usize>,
    /// The seeds that panicked, or whose files could not be written or read.
    pub broken: BTreeSet<u64>,
}

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
struct Class {
    outcome: Outcome,
    has_values: bool,
    is_called_safe: bool,
}

impl Tally {
    pub fn run(seeds: Range<u64>, threads: NonZero<usize>) -> Self {
        let mut tally = Self::default();
        let play = |seed| Pair::play(seed, tempfile::tempdir()?.path());
        play_all(seeds, threads, play, |seed, played| match played {
            Some(Ok(pair)) if pair.plan.is_ok() => tally.add(seed, &pair),
            _ => drop(tally.broken.insert(seed)),
        });
        tally
    }

    fn add(&mut self, seed: u64, pair: &Pair) {
        let class = Class { outcome: pair.outcome, has_values: pair.has_values, is_called_safe: pair.is_called_safe() };
        self.seeds.entry(class).or_default().insert(seed);
        if let [edit] = pair.edits[..] {
            *self.edits.entry((edit, pair.outcome)).or_default() += 1;
        }
    }

    fn select(&self, is_wanted: impl Fn(Class) -> bool) -> BTreeSet<u64> {
        self.seeds.iter().filter(|(class, _)| is_wanted(**class)).flat_map(|(_, seeds)| seeds).copied().collect()
    }

    /// How many pairs with only this edit had this outcome.
    pub fn times(&self, edit: &'static str, outcome: Outcome) -> usize {
        self.edits.get(&(edit, outcome)).copied().unwrap_or_default()
    }

    fn misses(&self) -> BTreeSet<u64> {
        self.select(|it| it.outcome.loses_data() && it.is_called_safe)
    }

    /// The false alarms, and the number of pairs that could have raised one.
    fn false_alarms(&self) -> (BTreeSet<u64>, usize) {
        let counts = |it: Class| it.outcome == Outcome::Harmless && it.has_values;
        (self.select(|it| counts(it) && !it.is_called_safe), self.select(counts).len())
    }

    /// No loss of data was called safe, and false alarms were rare.
    pub fn is_within_bounds(&self) -> bool {
        let (alarms, harmless) = self.false_alarms();
        let are_rare = alarms.is_empty() || alarms.len() * 100 < harmless * FALSE_ALARM_PERCENT;
        self.broken.is_empty() && self.misses().is_empty() && are_rare
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for ((edit, outcome), times) in &self.edits {
            writeln!(formatter, "{times:>7}  {edit}: {outcome}")?;
        }
        writeln!(formatter, "\n{:26}{:>18}{:>18}", "", "values given", "not given")?;
        writeln!(formatter, "{:26}{}", "", "   exit 0   exit 1".repeat(2))?;
        for outcome in Outcome::ALL {
            write!(formatter, "{outcome:26}")?;
            for (has_values, is_called_safe) in [(true, true), (true, false), (false, true), (false, false)] {
                let seeds = self.seeds.get(&Class { outcome, has_values, is_called_safe });
                write!(formatter, "{:>9}", seeds.map_or(0, BTreeSet::len))?;
            }
            writeln!(formatter)?;
        }
        writeln!(formatter)?;
        let (alarms, harmless) = self.false_alarms();
        let unforeseen = |outcome| self.select(|it| it.outcome == outcome && it.is_called_safe);
        for (seeds, what) in [
            (&self.misses(), "losses of data were called safe"),
            (&alarms, &format!("of {harmless} harmless edits with given values raised an alarm")),
            (&unforeseen(Outcome::Swapped), "swaps were called safe"),
            (&unforeseen(Outcome::Fails), "failed deployments were called safe"),
            (&self.broken, "pairs could not be played"),
        ] {
            let shown = Vec::from_iter(seeds.iter().take(SEEDS_SHOWN).map(u64::to_string)).join(" ");
            writeln!(
                formatter,
                "{:>7}  {what}{}{shown}",
                seeds.len(),
                if seeds.is_empty() { "" } else { ". Seeds: " }
            )?;
        }
        Ok(())
    }
}
