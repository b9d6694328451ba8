//! The runbook's ways back, with their commands read from the page and run as they are written.

use holdfast_sim::{Caller, Service, StackStatus};
use serde_json::{Value, json};

use crate::shop::{Shop, deployment};

const RUNBOOK: &str = include_str!("../../../../docs/runbook.md");
/// Stands for the snapshot that the upgrade took.
const SNAPSHOT: &str = "orders-before-upgrade-sh6b1x9k";

/// The calls that the commands under a heading make.
fn recipe(heading: &str) -> Vec<(String, Value)> {
    let section = RUNBOOK.split_once(&format!("### {heading}\n")).unwrap().1;
    let script = section.split("```").nth(1).unwrap().strip_prefix("sh\n").unwrap().replace("\\\n", "");
    script.lines().filter(|line| !line.is_empty()).map(call).collect()
}

fn call(command: &str) -> (String, Value) {
    let mut parts = command.strip_prefix("aws rds ").unwrap().split(" --").map(str::trim);
    let action = api_name(parts.next().unwrap());
    let parameter = |option: &str| match option.split_once(' ') {
        None => (api_name(option), json!("true")),
        Some(("vpc-security-group-ids", group)) => ("VpcSecurityGroupIds".into(), json!([group])),
        Some(("tags", tag)) => {
            ("Tags".into(), json!([tag.split(',').map(|pair| pair.split_once('=').unwrap()).collect::<Value>()]))
        }
        Some((name, value)) => (api_name(name), json!(value)),
    };
    (action, parts.map(parameter).collect())
}

fn api_name(words: &str) -> String {
    let capitalised = |word: &str| if word == "db" { "DB".into() } else { word[..1].to_uppercase() + &word[1..] };
    words.split('-').map(capitalised).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Cluster,
    Instance,
}

/// The database `orders` on a version, and the groups of the majors in `groups`.
fn template(kind: Kind, version: &str, groups: &[u32], more: &[&Value]) -> String {
    let major = &version[..2];
    let named = |group: &str| {
        let name = format!("{group}{major}");
        if groups.contains(&major.parse().unwrap()) { json!({ "Ref": name }) } else { json!(name) }
    };
    let member =
        |name| json!({ "Name": name, "DBInstanceClass": "db.r6g.large", "DBParameterGroupName": named("members") });
    let (type_name, engine, own) = match kind {
        Kind::Cluster => (
            "Custom::RdsCluster",
            "aurora-postgresql",
            json!({
                "DBClusterIdentifier": "orders", "VpcSecurityGroupIds": ["sg-0123"],
                "DBClusterParameterGroupName": named("orders"), "Instances": [member("a"), member("b")],
            }),
        ),
        Kind::Instance => (
            "Custom::RdsInstance",
            "postgres",
            json!({
                "DBInstanceIdentifier": "orders", "VPCSecurityGroups": ["sg-0123"],
                "DBParameterGroupName": named("orders"), "DBInstanceClass": "db.r6g.large", "AllocatedStorage": 100,
            }),
        ),
    };
    let mut properties = json!({
        "ServiceToken": { "Fn::ImportValue": "HoldfastServiceToken" }, "MasterUsername": "app",
        "Engine": engine, "EngineVersion": version, "AllowMajorVersionUpgrade": true,
        "DBSubnetGroupName": "private", "CopyTagsToSnapshot": true,
    });
    for layer in more.iter().chain([&&own]) {
        properties.as_object_mut().unwrap().extend(layer.as_object().unwrap().clone());
    }
    let mut resources = json!({ "Database": { "Type": type_name, "Properties": properties } });
    for (major, name) in groups.iter().flat_map(|major| [(major, "orders"), (major, "members")]) {
        let level = if kind == Kind::Cluster && name == "orders" { "DBCluster" } else { "DB" };
        let parameters = if name == "orders" { json!({ "rds.logical_replication": "1" }) } else { json!({}) };
        resources[format!("{name}{major}")] = json!({ "Type": format!("AWS::RDS::{level}ParameterGroup"), "Properties": {
            format!("{level}ParameterGroupName"): format!("{name}{major}"), "Description": name,
            "Family": format!("{engine}{major}"), "Parameters": parameters,
        }});
    }
    json!({ "Resources": resources }).to_string()
}

fn upgraded(kind: Kind, settings: &Value) -> Shop {
    let mut shop = Shop::with(&template(kind, "15.10", &[15], &[settings]));
    shop.update(&template(kind, "16.8", &[16], &[settings]));
    shop.simulation.settle();
    shop
}

fn follow(shop: &mut Shop, calls: Vec<(String, Value)>) {
    let snapshot = {
        let rds = &shop.simulation.cloud().account.rds;
        let mut ids = rds.snapshots().map(|it| &it.id).chain(rds.instance_snapshots().map(|it| &it.id));
        ids.find(|id| id.starts_with("orders-before-upgrade")).unwrap().clone()
    };
    for (action, parameters) in calls {
        shop.meddle(Service::Rds, &action, parameters.to_string().replace(SNAPSHOT, &snapshot).parse().unwrap());
    }
}

fn assert_goes_back(heading: &str, kind: Kind, settings: &Value) {
    let mut shop = upgraded(kind, settings);
    // Blue's groups outlive their place in the template, and are named as text from then on.
    let mut groups = vec![16];
    if heading.ends_with("snapshot") {
        groups.push(15);
        shop.update(&template(kind, "16.8", &groups, &[settings]));
    }
    follow(&mut shop, recipe(heading));

    let since = shop.simulation.cloud().elapsed();
    for more in [json!({ "Adopt": true }), json!({})] {
        let status = shop.simulation.deploy(deployment(&template(kind, "15.10", &groups, &[settings, &more])));
        let cloud = shop.simulation.cloud();
        assert_eq!(
            status,
            Ok(StackStatus::UpdateComplete),
            "{:#?}",
            &cloud.record.timeline.iter().filter(|it| it.at >= since).collect::<Vec<_>>()
        );
    }
    let report = shop.status();
    assert!(report.is_well, "{report:#?}");

    let cloud = shop.simulation.cloud();
    let writes = cloud.record.database_writes().filter(|call| call.at >= since && call.caller != Caller::Client);
    assert_eq!(writes.filter(|call| !call.action.contains("Tags")).collect::<Vec<_>>(), [] as [&holdfast_sim::Call; 0]);
    let rds = &cloud.account.rds;
    let [(back, data), (kept, its_data)] = ["orders", "orders-upgraded"].map(|name| match kind {
        Kind::Cluster => rds.cluster(name).map(|it| (it.version.to_string(), it.data)).unwrap(),
        Kind::Instance => rds.standalone(name).map(|it| (it.version.to_string(), it.data)).unwrap(),
    });
    assert_eq!((&*back, &*kept, data), ("15.10", "16.8", its_data));
    assert_eq!(cloud.account.stack("shop").unwrap().resources["Database"].attributes["EngineVersion"], "15.10");
}

fn blue_green() -> Value {
    json!({ "MasterUserPassword": "long-enough", "UpgradeStrategy": "BlueGreen", "Switchover": "Automatic" })
}

#[test]
fn a_cluster_goes_back_to_its_snapshot() {
    assert_goes_back("A cluster, from its snapshot", Kind::Cluster, &json!({ "ManageMasterUserPassword": true }));
}

#[test]
fn an_instance_goes_back_to_its_snapshot() {
    assert_goes_back("An instance, from its snapshot", Kind::Instance, &json!({ "MasterUserPassword": "long-enough" }));
}

#[test]
fn a_cluster_goes_back_to_blue() {
    assert_goes_back("A cluster, from blue", Kind::Cluster, &blue_green());
}

#[test]
fn an_instance_goes_back_to_blue() {
    assert_goes_back("An instance, from blue", Kind::Instance, &blue_green());
}

#[test]
fn a_forgotten_group_is_refused_and_reboots_nothing() {
    let settings = json!({ "ManageMasterUserPassword": true });
    let mut shop = upgraded(Kind::Cluster, &settings);
    shop.update(&template(Kind::Cluster, "16.8", &[15, 16], &[&settings]));
    let mut calls = recipe("A cluster, from its snapshot");
    calls.iter_mut().for_each(|(_, it)| drop(it.as_object_mut().unwrap().remove("DBParameterGroupName")));
    follow(&mut shop, calls);

    let writes = shop.simulation.cloud().record.database_writes().count();
    let adopting = template(Kind::Cluster, "15.10", &[15, 16], &[&settings, &json!({ "Adopt": true })]);
    assert_eq!(shop.simulation.deploy(deployment(&adopting)), Ok(StackStatus::UpdateRollbackComplete));
    let cloud = shop.simulation.cloud();
    assert_eq!(cloud.record.database_writes().count(), writes);
    let refused = cloud.record.requests.iter().rfind(|request| !request.rolling_back).unwrap();
    assert!(refused.replies[0].body.contains("Instances[0].DBParameterGroupName"), "{refused:#?}");
}
