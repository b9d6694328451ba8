//! Planning without AWS: an earlier spec stands in for the live database, and templates answer the questions.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::ownership::{Origin, tags_for};
use super::{Kind, Plan, Request, Situation};
use crate::model::stack::{Declarations, OperationStamp};
use crate::model::{Database, Facts, Group, Journal, Lookup, Occasion, Owner, Settings, Tags, Version};
use crate::properties::{NAME, Spec};

/// A database as a template describes it.
#[derive(Clone, Debug)]
pub struct DeclaredDatabase {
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
    /// The database as the old template declares it. `None` if it is new.
    pub(crate) old: Option<&'a DeclaredDatabase>,
    pub(crate) groups: &'a BTreeMap<Group, DeclaredGroup>,
    assumptions: BTreeSet<String>,
}

/// What each kind supplies in place of AWS.
pub trait Foreseeable: Kind {
    /// The answers that hold once the deployment has made or changed these groups, whatever AWS shows now.
    fn anticipate(_groups: &BTreeMap<Group, DeclaredGroup>) -> Self::Facts {
        Self::Facts::default()
    }

    /// The database at rest that a declaration stands for.
    fn assumed_live(premises: &mut Premises<'_>, old: &DeclaredDatabase) -> Self::Live;

    #[deprecated = "renamed to `assumed_live`"]
    #[doc(hidden)]
    fn imagine(premises: &mut Premises<'_>, old: &DeclaredDatabase) -> Self::Live {
        Self::assumed_live(premises, old)
    }

    /// Answers one of the kind's open questions, and says whether there was one.
    fn suppose(premises: &mut Premises<'_>, facts: &mut Self::Facts) -> bool;

    /// Names the assumptions that only the finished plan shows to matter.
    fn review(_premises: &mut Premises<'_>, _plan: &Plan) {}
}

pub(crate) fn forecast_as<K: Foreseeable>(
    request: &Request,
    name: &str,
    old: Option<&DeclaredDatabase>,
    around: Surroundings,
) -> Forecast {
    let Surroundings { mut facts, groups } = around;
    facts.occasion = Occasion::Forecast;
    let mut premises = Premises { request, name, old, groups: &groups, assumptions: BTreeSet::new() };
    let live = old.map(|old| K::assumed_live(&mut premises, old));
    let now = Timestamp::UNIX_EPOCH;
    let journal = Journal::caught_up(now);
    let mut kind_facts = K::Facts::default();
    loop {
        let situation =
            Situation::<K> { request, name, journal: &journal, now, facts: &facts, kind_facts: &kind_facts };
        let plan = super::plan(&situation, live.as_ref());
        if !suppose_nothing_else_exists(&mut facts) && !K::suppose(&mut premises, &mut kind_facts) {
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
        || reply(&mut facts.dependents, |_| false)
        || reply(&mut facts.keys, |_| None)
        || reply(&mut facts.key_deletions, |_| false)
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

    /// Where the old template has no version, the database is taken to be on the wanted one.
    pub(crate) fn live_version(&self) -> Version {
        let declared = self.old.and_then(|old| old.spec.version()).or(self.request.spec.version());
        declared.cloned().unwrap_or_else(|| Version::new("its version", Vec::new()))
    }

    /// The two ends of the upgrade that the request asks for.
    pub(crate) fn upgrade(&self) -> Option<(Version, Version)> {
        let (live, wanted) = (self.live_version(), self.request.spec.version()?);
        live.against(wanted).is_lt().then(|| (live, wanted.clone()))
    }

    pub(crate) fn database(&self, old: &DeclaredDatabase) -> Database {
        Database {
            name: self.name.into(),
            arn: self.name.into(),
            version: self.live_version(),
            settings: old.spec.settings.clone().with(NAME, Some(self.name)),
            tags: self.tags(old, self.name, old.spec.tags()),
            attributes: BTreeMap::new(),
        }
    }

    /// The tags that an earlier deployment of `old` left on the database or on one of its parts.
    pub(crate) fn tags(&self, old: &DeclaredDatabase, name: &str, declared: Tags) -> Tags {
        let Some(owner) = old.owner.clone() else { return declared };
        let operation = OperationStamp(self.request.operation.0 - 1);
        let origin = if old.spec.adopts() { Origin::Adopted } else { Origin::Created };
        tags_for(&Request { owner, operation, ..self.request.clone() }, name, origin, &declared)
    }
}
