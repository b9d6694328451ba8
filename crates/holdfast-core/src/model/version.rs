//! Engine versions, which compare by their numbers.

use std::cmp::Ordering;
use std::fmt;

/// A version as AWS spells it. Each kind reads its own notation, and supplies the numbers to compare by.
#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Version {
    numbers: Vec<u32>,
    text: String,
}

impl Version {
    pub(crate) fn new(text: impl Into<String>, numbers: Vec<u32>) -> Self {
        Self { numbers, text: text.into() }
    }

    /// Reads numbers separated by dots.
    pub(crate) fn numbers_in(text: &str) -> Option<Vec<u32>> {
        let number = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit()).then(|| part.parse().ok())?;
        text.split('.').map(number).collect()
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub(crate) fn numbers(&self) -> &[u32] {
        &self.numbers
    }

    /// Whether its notation was understood. One that was not has no place in the order of versions.
    pub fn is_readable(&self) -> bool {
        !self.numbers.is_empty()
    }

    /// Whether this version is `wanted`, or `wanted` is a short form of it, as `15` is of `15.12`.
    pub fn satisfies(&self, wanted: &Self) -> bool {
        self.numbers.starts_with(&wanted.numbers)
    }

    /// How this version stands to a declared one. A short form equals every version that it covers.
    pub fn against(&self, wanted: &Self) -> Ordering {
        if self.satisfies(wanted) { Ordering::Equal } else { self.numbers.cmp(&wanted.numbers) }
    }

    /// YAML reads an unquoted `16.10` as `16.1`. Says so when that would explain a surprise.
    pub(crate) fn quoting_hint<'a>(&self, others: impl IntoIterator<Item = &'a Self>) -> String {
        let with_zero = format!("{self}0");
        let meant = others.into_iter().any(|other| other.text == with_zero);
        if meant { format!(" If you wrote {with_zero}, put it in quotes: YAML drops the zero.") } else { String::new() }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
