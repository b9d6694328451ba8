//! A request, a live database and a small account, which answers whatever the planner asks.

use std::collections::BTreeMap;

use holdfast_core::cluster::{self, Cluster, Hop, Member, Release, SourceId, Status, is_major_upgrade};
use holdfast_core::domain::{self, Domain};
use holdfast_core::ownership::{Origin, Owner, tags_for};
use holdfast_core::stack::{Declarations, Declared, Listed, OperationStamp, StackId};
use holdfast_core::{
    Database, Departure, Facts, Intent, Journal, Kind, Lookup, NAME, Next, Plan, Request, ResourceType, Situation,
    Spec, Tags, Version, plan,
};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value as Json, json};

pub(crate) const EARLIER: OperationStamp = OperationStamp(1000);
pub(crate) const RUNNING: OperationStamp = OperationStamp(2000);

/// Each version, and where it can go.
const POSTGRESQL: &[(&str, &[&str])] = &[
    ("11.9", &["11.21"]),
    ("11.21", &["12.22", "15.4"]),
    ("12.22", &["16.8"]),
    ("15.4", &["15.10", "15.12", "16.1"]),
    ("15.10", &["15.12", "16.8", "16.10"]),
    ("15.12", &["16.10"]),
    ("16.1", &["16.8"]),
    ("16.8", &["16.10"]),
    ("16.10", &[]),
];
const OPENSEARCH: &[(&str, &[&str])] = &[
    ("Elasticsearch_7.10", &["OpenSearch_1.3"]),
    ("OpenSearch_1.3", &["OpenSearch_2.9", "OpenSearch_2.19"]),
    ("OpenSearch_2.9", &["OpenSearch_2.19"]),
];

pub(crate) struct Scene<K: Kind> {
    pub request: Request,
    pub live: Option<K::Live>,
    pub journal: Journal,
    pub now: Timestamp,
    /// By stack: what it lists, and what its template declares.
    pub stacks: BTreeMap<StackId, (Vec<Listed>, Declarations)>,
    /// Every other stack is in a deployment that can be rolled back.
    pub are_others_deploying: bool,
    /// The status of every snapshot that is asked for.
    pub snapshot: Option<&'static str>,
    pub events: Vec<String>,
    pub history: Vec<domain::Attempt>,
    deployed: Json,
}

pub(crate) fn stack(name: &str) -> StackId {
    StackId::new(format!("arn:aws:cloudformation:eu-west-1:123456789012:stack/{name}/0a1b"))
}

pub(crate) fn member(name: &str, class: &str) -> Json {
    json!({"Name": name, "DBInstanceClass": class})
}

/// `base` with `edits`, of which a null drops the property.
fn edited(base: &Json, edits: Json) -> Json {
    let mut properties = base.as_object().unwrap().clone();
    properties.extend(edits.as_object().unwrap().clone());
    properties.retain(|_, value| !value.is_null());
    properties.into()
}

/// A cluster that an earlier operation created, about to get an Update that edits nothing.
pub(crate) fn cluster(edits: Json) -> Scene<Cluster> {
    let base = json!({
        "DBClusterIdentifier": "orders", "Engine": "aurora-postgresql", "EngineVersion": "15.4",
        "MasterUsername": "app", "MasterUserPassword": "first-password", "BackupRetentionPeriod": 7,
        "Instances": [member("a", "db.large"), member("b", "db.large")],
    });
    let mut scene = Scene::<Cluster>::new("Custom::RdsCluster", edited(&base, edits));
    let spec = &scene.request.spec;
    let members = cluster::declared_members(spec, "orders").into_iter().enumerate().map(|(index, declared)| Member {
        arn: format!("arn:aws:rds:::db:{}", declared.id),
        status: Status::new("available"),
        is_writer: index == 0,
        settings: declared.settings.clone(),
        tags: scene.tags_of(&declared.id, Origin::Created, EARLIER),
        has_pending_changes: false,
        cluster_group_needs_reboot: false,
        own_group_needs_reboot: false,
        id: declared.id,
    });
    scene.live = Some(cluster::Live {
        members: members.collect(),
        database: scene.database(),
        status: Status::new("available"),
        pending: cluster::Pending::default(),
        unsupported: None,
        has_cross_region_replica: false,
        deployment: None,
        foreign_deployment: None,
    });
    scene
}

pub(crate) fn domain(edits: Json) -> Scene<Domain> {
    let base = json!({"DomainName": "orders", "EngineVersion": "OpenSearch_2.9"});
    let mut scene = Scene::<Domain>::new("Custom::OpenSearchDomain", edited(&base, edits));
    scene.live = Some(domain::Live { database: scene.database(), phase: domain::Phase::Active, change: None });
    scene
}

impl<K: Answering> Scene<K> {
    fn new(type_name: &str, deployed: Json) -> Self {
        let spec = ResourceType::named(type_name).unwrap().parse(&deployed);
        assert_eq!(spec.problems, []);
        let started = Timestamp::from_second(1_800_000_000).unwrap();
        Self {
            request: Request {
                id: "request-1".into(),
                owner: Owner { stack: stack("shop"), logical_id: "Database".into() },
                operation: RUNNING,
                stack_tags: Tags::new(),
                physical_id: Some("orders".into()),
                intent: Intent::Update { previous: spec.clone() },
                spec,
            },
            live: None,
            journal: Journal::new(started),
            now: started + SignedDuration::from_mins(2),
            stacks: BTreeMap::new(),
            are_others_deploying: false,
            snapshot: None,
            events: Vec::new(),
            history: Vec::new(),
            deployed,
        }
    }

    fn database(&self) -> Database {
        let spec = &self.request.spec;
        let mut tags = self.tags_of("orders", Origin::Created, EARLIER);
        tags.extend(spec.tags());
        Database {
            name: "orders".into(),
            arn: "arn:aws:service:::orders".into(),
            version: spec.version().unwrap().clone(),
            settings: spec.settings.clone().with(NAME, Some("orders")),
            tags,
            attributes: BTreeMap::new(),
        }
    }

    /// The tags that this resource writes in a given operation.
    pub(crate) fn tags_of(&self, name: &str, origin: Origin, operation: OperationStamp) -> Tags {
        tags_for(&Request { operation, ..self.request.clone() }, name, origin, &Tags::new())
    }

    fn spec(&self, edits: Json) -> Spec {
        self.request.spec.resource_type.parse(&edited(&self.deployed, edits))
    }

    pub(crate) fn live(&mut self) -> &mut K::Live {
        self.live.as_mut().unwrap()
    }

    pub(crate) fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    pub(crate) fn update(mut self, edits: Json) -> Self {
        self.request.spec = self.spec(edits);
        self
    }

    pub(crate) fn create(mut self, edits: Json) -> Self {
        (self.request.intent, self.request.physical_id) = (Intent::Create, None);
        self.update(edits)
    }

    /// The live database is as deployed, and the update being undone went from `restored` to `failed`.
    pub(crate) fn roll_back(mut self, restored: Json, failed: Json) -> Self {
        self.request.intent = Intent::Rollback { failed: self.spec(failed) };
        self.update(restored)
    }

    pub(crate) fn delete(mut self, departure: Departure) -> Self {
        self.request.intent = Intent::Delete(departure);
        self
    }

    /// Lists a resource in a stack. `policy` is `None` if it has left the template.
    pub(crate) fn listing(
        mut self,
        stack: StackId,
        [logical_id, type_name, physical_id]: [&str; 3],
        policy: Option<&str>,
    ) -> Self {
        let (listed, template) = self.stacks.entry(stack).or_insert((Vec::new(), Declarations::Read(BTreeMap::new())));
        listed.push(Listed {
            logical_id: logical_id.into(),
            type_name: type_name.into(),
            physical_id: physical_id.into(),
        });
        if let (Some(policy), Declarations::Read(declared)) = (policy, template) {
            declared.insert(logical_id.into(), Declared { is_retained: policy == "Retain", ..Declared::default() });
        }
        self
    }

    pub(crate) fn plan(&self) -> Plan {
        let (mut facts, mut kind_facts) = (Facts::default(), K::Facts::default());
        loop {
            let (request, journal, now) = (&self.request, &self.journal, self.now);
            let situation =
                Situation::<K> { request, name: "orders", journal, now, facts: &facts, kind_facts: &kind_facts };
            let planned = plan(&situation, self.live.as_ref());
            if !self.answer(&mut facts) && !K::answer(self, &mut kind_facts) {
                return planned.unwrap();
            }
        }
    }

    fn answer(&self, facts: &mut Facts) -> bool {
        let holds = |listed: &[Listed], id: &str| listed.iter().any(|each| each.physical_id == id);
        fill(&mut facts.resources, |id| self.stacks.get(id).map(|it| it.0.clone()).unwrap_or_default())
            || fill(&mut facts.templates, |id| {
                self.stacks.get(id).map_or(Declarations::Read(BTreeMap::new()), |it| it.1.clone())
            })
            || fill(&mut facts.holders, |id| {
                self.stacks.iter().find(|(_, it)| holds(&it.0, id)).map(|(stack, _)| stack.clone())
            })
            || fill(&mut facts.returns, |_| self.are_others_deploying)
            || fill(&mut facts.keys, |alias| Some(format!("arn:aws:kms:::key/{}", alias.trim_start_matches("alias/"))))
            || fill(&mut facts.secrets, |secret| Ok(secret.clone()))
    }

    /// The actions, in words. None means that the request is done.
    #[track_caller]
    pub(crate) fn actions(&self) -> Vec<String> {
        match self.plan().next {
            Next::Act(actions) => actions.iter().map(ToString::to_string).collect(),
            Next::Done => Vec::new(),
            other => panic!("expected actions, got {other:?}"),
        }
    }

    /// Asserts one action for each of `beginnings`, in order.
    #[track_caller]
    pub(crate) fn does(&self, beginnings: &[&str]) {
        let actions = self.actions();
        let fits = actions.len() == beginnings.len() && actions.iter().zip(beginnings).all(|(a, b)| a.starts_with(b));
        assert!(fits, "expected {beginnings:#?}, got {actions:#?}");
    }

    #[track_caller]
    pub(crate) fn is_refused(&self, words: &[&str]) {
        let Next::Refuse(refusals) = self.plan().next else { panic!("expected a refusal, got {:?}", self.plan().next) };
        assert_mentions(&refusals.iter().map(ToString::to_string).collect::<String>(), words);
    }

    #[track_caller]
    pub(crate) fn fails(&self, words: &[&str]) {
        let Next::Fail(reason) = self.plan().next else { panic!("expected a failure, got {:?}", self.plan().next) };
        assert_mentions(&reason, words);
    }

    #[track_caller]
    pub(crate) fn waits(&self, words: &[&str]) {
        let Next::Wait(waiting) = self.plan().next else { panic!("expected a wait, got {:?}", self.plan().next) };
        assert_mentions(&waiting.reason, words);
    }

    /// Asserts that the request is done, with a note.
    #[track_caller]
    pub(crate) fn only_notes(&self, words: &[&str]) {
        self.does(&[]);
        assert_mentions(&self.plan().notes.join(" "), words);
    }
}

#[track_caller]
pub(crate) fn assert_mentions(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.contains(word), "{word:?} is not in {text:?}");
    }
}

fn fill<Q: Clone + Ord, A>(lookup: &mut Lookup<Q, A>, answer: impl FnOnce(&Q) -> A) -> bool {
    lookup.open_question().map(|question| lookup.answer(question.clone(), answer(&question))).is_some()
}

pub(crate) trait Answering: Kind {
    fn answer(scene: &Scene<Self>, facts: &mut Self::Facts) -> bool;
}

impl Answering for Cluster {
    /// A group's name ends in its major version, and `db.old` is offered up to version 12.
    fn answer(scene: &Scene<Self>, facts: &mut cluster::Facts) -> bool {
        let major = |version: &Version| version.as_str()[..2].to_owned();
        let release = |(text, targets): &(&str, &[&str])| {
            let version = cluster::live_version(text);
            let hop = |to| Hop { is_major: is_major_upgrade(&version, &to), to };
            let hops = targets.iter().map(|to| hop(cluster::live_version(to))).collect();
            Release { family: format!("postgresql{}", major(&version)), hops, version }
        };
        let source = |status| cluster::Source {
            status: Status::new(status),
            engine: "aurora-postgresql".into(),
            version: cluster::live_version("15.4"),
            master_username: Some("app".into()),
            is_encrypted: true,
        };
        fill(&mut facts.releases, |catalogue| {
            let is_asked =
                |release: &Release| catalogue.version.as_ref().is_none_or(|it| release.version.satisfies(it));
            POSTGRESQL.iter().map(release).filter(is_asked).collect()
        }) || fill(&mut facts.offers, |offer| offer.class != "db.old" || major(&offer.version).as_str() <= "12")
            || fill(&mut facts.families, |group| Some(format!("postgresql{}", &group.name[group.name.len() - 2..])))
            || fill(&mut facts.parameters, |_| BTreeMap::from([("rds.logical_replication".into(), "1".into())]))
            || fill(&mut facts.sources, |id| scene.snapshot.filter(|_| matches!(id, SourceId::Snapshot(_))).map(source))
            || fill(&mut facts.events, |_| scene.events.clone())
            || fill(&mut facts.instances, |id| (id == "taken").then_some(None))
    }
}

impl Answering for Domain {
    fn answer(scene: &Scene<Self>, facts: &mut domain::Facts) -> bool {
        let entry = |(from, to): &(&str, &[&str])| {
            (domain::live_version(from), to.iter().map(|it| domain::live_version(it)).collect())
        };
        fill(&mut facts.targets, |_| OPENSEARCH.iter().map(entry).collect())
            || fill(&mut facts.history, |()| scene.history.clone())
            || fill(&mut facts.rejections, |_| vec!["The subnets are full.".into()])
    }
}
