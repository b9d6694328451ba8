//! RDS's version notations: `16.4`, `5.7.12`, `8.0.mysql_aurora.3.10.0`, `11.22-rds.20240418`, and short forms such as `16` and `8.0`.

use crate::model::Version;

const AURORA_MYSQL: &str = ".mysql_aurora.";
/// Followed by a date, marks a patch that RDS has made after the community's last.
const EXTENDED_SUPPORT: &str = "-rds.";

pub(crate) fn read(text: &str) -> Result<Version, String> {
    numbers(text).map(|numbers| Version::new(text, numbers)).ok_or_else(|| match text.strip_suffix("-limitless") {
        Some(_) => "a version other than a Limitless one, which Holdfast does not support".into(),
        None => "a version such as 16.4 or 8.0.mysql_aurora.3.10.0".into(),
    })
}

/// A version that AWS shows. A name may be taken by any sort of cluster, so no notation is an error.
pub fn live_version(text: &str) -> Version {
    Version::new(text, numbers(text).or_else(|| numbers(text.split('-').next()?)).unwrap_or_default())
}

/// A version of any engine of RDS, such as Oracle's `19.0.0.0.ru-2024-01.rur-2024-01.r1`. Its numbers order it.
pub fn engine_version(engine: &str, text: &str) -> Version {
    if engine.starts_with("aurora") || text.contains(AURORA_MYSQL) {
        return live_version(text);
    }
    let numbers = text.split(|letter: char| !letter.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
    Version::new(text, numbers.collect())
}

/// Whether two versions of Aurora belong to different major versions, as far as their numbers tell.
pub fn is_major_upgrade(from: &Version, to: &Version) -> bool {
    changes_major("", from, to)
}

/// The same for any engine of RDS.
pub fn changes_major(engine: &str, from: &Version, to: &Version) -> bool {
    from.numbers().iter().zip(to.numbers()).take(length_of_major(engine, from)).any(|(a, b)| a != b)
}

/// Whether a version belongs to a family such as `postgres16` or `sqlserver-se-15.0`, if the family's name tells.
pub fn fits_family(engine: &str, version: &Version, family: &str) -> Option<bool> {
    let end = family.rsplit(|letter: char| !letter.is_ascii_digit() && letter != '.').next()?;
    let major = Version::new(end, Version::numbers_in(end)?);
    Some(!changes_major(engine, version, &major))
}

/// How many of a version's numbers name its major version.
fn length_of_major(engine: &str, version: &Version) -> usize {
    let first_with_one = match engine.split('-').next() {
        Some("mariadb" | "mysql" | "sqlserver" | "db2") => return 2,
        Some("oracle") => 18,
        // PostgreSQL, whose numbers Aurora MySQL has not reached.
        _ => 10,
    };
    if version.numbers().first().is_some_and(|first| *first < first_with_one) { 2 } else { 1 }
}

fn numbers(text: &str) -> Option<Vec<u32>> {
    if let Some((community, date)) = text.split_once(EXTENDED_SUPPORT) {
        return Some([numbers(community)?, Version::numbers_in(date)?].concat());
    }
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
