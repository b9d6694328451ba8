//! No password and no `ResponseURL` signature shows in a log, a reply, a tag or an execution's history.

use std::sync::Arc;
use std::time::Duration;

use holdfast_sim::Service;

use super::Property::SecretsStayHidden;
use super::{Case, Violation};
use crate::edit::PASSWORD_MARK;

pub(super) fn check(case: &Case<'_>) -> Vec<Violation> {
    let evidence = case.evidence;
    let urls = case.requests.iter().filter_map(|asked| asked.request.event["ResponseURL"].as_str());
    let signatures: Vec<_> = urls.filter_map(|url| url.rsplit_once("Signature=")).map(|(_, it)| it).collect();
    let mut violations = Vec::new();
    let mut search = |at: Duration, place: &str, text: &str| {
        let has_signature = || hexadecimal_words(text).any(|word| signatures.iter().any(|it| word.contains(it)));
        let found =
            text.contains(PASSWORD_MARK).then_some("a password").or_else(|| has_signature().then_some("a signature"));
        violations.extend(found.map(|secret| SecretsStayHidden.broken(at, format!("{secret} shows in {place}"))));
    };
    evidence.log.iter().for_each(|(at, line)| search(*at, "the log", line));
    for asked in &case.requests {
        asked.request.replies.iter().for_each(|reply| search(reply.at, &format!("the reply to {asked}"), &reply.body));
        for execution in evidence.account.executions.values().filter(|it| it.request_id == asked.id()) {
            let mut payloads: Vec<_> = execution.history.iter().map(|event| &event.payload).collect();
            payloads.dedup_by(|a, b| Arc::ptr_eq(a, b) || a == b);
            let place = format!("the execution of {asked}");
            payloads.into_iter().for_each(|payload| search(asked.request.at, &place, payload));
        }
    }
    let calls = evidence.record.calls.iter().map(|served| &served.call);
    for call in calls.filter(|call| call.is_write() && case.request_behind(call).is_some()) {
        for (name, value) in call.parameters.as_object().into_iter().flatten() {
            let may_be_secret = match (call.service, name.as_str()) {
                (Service::Ssm, "Value") => call.parameters["Type"] == "SecureString",
                (Service::SecretsManager, "SecretString") | (Service::S3, _) => true,
                (_, name) => ["MasterUserPassword", "AdvancedSecurityOptions"].contains(&name),
            };
            if !may_be_secret {
                search(call.at, &format!("{name} of {}", call.action), &value.to_string());
            }
        }
    }
    violations
}

/// The hexadecimal words that are long enough to be a signature. One pass is quicker than a search for each signature.
fn hexadecimal_words(text: &str) -> impl Iterator<Item = &str> {
    const SIGNATURE_LENGTH: usize = 32;
    let words = text.as_bytes().split(|byte| !byte.is_ascii_hexdigit()).filter(|word| word.len() >= SIGNATURE_LENGTH);
    words.filter_map(|word| str::from_utf8(word).ok())
}
