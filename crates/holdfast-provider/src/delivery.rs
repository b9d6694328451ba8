//! Sends an answer to the presigned URL that a request names.

use std::convert::Infallible;
use std::net::IpAddr;
use std::time::Duration;

use aws_smithy_async::rt::sleep::AsyncSleep;
use aws_smithy_runtime::client::orchestrator::operation::Operation;
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, OrchestratorError};
use aws_smithy_types::body::SdkBody;
use aws_smithy_types::timeout::TimeoutConfig;
use holdfast_aws::Aws;
use http::Uri;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// The last invocation of a failed execution gets no second chance, so each tries a few times by itself.
const PAUSES: [Duration; 3] = [Duration::from_millis(100), Duration::from_millis(400), Duration::from_millis(1600)];
/// All tries together stay well within the function's minute.
const TIMEOUT: Duration = Duration::from_secs(8);

/// Its signature is a secret, so it has neither `Debug` nor `Display`.
#[derive(Deserialize, Serialize)]
pub(crate) struct ResponseUrl(String);

impl ResponseUrl {
    pub(crate) fn new(text: &str) -> Result<Self, &'static str> {
        let uri: Uri = text.parse().map_err(|_| "its ResponseURL is missing or malformed")?;
        let host = uri.host().unwrap_or_default();
        let is_loopback =
            host == "localhost" || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
        match uri.scheme_str() {
            Some("https") => Ok(Self(text.into())),
            Some("http") if is_loopback => Ok(Self(text.into())),
            _ => Err("its ResponseURL is not https"),
        }
    }

    /// When the URL was signed, if its scheme of signature says so.
    pub(crate) fn signed(&self) -> Option<Timestamp> {
        self.0.split(['?', '&']).find_map(|pair| pair.strip_prefix("X-Amz-Date="))?.parse().ok()
    }

    /// The error says what went wrong, without the URL.
    pub(crate) async fn put(&self, aws: &Aws, body: &str) -> Result<(), String> {
        let mut sent = self.put_once(aws, body).await;
        for pause in PAUSES {
            let Some(sleep) = aws.config().sleep_impl().filter(|_| sent.is_err()) else { break };
            sleep.sleep(pause).await;
            sent = self.put_once(aws, body).await;
        }
        sent
    }

    /// Goes through the SDK's own HTTP client. The path and query are signed, so they are sent byte for byte.
    async fn put_once(&self, aws: &Aws, body: &str) -> Result<(), String> {
        let uri: Uri = self.0.parse().map_err(|_| "the ResponseURL is malformed")?;
        let origin =
            format!("{}://{}", uri.scheme_str().unwrap_or_default(), uri.authority().map_or("", |it| it.as_str()));
        let target = uri.path_and_query().map_or("/", |it| it.as_str()).to_owned();

        let config = aws.config();
        let mut builder = Operation::builder()
            .service_name("CloudFormation")
            .operation_name("Reply")
            .endpoint_url(&origin)
            .no_auth()
            .no_retry()
            .timeout_config(TimeoutConfig::builder().operation_timeout(TIMEOUT).build());
        if let Some(client) = config.http_client() {
            builder = builder.http_client(client);
        }
        if let Some(sleep) = config.sleep_impl() {
            builder = builder.sleep_impl(sleep);
        }
        let operation = builder
            .serializer(move |body: String| {
                // The older scheme of signature covers the content type, which must be empty.
                let request =
                    http::Request::put(&target).header("content-type", "").header("content-length", body.len());
                Ok(HttpRequest::try_from(request.body(SdkBody::from(body))?)?)
            })
            .deserializer(|response| Ok::<_, OrchestratorError<Infallible>>(response.status()))
            .build();
        match operation.invoke(body.to_owned()).await {
            Ok(status) if status.is_success() => Ok(()),
            Ok(status) => Err(format!("the ResponseURL answered with HTTP {status}")),
            // Its causes might quote the URL.
            Err(error) => Err(format!("the ResponseURL could not be reached: {error}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_http_is_allowed_only_on_loopback() {
        for url in ["https://bucket.example/a?b", "http://127.0.0.1:80/a", "http://[::1]/a", "http://localhost/a"] {
            assert!(ResponseUrl::new(url).is_ok(), "{url}");
        }
        for url in ["http://bucket.example/a", "http://127.0.0.1.example/a", "http://127.0.0.1@example/a", "/a", ""] {
            assert!(ResponseUrl::new(url).is_err(), "{url}");
        }
    }

    #[test]
    fn the_time_of_signing_is_read_from_the_query() {
        let url = ResponseUrl::new("https://bucket.example/a?X-Amz-Date=20260307T234500Z&X-Amz-Expires=7200").unwrap();
        assert_eq!(url.signed(), "2026-03-07T23:45:00Z".parse().ok());
    }
}
