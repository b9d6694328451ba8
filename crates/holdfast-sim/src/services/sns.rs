//! SNS, as far as publishing to a standard topic.

use serde_json::json;

use crate::api::{Answer, ApiError, Input};
use crate::cloud::{Cloud, Handler};

/// AWS's limits, in bytes.
const LONGEST_SUBJECT: usize = 99;
const LONGEST_BODY: usize = 256 * 1024;

/// What was published to a topic.
#[derive(Clone, Debug)]
pub struct Message {
    pub subject: Option<String>,
    pub body: String,
}

pub(crate) fn handler(action: &str) -> Option<Handler> {
    (action == "Publish").then_some(Handler::Write(publish))
}

fn publish(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let invalid = |name| ApiError::new("InvalidParameter", format!("Invalid parameter: {name}"));
    let (subject, body) = (input.text("Subject"), input.required("Message")?);
    if subject.is_some_and(|it| it.is_empty() || it.len() > LONGEST_SUBJECT || it.contains(char::is_control)) {
        return Err(invalid("Subject"));
    }
    if body.is_empty() || body.len() > LONGEST_BODY {
        return Err(invalid("Message"));
    }
    let topic = cloud.account.topics.get_mut(input.required("TopicArn")?);
    let topic = topic.ok_or_else(|| ApiError::new("NotFound", "Topic does not exist").with_status(404))?;
    topic.push(Message { subject: subject.map(str::to_owned), body: body.to_owned() });
    Ok(json!({ "MessageId": cloud.random_uuid() }))
}
