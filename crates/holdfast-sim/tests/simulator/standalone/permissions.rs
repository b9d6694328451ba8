//! What the provider's role may do to standalone instances.

use holdfast_sim::Service;
use serde_json::{Value, json};

use super::{Console, merged, new_instance};

const ARN: &str = "arn:aws:rds:us-east-1:123456789012:db:db";

impl Console {
    fn run_with_role(&mut self, action: &str, parameters: Value) -> Result<Value, String> {
        let answer = self.0.cloud().call_with_role(Service::Rds, action, parameters);
        self.0.settle();
        answer.map_err(|error| error.to_string())
    }
}

/// Calls that change `db`, in an order in which each succeeds.
fn changes() -> [(&'static str, Value); 5] {
    let role = json!({ "RoleArn": "arn:aws:iam::123456789012:role/s3", "FeatureName": "s3Import" });
    [
        ("ModifyDBInstance", json!({ "DBParameterGroupName": "pg13", "OptionGroupName": "default:postgres-13" })),
        ("AddRoleToDBInstance", role.clone()),
        ("RemoveRoleFromDBInstance", role),
        ("CreateDBSnapshot", json!({ "DBSnapshotIdentifier": "first" })),
        ("DeleteDBInstance", json!({ "FinalDBSnapshotIdentifier": "last" })),
    ]
    .map(|(action, parameters)| (action, merged(parameters, json!({ "DBInstanceIdentifier": "db" }))))
}

#[test]
fn the_role_can_do_everything_to_an_instance_with_its_tag() {
    let mut console = Console::new();
    let tagged = json!({ "Tags": [{ "Key": "holdfast:stack-id", "Value": "shop" }] });
    console.run_with_role("CreateDBInstance", new_instance(tagged.clone())).unwrap();
    let replica = json!({ "DBInstanceIdentifier": "a", "SourceDBInstanceIdentifier": "db" });
    console.run_with_role("CreateDBInstanceReadReplica", merged(replica, tagged)).unwrap();
    let keys = json!([{ "SourceArn": ARN, "TargetKmsKeyId": "alias/orders" }]);
    let green = json!({ "BlueGreenDeploymentName": "next", "Source": ARN, "TargetResourceConfigurations": keys });
    for ending in ["DeleteBlueGreenDeployment", "SwitchoverBlueGreenDeployment"] {
        let deployment = console.run_with_role("CreateBlueGreenDeployment", green.clone()).unwrap();
        let id = &deployment["BlueGreenDeployment"]["BlueGreenDeploymentIdentifier"];
        let parameters = json!({ "BlueGreenDeploymentIdentifier": id, "DeleteTarget": true });
        console.run_with_role(ending, parameters).unwrap();
    }
    let copy = json!({ "SourceDBInstanceIdentifier": "db", "TargetDBInstanceIdentifier": "copy", "UseLatestRestorableTime": true });
    console.run_with_role("RestoreDBInstanceToPointInTime", copy).unwrap();
    for (action, parameters) in changes() {
        console.run_with_role(action, parameters).unwrap();
    }
    let restore = json!({ "DBInstanceIdentifier": "back", "DBSnapshotIdentifier": "last" });
    console.run_with_role("RestoreDBInstanceFromDBSnapshot", restore).unwrap();
    let refused = console.run_with_role("DeleteDBSnapshot", json!({ "DBSnapshotIdentifier": "last" }));
    assert!(refused.unwrap_err().starts_with("AccessDenied"));
}

#[test]
fn the_role_cannot_change_or_delete_an_instance_without_its_tag() {
    let mut console = Console::with(json!({}));
    for (action, parameters) in changes() {
        assert!(console.run_with_role(action, parameters).unwrap_err().starts_with("AccessDenied"), "{action}");
    }
}
