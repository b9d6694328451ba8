//! One stack with one database, and faults placed by hand.

use std::time::Duration;

use holdfast_histories::provider;
use holdfast_sim::{Call, Deployment, Durations, Fate, SERVICE_TOKEN, Settings, Simulation, StackStatus};
use holdfast_template::Template;
use serde_json::{Value, json};

pub(super) const STACK: &str = "shop";
pub(super) const NAME: &str = "orders";
pub(super) const STALE: Fate = Fate::Stale(Duration::from_secs(30));

pub(super) struct Bench(pub(super) Simulation);

impl Bench {
    pub(super) fn new() -> Self {
        let durations = Durations::all(Duration::from_secs(10));
        Self(Simulation::new(Settings { durations, stale_reads: true, ..Settings::default() }, provider))
    }

    /// With the template deployed long ago.
    pub(super) fn with(template: &Value) -> Self {
        let mut bench = Self::new();
        assert_eq!(bench.deploy(template), StackStatus::CreateComplete);
        bench.0.wait(Duration::from_hours(1));
        bench
    }

    pub(super) fn deploy(&mut self, template: &Value) -> StackStatus {
        self.0.deploy(deployment(template)).unwrap()
    }

    pub(super) fn fail_to_deploy(&mut self, template: &Value) -> StackStatus {
        self.0.deploy(Deployment { fail_at_the_end: true, ..deployment(template) }).unwrap()
    }

    pub(super) fn intercept(&self, mut fate: impl FnMut(&Call) -> Option<Fate> + Send + 'static) {
        self.0.cloud().intercept(move |call, _| fate(call).unwrap_or(Fate::Proceed));
    }

    /// The next call of this action meets this fate.
    pub(super) fn strike(&self, action: &'static str, fate: Fate) {
        let mut fate = Some(fate);
        self.intercept(move |call| fate.take_if(|_| call.action == action));
    }

    /// The reason of the last request that failed.
    pub(super) fn refusal(&self) -> String {
        self.reason("FAILED")
    }

    /// The reason of the last reply with this status.
    pub(super) fn reason(&self, status: &str) -> String {
        let cloud = self.0.cloud();
        let mut replies =
            cloud.record.requests.iter().flat_map(|it| &it.replies).map(|it| it.body.parse::<Value>().unwrap());
        replies.rfind(|reply| reply["Status"] == status).unwrap()["Reason"].to_string()
    }

    pub(super) fn has_written(&self, action: &str) -> bool {
        self.0.cloud().record.database_writes().any(|call| call.action == action)
    }

    pub(super) fn cluster_field(&self, name: &str) -> Value {
        self.0.cloud().account.rds.cluster(NAME).unwrap().fields[name].clone()
    }
}

pub(super) fn deployment(template: &Value) -> Deployment {
    Deployment::new(STACK, Template::parse(&template.to_string()).unwrap())
}

pub(super) fn cluster(changes: Value) -> Value {
    let properties = json!({
        "DBClusterIdentifier": NAME,
        "Engine": "aurora-postgresql",
        "EngineVersion": "16.8",
        "Instances": [{ "Name": "a", "DBInstanceClass": "db.r6g.large" }],
        "MasterUsername": "app",
        "MasterUserPassword": "first-password",
    });
    template("Custom::RdsCluster", properties, changes)
}

pub(super) fn instance(changes: Value) -> Value {
    let properties = json!({
        "DBInstanceIdentifier": NAME,
        "Engine": "mysql",
        "EngineVersion": "8.0.42",
        "DBInstanceClass": "db.m6g.large",
        "AllocatedStorage": 100,
        "BackupRetentionPeriod": 7,
        "MasterUsername": "app",
        "MasterUserPassword": "first-password",
    });
    template("Custom::RdsInstance", properties, changes)
}

pub(super) fn domain(changes: Value) -> Value {
    template("Custom::OpenSearchDomain", json!({ "DomainName": NAME, "EngineVersion": "OpenSearch_2.19" }), changes)
}

pub(super) fn with_group(mut template: Value) -> Value {
    let properties = json!({ "Description": "d", "Family": "aurora-postgresql16" });
    template["Resources"]["Group"] = json!({ "Type": "AWS::RDS::DBClusterParameterGroup", "Properties": properties });
    template
}

fn template(type_name: &str, mut properties: Value, changes: Value) -> Value {
    properties["ServiceToken"] = SERVICE_TOKEN.into();
    properties.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    json!({ "Resources": { "Database": { "Type": type_name, "Properties": properties } } })
}
