//! Sends each action to the folder of its kind.

use holdfast_core::{Action, Arn, Retag};

use crate::kinds::{cluster, domain, instance, rds};
use crate::{Aws, Error};

/// Makes the call for one action, once.
pub async fn carry_out(aws: &Aws, action: &Action) -> Result<(), Error> {
    match action {
        Action::Cluster(action) => Box::pin(cluster::carry_out(aws, action)).await,
        Action::Domain(action) => Box::pin(domain::carry_out(aws, action)).await,
        Action::Instance(action) => Box::pin(instance::carry_out(aws, action)).await,
        Action::Retag(retags) => {
            for each in retags.iter().flat_map(Retag::in_order) {
                Box::pin(retag(aws, &each)).await?;
            }
            Ok(())
        }
    }
}

async fn retag(aws: &Aws, retag: &Retag) -> Result<(), Error> {
    match Arn::parse(&retag.arn).map(|arn| arn.service) {
        Some("rds") => rds::retag(aws, retag).await,
        _ => domain::retag(aws, retag).await,
    }
}
