//! A cluster that exists as JSON, for tests of what RDS accepts and how it fails.

mod errors;
mod members;
mod restores;
mod settings;

use std::time::Duration;

use holdfast_sim::{Call, Cluster, Deployment, Instance, Service, Settings, Simulation, StackStatus};
use holdfast_template::Template;
use serde_json::{Value, json};

const ROLE: &str = "arn:aws:iam::123456789012:role/monitoring";

/// The stack `shop`, whose one resource is the cluster `orders`.
struct Orders {
    simulation: Simulation,
    /// As last deployed with success.
    properties: Value,
}

/// What became of one deployment.
#[derive(Debug)]
struct Outcome {
    /// The replies, the rollback's included.
    replies: Vec<Value>,
    /// Until the first reply.
    took: Duration,
    /// The writes that AWS accepted.
    writes: Vec<Call>,
    /// The writes that AWS turned down.
    rejected: Vec<Call>,
}

fn members(names: &str, settings: Value) -> Value {
    let member = |name: char| merged(&json!({"Name": name.to_string(), "DBInstanceClass": "db.r6g.large"}), &settings);
    names.chars().map(member).collect()
}

/// `base` with `edits`, of which a null drops the property.
fn merged(base: &Value, edits: &Value) -> Value {
    let mut properties = base.as_object().unwrap().clone();
    properties.extend(edits.as_object().unwrap().clone());
    properties.retain(|_, value| !value.is_null());
    properties.into()
}

impl Orders {
    fn undeployed() -> Self {
        let properties = json!({
            "ServiceToken": {"Fn::ImportValue": "HoldfastServiceToken"},
            "DBClusterIdentifier": "orders", "Engine": "aurora-postgresql", "EngineVersion": "15.4",
            "MasterUsername": "app", "MasterUserPassword": "first-password", "Instances": members("ab", json!({})),
        });
        let settings = Settings { stale_reads: true, ..Settings::default() };
        Self { simulation: holdfast::simulation::with_provider(settings), properties }
    }

    #[track_caller]
    fn with(edits: Value) -> Self {
        let mut orders = Self::undeployed();
        orders.deploy(edits).succeeded();
        orders
    }

    fn deploy(&mut self, edits: Value) -> Outcome {
        let properties = merged(&self.properties, &edits);
        let template = json!({"Resources": {"Database": {"Type": "Custom::RdsCluster", "Properties": properties}}});
        let deployment = Deployment::new("shop", Template::parse(&template.to_string()).unwrap());
        let outcome = self.watch(|simulation| simulation.deploy(deployment).unwrap());
        if outcome.replies[0]["Status"] == "SUCCESS" {
            self.properties = properties;
        }
        outcome
    }

    fn delete(&mut self) -> Outcome {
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
    fn meddle(&mut self, action: &str, parameters: Value) {
        self.simulation.cloud().call(Service::Rds, action, parameters).unwrap();
        self.simulation.settle();
    }

    fn cluster(&self) -> Cluster {
        self.simulation.cloud().account.rds.cluster("orders").unwrap().clone()
    }

    fn member(&self, name: &str) -> Instance {
        self.simulation.cloud().account.rds.instance(&format!("orders-{name}")).unwrap().clone()
    }

    fn outages(&self) -> usize {
        self.simulation.cloud().record.outages.len()
    }
}

impl Outcome {
    #[track_caller]
    fn succeeded(&self) -> &Self {
        assert_eq!(self.replies[0]["Status"], "SUCCESS", "{}", self.replies[0]);
        self
    }

    /// It succeeded, and AWS turned no call down.
    #[track_caller]
    fn went_smoothly(&self) -> &Self {
        assert_eq!(self.succeeded().rejected, []);
        self
    }

    #[track_caller]
    fn failed(&self, words: &str) -> &Self {
        let reply = &self.replies[0];
        assert!(reply["Status"] == "FAILED" && reply["Reason"].as_str().unwrap().contains(words), "{reply}");
        self
    }

    /// It failed, and sent no write at all.
    #[track_caller]
    fn refused(&self, words: &str) -> &Self {
        assert_eq!((&self.failed(words).writes, &self.rejected), (&vec![], &vec![]));
        self
    }

    #[track_caller]
    fn within(&self, minutes: u64) -> &Self {
        assert!(self.took < Duration::from_mins(minutes), "it took {:?}", self.took);
        self
    }

    fn count(&self, action: &str) -> usize {
        self.writes.iter().filter(|call| call.action == action).count()
    }

    /// The attribute `Notes` of the last reply.
    fn notes(&self) -> &str {
        self.replies.last().unwrap()["Data"]["Notes"].as_str().unwrap()
    }
}
