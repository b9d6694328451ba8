//! The bucket that Lambda reads the function from.
//!
//! Bucket names are global and this one can be guessed, so another account may own it.
//! Whoever controls the code controls the provider's role, so each call names the owner that it expects.

use aws_sdk_s3::error::SdkError;
use aws_sdk_s3::types::{CreateBucketConfiguration, PublicAccessBlockConfiguration};
use aws_types::SdkConfig;

use super::{Error, Function, Progress, Refusal, VERSION};

/// S3's default region. `CreateBucket` fails if it is given as the location.
const DEFAULT_LOCATION: &str = "us-east-1";

pub(super) struct Bucket<'a> {
    client: aws_sdk_s3::Client,
    name: String,
    account: &'a str,
    region: &'a str,
}

impl<'a> Bucket<'a> {
    pub(super) fn new(config: &SdkConfig, name: Option<String>, account: &'a str, region: &'a str) -> Self {
        // A custom endpoint seldom has a host name for each bucket, so the bucket goes in the path.
        let config = aws_sdk_s3::config::Builder::from(config).force_path_style(config.endpoint_url().is_some());
        let name = name.unwrap_or_else(|| format!("holdfast-{account}-{region}"));
        Self {
            client: aws_sdk_s3::Client::from_conf(config.interceptor(holdfast_aws::NameEndpoint).build()),
            name,
            account,
            region,
        }
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    /// Makes sure that the bucket exists, in this account and region.
    pub(super) async fn ensure(&self, report: &mut impl FnMut(Progress)) -> Result<(), Error> {
        let Err(error) = self.client.head_bucket().bucket(&self.name).expected_bucket_owner(self.account).send().await
        else {
            return Ok(());
        };
        let bucket = self.name.clone();
        match http_status(&error) {
            Some(404) => {
                report(Progress::CreatingBucket { bucket });
                self.create().await
            }
            Some(403) => Err(Refusal::ForeignBucket { bucket, account: self.account.to_owned() }.into()),
            Some(301) => Err(Refusal::DistantBucket { bucket, region: self.region.to_owned() }.into()),
            _ => Err(Error::calling("look for the bucket")(error)),
        }
    }

    async fn create(&self) -> Result<(), Error> {
        let location = (self.region != DEFAULT_LOCATION)
            .then(|| CreateBucketConfiguration::builder().location_constraint(self.region.into()).build());
        match self.client.create_bucket().bucket(&self.name).set_create_bucket_configuration(location).send().await {
            Ok(_) => {}
            // Our own first try made the bucket: the SDK repeats a call whose answer was lost.
            Err(error) if error.as_service_error().is_some_and(|error| error.is_bucket_already_owned_by_you()) => {}
            Err(error) => return Err(Error::calling("create the bucket")(error)),
        }
        let private = PublicAccessBlockConfiguration::builder()
            .block_public_acls(true)
            .block_public_policy(true)
            .ignore_public_acls(true)
            .restrict_public_buckets(true)
            .build();
        let call = self.client.put_public_access_block().bucket(&self.name).expected_bucket_owner(self.account);
        call.public_access_block_configuration(private)
            .send()
            .await
            .map_err(Error::calling("make the bucket private"))?;
        Ok(())
    }

    /// Uploads the function unless it is there, and returns its key. The key follows from the content, so
    /// CloudFormation sees a change exactly when there is one.
    pub(super) async fn upload(&self, function: &Function, report: &mut impl FnMut(Progress)) -> Result<String, Error> {
        let key = format!("holdfast-lambda/{VERSION}/{}.zip", function.digest());
        match self.client.head_object().bucket(&self.name).expected_bucket_owner(self.account).key(&key).send().await {
            Ok(_) => return Ok(key),
            Err(error) if http_status(&error) == Some(404) => {}
            Err(error) => return Err(Error::calling("look for the function in the bucket")(error)),
        }
        report(Progress::Uploading { bucket: self.name.clone(), key: key.clone() });
        let zip = function.zip().map_err(|error| Error::Call { task: "pack the function", source: error.into() })?;
        let call = self.client.put_object().bucket(&self.name).expected_bucket_owner(self.account).key(&key);
        call.body(zip.into()).send().await.map_err(Error::calling("upload the function"))?;
        Ok(key)
    }
}

/// The answer to a HEAD request has no body, and so no error code.
fn http_status<E>(error: &SdkError<E>) -> Option<u16> {
    error.raw_response().map(|response| response.status().as_u16())
}
