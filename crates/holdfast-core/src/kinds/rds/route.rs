//! The route of an upgrade, with the parameter group family of each stop.

use super::{Catalogue, Hop, Live, RdsKind, Release, groups};
use crate::model::{Unanswered, Version};
use crate::planning::route::{self, Fewest};
use crate::planning::{Context, Draft};

#[derive(Clone, Debug)]
pub(crate) struct Leg {
    pub from: Version,
    pub to: Version,
    pub is_major: bool,
    /// The family at its end.
    pub family: Option<String>,
}

/// The legs of the upgrade to `wanted`, and none without one. `None` if there is no way, which is refused.
pub(crate) fn of_upgrade<K: RdsKind>(
    context: &Context<'_, K>,
    live: &Live,
    wanted: Option<&Version>,
    draft: &mut Draft,
) -> Result<Option<Vec<Leg>>, Unanswered> {
    let Some(wanted) = wanted else { return Ok(Some(Vec::new())) };
    let fewest = if groups::uses_custom::<K>(live) { Fewest::MajorHops } else { Fewest::Hops };
    Ok(Some(find(context, &live.database.version, wanted, fewest, draft)?).filter(|legs| !legs.is_empty()))
}

/// The legs from one version to another. If there is no way, that is refused and there are none.
pub(crate) fn find<K: RdsKind>(
    context: &Context<'_, K>,
    from: &Version,
    wanted: &Version,
    fewest: Fewest,
    draft: &mut Draft,
) -> Result<Vec<Leg>, Unanswered> {
    // Most upgrades are one hop, and the whole catalogue is several pages.
    let hops = match search(releases(context, Some(from))?, from, wanted, fewest) {
        Ok(hops) => hops,
        Err(_) => match search(releases(context, None)?, from, wanted, fewest) {
            Ok(hops) => hops,
            Err(reachable) => {
                draft.refuse(route::unreachable(context.spec, from, wanted, &reachable));
                return Ok(Vec::new());
            }
        },
    };
    if let Some(refusal) = route::check_consent(context.spec, from, &hops) {
        draft.refuse(refusal);
    }
    let mut legs: Vec<Leg> = Vec::new();
    for Hop { to, is_major } in hops {
        let from = legs.last().map_or(from, |leg| &leg.to).clone();
        legs.push(Leg { from, family: family_of(context, &to)?.map(Into::into), to, is_major });
    }
    Ok(legs)
}

fn search(
    releases: &[Release],
    from: &Version,
    wanted: &Version,
    fewest: Fewest,
) -> Result<Vec<Hop>, std::collections::BTreeSet<Version>> {
    let hops_from = |version: &Version| releases.iter().find(|it| it.version == *version).map(|it| it.hops.clone());
    route::find(from, wanted, fewest, |version| hops_from(version).unwrap_or_default())
}

pub(crate) fn releases<'a, K: RdsKind>(
    context: &Context<'a, K>,
    version: Option<&Version>,
) -> Result<&'a [Release], Unanswered> {
    let catalogue = Catalogue { engine: context.engine().into(), version: version.cloned() };
    context.kind_facts.releases.ask(&catalogue).map(Vec::as_slice)
}

/// `None` if AWS no longer lists the version.
pub(crate) fn family_of<'a, K: RdsKind>(
    context: &Context<'a, K>,
    version: &Version,
) -> Result<Option<&'a str>, Unanswered> {
    let release = releases(context, Some(version))?.iter().find(|release| release.version.satisfies(version));
    Ok(release.map(|release| release.family.as_str()))
}
