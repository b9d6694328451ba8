//! What each kind of database supplies on AWS's side.

use holdfast_core::forecast::Foreseeable;
use holdfast_core::{Request, instance, rds};

use crate::{Aws, Error};

/// The reads behind a kind's planner.
pub trait Service: Foreseeable {
    /// The database of this name, whoever owns it.
    fn observe(aws: &Aws, request: &Request, name: &str) -> impl Future<Output = Result<Option<Self::Live>, Error>>;

    /// What RDS shows of it, if it is a kind of RDS.
    fn in_rds(_live: &Self::Live) -> Option<&rds::Live> {
        None
    }

    /// What RDS shows of it beyond that, if it is a standalone instance.
    fn as_instance(_live: &Self::Live) -> Option<&instance::Live> {
        None
    }

    /// Answers one of the kind's open questions about that database, and says whether there was one.
    fn answer(aws: &Aws, name: &str, facts: &mut Self::Facts) -> impl Future<Output = Result<bool, Error>>;
}
