//! A database that exists as JSON, and what becomes of each edit to it.

use std::time::Duration;

use holdfast_sim::{Call, Deployment, Service, Settings, Simulation, StackStatus, Standalone};
use holdfast_template::Template;
use serde_json::{Value, json};

/// The stack `shop`, whose resource `Database` is the cluster or the instance `orders`.
pub(crate) struct Orders {
    pub simulation: Simulation,
    type_name: &'static str,
    /// As last deployed with success.
    pub properties: Value,
    /// The stack's other resources.
    pub others: Value,
}

/// What became of one deployment.
#[derive(Debug)]
pub(crate) struct Outcome {
    /// The replies, the rollback's included.
    pub replies: Vec<Value>,
    /// Until the first reply.
    pub took: Duration,
    /// The writes that AWS accepted.
    pub writes: Vec<Call>,
    /// The writes that AWS turned down.
    pub rejected: Vec<Call>,
}

pub(crate) fn members(names: &str, settings: Value) -> Value {
    let member = |name: char| merged(&json!({"Name": name.to_string(), "DBInstanceClass": "db.r6g.large"}), &settings);
    names.chars().map(member).collect()
}

/// `base` with `edits`, of which a null drops the property.
pub(crate) fn merged(base: &Value, edits: &Value) -> Value {
    let mut properties = base.as_object().unwrap().clone();
    properties.extend(edits.as_object().unwrap().clone());
    properties.retain(|_, value| !value.is_null());
    properties.into()
}

impl Orders {
    fn new(type_name: &'static str, properties: &Value) -> Self {
        let shared = json!({
            "ServiceToken": {"Fn::ImportValue": "HoldfastServiceToken"},
            "MasterUsername": "app", "MasterUserPassword": "first-password",
        });
        let simulation = holdfast::simulation::with_provider(Settings { stale_reads: true, ..Settings::default() });
        Self { simulation, type_name, properties: merged(&shared, properties), others: json!({}) }
    }

    /// A cluster with the members `a` and `b`.
    pub(crate) fn undeployed() -> Self {
        let properties = json!({
            "DBClusterIdentifier": "orders", "Engine": "aurora-postgresql", "EngineVersion": "15.4",
            "Instances": members("ab", json!({})),
        });
        Self::new("Custom::RdsCluster", &properties)
    }

    pub(crate) fn undeployed_instance() -> Self {
        let properties = json!({
            "DBInstanceIdentifier": "orders", "Engine": "postgres", "EngineVersion": "15.4",
            "DBInstanceClass": "db.r6g.large", "AllocatedStorage": 100,
        });
        Self::new("Custom::RdsInstance", &properties)
    }

    #[track_caller]
    pub(crate) fn with(edits: Value) -> Self {
        let mut orders = Self::undeployed();
        orders.deploy(edits).succeeded();
        orders
    }

    #[track_caller]
    pub(crate) fn instance(edits: Value) -> Self {
        let mut orders = Self::undeployed_instance();
        orders.deploy(edits).went_smoothly();
        orders
    }

    pub(crate) fn deploy(&mut self, edits: Value) -> Outcome {
        let deployment = self.deployment(&edits);
        let outcome = self.watch(|simulation| simulation.deploy(deployment).unwrap());
        if outcome.replies[0]["Status"] == "SUCCESS" {
            self.properties = merged(&self.properties, &edits);
        }
        outcome
    }

    /// The database succeeds, another resource fails after it, and the rollback succeeds.
    #[track_caller]
    pub(crate) fn deploy_and_roll_back(&mut self, edits: Value) -> Outcome {
        let mut deployment = self.deployment(&edits);
        deployment.fail_at_the_end = true;
        let outcome = self.watch(|simulation| simulation.deploy(deployment).unwrap());
        assert!(matches!(&outcome.replies[..], [_, _]), "{:#?}", outcome.replies);
        assert!(outcome.replies.iter().all(|reply| reply["Status"] == "SUCCESS"), "{:#?}", outcome.replies);
        outcome
    }

    fn deployment(&self, edits: &Value) -> Deployment {
        let database = json!({"Database": {"Type": self.type_name, "Properties": merged(&self.properties, edits)}});
        let template = json!({"Resources": merged(&database, &self.others)});
        Deployment::new("shop", Template::parse(&template.to_string()).unwrap())
    }

    pub(crate) fn delete(&mut self) -> Outcome {
        self.watch(|simulation| simulation.delete("shop").unwrap())
    }

    fn watch(&mut self, operation: impl FnOnce(&mut Simulation) -> StackStatus) -> Outcome {
        let (requests, calls) = {
            let record = &self.simulation.cloud().record;
            (record.requests.len(), record.calls.len())
        };
        operation(&mut self.simulation);
        let record = &self.simulation.cloud().record;
        let requests = &record.requests[requests..];
        let writes = |is_accepted| {
            let served = record.calls[calls..].iter().filter(|served| served.error.is_none() == is_accepted);
            served.map(|served| served.call.clone()).filter(|it| it.service == Service::Rds && it.is_write()).collect()
        };
        Outcome {
            replies: requests.iter().map(|request| request.replies[0].body.parse().unwrap()).collect(),
            took: requests[0].replies[0].at - requests[0].at,
            writes: writes(true),
            rejected: writes(false),
        }
    }

    /// A call from outside the stack, and its effects.
    #[track_caller]
    pub(crate) fn meddle(&mut self, action: &str, parameters: Value) {
        self.simulation.cloud().call(Service::Rds, action, parameters).unwrap();
        self.simulation.settle();
    }

    /// The database `orders`, if it is a standalone instance, or one of its replicas.
    #[track_caller]
    pub(crate) fn standalone(&self, id: &str) -> Standalone {
        self.simulation.cloud().account.rds.standalone(id).unwrap().clone()
    }

    /// The ids of all instances in the account, whether members, sources or replicas.
    pub(crate) fn instance_ids(&self) -> Vec<String> {
        let mut ids = Vec::from_iter(self.simulation.cloud().account.rds.instances().map(|it| it.id.clone()));
        ids.sort();
        ids
    }

    pub(crate) fn outages(&self) -> usize {
        self.simulation.cloud().record.outages.len()
    }
}

impl Outcome {
    #[track_caller]
    pub(crate) fn succeeded(&self) -> &Self {
        assert_eq!(self.replies[0]["Status"], "SUCCESS", "{}", self.replies[0]);
        self
    }

    /// It succeeded, and AWS turned no call down.
    #[track_caller]
    pub(crate) fn went_smoothly(&self) -> &Self {
        assert_eq!(self.succeeded().rejected, []);
        self
    }

    #[track_caller]
    pub(crate) fn failed(&self, words: &str) -> &Self {
        let reply = &self.replies[0];
        assert!(reply["Status"] == "FAILED" && reply["Reason"].as_str().unwrap().contains(words), "{reply}");
        self
    }

    /// It failed, and sent no write at all.
    #[track_caller]
    pub(crate) fn refused(&self, words: &str) -> &Self {
        assert_eq!((&self.failed(words).writes, &self.rejected), (&vec![], &vec![]));
        self
    }

    #[track_caller]
    pub(crate) fn within(&self, minutes: u64) -> &Self {
        assert!(self.took < Duration::from_mins(minutes), "it took {:?}", self.took);
        self
    }

    pub(crate) fn count(&self, action: &str) -> usize {
        self.writes.iter().filter(|call| call.action == action).count()
    }

    /// Each accepted write as its action and the instance that it names, if any. Tags are left out.
    pub(crate) fn steps(&self) -> Vec<String> {
        let step = |call: &Call| match call.parameters["DBInstanceIdentifier"].as_str() {
            Some(instance) => format!("{} {instance}", call.action),
            None => call.action.clone(),
        };
        self.writes.iter().filter(|call| !call.action.contains("Tags")).map(step).collect()
    }

    /// An attribute of the first reply.
    #[track_caller]
    pub(crate) fn attribute(&self, name: &str) -> &str {
        self.replies[0]["Data"][name].as_str().unwrap()
    }

    #[track_caller]
    pub(crate) fn noted(&self, words: &str) -> &Self {
        assert!(self.notes().contains(words), "{}", self.notes());
        self
    }

    /// The attribute `Notes` of the last reply.
    pub(crate) fn notes(&self) -> &str {
        self.replies.last().unwrap()["Data"]["Notes"].as_str().unwrap()
    }
}
