//! Publishes a request's alerts to the topic that `install --notify` names. The message's keys are a public format.

use std::collections::BTreeMap;
use std::time::Duration;

use aws_sdk_sns::{Client, config};
use aws_smithy_types::timeout::TimeoutConfig;
use holdfast_aws::{Aws, Error};
use holdfast_core::{Alert, AlertKind, Arn};
use serde_json::json;

use crate::{Continuation, Provider};

/// All of a request's messages, with the SDK's retries, stay well within the function's minute.
const TIMEOUT: Duration = Duration::from_secs(8);
/// SNS rejects a longer subject.
const LONGEST_SUBJECT: usize = 99;

/// Sends one message for each kind of alert. One that cannot be sent is logged, and changes nothing else.
pub(crate) async fn publish(provider: &Provider, state: &Continuation, alerts: &[Alert]) {
    let Some(topic) = &provider.topic else { return };
    let mut sentences = BTreeMap::<_, Vec<_>>::new();
    for alert in alerts {
        sentences.entry(alert.kind).or_default().push(alert.text.as_str());
    }
    for (kind, sentences) in sentences {
        let call = client(&provider.aws, topic).publish().topic_arn(topic).subject(subject(state, kind));
        match Box::pin(call.message(body(state, kind, &sentences.join(" "))).send()).await {
            Ok(_) => state.request.log("notified", title(kind)),
            Err(error) => state.request.log("unnotified", &Error::from(error).to_string()),
        }
    }
}

/// A topic is reached only in its own Region, and one topic may serve them all.
fn client(aws: &Aws, topic: &str) -> Client {
    let settings = config::Builder::from(aws.config())
        .region(Arn::parse(topic).map(|topic| config::Region::new(topic.region.to_owned())))
        .timeout_config(TimeoutConfig::builder().operation_timeout(TIMEOUT).build());
    Client::from_conf(settings.build())
}

fn title(kind: AlertKind) -> &'static str {
    match kind {
        AlertKind::Failure => "failure",
        AlertKind::IncompleteRollback => "incomplete rollback",
        AlertKind::RetainedDatabase => "retained database",
        AlertKind::KeptBlue => "kept blue",
        AlertKind::DeletedKey => "deleted key",
    }
}

fn subject(Continuation { request, .. }: &Continuation, kind: AlertKind) -> String {
    let whole = format!("Holdfast {}: {} in {}", title(kind), request.logical_id, request.stack_id.name());
    whole.chars().filter(|it| (' '..='~').contains(it)).take(LONGEST_SUBJECT).collect()
}

/// It holds none of the request's properties, and so no password.
fn body(state: &Continuation, kind: AlertKind, text: &str) -> String {
    let request = &state.request;
    let body = json!({
        "event": kind,
        "message": text,
        "database": state.database(),
        "stack": request.stack_id.name(),
        "stackId": request.stack_id,
        "logicalId": request.logical_id,
        "operation": request.operation(),
    });
    format!("{body:#}")
}
