use holdfast_sim::{Service, Simulation, UpgradeFailure};
use serde_json::{Value, json};

use crate::idle_simulation;

fn call(simulation: &Simulation, action: &str, mut parameters: Value) -> Result<Value, String> {
    parameters["DomainName"] = "search".into();
    simulation.cloud().call(Service::OpenSearch, action, parameters).map_err(|error| error.message)
}

fn with_domain() -> Simulation {
    let mut simulation = idle_simulation();
    let domain = json!({ "EngineVersion": "Elasticsearch_6.8", "NodeToNodeEncryptionOptions": { "Enabled": true } });
    call(&simulation, "CreateDomain", domain).unwrap();
    simulation.settle();
    simulation
}

#[test]
fn an_upgrade_takes_only_the_documented_paths() {
    let mut simulation = with_domain();
    assert!(call(&simulation, "UpgradeDomain", json!({ "TargetVersion": "OpenSearch_2.19" })).is_err());
    for target in ["OpenSearch_1.3", "OpenSearch_2.19"] {
        call(&simulation, "UpgradeDomain", json!({ "TargetVersion": target })).unwrap();
        simulation.settle();
        assert_eq!(call(&simulation, "DescribeDomain", json!({})).unwrap()["DomainStatus"]["EngineVersion"], target);
    }
}

#[test]
fn an_older_verdict_shows_until_the_new_check_has_started() {
    let mut simulation = with_domain();
    let check = json!({ "TargetVersion": "OpenSearch_1.3", "PerformCheckOnly": true });
    call(&simulation, "UpgradeDomain", check.clone()).unwrap();
    simulation.settle();
    simulation.cloud().fail_next_upgrade(UpgradeFailure::Precheck("red cluster".into()));
    call(&simulation, "UpgradeDomain", check).unwrap();
    assert_eq!(call(&simulation, "GetUpgradeStatus", json!({})).unwrap()["StepStatus"], "SUCCEEDED");
    simulation.settle();
    let history = call(&simulation, "GetUpgradeHistory", json!({})).unwrap();
    assert_eq!(history["UpgradeHistories"][0]["StepsList"][0]["Issues"], json!(["red cluster"]));
}

#[test]
fn an_accepted_change_can_be_rejected_later() {
    let mut simulation = with_domain();
    simulation.cloud().script.rejected_domain_changes.push_back("no capacity".into());
    call(&simulation, "UpdateDomainConfig", json!({ "ClusterConfig": { "InstanceCount": 3 } })).unwrap();
    simulation.settle();
    let progress = call(&simulation, "DescribeDomainChangeProgress", json!({})).unwrap();
    assert_eq!(progress["ChangeProgressStatus"]["ValidationFailures"][0]["Message"], "no capacity");
    assert_eq!(simulation.cloud().account.domains["search"].options["ClusterConfig"]["InstanceCount"], 1);
}

#[test]
fn one_way_settings_stay() {
    let simulation = with_domain();
    let off = call(&simulation, "UpdateDomainConfig", json!({ "NodeToNodeEncryptionOptions": { "Enabled": false } }));
    assert_eq!(off.unwrap_err(), "NodeToNodeEncryptionOptions cannot be disabled once it is enabled.");
    let moved = call(&simulation, "UpdateDomainConfig", json!({ "VPCOptions": { "SubnetIds": ["subnet-1"] } }));
    assert_eq!(moved.unwrap_err(), "A domain cannot move between a public endpoint and a VPC.");
}
