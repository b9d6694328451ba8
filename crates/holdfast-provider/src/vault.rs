//! Where a request's secrets wait between invocations: one Secrets Manager secret, deleted when the request ends.

use holdfast_aws::{Aws, Error, if_found};
use holdfast_core::property::Concealed;
use serde::{Deserialize, Serialize};

use crate::delivery::ResponseUrl;
use crate::event::Event;

/// Why a young request does not take a missing vault for an emptied one.
pub(crate) const UNSEEN: &str = "the request's stored secrets may not show yet";

/// This is a stored format.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Secrets {
    /// Whoever holds it can forge the answer.
    pub url: ResponseUrl,
    pub properties: Concealed,
    pub old_properties: Concealed,
}

fn name(event: &Event) -> String {
    format!("holdfast/requests/{}", event.operation())
}

pub(crate) async fn fill(aws: &Aws, event: &Event, secrets: &Secrets) -> Result<(), Error> {
    let call = aws.secrets_manager().create_secret().name(name(event));
    let described = call.description("Holdfast keeps this while a request runs, and then deletes it.");
    match described.secret_string(serde_json::json!(secrets).to_string()).send().await.map_err(Error::from) {
        // Another delivery of this request has stored the same.
        Err(error) if error.code() != "ResourceExistsException" => Err(error),
        _ => Ok(()),
    }
}

/// `None` once the vault has been emptied, and from a stale read just after it was filled.
pub(crate) async fn open(aws: &Aws, event: &Event) -> Result<Option<Secrets>, Error> {
    let answer = unless_deleted(aws.secrets_manager().get_secret_value().secret_id(name(event)).send().await)?;
    Ok(answer.and_then(|answer| serde_json::from_str(answer.secret_string()?).ok()))
}

/// The request as CloudFormation sent it. `None` if that needs the vault, and [`open`] finds none.
pub(crate) async fn reveal(aws: &Aws, event: &Event) -> Result<Option<Event>, Error> {
    let mut whole = event.clone();
    if event.has_concealed {
        let Some(secrets) = open(aws, event).await? else { return Ok(None) };
        secrets.properties.restore(&mut whole.properties);
        secrets.old_properties.restore(&mut whole.old_properties);
    }
    Ok(Some(whole))
}

pub(crate) async fn empty(aws: &Aws, event: &Event) -> Result<(), Error> {
    let call = aws.secrets_manager().delete_secret().secret_id(name(event)).force_delete_without_recovery(true);
    unless_deleted(call.send().await).map(drop)
}

/// Deletion takes a moment, during which the secret is neither there nor "not found".
fn unless_deleted<T>(result: Result<T, impl Into<Error>>) -> Result<Option<T>, Error> {
    match if_found(result) {
        Err(error) if error.code() == "InvalidRequestException" => Ok(None),
        other => other,
    }
}
