//! When a request succeeds, its database is what the template says.

mod rds;

use holdfast_sim::{Account, Call, Domain};
use serde_json::Value;

use super::Property::SuccessIsTrue;
use super::asked::{Asked, Kind, Verb, size_in};
use super::live::{self, Live, is_green_of};
use super::version::Version;
use super::{Case, Violation};

const DOMAIN_SETTINGS: [&str; 4] = [
    "/AdvancedSecurityOptions/Enabled",
    "/EBSOptions/VolumeSize",
    "/EncryptionAtRestOptions/Enabled",
    "/NodeToNodeEncryptionOptions/Enabled",
];

pub(super) fn check(case: &Case<'_>) -> Vec<Violation> {
    let mut violations = Vec::new();
    for asked in case.requests.iter().filter(|asked| asked.goes_forward() && case.is_awaited(asked)) {
        let (Some(answer), Some(account)) = (asked.success(), case.account_at_answer(asked)) else { continue };
        let Some(subject) = vouched_for(case, asked) else { continue };
        if case.was_misled(subject) {
            continue;
        }
        let claim = Claim { case, asked: subject, account, is_out_of_time: subject.is_at_its_deadline() };
        let mut mismatches = claim.mismatches();
        // Somebody else can make a database busy after the last look, or so shortly before that no read shows it.
        let is_meddled_with = case.was_just_meddled_with(subject) || case.was_just_meddled_with(asked);
        mismatches.retain(|mismatch| !(is_meddled_with && mismatch.ends_with(BUSY)));
        let told = |mismatch| SuccessIsTrue.broken(answer.at, format!("{asked} succeeded, but {mismatch}"));
        violations.extend(mismatches.into_iter().map(told));
    }
    let rollbacks = case.attempts().filter(|(asked, moment)| asked.request.rolling_back && upgrades(&moment.call));
    violations.extend(rollbacks.map(|(asked, it)| SuccessIsTrue.broken(it.call.at, format!("{asked} set a version"))));
    violations
}

const BUSY: &str = "is not available";

fn upgrades(call: &Call) -> bool {
    ["EngineVersion", "TargetVersion", "TargetEngineVersion"].iter().any(|name| call.parameters[name].is_string())
}

/// The request on a database that this success reports as done. A reply that only hands over to a relay reports none.
fn vouched_for<'c, 'a>(case: &'c Case<'a>, asked: &'c Asked<'a>) -> Option<&'c Asked<'a>> {
    let operation = case.operation_of(asked)?;
    let resources = operation.new["Resources"].as_object()?;
    let read_by = |id: &str| resources.get(id)?["Properties"]["Operation"]["Fn::GetAtt"][0].as_str();
    if asked.is_at_its_deadline() && resources.keys().any(|id| read_by(id) == Some(asked.logical_id())) {
        return None;
    }
    // A relay that comes after the end of the work only repeats the outcome, which may be old news by then.
    let is_news = |it: &Asked<'_>| asked.kind() != Kind::Relay || it.is_at_its_deadline();
    let in_operation = |id: &str| {
        let is_it = |it: &&Asked<'_>| it.stack_id() == asked.stack_id() && it.logical_id() == id && it.goes_forward();
        case.requests
            .iter()
            .filter(is_it)
            .find(|it| it.request.at >= operation.began && it.request.at <= asked.request.at)
    };
    let chain = std::iter::successors(read_by(asked.logical_id()), |id| read_by(id));
    chain.map(|id| in_operation(id).filter(|it| is_news(it))).try_fold(asked, |_, earlier| earlier)
}

struct Claim<'c, 'a> {
    case: &'c Case<'a>,
    asked: &'c Asked<'a>,
    account: &'a Account,
    is_out_of_time: bool,
}

impl Claim<'_, '_> {
    fn mismatches(&self) -> Vec<String> {
        let (asked, properties) = (self.asked, self.asked.properties());
        let name = asked.answer.as_ref().and_then(|it| it.body["PhysicalResourceId"].as_str()).unwrap_or_default();
        let Some(live) = Live::find(self.account, asked.kind(), name) else {
            return vec![format!("{name} does not exist")];
        };
        let mut mismatches = Vec::new();
        mismatches.extend((!asked.is_named_in(live.tags())).then(|| format!("{name} is not tagged as its own")));
        mismatches.extend((!live.is_available()).then(|| format!("{name} {BUSY}")));
        let unmet = self.unmet_goals(live);
        if unmet.is_empty() || properties["Switchover"] != "Hold" {
            mismatches.extend(unmet);
        } else if self.is_out_of_time || self.has_green(name) {
            // A held green carries the new version, key or size, and the groups that go with it, until the switchover.
            return mismatches;
        } else {
            mismatches.extend(unmet.into_iter().map(|unmet| format!("{unmet}, and no green is ready for that")));
        }
        let tags = |properties: &'_ Value| properties["Tags"].as_array().cloned().unwrap_or_default();
        let live_tag = |tag: &Value| tag["Key"].as_str().and_then(|key| live.tags().get(key)).map(String::as_str);
        let declared = tags(properties);
        let wrong = declared.iter().filter(|tag| live_tag(tag) != tag["Value"].as_str());
        mismatches.extend(wrong.map(|tag| format!("{name} lacks the tag {tag}")));
        let dropped = tags(asked.old_properties()).into_iter();
        let kept = dropped.filter(|old| declared.iter().all(|tag| tag["Key"] != old["Key"]) && live_tag(old).is_some());
        mismatches.extend(kept.map(|tag| format!("{name} still has the tag {tag}")));
        match live {
            Live::Cluster(cluster) => mismatches.extend(self.of_cluster(cluster)),
            Live::Instance(instance) => mismatches.extend(self.of_instance(instance)),
            Live::Domain(domain) => mismatches.extend(self.of_domain(domain)),
        }
        mismatches
    }

    /// What the database lacks of the things that a green can bring.
    fn unmet_goals(&self, live: Live<'_>) -> Vec<String> {
        let (name, new, old) = (live.name(), self.asked.properties(), self.asked.old_properties());
        let version = Version::declared(new).filter(|wanted| live.version().is_older_than(wanted));
        // After a switchover, a rollback leaves a key that the template does not name.
        let key =
            new["KmsKeyId"].as_str().filter(|_| self.asked.edits("KmsKeyId") || self.asked.verb() == Verb::Create);
        let key = key.filter(|key| !live.key().is_some_and(|live| live.ends_with(key)));
        let size = size_in(new).filter(|size| size_in(old).min(live.size()) > Some(*size));
        let unmet = [
            version.map(|wanted| format!("{name} runs {}, not {wanted}", live.version())),
            (new["StorageEncrypted"] == "true" && live.key().is_none()).then(|| format!("{name} is not encrypted")),
            key.map(|key| format!("{name} does not have the key {key}")),
            size.map(|size| format!("{name} has not shrunk to {size}")),
        ];
        unmet.into_iter().flatten().collect()
    }

    fn has_green(&self, blue: &str) -> bool {
        let version = Version::declared(self.asked.properties());
        let is_ahead = |it: Live<'_>| version.as_ref().is_some_and(|version| version.is_older_than(&it.version()));
        let may_be_ahead = Live::find(self.account, self.asked.kind(), blue).is_some_and(is_ahead);
        let mut greens = Live::all(self.account).filter(|it| is_green_of(it.name(), blue));
        greens.any(|green| {
            green.is_available() && self.unmet_goals(green).is_empty() && (may_be_ahead || !is_ahead(green))
        })
    }

    /// AWS does not show a password, so it is sent only with a new database or when its declaration has changed.
    fn wrong_password(&self, pointer: &str, live: Option<&str>) -> Option<String> {
        let declared = self.asked.properties().pointer(pointer)?.as_str()?;
        let is_due = match self.asked.verb() {
            Verb::Update => self.asked.old_properties().pointer(pointer).is_none_or(|old| old != declared),
            _ => self.case.writes_of(self.asked).any(live::creates),
        };
        let secret = || self.account.secrets.get(crate::edit::SECRET_NAME)?.versions.last().map(|(_, it)| it.as_str());
        let wanted = if declared.starts_with("{{") { secret() } else { Some(declared) };
        (is_due && wanted != live).then(|| "the password is not the declared one".to_owned())
    }

    fn of_domain(&self, domain: &Domain) -> impl Iterator<Item = String> {
        const PASSWORD: &str = "/AdvancedSecurityOptions/MasterUserOptions/MasterUserPassword";
        let settings = DOMAIN_SETTINGS.into_iter().filter_map(|pointer| {
            let declared = self.asked.properties().pointer(pointer)?;
            differs(&format!("{pointer} of {}", domain.name), declared, &domain.options.pointer(pointer)?.to_string())
        });
        settings.chain(self.wrong_password(PASSWORD, domain.options.pointer(PASSWORD).and_then(Value::as_str)))
    }
}

/// What is not declared is not managed.
fn differs(what: &str, declared: &Value, live: &str) -> Option<String> {
    declared.as_str().filter(|declared| *declared != live).map(|declared| format!("{what} is {live}, not {declared}"))
}
