//! What each kind of database supplies on AWS's side.

use holdfast_core::Request;
use holdfast_core::forecast::Foreseeable;

use crate::{Aws, Error};

/// The reads behind a kind's planner.
pub trait Service: Foreseeable {
    /// The database of this name, whoever owns it.
    fn observe(aws: &Aws, request: &Request, name: &str) -> impl Future<Output = Result<Option<Self::Live>, Error>>;

    /// Answers one of the kind's open questions about that database, and says whether there was one.
    fn answer(aws: &Aws, name: &str, facts: &mut Self::Facts) -> impl Future<Output = Result<bool, Error>>;
}
