//! Estimates what extended support adds to a month's bill, from list prices.
//!
//! The rates of RDS are from awslabs/aws-service-extended-support-pricing, and that of domains is from the OpenSearch
//! Service developer guide.

use holdfast_aws::fleet::{Listed, Nodes};
use jiff::ToSpan;
use jiff::civil::Date;
use serde::Serialize;

use super::{Pricing, Support};

/// AWS's own figure for a month.
const HOURS: f64 = 730.0;

/// Dollars for a vCPU-hour in the first two years, and the Regions that charge them.
const VCPU_RATES: &[(f64, &str)] = &[
    (0.100, "us-east-1 us-east-2 us-west-2"),
    (0.103, "eu-north-1"),
    (0.105, "mx-central-1"),
    (0.108, "ap-east-2 ap-southeast-5 ap-southeast-7 ca-central-1 ca-west-1"),
    (0.112, "eu-south-2 eu-west-1 us-west-1"),
    (0.114, "ap-south-1 ap-south-2"),
    (0.118, "eu-south-1 eu-west-2 eu-west-3 il-central-1"),
    (0.120, "ap-northeast-1 ap-northeast-2 ap-northeast-3 us-gov-east-1 us-gov-west-1"),
    (0.120, "ap-southeast-1 ap-southeast-2 ap-southeast-3 ap-southeast-4"),
    (0.122, "eu-central-1"),
    (0.123, "me-central-1 me-south-1"),
    (0.126, "ap-southeast-6"),
    (0.132, "ap-east-1"),
    (0.133, "af-south-1"),
    (0.134, "eu-central-2"),
    (0.210, "sa-east-1"),
];
/// What an Aurora capacity unit costs beside a vCPU in us-east-1. Other Regions are assumed to keep the ratio.
const VCPUS_PER_ACU: f64 = 0.85;
/// Dollars for a domain's normalized instance hour in us-east-1, which stands in for every Region.
const NORMALIZED_HOUR_RATE: f64 = 0.0065;

/// An estimate of what extended support costs in a month.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "camelCase", tag = "kind")]
pub enum Surcharge {
    Unknown,
    /// Whole US dollars. The two differ where capacity scales.
    Dollars {
        most: u64,
        least: u64,
    },
    /// As much again as the domain's nodes cost.
    InstancePrice,
}

impl Surcharge {
    pub const NONE: Self = Self::Dollars { most: 0, least: 0 };
}

/// The surcharge on one day, and the next change to it.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) struct Estimate {
    pub now: Surcharge,
    pub later: Surcharge,
    /// The day on which `later` begins, if that is still to come.
    pub later_from: Option<Date>,
}

pub(crate) fn estimate(database: &Listed, support: Option<Support>, region: &str, today: Date) -> Estimate {
    let steady = |now| Estimate { now, later: now, later_from: None };
    let Some(support) = support else { return steady(Surcharge::Unknown) };
    if database.declines_extended_support || support.pricing == Pricing::NoExtension {
        return steady(Surcharge::NONE);
    }
    let Some(standard) = support.standard else {
        return Estimate { later: Surcharge::Unknown, ..steady(Surcharge::NONE) };
    };
    let (past, coming): (Vec<_>, Vec<_>) =
        tiers(database, support, standard, region).into_iter().partition(|(from, _)| *from <= today);
    let now = past.last().map_or(Surcharge::NONE, |(_, surcharge)| *surcharge);
    coming.first().map_or(steady(now), |&(from, later)| Estimate { now, later, later_from: Some(from) })
}

/// Each price of extended support with its first day, in order.
fn tiers(database: &Listed, support: Support, standard: Date, region: &str) -> Vec<(Date, Surcharge)> {
    let start = standard.saturating_add(1.day());
    let Some(end) = support.extended else { return vec![(start, Surcharge::Unknown)] };
    let vcpu_rate = VCPU_RATES.iter().find(|(_, regions)| regions.split(' ').any(|it| it == region)).map(|it| it.0);
    let by_vcpu = |factor: f64| monthly(database, vcpu_rate.map(|rate| rate * factor), vcpus);
    let by_size = monthly(database, Some(NORMALIZED_HOUR_RATE), normalized_size);
    let mut tiers = match support.pricing {
        Pricing::NoExtension => Vec::new(),
        Pricing::PerVcpu => vec![(start, by_vcpu(1.0)), (start.saturating_add(2.years()), by_vcpu(2.0))],
        Pricing::PerNormalizedHour => vec![(start, by_size)],
        Pricing::ThenInstancePrice => {
            vec![(start, by_size), (standard.saturating_add(1.year()), Surcharge::InstancePrice)]
        }
    };
    tiers.retain(|(from, _)| *from <= end);
    tiers
}

/// A month of every node, where `units` says how many times the hourly rate a class costs.
fn monthly(database: &Listed, rate: Option<f64>, units: fn(&str) -> Option<f64>) -> Surcharge {
    let dollars = |capacity: fn((f64, f64)) -> f64| {
        let of_nodes = |Nodes { class, count }: &Nodes| {
            let each =
                if class == "db.serverless" { capacity(database.scaling?) * VCPUS_PER_ACU } else { units(class)? };
            Some(each * f64::from(*count))
        };
        let total: f64 = database.nodes.as_ref()?.iter().map(of_nodes).sum::<Option<_>>()?;
        Some((total * rate? * HOURS).round() as u64)
    };
    let range = dollars(|(least, _)| least).zip(dollars(|(_, most)| most));
    range.map_or(Surcharge::Unknown, |(least, most)| Surcharge::Dollars { most, least })
}

/// Of a class such as `db.r6g.2xlarge`.
fn vcpus(class: &str) -> Option<f64> {
    let (family, size) = class.strip_prefix("db.")?.split_once('.')?;
    match (family, size) {
        ("t2", "micro" | "small") => Some(1.0),
        // The small burstable classes have less of each vCPU, and no fewer of them.
        (_, "micro" | "small" | "medium") if family.starts_with('t') => Some(2.0),
        _ => Some(normalization_factor(size)? / 2.0),
    }
}

/// Of a class such as `r6g.2xlarge.search`.
fn normalized_size(class: &str) -> Option<f64> {
    normalization_factor(class.split('.').nth(1)?)
}

fn normalization_factor(size: &str) -> Option<f64> {
    Some(match size {
        "nano" => 0.25,
        "micro" => 0.5,
        "small" => 1.0,
        "medium" => 2.0,
        "large" => 4.0,
        "xlarge" => 8.0,
        _ => 8.0 * f64::from(size.strip_suffix("xlarge")?.parse::<u16>().ok()?),
    })
}

#[cfg(test)]
mod tests {
    use holdfast_core::KindId;
    use jiff::civil::date;

    use super::*;

    fn on(nodes: &[(&str, u32)]) -> Listed {
        let nodes = nodes.iter().map(|&(class, count)| Nodes { class: class.into(), count });
        Listed { nodes: Some(nodes.collect()), scaling: Some((0.5, 8.0)), ..Listed::named(KindId::Cluster, "db", "") }
    }

    fn dollars(amount: u64) -> Surcharge {
        Surcharge::Dollars { most: amount, least: amount }
    }

    #[test]
    fn the_price_begins_after_the_last_day_of_support_and_doubles_in_the_third_year() {
        let (database, support) = (on(&[("db.r5.large", 1)]), Support::listed("postgres", "14"));
        for (today, now, later, later_from) in [
            (date(2027, 2, 28), 0, 146, Some(date(2027, 3, 1))),
            (date(2027, 3, 1), 146, 292, Some(date(2029, 3, 1))),
            (date(2029, 3, 1), 292, 292, None),
        ] {
            let wanted = Estimate { now: dollars(now), later: dollars(later), later_from };
            assert_eq!(estimate(&database, support, "us-east-1", today), wanted);
        }
        let without_a_third_year = Support::listed("aurora-mysql", "8.0");
        assert_eq!(estimate(&database, without_a_third_year, "us-east-1", date(2029, 1, 1)).later, dollars(146));
    }

    #[test]
    fn the_price_follows_the_nodes_and_the_region_or_is_unknown() {
        for (version, nodes, region, wanted) in [
            ("13", &[("db.t4g.micro", 2), ("db.r6g.12xlarge", 1)][..], "us-east-1", dollars(3796)),
            ("13", &[("db.t2.small", 1)], "sa-east-1", dollars(153)),
            ("13", &[("db.serverless", 2)], "us-east-1", Surcharge::Dollars { least: 62, most: 993 }),
            ("13", &[("db.r5.large", 1), ("db.r6i.metal", 1)], "us-east-1", Surcharge::Unknown),
            ("13", &[("db.r5.large", 1)], "cn-north-1", Surcharge::Unknown),
            ("Elasticsearch_5.6", &[("m7g.medium.search", 1), ("r5.2xlarge.search", 3)], "us-east-1", dollars(237)),
            ("OpenSearch_2.9", &[("r5.large.search", 3)], "us-east-1", Surcharge::InstancePrice),
            ("OpenSearch_3.1", &[("r5.large.search", 3)], "us-east-1", Surcharge::NONE),
            ("99", &[("db.r5.large", 1)], "us-east-1", Surcharge::Unknown),
        ] {
            let found = estimate(&on(nodes), Support::listed("postgres", version), region, date(2026, 12, 1));
            assert_eq!(found.now, wanted, "{version} on {nodes:?}");
        }
    }
}
