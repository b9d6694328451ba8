//! A folder for each kind of database, with its reads and its writes. What the kinds of RDS share is in `rds`.

pub(crate) mod cluster;
pub(crate) mod domain;
pub(crate) mod instance;
mod mapping;
pub(crate) mod rds;
