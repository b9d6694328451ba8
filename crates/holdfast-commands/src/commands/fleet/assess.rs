//! Gives each database of a Region its owner, its dates, its surcharge and its route.

use std::collections::BTreeMap;

use holdfast_aws::fleet::{self, Listed};
use holdfast_core::ownership::{Owner, Tagged};
use holdfast_core::route::{self, Hop};
use holdfast_core::stack::StackId;
use holdfast_core::{KindId, Version};
use jiff::civil::Date;

use super::{Database, Kind, Maintenance, Region};
use crate::resources::support::{Pricing, Support, belongs_to, prices};

pub(super) fn all(region: &Region, today: Date) -> Vec<Database> {
    let mut routes = BTreeMap::new();
    let assessed = region.databases.iter().map(|listed| {
        let route = routes.entry((&listed.engine, &listed.version)).or_insert_with(|| route_of(listed, region));
        one(listed, region, route.as_deref(), today)
    });
    assessed.collect()
}

fn one(listed: &Listed, region: &Region, route: Option<&[Hop]>, today: Date) -> Database {
    let support = support_of(listed, region);
    let estimate = prices::estimate(listed, support, &region.name, today);
    let managed = Tagged { name: &listed.name, arn: &listed.arn, tags: &listed.tags }.owner();
    let is_managed = managed.is_some();
    let owner = managed.or_else(|| native_owner(listed));
    let mut maintenance: Vec<_> = listed.maintenance.iter().cloned().map(Maintenance::from).collect();
    maintenance.sort();
    Database {
        region: region.name.clone(),
        kind: match listed.kind {
            KindId::Cluster => Kind::Cluster,
            KindId::Instance => Kind::Instance,
            KindId::Domain => Kind::Domain,
        },
        name: listed.name.clone(),
        stack: owner.as_ref().map(|owner| owner.stack.name().into()),
        logical_id: owner.map(|owner| owner.logical_id),
        is_managed,
        engine: listed.engine.clone(),
        version: listed.version.as_ref().map(Version::to_string),
        support_ends: support.and_then(|support| support.standard),
        extended_support_ends: support.and_then(|support| {
            let is_extended = support.pricing != Pricing::NoExtension && !listed.declines_extended_support;
            if is_extended { support.extended } else { support.standard }
        }),
        surcharge_now: estimate.now,
        surcharge_later: estimate.later,
        surcharge_later_from: estimate.later_from,
        maintenance,
        route: route.map(|hops| hops.iter().map(|hop| hop.to.to_string()).collect()),
        route_is_major: route.is_some_and(|hops| hops.iter().any(|hop| hop.is_major)),
    }
}

/// AWS moves its dates at times, so those from its API come before the table's.
fn support_of(listed: &Listed, region: &Region) -> Option<Support> {
    let (engine, version) = (listed.engine.as_str(), listed.version.as_ref()?.as_str());
    match region.lifecycles.iter().find(|it| it.engine == engine && belongs_to(version, &it.major)) {
        Some(lifecycle) => Some(Support::announced(engine, lifecycle.standard, lifecycle.extended)),
        None => Support::listed(engine, version),
    }
}

fn route_of(listed: &Listed, region: &Region) -> Option<Vec<Hop>> {
    let (upgrades, version) = (region.upgrades.get(&listed.engine)?, listed.version.as_ref()?);
    // RDS lists every version that it knows, where OpenSearch Service may leave out one that leads nowhere.
    let is_known = version.is_readable() && (listed.kind == KindId::Domain || upgrades.contains_key(version));
    is_known.then(|| route::to_newest(version, upgrades))
}

/// The resource that CloudFormation's own tags name.
fn native_owner(listed: &Listed) -> Option<Owner> {
    Some(Owner {
        stack: StackId::new(listed.tags.get("aws:cloudformation:stack-id")?),
        logical_id: listed.tags.get("aws:cloudformation:logical-id")?.clone(),
    })
}

impl From<fleet::Maintenance> for Maintenance {
    fn from(fleet::Maintenance { date, resource, action, description }: fleet::Maintenance) -> Self {
        Self { date, resource, action, description }
    }
}
