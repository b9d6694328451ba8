//! The `holdfast-lambda` binary: the provider, behind Lambda's runtime API.

use std::time::Duration;

use aws_config::BehaviorVersion;
use aws_config::environment::EnvironmentVariableCredentialsProvider;
use aws_config::timeout::TimeoutConfig;
use aws_smithy_http_client::tls::{Provider as Tls, rustls_provider::CryptoMode};
use holdfast_provider::Provider;
use lambda_runtime::{Error, LambdaEvent, service_fn};
use serde_json::Value as Json;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

const STATE_MACHINE_VARIABLE: &str = "HOLDFAST_STATE_MACHINE_ARN";
/// Empty unless the provider was installed with a topic.
const TOPIC_VARIABLE: &str = "HOLDFAST_TOPIC_ARN";
/// A call that hangs must leave most of the function's minute for the rest of the step.
const CALL_TIMEOUT: Duration = Duration::from_secs(20);
const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(10);

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    start_logging();
    let state_machine = std::env::var(STATE_MACHINE_VARIABLE).map_err(|_| {
        format!(
            "{STATE_MACHINE_VARIABLE} is not set. This program runs in AWS Lambda; `holdfast install` puts it there."
        )
    })?;
    // Lambda gives credentials only through the environment, so no other source is tried.
    let config = aws_config::defaults(BehaviorVersion::latest())
        .credentials_provider(EnvironmentVariableCredentialsProvider::new())
        .http_client(aws_smithy_http_client::Builder::new().tls_provider(Tls::Rustls(CryptoMode::AwsLc)).build_https())
        .timeout_config(
            TimeoutConfig::builder().operation_timeout(CALL_TIMEOUT).operation_attempt_timeout(ATTEMPT_TIMEOUT).build(),
        )
        .load()
        .await;
    let topic = std::env::var(TOPIC_VARIABLE).ok().filter(|arn| !arn.is_empty());
    let provider = Provider::new(&config, state_machine).notifying(topic);
    let handle =
        async |event: LambdaEvent<Json>| provider.handle(event.payload).await.map_err(|error| error.to_string());
    lambda_runtime::run(service_fn(handle)).await
}

/// One line of JSON for each event. The SDK's own events are left out, since they can hold a request's contents.
fn start_logging() {
    let lines =
        tracing_subscriber::fmt::layer().json().flatten_event(true).with_current_span(false).with_span_list(false);
    let wanted =
        Targets::new().with_target("holdfast_provider", Level::INFO).with_target("lambda_runtime", Level::ERROR);
    tracing_subscriber::registry().with(lines.with_target(false).with_filter(wanted)).init();
}
