//! Aurora's two engines. The lists of versions are those of cfn-lint 1.64, without Limitless.

use crate::services::rds::engine::{Dialect, EngineFacts};
use crate::services::rds::version::{Major, Release, numbers};
use crate::services::rds::{postgresql, storage_types};

/// AWS's release notes offer version 3 to the supported releases of version 2, of which 2.07 was the oldest.
const OLDEST_WITH_A_MAJOR_UPGRADE: (Major, Release) = ([5, 7], [2, 7, 0, 0]);

pub(in crate::services::rds) const MYSQL: EngineFacts = EngineFacts {
    name: "aurora-mysql",
    alias: Some("aurora"),
    dialect: Dialect::MySql,
    versions: include_str!("aurora-mysql.txt"),
    parse_version: parse_mysql,
    default_major: "8.0",
    oldest_available: ([5, 7], [2, 11, 0, 0]),
    allows: |upgrade| {
        !upgrade.skips_a_major && (upgrade.from.major, upgrade.from.release) >= OLDEST_WITH_A_MAJOR_UPGRADE
    },
    recent_classes_from: [8, 0],
    has_serverless: true,
    storage_types: &[storage_types::AURORA],
    longest_password: 41,
    log_types: &["audit", "error", "general", "iam-db-auth-error", "instance", "slowquery"],
};

pub(in crate::services::rds) const POSTGRESQL: EngineFacts = EngineFacts {
    name: "aurora-postgresql",
    alias: None,
    dialect: Dialect::PostgreSql,
    versions: include_str!("aurora-postgresql.txt"),
    parse_version: postgresql::parse,
    default_major: "17",
    oldest_available: ([11, 0], [0; 4]),
    allows: postgresql::allows,
    recent_classes_from: [13, 0],
    has_serverless: true,
    storage_types: &[storage_types::AURORA],
    longest_password: 99,
    log_types: &["iam-db-auth-error", "instance", "postgresql"],
};

/// Reads a name such as `8.0.mysql_aurora.3.10.0`.
fn parse_mysql(name: &str) -> Option<(Major, Release)> {
    let Some((major, release)) = name.split_once(".mysql_aurora.") else {
        // The first release for MySQL 5.7 has the name of the community's version.
        return (name == "5.7.12").then_some(([5, 7], [0; 4]));
    };
    let release = match *numbers(release)? {
        [a, b, c] => [a, b, c, 0],
        ref longer => longer.try_into().ok()?,
    };
    Some((numbers(major)?.try_into().ok()?, release))
}
