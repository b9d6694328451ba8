//! Planning without AWS: an earlier spec stands in for the live database, and templates answer the questions.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use crate::cluster::{Cluster, Group};
use crate::domain::Domain;
use crate::ownership::{Origin, Owner, tags_for};
use crate::property::Settings;
use crate::stack::{Declarations, OperationStamp};
use crate::{
    Database, Facts, Journal, Kind, KindId, Lookup, NAME, Plan, Request, STALE_READ, Situation, Spec, Tags, Version,
};

/// A database as a template describes it.
#[derive(Clone, Debug)]
pub struct Sketch {
    pub spec: Spec,
    /// `None` for one that Holdfast does not manage yet.
    pub owner: Option<Owner>,
    /// The members that are resources of their own, by id.
    pub native_members: Vec<(String, Settings)>,
}

/// What a template says of a parameter group.
#[derive(Clone, Debug, Default)]
pub struct DeclaredGroup {
    pub family: Option<String>,
    /// `None` unless every value is known.
    pub parameters: Option<BTreeMap<String, String>>,
}

/// What templates tell about the world around a database.
#[derive(Default)]
pub struct Surroundings {
    /// The answers given in advance. A forecast takes whatever else is asked about not to exist.
    pub facts: Facts,
    pub groups: BTreeMap<Group, DeclaredGroup>,
}

#[derive(Debug)]
pub struct Forecast {
    pub plan: Plan,
    /// What only AWS could have told, as clauses such as "AWS offers db.r6g.large".
    pub assumptions: BTreeSet<String>,
}

/// One forecast, as a kind sees it.
pub struct Premises<'a> {
    pub(crate) request: &'a Request,
    pub(crate) name: &'a str,
    pub(crate) sketch: Option<&'a Sketch>,
    pub(crate) groups: &'a BTreeMap<Group, DeclaredGroup>,
    assumptions: BTreeSet<String>,
}

/// What each kind supplies in place of AWS.
pub trait Foreseeable: Kind {
    /// The answers that hold once the deployment has made or changed these groups, whatever AWS shows now.
    fn anticipate(_groups: &BTreeMap<Group, DeclaredGroup>) -> Self::Facts {
        Self::Facts::default()
    }

    /// The database at rest that a sketch stands for.
    fn imagine(premises: &mut Premises<'_>, sketch: &Sketch) -> Self::Live;

    /// Answers one of the kind's open questions, and says whether there was one.
    fn suppose(premises: &mut Premises<'_>, facts: &mut Self::Facts) -> bool;

    /// Names the assumptions that only the finished plan shows to matter.
    fn review(_premises: &mut Premises<'_>, _plan: &Plan) {}
}

/// Plans `request` for the database `name`, which is as `sketch` describes it, or does not exist.
pub fn forecast(request: &Request, name: &str, sketch: Option<&Sketch>, mut around: Surroundings) -> Forecast {
    let premises = Premises { request, name, sketch, groups: &around.groups, assumptions: BTreeSet::new() };
    match request.spec.resource_type.kind {
        KindId::Cluster => forecast_as::<Cluster>(premises, &mut around.facts),
        KindId::Domain => forecast_as::<Domain>(premises, &mut around.facts),
    }
}

fn forecast_as<K: Foreseeable>(mut premises: Premises<'_>, facts: &mut Facts) -> Forecast {
    let Premises { request, name, sketch, .. } = premises;
    let live = sketch.map(|sketch| K::imagine(&mut premises, sketch));
    let journal = Journal::new(Timestamp::UNIX_EPOCH);
    let now = journal.started() + STALE_READ;
    let mut kind_facts = K::Facts::default();
    loop {
        let situation = Situation::<K> { request, name, journal: &journal, now, facts, kind_facts: &kind_facts };
        let plan = crate::plan(&situation, live.as_ref());
        if !suppose_nothing_else_exists(facts) && !K::suppose(&mut premises, &mut kind_facts) {
            let plan = plan.expect("a planner that lacks a fact leaves a question");
            K::review(&mut premises, &plan);
            return Forecast { plan, assumptions: premises.assumptions };
        }
    }
}

fn suppose_nothing_else_exists(facts: &mut Facts) -> bool {
    reply(&mut facts.resources, |_| Vec::new())
        || reply(&mut facts.templates, |_| Declarations::Read(BTreeMap::new()))
        || reply(&mut facts.holders, |_| None)
        || reply(&mut facts.returns, |_| false)
        || reply(&mut facts.keys, |_| None)
        || reply(&mut facts.secrets, |secret| Ok(secret.clone()))
}

/// Answers a lookup's open question, and says whether it had one.
pub(crate) fn reply<Q: Clone + Ord, A>(lookup: &mut Lookup<Q, A>, answer: impl FnOnce(&Q) -> A) -> bool {
    let Some(question) = lookup.open_question() else { return false };
    let answer = answer(&question);
    lookup.answer(question, answer);
    true
}

impl Premises<'_> {
    pub(crate) fn assume(&mut self, clause: impl Into<String>) {
        self.assumptions.insert(clause.into());
    }

    /// Where the sketch has no version, the database is taken to be on the wanted one.
    pub(crate) fn live_version(&self) -> Version {
        let declared = self.sketch.and_then(|sketch| sketch.spec.version()).or(self.request.spec.version());
        declared.cloned().unwrap_or_else(|| Version::new("its version", Vec::new()))
    }

    /// The two ends of the upgrade that the request asks for.
    pub(crate) fn upgrade(&self) -> Option<(Version, Version)> {
        let (live, wanted) = (self.live_version(), self.request.spec.version()?);
        live.against(wanted).is_lt().then(|| (live, wanted.clone()))
    }

    pub(crate) fn database(&self, sketch: &Sketch) -> Database {
        Database {
            name: self.name.into(),
            arn: self.name.into(),
            version: self.live_version(),
            settings: sketch.spec.settings.clone().with(NAME, Some(self.name)),
            tags: self.tags(sketch, self.name, sketch.spec.tags()),
            attributes: BTreeMap::new(),
        }
    }

    /// The tags that an earlier deployment of the sketch left on the database or on one of its parts.
    pub(crate) fn tags(&self, sketch: &Sketch, name: &str, declared: Tags) -> Tags {
        let Some(owner) = sketch.owner.clone() else { return declared };
        let operation = OperationStamp(self.request.operation.0 - 1);
        let origin = if sketch.spec.adopts() { Origin::Adopted } else { Origin::Created };
        tags_for(&Request { owner, operation, ..self.request.clone() }, name, origin, &declared)
    }
}
