//! The engines, and what counts as a major version of each.

use crate::model::Version;

pub(super) const POSTGRESQL: &str = "postgres";
/// As RDS names them.
pub const ENGINES: [&str; 3] = [POSTGRESQL, "mysql", "mariadb"];

/// The numbers that name a major version: two, except in PostgreSQL 10 and later.
fn major<'a>(engine: &str, version: &'a Version) -> &'a [u32] {
    let numbers = version.numbers();
    let length = if engine == POSTGRESQL && numbers.first().is_some_and(|first| *first >= 10) { 1 } else { 2 };
    numbers.get(..length).unwrap_or(numbers)
}

/// Whether the two belong to different major versions, as far as their numbers tell.
pub fn is_major_upgrade(engine: &str, from: &Version, to: &Version) -> bool {
    major(engine, from).iter().zip(major(engine, to)).any(|(a, b)| a != b)
}

/// How RDS names a version's family, such as `postgres16` or `mariadb10.11`.
pub(super) fn family(engine: &str, version: &Version) -> String {
    let numbers: Vec<_> = major(engine, version).iter().map(u32::to_string).collect();
    format!("{engine}{}", numbers.join("."))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kinds::rds::live_version;

    #[test]
    fn each_engine_has_its_own_idea_of_a_major_version() {
        for (engine, from, to, is_major, family_of_target) in [
            ("postgres", "13.15", "13.20", false, "postgres13"),
            ("postgres", "9.5.2", "9.6.24", true, "postgres9.6"),
            ("postgres", "11.22", "11.22-rds.20240418", false, "postgres11"),
            ("mysql", "5.7.44", "8.0", true, "mysql8.0"),
            ("mysql", "8.0.39", "8.4.6", true, "mysql8.4"),
            ("mariadb", "10.6.22", "10.11.14", true, "mariadb10.11"),
        ] {
            let (from, to) = (live_version(from), live_version(to));
            assert!(from < to, "{from} to {to}");
            assert_eq!(
                (is_major_upgrade(engine, &from, &to), family(engine, &to)),
                (is_major, family_of_target.into())
            );
        }
    }
}
