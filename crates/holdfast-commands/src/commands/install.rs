//! Creates or updates the provider's stack. Everything is checked before the first write, and a second run writes
//! nothing.

mod bucket;
mod error;
mod function;
mod parameters;
mod stack;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use aws_types::SdkConfig;
use semver::Version;
use serde::Serialize;

use self::bucket::Bucket;
pub use self::error::{Error, Refusal};
pub use self::function::{Function, Unfit};
pub use self::parameters::{TOPIC, check_topic};
use self::stack::Stack;
pub use crate::conventions::export::EXPORT;

const TEMPLATE: &str = include_str!("../../../../deploy/provider.yaml");
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What to install, and where.
#[derive(Debug)]
pub struct Request {
    pub function: Function,
    pub stack_name: String,
    /// The bucket for the function's code.
    /// By default it is the one in use, or else one named after the account and the region.
    pub bucket: Option<String>,
    /// Values for the template's parameters. The others keep the values that they have.
    pub parameters: BTreeMap<String, String>,
}

/// Something that `install` is doing.
#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Progress {
    Starting { account: String, region: String },
    WaitingForStack { status: String },
    CreatingBucket { bucket: String },
    Uploading { bucket: String, key: String },
    Event(StackEvent),
}

/// A change of status in the provider's stack.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct StackEvent {
    pub logical_id: String,
    pub status: String,
    pub reason: Option<String>,
}

/// The provider, ready for use.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Installation {
    pub change: Change,
    pub version: &'static str,
    pub account: String,
    pub region: String,
    pub stack_name: String,
}

/// What happened to the provider's stack.
#[derive(Clone, Copy, Debug, Eq, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Created,
    Updated,
    Unchanged,
}

/// Installs this release's provider in the account and region of `config`, and waits until it is ready.
pub async fn install(
    config: &SdkConfig,
    request: Request,
    mut report: impl FnMut(Progress),
) -> Result<Installation, Error> {
    let region = config.region().ok_or(Error::Missing("a region"))?.to_string();
    let identity = holdfast_aws::client!(aws_sdk_sts, config).get_caller_identity().send().await;
    let identity = identity.map_err(Error::calling("identify the AWS account"))?;
    let account = identity.account.ok_or(Error::Missing("the account's id"))?;
    report(Progress::Starting { account: account.clone(), region: region.clone() });

    let stack = Stack::new(config, &request.stack_name)?;
    let deployed = stack.at_rest(&mut report).await?;
    if let Some(deployed) = &deployed {
        refuse_downgrade(&deployed.version, VERSION)?;
    }
    let previous = deployed.as_ref().map(|deployed| deployed.parameters.clone()).unwrap_or_default();
    let mut values = parameters::settings(&stack.declared_parameters().await?, &previous, request.parameters)?;

    let bucket_name = request.bucket.or_else(|| previous.get(parameters::CODE_BUCKET).cloned());
    let bucket = Bucket::new(config, bucket_name, &account, &region);
    bucket.ensure(&mut report).await?;
    let key = bucket.upload(&request.function, &mut report).await?;
    values.extend(parameters::code(bucket.name(), &key, &request.function));

    let change = match deployed {
        None => stack.create(values, &mut report).await?,
        Some(deployed) => stack.update(&deployed, values, &mut report).await?,
    };
    Ok(Installation { change, version: VERSION, account, region, stack_name: request.stack_name })
}

/// A release can read the tags and continuations that earlier releases stored, but not those of later ones.
fn refuse_downgrade(installed: &Version, ours: &'static str) -> Result<(), Refusal> {
    match Version::parse(ours) {
        Ok(version) if version >= *installed => Ok(()),
        _ => Err(Refusal::Downgrade { installed: installed.clone(), ours }),
    }
}
