//! RDS for PostgreSQL, MySQL and MariaDB. The lists of versions are those of cfn-lint 1.64, and the major upgrades those
//! of the RDS User Guide.

use crate::services::rds::engine::{Dialect, EngineFacts};
use crate::services::rds::version::{Major, Release, numbers};
use crate::services::rds::{postgresql, storage_types};

pub(in crate::services::rds) const POSTGRESQL: EngineFacts = EngineFacts {
    name: "postgres",
    alias: None,
    dialect: Dialect::PostgreSql,
    versions: postgresql::ROUNDS,
    parse_version: postgresql::parse,
    default_major: "17",
    oldest_available: ([11, 0], [22, 0, 0, 0]),
    allows: postgresql::allows,
    recent_classes_from: [13, 0],
    has_serverless: false,
    storage_types: storage_types::VOLUMES,
    longest_password: 128,
    log_types: &["iam-db-auth-error", "postgresql", "upgrade"],
};

pub(in crate::services::rds) const MYSQL: EngineFacts = EngineFacts {
    name: "mysql",
    alias: None,
    dialect: Dialect::MySql,
    versions: include_str!("mysql.txt"),
    parse_version: parse_mysql,
    default_major: "8.4",
    oldest_available: ([5, 7], [44, 0, 0, 0]),
    allows: |upgrade| !upgrade.skips_a_major,
    recent_classes_from: [8, 0],
    has_serverless: false,
    storage_types: storage_types::VOLUMES,
    longest_password: 41,
    log_types: &["audit", "error", "general", "iam-db-auth-error", "slowquery"],
};

pub(in crate::services::rds) const MARIADB: EngineFacts = EngineFacts {
    name: "mariadb",
    versions: include_str!("mariadb.txt"),
    default_major: "11.4",
    oldest_available: ([10, 5], [0; 4]),
    allows: |upgrade| !upgrade.skips_a_major || upgrade.to.major >= [10, 6],
    recent_classes_from: [10, 5],
    ..MYSQL
};

/// Reads a name such as `8.0.42` or `5.7.44-rds.20240408`.
fn parse_mysql(name: &str) -> Option<(Major, Release)> {
    let (name, date) = name.split_once("-rds.").unwrap_or((name, "0"));
    let [first, second, minor] = numbers(name)?.try_into().ok()?;
    Some(([first, second], [minor, date.parse().ok()?, 0, 0]))
}
