//! The choices that a seed makes.

use std::ops::RangeInclusive;
use std::time::Duration;

pub(crate) struct Dice(fastrand::Rng);

impl Dice {
    /// The simulator's generator starts from the bare seed, so this one starts from its complement.
    pub(crate) fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(!seed))
    }

    /// A separate generator, whose use does not change what this one gives.
    pub(crate) fn fork(&mut self) -> Self {
        Self(self.0.fork())
    }

    pub(crate) fn percent(&mut self, chance: u32) -> bool {
        self.0.u32(..100) < chance
    }

    pub(crate) fn number(&mut self, range: RangeInclusive<usize>) -> usize {
        self.0.usize(range)
    }

    pub(crate) fn seconds(&mut self, range: RangeInclusive<u64>) -> Duration {
        Duration::from_secs(self.0.u64(range))
    }

    pub(crate) fn one_of<T: Copy, const N: usize>(&mut self, items: [T; N]) -> T {
        items[self.0.usize(..N)]
    }

    pub(crate) fn pick<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        self.0.choice(Vec::from_iter(items))
    }

    pub(crate) fn weighted<'a, T>(&mut self, items: &'a [T], weight: impl Fn(&T) -> usize) -> Option<&'a T> {
        self.pick(items.iter().flat_map(|item| std::iter::repeat_n(item, weight(item))))
    }

    /// Letters that make a name or a password unique.
    pub(crate) fn word(&mut self) -> String {
        (0..6).map(|_| self.0.lowercase()).collect()
    }
}
