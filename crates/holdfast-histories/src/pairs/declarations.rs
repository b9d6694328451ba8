//! What each kind of database looks like in a template.

use serde_json::{Value, json};

use super::design::{Database, Kind};

pub(super) fn name_property(kind: Kind) -> &'static str {
    match kind {
        Kind::NativeCluster | Kind::Cluster => "DBClusterIdentifier",
        Kind::NativeInstance => "DBInstanceIdentifier",
        Kind::NativeDomain | Kind::Domain => "DomainName",
    }
}

/// A database's type and policies, and the properties that no edit changes.
pub(super) fn declaration(database: &Database) -> Value {
    let rds = |engine| json!({ "Engine": engine, "MasterUsername": "app", "ManageMasterUserPassword": true });
    let domain = json!({ "EngineVersion": "OpenSearch_2.19", "EBSOptions": { "EBSEnabled": true } });
    let (type_name, properties) = match database.kind {
        Kind::NativeCluster => ("AWS::RDS::DBCluster", rds("aurora-postgresql")),
        Kind::NativeInstance => ("AWS::RDS::DBInstance", rds("postgres")),
        Kind::NativeDomain => ("AWS::OpenSearchService::Domain", domain),
        Kind::Cluster => ("Custom::RdsCluster", rds("aurora-postgresql")),
        Kind::Domain => ("Custom::OpenSearchDomain", domain),
    };
    let mut resource = json!({ "Type": type_name, "Properties": properties });
    let policy = database.policy.filter(|policy| *policy != "Snapshot" || !database.kind.is_domain());
    if matches!(database.kind, Kind::Cluster | Kind::Domain) {
        resource["Properties"]["ServiceToken"] = json!({ "Fn::ImportValue": "HoldfastServiceToken" });
        policy.into_iter().for_each(|policy| resource["Properties"]["OnDelete"] = policy.into());
    } else if let Some(policy) = policy {
        (resource["DeletionPolicy"], resource["UpdateReplacePolicy"]) = (policy.into(), policy.into());
    }
    match database.kind {
        Kind::NativeInstance => resource["Properties"]["AllocatedStorage"] = 20.into(),
        Kind::NativeDomain => resource["UpdatePolicy"] = json!({ "EnableVersionUpgrade": database.upgrades_in_place }),
        Kind::Cluster => resource["Properties"]["EngineVersion"] = "16.8".into(),
        Kind::NativeCluster | Kind::Domain => {}
    }
    resource
}

/// The writer of a native cluster, without which RDS does not upgrade it.
pub(super) fn member(id: &str, cluster: &Value) -> Value {
    let reference = if id.contains('$') { json!({ "Ref": { "Fn::Sub": id } }) } else { json!({ "Ref": id }) };
    let mut member = json!({
        "Type": "AWS::RDS::DBInstance",
        "Properties": { "DBClusterIdentifier": reference, "Engine": "aurora-postgresql", "DBInstanceClass": "db.r6g.large" },
    });
    for attribute in ["Condition", "DeletionPolicy", "UpdateReplacePolicy"] {
        if let Some(value) = cluster.get(attribute).filter(|it| *it != "Snapshot") {
            member[attribute] = value.clone();
        }
    }
    member
}
