//! Standalone instances of RDS.

mod blue_green;
mod lifecycle;
mod permissions;
mod replicas;
mod storage;
mod upgrades;

use holdfast_sim::{OutageCause, Service, Simulation};
use serde_json::{Value, json};

use crate::idle_simulation;

const COMBINATION: Result<(), &str> = Err("InvalidParameterCombination");

fn merged(mut base: Value, changes: Value) -> Value {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    base
}

fn mysql() -> Value {
    json!({ "Engine": "mysql", "EngineVersion": "8.0.39" })
}

fn new_instance(changes: Value) -> Value {
    let base = json!({
        "DBInstanceIdentifier": "db", "Engine": "postgres", "EngineVersion": "13.15", "DBInstanceClass": "db.m6g.large",
        "AllocatedStorage": 100, "StorageType": "gp3", "MasterUsername": "app", "MasterUserPassword": "password",
    });
    merged(base, changes)
}

/// An account that a test works on by hand. Calls give the error's code.
struct Console(Simulation);

impl Console {
    /// With the parameter groups `pg13` and `pg16`, and the option groups `my80` and `my84`.
    fn new() -> Self {
        let mut console = Self(idle_simulation());
        for (name, family) in [("pg13", "postgres13"), ("pg16", "postgres16")] {
            let group = json!({ "DBParameterGroupName": name, "DBParameterGroupFamily": family });
            console.run("CreateDBParameterGroup", group).unwrap();
        }
        for (name, major) in [("my80", "8.0"), ("my84", "8.4")] {
            let group = json!({ "OptionGroupName": name, "EngineName": "mysql", "MajorEngineVersion": major });
            console.run("CreateOptionGroup", group).unwrap();
        }
        console
    }

    /// Also with an instance `db`.
    fn with(changes: Value) -> Self {
        let mut console = Self::new();
        console.run("CreateDBInstance", new_instance(changes)).unwrap();
        console
    }

    fn call(&self, action: &str, parameters: Value) -> Result<Value, &'static str> {
        self.0.cloud().call(Service::Rds, action, parameters).map_err(|error| error.code)
    }

    /// Calls, and waits until nothing is left to happen.
    fn run(&mut self, action: &str, parameters: Value) -> Result<(), &'static str> {
        self.call(action, parameters)?;
        self.0.settle();
        Ok(())
    }

    fn start_modifying(&self, id: &str, changes: Value) -> Result<(), &'static str> {
        let base = json!({ "DBInstanceIdentifier": id, "ApplyImmediately": true, "AllowMajorVersionUpgrade": true });
        self.call("ModifyDBInstance", merged(base, changes)).map(drop)
    }

    fn modify(&mut self, id: &str, changes: Value) -> Result<(), &'static str> {
        self.start_modifying(id, changes).inspect(|()| self.0.settle())
    }

    fn replicate(&mut self, id: &str, changes: Value) -> Result<(), &'static str> {
        let base = json!({ "DBInstanceIdentifier": id, "SourceDBInstanceIdentifier": "db" });
        self.run("CreateDBInstanceReadReplica", merged(base, changes))
    }

    fn describe(&self, id: &str) -> Value {
        self.call("DescribeDBInstances", json!({ "DBInstanceIdentifier": id })).unwrap()["DBInstances"][0].take()
    }

    /// The values at these JSON pointers, with a space between them. A missing one is `-`.
    fn shown(&self, id: &str, pointers: &[&str]) -> String {
        let described = self.describe(id);
        let text = |pointer: &&str| match described.pointer(&format!("/{pointer}")) {
            None | Some(Value::Null) => "-".to_owned(),
            Some(Value::String(text)) => text.clone(),
            Some(other) => other.to_string(),
        };
        Vec::from_iter(pointers.iter().map(text)).join(" ")
    }

    fn events(&self, id: &str) -> String {
        let source = json!({ "SourceType": "db-instance", "SourceIdentifier": id, "Duration": 1440 });
        self.call("DescribeEvents", source).unwrap().to_string()
    }

    fn outages(&self) -> Vec<OutageCause> {
        self.0.cloud().record.outages.iter().map(|outage| outage.cause).collect()
    }
}
