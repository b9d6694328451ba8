//! What `fleet` reports.

use std::fmt;

use jiff::civil::Date;
use serde::Serialize;

use super::Surcharge;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The day that "now" means.
    pub date: Date,
    /// The day on which Holdfast's own dates and prices were current.
    pub table_date: Date,
    pub regions: Vec<String>,
    /// The most urgent first.
    pub databases: Vec<Database>,
    pub unread: Vec<Unread>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Database {
    pub region: String,
    pub kind: Kind,
    pub name: String,
    /// The stack and the resource that its tags name.
    pub stack: Option<String>,
    pub logical_id: Option<String>,
    /// Those tags are Holdfast's.
    #[serde(rename = "managed")]
    pub is_managed: bool,
    pub engine: String,
    pub version: Option<String>,
    /// The last day of standard support.
    pub support_ends: Option<Date>,
    /// The last day of all its support. That is `support_ends` if extended support is not offered, or declined.
    pub extended_support_ends: Option<Date>,
    pub surcharge_now: Surcharge,
    /// After the next change of price, which for a supported version is the end of standard support.
    pub surcharge_later: Surcharge,
    pub surcharge_later_from: Option<Date>,
    /// The soonest first.
    pub maintenance: Vec<Maintenance>,
    /// Each stop on the way to the newest version. It is empty if AWS offers no upgrade, and `None` if that is unknown.
    pub route: Option<Vec<String>>,
    /// RDS calls a step of the route a major upgrade, so the template must allow it.
    pub route_is_major: bool,
}

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    Cluster,
    Instance,
    Domain,
}

/// Work that AWS will do unasked, on `date` or after it.
#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub struct Maintenance {
    pub date: Date,
    /// The database, or one of its members.
    pub resource: String,
    pub action: String,
    pub description: Option<String>,
}

/// The calls that failed in a Region with one error.
#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub struct Unread {
    pub region: String,
    pub calls: Vec<&'static str>,
    pub error: String,
}

impl Report {
    /// How many databases have no standard support after this day.
    pub fn ending_by(&self, day: Date) -> usize {
        self.databases.iter().filter(|it| it.support_ends.is_some_and(|end| end <= day)).count()
    }
}

impl Database {
    /// The end of standard support, or forced maintenance if that comes first.
    pub fn deadline(&self) -> Option<Date> {
        self.support_ends.into_iter().chain(self.maintenance.first().map(|it| it.date)).min()
    }

    /// Whether nothing follows standard support, so that AWS then upgrades the database.
    pub fn lacks_extended_support(&self) -> bool {
        self.support_ends.is_some() && self.support_ends == self.extended_support_ends
    }
}

impl fmt::Display for Unread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} failed with {}", self.region, self.calls.join(", "), self.error)
    }
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Cluster => "cluster",
            Self::Instance => "instance",
            Self::Domain => "domain",
        }
    }
}
