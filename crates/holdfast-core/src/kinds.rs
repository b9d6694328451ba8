//! A folder for each kind of database. No kind imports another: what the kinds of RDS share is in `rds`.

pub mod cluster;
pub mod domain;
pub mod instance;
pub mod rds;
