//! What each kind of database supplies on AWS's side.

use holdfast_core::forecast::Foreseeable;
use holdfast_core::{Action, Request, Retag};

use crate::{Aws, Error, cluster, domain};

/// The reads behind a kind's planner.
pub trait Service: Foreseeable {
    /// The database of this name, whoever owns it.
    fn observe(aws: &Aws, request: &Request, name: &str) -> impl Future<Output = Result<Option<Self::Live>, Error>>;

    /// Answers one of the kind's open questions about that database, and says whether there was one.
    fn answer(aws: &Aws, name: &str, facts: &mut Self::Facts) -> impl Future<Output = Result<bool, Error>>;
}

/// Makes the call for one action, once.
pub async fn carry_out(aws: &Aws, action: &Action) -> Result<(), Error> {
    match action {
        Action::Cluster(action) => Box::pin(cluster::carry_out(aws, action)).await,
        Action::Domain(action) => Box::pin(domain::carry_out(aws, action)).await,
        Action::Retag(retags) => {
            for each in retags.iter().flat_map(Retag::in_order) {
                Box::pin(retag(aws, &each)).await?;
            }
            Ok(())
        }
    }
}

async fn retag(aws: &Aws, retag: &Retag) -> Result<(), Error> {
    match retag.arn.split(':').nth(2) {
        Some("rds") => cluster::retag(aws, retag).await,
        _ => domain::retag(aws, retag).await,
    }
}
