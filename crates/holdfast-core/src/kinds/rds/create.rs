//! What a new database needs, and the versions that it passes through.

use super::encryption::{DEFAULT_KEY, ENCRYPTED, KEY};
use super::{RdsKind, Source, route};
use crate::model::{Refusal, Settings, Unanswered, Version};
use crate::planning::route::Fewest;
use crate::planning::{Context, Draft};

/// The version that a database starts on, and the one that it ends on. `None` leaves it to AWS.
#[derive(Default)]
pub(crate) struct Stops {
    pub first: Option<Version>,
    pub last: Option<Version>,
}

impl Stops {
    pub(crate) fn only(version: Option<&Version>) -> Self {
        Self { first: version.cloned(), last: version.cloned() }
    }

    /// For a copy of something that only AWS can judge.
    pub(crate) fn from_unknown_source(wanted: Option<&Version>) -> Self {
        Self { first: None, last: wanted.cloned() }
    }

    /// The last version, unless it is a short form, for which AWS lists no classes.
    pub(crate) fn exact_last<K: RdsKind>(&self, context: &Context<'_, K>) -> Result<Option<&Version>, Unanswered> {
        let Some(last) = &self.last else { return Ok(None) };
        Ok(route::releases(context, Some(last))?.iter().any(|release| release.version == *last).then_some(last))
    }
}

pub(crate) fn require_credentials<K: RdsKind>(context: &Context<'_, K>, draft: &mut Draft) {
    let (settings, required) = (&context.spec.settings, format!("is required for a new {}", K::NOUN));
    if !settings.has("MasterUsername") {
        draft.refuse(Refusal::of("MasterUsername", &required, ""));
    }
    let has_credentials = settings.has("MasterUserPassword")
        || settings.get("ManageMasterUserPassword").is_some_and(|value| value.is_on())
        || settings.text("MasterUserAuthenticationType") == Some("iam-db-auth");
    if !has_credentials {
        let way_forward = "Declare it, or set ManageMasterUserPassword to true.";
        draft.refuse(Refusal::of("MasterUserPassword", required, way_forward).decided_by(["ManageMasterUserPassword"]));
    }
}

/// An empty database starts on the declared version, if AWS has it.
pub(crate) fn stops_of_empty<K: RdsKind>(context: &Context<'_, K>, draft: &mut Draft) -> Result<Stops, Unanswered> {
    if let Some(version) = context.spec.version()
        && route::family_of(context, version)?.is_none()
    {
        let known = route::releases(context, None)?.iter().map(|release| &release.version);
        let way_forward =
            format!("List them with `aws rds describe-db-engine-versions`.{}", version.quoting_hint(known));
        let predicate = format!("{version} is not a version of {}", context.engine());
        draft.refuse(Refusal::of("EngineVersion", predicate, way_forward));
        return Ok(Stops::default());
    }
    Ok(Stops::only(context.spec.version()))
}

/// A copy starts on the version of its source, `name`, unless the restore itself `makes_a_hop`.
pub(crate) fn stops_of_copy<K: RdsKind>(
    context: &Context<'_, K>,
    (name, source): (&str, &Source),
    makes_a_hop: bool,
    draft: &mut Draft,
) -> Result<Stops, Unanswered> {
    let Some(wanted) = context.spec.version().filter(|wanted| !source.version.satisfies(wanted)) else {
        // Without a version, a restore would take the Region's default.
        return Ok(Stops::only(Some(&source.version)));
    };
    if source.version > *wanted {
        let predicate = format!("is {wanted}, but {name} is already on {}", source.version);
        draft.refuse(Refusal::of("EngineVersion", predicate, format!("Declare {} or later.", source.version)));
        return Ok(Stops::default());
    }
    let legs = route::find(context, &source.version, wanted, Fewest::Hops, draft)?;
    let first = legs.first().filter(|_| makes_a_hop).map_or(&source.version, |leg| &leg.to);
    Ok(Stops { first: Some(first.clone()), last: legs.last().map(|leg| leg.to.clone()) })
}

pub(crate) fn missing_source(property: &str, name: &str) -> Refusal {
    Refusal::of(property, format!("{name} does not exist"), "Check the name, the account and the Region.")
        .may_be_stale()
}

pub(crate) fn wait_for_snapshot(name: &str, source: &Source, draft: &mut Draft) {
    if !source.status.is_available() && !source.status.is_stuck() {
        draft.wait_while(format!("the snapshot {name} is {}", source.status));
    }
}

/// A copy takes these from its source, whatever the template says.
pub(crate) fn check_inherited(source: &Source, settings: &mut Settings, draft: &mut Draft) {
    let mut refuse = |key: &str, detail: String| {
        draft.refuse(Refusal::of(key, format!("differs from the source's{detail}"), "A restore cannot change it."));
    };
    let is_same_engine =
        |engine: &str| engine == source.engine || (source.engine == "aurora" && engine == "aurora-mysql");
    if settings.text("Engine").is_some_and(|engine| !is_same_engine(engine)) {
        refuse("Engine", format!(", {}", source.engine));
    }
    if settings.exposed("MasterUsername").zip(source.master_username.as_ref()).is_some_and(|(own, its)| own != *its) {
        refuse("MasterUsername", String::new());
    }
    match (settings.boolean(ENCRYPTED), source.is_encrypted) {
        (Some(false), true) => refuse(ENCRYPTED, ", which is encrypted".into()),
        (Some(true), false) if !settings.has(KEY) => settings.insert(KEY, DEFAULT_KEY),
        _ => {}
    }
}
