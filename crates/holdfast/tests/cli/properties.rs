//! Every property of the native types is either refused by name, or set and read back from the simulator.
//!
//! The `.txt` files list the writable properties in AWS's resource schemas, as cfn-lint 1.64 has them.

mod account;

use holdfast_sim::{Deployment, Simulation, StackStatus};
use holdfast_template::Template;
use serde_json::{Value, json};

#[test]
fn each_property_of_a_cluster_is_honoured_or_refused() {
    let walk = Walk::new(include_str!("properties/cluster.yaml"), |properties| ("Custom::RdsCluster", properties));
    walk.through(include_str!("properties/aws-rds-dbcluster.txt"));
}

#[test]
fn each_property_of_a_member_is_honoured_or_refused() {
    let walk = Walk::new(include_str!("properties/member.yaml"), |member| {
        let cluster = json!({
            "DBClusterIdentifier": "db",
            "DBSubnetGroupName": "private",
            "Engine": "aurora-mysql",
            "Instances": [member],
            "ManageMasterUserPassword": true,
            "MasterUsername": "owner",
        });
        ("Custom::RdsCluster", cluster)
    });
    walk.through(include_str!("properties/aws-rds-dbinstance.txt"));
}

#[test]
fn each_property_of_an_instance_is_honoured_or_refused() {
    let walk = Walk::new(include_str!("properties/instance.yaml"), |properties| ("Custom::RdsInstance", properties));
    Walk { account: account::furnished_for_instances, ..walk }
        .through(include_str!("properties/aws-rds-dbinstance.txt"));
}

#[test]
fn each_property_of_a_replica_is_honoured_or_refused() {
    let walk = Walk::new(include_str!("properties/replica.yaml"), |replica| {
        let source = json!({
            "AllocatedStorage": 100,
            "DBInstanceClass": "db.r6g.large",
            "DBInstanceIdentifier": "db",
            "Engine": "postgres",
            "EngineVersion": "16.8",
            "ManageMasterUserPassword": true,
            "MasterUsername": "owner",
            "Replicas": [replica],
        });
        ("Custom::RdsInstance", source)
    });
    Walk { account: account::furnished_for_instances, ..walk }
        .through(include_str!("properties/aws-rds-dbinstance.txt"));
}

#[test]
fn each_property_of_an_opensearch_domain_is_honoured_or_refused() {
    let walk =
        Walk::new(include_str!("properties/opensearch.yaml"), |properties| ("Custom::OpenSearchDomain", properties));
    walk.through(include_str!("properties/aws-opensearchservice-domain.txt"));
}

#[test]
fn each_property_of_an_elasticsearch_domain_is_honoured_or_refused() {
    let walk = Walk::new(include_str!("properties/elasticsearch.yaml"), |properties| {
        ("Custom::ElasticsearchDomain", properties)
    });
    walk.through(include_str!("properties/aws-elasticsearch-domain.txt"));
}

struct Walk {
    cases: Value,
    /// The resource's type and properties, given the properties under test.
    resource: fn(Value) -> (&'static str, Value),
    account: fn() -> Simulation,
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

impl Walk {
    fn new(cases: &str, resource: fn(Value) -> (&'static str, Value)) -> Self {
        Self { cases: Template::parse(cases).unwrap().root().to_json(), resource, account: account::furnished }
    }

    fn through(&self, names: &str) {
        let scenes = self.cases["Scenes"].as_array().unwrap();
        let is_covered = |name: &&str| {
            let path: Vec<_> = name.split('.').collect();
            self.cases["Refused"].get(path[0]).is_some() || scenes.iter().any(|scene| reaches(&scene["Set"], &path))
        };
        assert_eq!(Vec::from_iter(names.lines().filter(|name| !is_covered(name))), [""; 0], "these have no case");
        entries(&self.cases["Refused"]).for_each(|(name, value)| self.refuse(name, value));
        scenes.iter().for_each(|scene| self.play(scene));
    }

    fn deploy<'a>(
        &'a self,
        simulation: &mut Simulation,
        more: impl Iterator<Item = (&'a String, &'a Value)>,
    ) -> StackStatus {
        let declared = entries(&self.cases["Base"]).chain(more).filter(|(_, value)| !value.is_null());
        let (kind, mut properties) =
            (self.resource)(declared.map(|(name, value)| (name.clone(), value.clone())).collect());
        properties["ServiceToken"] = json!({ "Fn::ImportValue": "HoldfastServiceToken" });
        let template = json!({ "Resources": { "Database": { "Type": kind, "Properties": properties } } });
        simulation.deploy(Deployment::new("walk", Template::parse(&template.to_string()).unwrap())).unwrap()
    }

    fn refuse(&self, name: &String, value: &Value) {
        let mut simulation = account::empty();
        assert_eq!(self.deploy(&mut simulation, [(name, value)].into_iter()), StackStatus::RollbackComplete, "{name}");
        let record = &simulation.cloud().record;
        let reply = &record.requests[0].replies[0].body;
        assert!(reply.contains(&format!("{name} ")) && reply.contains("not supported"), "{name}: {reply}");
        assert_eq!(record.database_writes().count(), 0, "{name}");
    }

    fn play(&self, scene: &Value) {
        let mut simulation = (self.account)();
        let rows = || entries(&scene["Set"]);
        let changes = rows().any(|(_, row)| row.get(2).is_some());
        for stage in if changes { 1..=2 } else { 1..=1 } {
            let values = || rows().map(|(name, row)| (name, row.get(stage).unwrap_or(&row[1])));
            let status = self.deploy(&mut simulation, entries(&scene["With"]).chain(values()));
            assert!(status.is_success(), "{status}: {:#?}", account::replies(&simulation));
            if scene["Deleted"] == true {
                assert_eq!(simulation.delete("walk"), Ok(StackStatus::DeleteComplete));
            }
            let view = account::view(&simulation);
            assert_eq!(view["HasTheSourcesData"] == true, scene["Copied"] == true);
            for ((name, row), (_, value)) in rows().zip(values()).filter(|(_, (_, value))| !value.is_null()) {
                let shown = view.pointer(row[0].as_str().unwrap()).unwrap_or(&Value::Null);
                assert!(shows(shown, value), "{name} is {value}, but AWS shows {shown}");
                assert!(*value == row[1] || row[1].is_null() || !shows(shown, &row[1]), "{name} still shows {shown}");
            }
        }
    }
}

/// Whether something is declared at `path`, in any item of the lists on the way.
fn reaches(value: &Value, path: &[&str]) -> bool {
    match (value, path) {
        (Value::Array(items), [_, ..]) => items.iter().any(|item| reaches(item, path)),
        (_, [name, rest @ ..]) => reaches(&value[*name], rest),
        (_, []) => !value.is_null(),
    }
}

/// AWS adds fields and items of its own, wraps an id in an object, and spells some scalars its own way.
fn shows(shown: &Value, declared: &Value) -> bool {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match (shown, declared) {
        (Value::String(policy), Value::Object(_)) => shows(&policy.parse().unwrap_or_default(), declared),
        (_, Value::Object(fields)) => fields.iter().all(|(name, field)| shows(&shown[name], field)),
        (_, Value::Array(items)) => {
            items.iter().all(|item| shown.as_array().into_iter().flatten().any(|it| shows(it, item)))
        }
        (Value::Object(fields), _) => fields.values().any(|field| field == declared),
        (Value::Number(seconds), Value::String(time)) if time.ends_with('Z') => {
            seconds.as_f64() == Some(time.parse::<jiff::Timestamp>().unwrap().as_second() as f64)
        }
        _ => {
            let (shown, declared) = (text(shown), text(declared).replace(".elasticsearch", ".search"));
            [declared.clone(), format!("{declared}.0"), format!("Elasticsearch_{declared}")].contains(&shown)
        }
    }
}
