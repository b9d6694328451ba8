//! `rehearse`: a database's upgrade, tried on a clone with the planner that deploys.
//! A cluster's clone is copy-on-write. RDS clones no instance, so there a restore to the latest point in time stands in.
//!
//! [`prepare`] only reads. [`Rehearsal::run`] writes, and the `fence` module refuses any write that names something
//! other than the clone. Time and sleep come from the SDK's configuration.

mod clone;
mod driver;
mod error;
mod fence;
mod findings;
mod hops;
mod live;
mod proposal;
mod report;
mod run;
mod snapshots;
mod source;
mod specs;

pub use error::Error;
pub use proposal::{Leftover, Location, Rehearsal, Target, find_leftover, prepare};
pub use report::{Disposal, Finding, Hop, HopResult, Method, Progress, Proposal, Report, Verdict};
pub use run::Afterwards;
