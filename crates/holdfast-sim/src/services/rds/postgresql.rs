//! PostgreSQL's versions and major upgrades, which Aurora and standalone instances share.
//!
//! The supported major versions get their releases together, in a *round*. `postgresql.txt` has one round on each line,
//! oldest first. AWS's tables of upgrade targets follow from the rounds: a major upgrade may skip major versions, but
//! never leads to an earlier round, which would lack fixes that the database has.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::engine::MajorUpgrade;
use super::version::{Major, Release, numbers};

pub(super) const ROUNDS: &str = include_str!("postgresql.txt");

/// The tables give versions before 11 no target beyond this one.
const FURTHEST_FROM_BEFORE_11: Major = [14, 0];

static ROUND_OF: LazyLock<BTreeMap<(Major, Release), usize>> = LazyLock::new(|| {
    let rounds = ROUNDS.lines().enumerate();
    rounds.flat_map(|(round, names)| names.split(' ').filter_map(parse).map(move |version| (version, round))).collect()
});

/// Reads a name such as `16.4`, `9.6.22` or `11.22-rds.20240418`.
pub(super) fn parse(name: &str) -> Option<(Major, Release)> {
    match *numbers(&name.replacen("-rds", "", 1))? {
        [9, second, minor] => Some(([9, second], [minor, 0, 0, 0])),
        [major @ 10..=u32::MAX, minor] => Some(([major, 0], [minor, 0, 0, 0])),
        [major @ 10..=u32::MAX, minor, date] if name.contains("-rds.") => Some(([major, 0], [minor, date, 0, 0])),
        _ => None,
    }
}

/// A version that is in no round is given the benefit of the doubt.
pub(super) fn allows(MajorUpgrade { from, to, .. }: MajorUpgrade<'_>) -> bool {
    let [from_round, to_round] = [from, to].map(|version| ROUND_OF.get(&(version.major, version.release)));
    (from.major >= [11, 0] || to.major <= FURTHEST_FROM_BEFORE_11)
        && from_round.zip(to_round).is_none_or(|(from, to)| from <= to)
}
