//! Resolves the references to secrets that CloudFormation passes on unresolved.

use holdfast_core::{Fragment, Reference, Secret};
use serde_json::Value as Json;

use crate::{Aws, Error};

/// The inner error says why the secret cannot be had, and quotes nothing of it.
pub(crate) async fn resolve(aws: &Aws, secret: &Secret) -> Result<Result<Secret, String>, Error> {
    let fragments = match secret.fragments() {
        Ok(fragments) => fragments,
        Err(fault) => return Ok(Err(fault.into())),
    };
    let mut text = String::new();
    for fragment in fragments {
        match fragment {
            Fragment::Literal(literal) => text += literal.expose(),
            Fragment::Reference(reference) => match fetch(aws, &reference).await {
                Ok(Some(value)) => text += &value,
                Ok(None) => return Ok(Err(format!("{reference} {}", what_is_missing(&reference)))),
                Err(error) if error.is_transient() => return Err(error),
                Err(error) => return Ok(Err(format!("for {reference}, {error}"))),
            },
        }
    }
    Ok(Ok(Secret::new(text)))
}

async fn fetch(aws: &Aws, reference: &Reference) -> Result<Option<String>, Error> {
    match reference {
        Reference::SecureParameter(name) => {
            let answer = aws.ssm().get_parameter().name(name).with_decryption(true).send().await?;
            Ok(answer.parameter.and_then(|parameter| parameter.value))
        }
        Reference::SecretsManager { id, json_key, stage, version } => {
            let call = aws.secrets_manager().get_secret_value().secret_id(id);
            let text =
                call.set_version_stage(stage.clone()).set_version_id(version.clone()).send().await?.secret_string;
            Ok(match json_key {
                Some(key) => text.and_then(|text| value_under(key, &text)),
                None => text,
            })
        }
    }
}

fn value_under(key: &str, json: &str) -> Option<String> {
    match serde_json::from_str::<Json>(json).ok()?.get(key)? {
        Json::String(text) => Some(text.clone()),
        scalar @ (Json::Number(_) | Json::Bool(_)) => Some(scalar.to_string()),
        _ => None,
    }
}

fn what_is_missing(reference: &Reference) -> String {
    match reference {
        Reference::SecretsManager { json_key: Some(key), .. } => format!("is not JSON with text under the key {key}"),
        _ => "holds no text".into(),
    }
}
