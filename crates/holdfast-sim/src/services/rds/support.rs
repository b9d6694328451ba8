//! What RDS announces: the end of each major version's support, and maintenance.

use std::collections::BTreeMap;
use std::time::SystemTime;

use serde_json::{Value, json};

use super::Engine::{self, MariaDb, MySql, PostgreSql, RdsMySql, RdsPostgreSql};
use super::listing::listing;
use crate::api::{Answer, Input, time};
use crate::cloud::Account;

const POSTGRESQL: &[Engine] = &[PostgreSql, RdsPostgreSql];

/// A major version, and the last days of its standard and its extended support.
const CALENDAR: &[(&[Engine], &str, &str, Option<&str>)] = &[
    (&[MySql], "5.7", "2024-10-31", Some("2029-06-30")),
    (&[MySql], "8.0", "2028-04-30", Some("2029-07-31")),
    (POSTGRESQL, "11", "2024-02-29", Some("2027-03-31")),
    (POSTGRESQL, "12", "2025-02-28", Some("2028-02-29")),
    (POSTGRESQL, "13", "2026-02-28", Some("2029-02-28")),
    (POSTGRESQL, "14", "2027-02-28", Some("2030-02-28")),
    (POSTGRESQL, "15", "2028-02-29", Some("2031-02-28")),
    (POSTGRESQL, "16", "2029-02-28", Some("2032-02-29")),
    (POSTGRESQL, "17", "2030-02-28", Some("2033-02-28")),
    (POSTGRESQL, "18", "2031-02-28", Some("2034-02-28")),
    (&[RdsMySql], "5.7", "2024-02-29", Some("2029-06-30")),
    (&[RdsMySql], "8.0", "2026-07-31", Some("2029-07-31")),
    (&[RdsMySql], "8.4", "2029-07-31", Some("2032-07-31")),
    (&[MariaDb], "10.5", "2026-08-31", None),
    (&[MariaDb], "10.6", "2026-12-31", None),
    (&[MariaDb], "10.11", "2028-02-29", None),
    (&[MariaDb], "11.4", "2029-05-31", None),
    (&[MariaDb], "11.8", "2028-06-30", None),
];

/// An action that RDS lists as pending. The simulator never carries it out.
#[derive(Clone, Debug, Default)]
pub struct Maintenance {
    /// Such as `db-upgrade` or `system-update`.
    pub action: String,
    pub description: String,
    /// An action with neither date is optional.
    pub auto_applied_after: Option<SystemTime>,
    pub forced: Option<SystemTime>,
}

pub(super) fn describe_majors(account: &Account, input: Input<'_>) -> Answer {
    let majors: BTreeMap<_, _> = account.rds.catalogue.all().map(|it| ((it.engine, it.major), it)).collect();
    let found = majors.into_values().filter(|version| {
        input.text("Engine").is_none_or(|engine| engine == version.engine.name())
            && input.text("MajorEngineVersion").is_none_or(|major| major == version.major_name())
    });
    listing(account, input, "DBMajorEngineVersions", found, |version| {
        let major = version.major_name();
        let dates = CALENDAR.iter().find(|(engines, name, ..)| engines.contains(&version.engine) && *name == major);
        let moved = account.rds.moved_ends_of_support.get(&version.family()).map(String::as_str);
        let ends = [("standard", moved.or(dates.map(|it| it.2))), ("extended", dates.and_then(|it| it.3))];
        let lifecycles = ends.into_iter().filter_map(|(name, day)| {
            Some(json!({
                "LifecycleSupportName": format!("open-source-rds-{name}-support"),
                "LifecycleSupportEndDate": format!("{}T23:59:59.999Z", day?),
            }))
        });
        json!({
            "Engine": version.engine.name(),
            "MajorEngineVersion": major,
            "SupportedEngineLifecycles": lifecycles.collect::<Value>(),
        })
    })
}

pub(super) fn describe_maintenance(account: &Account, input: Input<'_>) -> Answer {
    let wanted = input.text("ResourceIdentifier");
    let found = account.rds.maintenance.iter().filter(|(arn, _)| wanted.is_none_or(|wanted| wanted == *arn));
    listing(account, input, "PendingMaintenanceActions", found, |(arn, actions)| {
        let show = |it: &Maintenance| {
            json!({
                "Action": it.action,
                "Description": it.description,
                "AutoAppliedAfterDate": it.auto_applied_after.map(time::iso),
                "ForcedApplyDate": it.forced.map(time::iso),
                "CurrentApplyDate": it.auto_applied_after.into_iter().chain(it.forced).min().map(time::iso),
            })
        };
        let details: Value = actions.iter().map(show).collect();
        json!({ "ResourceIdentifier": arn, "PendingMaintenanceActionDetails": details })
    })
}
