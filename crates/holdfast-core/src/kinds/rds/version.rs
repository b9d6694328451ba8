//! RDS's version notations: `16.4`, `5.7.12`, `8.0.mysql_aurora.3.10.0`, and short forms such as `16` and `8.0`.

use crate::model::Version;

const AURORA_MYSQL: &str = ".mysql_aurora.";

pub(crate) fn read(text: &str) -> Result<Version, String> {
    numbers(text).map(|numbers| Version::new(text, numbers)).ok_or_else(|| match text.strip_suffix("-limitless") {
        Some(_) => "a version other than a Limitless one, which Holdfast does not support".into(),
        None => "a version such as 16.4 or 8.0.mysql_aurora.3.10.0".into(),
    })
}

/// A version that AWS shows. A name may be taken by any sort of cluster, so no notation is an error.
pub fn live_version(text: &str) -> Version {
    Version::new(text, text.split('-').next().and_then(numbers).unwrap_or_default())
}

/// Whether the two belong to different major versions, as far as their numbers tell.
pub fn is_major_upgrade(from: &Version, to: &Version) -> bool {
    // Before PostgreSQL 10, and in MySQL, a major version has two numbers.
    let length = if from.numbers().first().is_some_and(|first| *first < 10) { 2 } else { 1 };
    from.numbers().iter().zip(to.numbers()).take(length).any(|(a, b)| a != b)
}

fn numbers(text: &str) -> Option<Vec<u32>> {
    if let Some((mysql, aurora)) = text.split_once(AURORA_MYSQL) {
        let mysql = Version::numbers_in(mysql).filter(|numbers| numbers.len() == 2)?;
        return Some([mysql, Version::numbers_in(aurora)?].concat());
    }
    match Version::numbers_in(text)?[..] {
        // The first releases bore MySQL's own number, and precede every one with Aurora's.
        [5, minor, patch] => Some(vec![5, minor, 0, patch]),
        ref numbers => (numbers.len() <= 3).then(|| numbers.to_vec()),
    }
}
