use holdfast_sim::OutageCause;
use serde_json::{Value, json};

use super::{Console, merged, mysql};

fn arn(id: &str) -> String {
    format!("arn:aws:rds:us-east-1:123456789012:db:{id}")
}

fn key_for(id: &str) -> Value {
    json!({ "SourceArn": arn(id), "TargetKmsKeyId": "alias/aws/rds" })
}

impl Console {
    /// Builds a green of `db`, and gives the deployment.
    fn build_green(&mut self, changes: Value) -> Result<Value, &'static str> {
        let base = json!({ "BlueGreenDeploymentName": "next", "Source": arn("db") });
        let mut answer = self.call("CreateBlueGreenDeployment", merged(base, changes))?;
        self.0.settle();
        Ok(answer["BlueGreenDeployment"].take())
    }
}

#[test]
fn a_green_can_be_newer_smaller_and_encrypted_and_takes_the_names_of_blue() {
    let mut console = Console::with(mysql());
    for id in ["a", "b"] {
        console.replicate(id, json!({})).unwrap();
    }
    let keys = [key_for("db"), key_for("a")];
    let changes =
        json!({ "TargetEngineVersion": "8.4.6", "TargetAllocatedStorage": 50, "TargetResourceConfigurations": keys });
    let deployment = console.build_green(changes).unwrap();
    let green = deployment["Target"].as_str().unwrap();
    assert_eq!(console.shown(green, &["ReadReplicaSourceDBInstanceIdentifier"]), "db");
    console.run("SwitchoverBlueGreenDeployment", deployment).unwrap();

    let fields = ["EngineVersion", "AllocatedStorage", "StorageEncrypted", "ReadReplicaSourceDBInstanceIdentifier"];
    assert_eq!(
        ["db", "a", "b", "db-old1", "a-old1"].map(|id| console.shown(id, &fields)),
        ["8.4.6 50 true -", "8.4.6 50 true db", "8.4.6 50 false db", "8.0.39 100 false -", "8.0.39 100 false db-old1"]
    );
    assert_eq!(console.outages(), [OutageCause::Switchover]);
    let account = &console.0.cloud().account;
    let [green, blue] = ["db", "db-old1"].map(|id| account.rds.standalone(id).unwrap());
    assert_eq!((green.data, green.key()), (blue.data, account.kms.resolve("alias/aws/rds").as_deref()));
}

#[test]
fn a_source_must_meet_the_prerequisites() {
    for (source, version) in [
        (json!({ "BackupRetentionPeriod": 0 }), "13.20"),
        (json!({ "MasterUserPassword": null, "ManageMasterUserPassword": true }), "13.20"),
        (json!({}), "16.8"),
        (merged(mysql(), json!({ "OptionGroupName": "my80" })), "8.4.6"),
    ] {
        let built = Console::with(source.clone()).build_green(json!({ "TargetEngineVersion": version }));
        assert_eq!(built, Err("SourceDatabaseNotSupportedFault"), "{source}");
    }
}

#[test]
fn postgresql_takes_a_major_upgrade_once_logical_replication_is_in_effect() {
    let mut console = Console::with(json!({ "DBParameterGroupName": "pg13" }));
    let on = json!([{ "ParameterName": "rds.logical_replication", "ParameterValue": "1" }]);
    console.run("ModifyDBParameterGroup", json!({ "DBParameterGroupName": "pg13", "Parameters": on })).unwrap();
    let set =
        console.call("DescribeDBParameters", json!({ "DBParameterGroupName": "pg13", "Source": "user" })).unwrap();
    assert_eq!(set["Parameters"][0]["ParameterValue"], "1");
    let major = json!({ "TargetEngineVersion": "16.8", "TargetDBParameterGroupName": "pg16" });
    assert_eq!(console.build_green(major.clone()), Err("SourceDatabaseNotSupportedFault"));
    console.run("RebootDBInstance", json!({ "DBInstanceIdentifier": "db" })).unwrap();
    let deployment = console.build_green(major).unwrap();
    let fields =
        ["EngineVersion", "DBParameterGroups/0/DBParameterGroupName", "DBParameterGroups/0/ParameterApplyStatus"];
    assert_eq!(console.shown(deployment["Target"].as_str().unwrap(), &fields), "16.8 pg16 in-sync");
}

#[test]
fn a_refused_or_deleted_green_leaves_only_blue() {
    let mut console = Console::with(json!({}));
    console.replicate("a", json!({})).unwrap();
    console.0.cloud().account.rds.standalone_mut("a").unwrap().storage.used = 45;
    for (changes, code) in [
        (json!({ "TargetAllocatedStorage": 50 }), "InvalidParameterCombination"),
        (json!({ "TargetDBParameterGroupName": "pg16" }), "InvalidParameterCombination"),
        (json!({ "TargetResourceConfigurations": [key_for("db"), key_for("db")] }), "InvalidParameterValue"),
        (json!({ "TargetResourceConfigurations": [key_for("other")] }), "InvalidParameterValue"),
    ] {
        assert_eq!(console.build_green(changes), Err(code));
    }
    let deployment = console.build_green(json!({ "TargetDBParameterGroupName": "pg13" })).unwrap();
    let green = deployment["Target"].as_str().unwrap();
    assert_eq!(console.shown(green, &["DBParameterGroups/0/DBParameterGroupName"]), "pg13");
    let delete = json!({ "DBInstanceIdentifier": "a", "SkipFinalSnapshot": true });
    assert_eq!(console.run("DeleteDBInstance", delete), Err("InvalidDBInstanceState"));
    console.run("DeleteBlueGreenDeployment", merged(deployment, json!({ "DeleteTarget": true }))).unwrap();
    assert_eq!(Vec::from_iter(console.0.cloud().account.rds.instances().map(|it| it.id.as_str())), ["db", "a"]);
}
