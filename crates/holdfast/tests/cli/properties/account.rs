//! The account in which properties are tried, and what it shows afterwards.

use holdfast_sim::{Service, Settings, Simulation};
use serde_json::{Map, Value, json};

pub(super) fn empty() -> Simulation {
    holdfast::simulation::with_provider(Settings::default())
}

/// With the groups `one`, `two` and `next` of both kinds, the cluster `source` with its snapshot `saved`, and the
/// snapshot `of-postgresql`.
pub(super) fn furnished() -> Simulation {
    let mut simulation = empty();
    let mut call = |action: &str, parameters: Value| {
        simulation.cloud().call(Service::Rds, action, parameters).unwrap();
        simulation.settle();
    };
    for (name, family) in [("one", "aurora-mysql8.0"), ("two", "aurora-mysql8.0"), ("next", "aurora-mysql8.4")] {
        for kind in ["DBClusterParameterGroup", "DBParameterGroup"] {
            call(&format!("Create{kind}"), json!({ format!("{kind}Name"): name, "DBParameterGroupFamily": family }));
        }
    }
    let source = |mut parameters: Value| {
        (parameters["DBClusterIdentifier"], parameters["Engine"]) = ("source".into(), "aurora-mysql".into());
        parameters
    };
    call("CreateDBCluster", source(json!({ "MasterUsername": "owner", "MasterUserPassword": "password" })));
    call("CreateDBInstance", source(json!({ "DBInstanceIdentifier": "source-a", "DBInstanceClass": "db.r6g.large" })));
    call("CreateDBClusterSnapshot", source(json!({ "DBClusterSnapshotIdentifier": "saved" })));
    let other = json!({
        "DBClusterIdentifier": "other", "Engine": "aurora-postgresql", "MasterUsername": "owner",
        "MasterUserPassword": "password", "DBClusterSnapshotIdentifier": "of-postgresql",
    });
    call("CreateDBCluster", other.clone());
    call("CreateDBClusterSnapshot", other);
    simulation.cloud().account.rds.cluster_mut("source").unwrap().resource_id = "cluster-SOURCE".to_owned();
    simulation
}

/// With the parameter and option groups `one` and `two`, and the instance `source` with its snapshot `saved`.
pub(super) fn furnished_for_instances() -> Simulation {
    let mut simulation = empty();
    let mut call = |action: &str, parameters: Value| {
        simulation.cloud().call(Service::Rds, action, parameters).unwrap();
        simulation.settle();
    };
    for name in ["one", "two"] {
        call("CreateDBParameterGroup", json!({ "DBParameterGroupName": name, "DBParameterGroupFamily": "postgres16" }));
        call(
            "CreateOptionGroup",
            json!({ "OptionGroupName": name, "EngineName": "postgres", "MajorEngineVersion": "16" }),
        );
    }
    let source = json!({
        "DBInstanceIdentifier": "source", "DBSnapshotIdentifier": "saved", "Engine": "postgres", "EngineVersion": "16.8",
        "DBInstanceClass": "db.r6g.large", "AllocatedStorage": 100, "MasterUsername": "owner",
        "MasterUserPassword": "password",
    });
    call("CreateDBInstance", source.clone());
    call("CreateDBSnapshot", source);
    simulation.cloud().account.rds.instance_mut("source").unwrap().resource_id = "db-SOURCE".to_owned();
    simulation
}

pub(super) fn replies(simulation: &Simulation) -> Vec<String> {
    simulation
        .cloud()
        .record
        .requests
        .iter()
        .flat_map(|request| &request.replies)
        .map(|reply| reply.body.clone())
        .collect()
}

/// The cluster or instance `db` and its member or replica as described, the domain `search` as stored, and for what
/// AWS never shows, the last value that was sent of each parameter.
pub(super) fn view(simulation: &Simulation) -> Value {
    let mut cloud = simulation.cloud();
    let mut described = |kind: &str| {
        let filter = json!({ "Filters": [{ "Name": "db-cluster-id", "Values": ["db"] }] });
        cloud.call(Service::Rds, &format!("Describe{kind}"), filter).unwrap()[kind][0].clone()
    };
    let (cluster, member) = (described("DBClusters"), described("DBInstances"));
    let mut instance = |id: &Value| {
        let answer = cloud.call(Service::Rds, "DescribeDBInstances", json!({ "DBInstanceIdentifier": id.as_str()? }));
        Some(answer.ok()?["DBInstances"][0].clone())
    };
    let standalone = instance(&"db".into()).unwrap_or_default();
    let replica = instance(&standalone["ReadReplicaDBInstanceIdentifiers"][0]);
    let domain = cloud.account.domains.get("search").map(|domain| {
        let mut stored = domain.options.clone();
        stored["DomainName"] = domain.name.as_str().into();
        stored["EngineVersion"] = domain.version.to_string().into();
        stored["TagList"] = domain.tags.iter().map(|(key, value)| json!({ "Key": key, "Value": value })).collect();
        stored
    });
    let sent: Map<_, _> =
        cloud.record.database_writes().filter_map(|call| call.parameters.as_object().cloned()).flatten().collect();
    let [live, source] = ["db", "source"].map(|id| {
        let rds = &cloud.account.rds;
        rds.cluster(id).map(|it| (it.data, &it.password)).or(rds.standalone(id).map(|it| (it.data, &it.password)))
    });
    json!({
        "Cluster": cluster,
        "Member": member,
        "Instance": standalone,
        "Replica": replica,
        "Domain": domain,
        "Sent": sent,
        "Password": live.map(|(_, password)| password),
        "HasTheSourcesData": live.map(|(data, _)| data) == source.map(|(data, _)| data),
    })
}
