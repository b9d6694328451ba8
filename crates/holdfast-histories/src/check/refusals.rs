//! What must be refused is refused, and a refused request wrote nothing.

use super::Property::RefusalsWriteNothing;
use super::asked::{Asked, Kind, Verb, size_in};
use super::live::Live;
use super::version::Version;
use super::{Case, Violation};

pub(super) fn check(case: &Case<'_>) -> Vec<Violation> {
    let requests = case.requests.iter().filter(|asked| asked.kind() != Kind::Relay);
    let breaches = requests.filter_map(|asked| {
        let answer = asked.answer.as_ref()?;
        let mistake = mistake(case, asked);
        let why = mistake.or((!answer.is_success && answer.claims_no_change()).then_some("said it changed nothing"))?;
        if let Some(call) = case.writes_of(asked).next() {
            return Some(
                RefusalsWriteNothing.broken(call.at, format!("{asked} {why}, and yet called {}", call.action)),
            );
        }
        (answer.is_success && case.is_awaited(asked))
            .then(|| RefusalsWriteNothing.broken(answer.at, format!("{asked} {why}, and yet succeeded")))
    });
    breaches.collect()
}

/// A reason why the request cannot be carried out, as the database stood before the request wrote or answered.
fn mistake(case: &Case<'_>, asked: &Asked<'_>) -> Option<&'static str> {
    if !asked.goes_forward() {
        return None;
    }
    let (new, old) = (asked.properties(), asked.old_properties());
    if !new["EngineVersoin"].is_null() {
        return Some("has an unknown property");
    }
    if new["Tags"].to_string().contains("{{resolve:") {
        return Some("has a secret in a tag");
    }
    let first = case.evidence.moments.iter().find(|moment| asked.made(&moment.call));
    let account = &first.filter(|moment| !case.lost_a_race_for_its_name(asked, &moment.call))?.account;
    let name = case.database_name(asked)?;
    let Some(live) = Live::find(account, asked.kind(), name) else {
        return (asked.verb() == Verb::Update || asked.adopts()).then_some("has no database");
    };
    let (running, wanted) = (live.version(), Version::declared(new)?);
    let is_lowered = Version::declared(old).is_some_and(|old| wanted.is_older_than(&old));
    let is_major = running.is_older_than(&wanted) && !running.has_the_major_of(&wanted);
    let changes_user = new["MasterUsername"].as_str().is_some_and(|user| live.field("MasterUsername") != Some(user));
    let is_in_place = new["UpgradeStrategy"] != "BlueGreen";
    let shrinks = size_in(new).is_some_and(|size| size_in(old).min(live.size()) > Some(size));
    let mistakes = [
        (asked.declared_name().is_some_and(|declared| declared != name), "renames its database"),
        (!asked.adopts() && !asked.is_named_in(live.tags()), "finds a database that is not its own"),
        (is_lowered && wanted.is_older_than(&running), "lowers the version"),
        (is_major && new["AllowMajorVersionUpgrade"] != "true", "lacks consent to a major upgrade"),
        (changes_user, "changes the master user"),
        (is_in_place && new["StorageEncrypted"] == "true" && live.key().is_none(), "encrypts in place"),
        (is_in_place && shrinks, "shrinks in place"),
    ];
    mistakes.into_iter().find_map(|(is_so, mistake)| is_so.then_some(mistake))
}
