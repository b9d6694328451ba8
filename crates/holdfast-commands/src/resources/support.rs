//! Until when AWS supports each version, and what it charges after that.
//!
//! The dates of RDS are from awslabs/aws-service-eol-data and endoflife.date, which republish AWS's release calendars.
//! Those of domains are from the OpenSearch Service developer guide. A version that is not listed is unknown.

pub(crate) mod prices;

use jiff::civil::{Date, date};

use self::Pricing::{NoExtension, PerNormalizedHour, PerVcpu, ThenInstancePrice};

/// The day on which the dates here and the [`prices`] were current.
pub const TABLE_DATE: Date = date(2026, 11, 26);

/// The last days of a version's support, as far as AWS has announced them.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) struct Support {
    pub standard: Option<Date>,
    pub extended: Option<Date>,
    pub pricing: Pricing,
}

/// How extended support is charged.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Pricing {
    /// There is no extended support. AWS upgrades the database instead.
    NoExtension,
    /// By the vCPU, and twice as much from the third year.
    PerVcpu,
    /// By the size of each node.
    PerNormalizedHour,
    /// The same for a year, and then as much again as the nodes cost.
    ThenInstancePrice,
}

type Day = (i16, i8, i8);

/// Engines, major versions with spaces between them, and their support.
type Row = (&'static [&'static str], &'static str, Support);

const POSTGRESQL: &[&str] = &["postgres", "aurora-postgresql"];
const MYSQL: &[&str] = &["mysql"];
const AURORA_MYSQL: &[&str] = &["aurora-mysql"];
const MARIADB: &[&str] = &["mariadb"];
const ELASTICSEARCH: &[&str] = &["Elasticsearch"];
const OPENSEARCH: &[&str] = &["OpenSearch"];

const TABLE: &[Row] = &[
    (POSTGRESQL, "11", extended((2024, 2, 29), (2027, 3, 31), PerVcpu)),
    (POSTGRESQL, "12", extended((2025, 2, 28), (2028, 2, 29), PerVcpu)),
    (POSTGRESQL, "13", extended((2026, 2, 28), (2029, 2, 28), PerVcpu)),
    (POSTGRESQL, "14", extended((2027, 2, 28), (2030, 2, 28), PerVcpu)),
    (POSTGRESQL, "15", extended((2028, 2, 29), (2031, 2, 28), PerVcpu)),
    (POSTGRESQL, "16", extended((2029, 2, 28), (2032, 2, 29), PerVcpu)),
    (POSTGRESQL, "17", extended((2030, 2, 28), (2033, 2, 28), PerVcpu)),
    (POSTGRESQL, "18", extended((2031, 2, 28), (2034, 2, 28), PerVcpu)),
    (&["postgres"], "9.6", only((2022, 4, 30))),
    (&["postgres"], "10", only((2023, 4, 30))),
    (MYSQL, "5.6", only((2022, 3, 1))),
    (MYSQL, "5.7", extended((2024, 2, 29), (2029, 6, 30), PerVcpu)),
    (MYSQL, "8.0", extended((2026, 7, 31), (2029, 7, 31), PerVcpu)),
    (MYSQL, "8.4", extended((2029, 7, 31), (2032, 7, 31), PerVcpu)),
    (&["aurora"], "5.6", only((2023, 2, 28))),
    (AURORA_MYSQL, "5.7", extended((2024, 10, 31), (2029, 6, 30), PerVcpu)),
    (AURORA_MYSQL, "8.0", extended((2028, 4, 30), (2029, 7, 31), PerVcpu)),
    (MARIADB, "10.3", only((2023, 10, 23))),
    (MARIADB, "10.4", only((2025, 2, 28))),
    (MARIADB, "10.5", only((2026, 8, 31))),
    (MARIADB, "10.6", only((2026, 12, 31))),
    (MARIADB, "10.11", only((2028, 2, 29))),
    (MARIADB, "11.4", only((2029, 5, 31))),
    (MARIADB, "11.8", only((2028, 6, 30))),
    (MARIADB, "12.3", only((2029, 6, 30))),
    (ELASTICSEARCH, "1.5 2.3 5.1 5.3 5.5 6.0 6.2 6.3 6.4 6.5 6.7 7.1 7.4 7.7 7.8", LEGACY_DOMAIN),
    (ELASTICSEARCH, "5.6", extended((2025, 11, 7), (2028, 11, 7), PerNormalizedHour)),
    (ELASTICSEARCH, "7.9", extended((2027, 11, 7), (2028, 11, 7), PerNormalizedHour)),
    (ELASTICSEARCH, "6.8 7.10", extended((2027, 11, 7), (2030, 11, 7), PerNormalizedHour)),
    (OPENSEARCH, "1.0 1.1 1.2 2.3 2.5 2.7 2.9", LEGACY_DOMAIN),
    (OPENSEARCH, "2.11 2.13 2.15 2.17", extended((2027, 11, 7), (2028, 11, 7), PerNormalizedHour)),
    (OPENSEARCH, "1.3 2.19", extended((2027, 11, 7), (2030, 11, 7), PerNormalizedHour)),
    (OPENSEARCH, "3", Support { standard: None, extended: None, pricing: PerNormalizedHour }),
];

const LEGACY_DOMAIN: Support = extended((2025, 11, 7), (2027, 11, 7), ThenInstancePrice);

const fn only((year, month, day): Day) -> Support {
    Support { standard: Some(date(year, month, day)), extended: None, pricing: NoExtension }
}

const fn extended(standard: Day, (year, month, day): Day, pricing: Pricing) -> Support {
    Support { extended: Some(date(year, month, day)), pricing, ..only(standard) }
}

impl Support {
    /// What the table says of a version. A domain's version names its own engine, as in `OpenSearch_2.19`.
    pub(crate) fn listed(engine: &str, version: &str) -> Option<Self> {
        let named = version.split_once('_').filter(|(name, _)| name.bytes().all(|byte| byte.is_ascii_alphabetic()));
        let (engine, version) = named.unwrap_or((engine, version));
        let fits = |(engines, majors, _): &&Row| {
            engines.iter().any(|it| it.eq_ignore_ascii_case(engine))
                && majors.split(' ').any(|major| belongs_to(version, major))
        };
        TABLE.iter().find(fits).map(|(.., support)| *support)
    }

    /// The support of an engine of RDS with dates from its API, which says nothing of prices.
    pub(crate) fn announced(engine: &str, standard: Date, extended: Option<Date>) -> Self {
        Self { standard: Some(standard), extended, pricing: if MARIADB == [engine] { NoExtension } else { PerVcpu } }
    }
}

/// Whether a version belongs to a major one, as `10.11.6` does to `10.11` and not to `10.1`.
pub(crate) fn belongs_to(version: &str, major: &str) -> bool {
    version.strip_prefix(major).is_some_and(|rest| !rest.starts_with(|next: char| next.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_finds_the_row_of_its_own_engine_and_major_version() {
        for (engine, version, ends) in [
            ("postgres", "14", Some("2027-02-28")),
            ("postgres", "11.22-rds.20240418", Some("2024-02-29")),
            ("Aurora-PostgreSQL", "13.9", Some("2026-02-28")),
            ("mysql", "8.0.42", Some("2026-07-31")),
            ("aurora-mysql", "8.0.mysql_aurora.3.10.0", Some("2028-04-30")),
            ("mariadb", "10.11.6", Some("2028-02-29")),
            ("opensearch", "Elasticsearch_7.1", Some("2025-11-07")),
            ("opensearch", "Elasticsearch_7.10", Some("2027-11-07")),
            ("opensearch", "OpenSearch_3.1", None),
            ("postgres", "140.1", None),
            ("oracle-ee", "12.2.0.1", None),
        ] {
            let found = Support::listed(engine, version).and_then(|support| support.standard);
            assert_eq!(found.map(|date| date.to_string()).as_deref(), ends, "{engine} {version}");
        }
    }
}
