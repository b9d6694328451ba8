//! The shortest way from one version to another, through the upgrades that AWS offers.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use crate::model::{Refusal, Version};
use crate::properties::Spec;

/// Enough to choose from, and short enough for a reply.
const VERSIONS_TO_LIST: usize = 24;

/// One upgrade that AWS offers.
#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Hop {
    pub to: Version,
    pub is_major: bool,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Fewest {
    Hops,
    /// Each major hop needs its own parameter groups, and a template can name only one set.
    MajorHops,
}

/// The cheapest route to `wanted`. For a short form it ends on the newest version among the cheapest.
///
/// Without a route, the error holds every version that can be reached.
pub(crate) fn find(
    from: &Version,
    wanted: &Version,
    fewest: Fewest,
    hops_from: impl Fn(&Version) -> Vec<Hop>,
) -> Result<Vec<Hop>, BTreeSet<Version>> {
    let rank = |route: &[Hop], end: &Version| {
        let majors = route.iter().filter(|hop| hop.is_major).count();
        let cost = if fewest == Fewest::Hops { (route.len(), majors) } else { (majors, route.len()) };
        (Reverse(cost), end.numbers() == wanted.numbers(), end.clone())
    };
    let mut reached = BTreeSet::new();
    let mut frontier = BinaryHeap::from([(rank(&[], from), Vec::new())]);
    while let Some(((_, _, version), route)) = frontier.pop() {
        if version.satisfies(wanted) {
            return Ok(route);
        }
        if !reached.insert(version.clone()) {
            continue;
        }
        for hop in hops_from(&version).into_iter().filter(|hop| hop.to > version && !reached.contains(&hop.to)) {
            let longer = [route.as_slice(), std::slice::from_ref(&hop)].concat();
            frontier.push((rank(&longer, &hop.to), longer));
        }
    }
    reached.remove(from);
    Err(reached)
}

/// The fewest hops to the newest version that `upgrades` lead to. There are none if they lead nowhere.
pub fn to_newest(from: &Version, upgrades: &BTreeMap<Version, Vec<Hop>>) -> Vec<Hop> {
    // Hops lead only upwards, so one pass in order meets each version after all that lead to it.
    let mut reachable = BTreeSet::from([from]);
    for (version, hops) in upgrades.range(from..) {
        if reachable.contains(version) {
            reachable.extend(hops.iter().map(|hop| &hop.to));
        }
    }
    let newest = reachable.pop_last().unwrap_or(from);
    find(from, newest, Fewest::Hops, |version| upgrades.get(version).cloned().unwrap_or_default()).unwrap_or_default()
}

pub(crate) fn unreachable(spec: &Spec, from: &Version, wanted: &Version, reachable: &BTreeSet<Version>) -> Refusal {
    // The list is cut around the wanted version, whose neighbours are the likeliest to be meant.
    let below = reachable.range(..wanted).count();
    let skipped = below.saturating_sub(VERSIONS_TO_LIST / 2).min(reachable.len().saturating_sub(VERSIONS_TO_LIST));
    let listed: Vec<_> = reachable.iter().skip(skipped).take(VERSIONS_TO_LIST).map(Version::as_str).collect();
    let way_forward = match reachable.len() - listed.len() {
        _ if listed.is_empty() => format!("AWS offers no upgrade from {from}."),
        0 => format!("Choose one of {}.", listed.join(", ")),
        more => format!("Choose one of {} ({more} more can be reached).", listed.join(", ")),
    };
    Refusal::of(
        spec.resource_type.version_property(),
        format!("{wanted} cannot be reached from the live version, {from}"),
        way_forward + &wanted.quoting_hint(reachable),
    )
}

/// Refuses a route that crosses a major version without consent.
pub(crate) fn check_consent(spec: &Spec, from: &Version, route: &[Hop]) -> Option<Refusal> {
    let end = &route.last()?.to;
    (route.iter().any(|hop| hop.is_major) && !spec.allows_major_upgrade()).then(|| {
        Refusal::of(
            spec.resource_type.version_property(),
            format!("goes from {from} to {end}, a major upgrade that cannot be undone"),
            "Set AllowMajorVersionUpgrade to true to go ahead.",
        )
        .decided_by(["AllowMajorVersionUpgrade"])
    })
}
