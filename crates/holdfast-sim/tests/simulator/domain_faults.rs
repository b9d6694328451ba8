use std::time::Duration;

use holdfast_sim::{PassingError, Service, Simulation};
use serde_json::{Value, json};

use crate::idle_simulation;

fn call(simulation: &Simulation, action: &str, mut parameters: Value) -> Result<Value, String> {
    parameters["DomainName"] = "search".into();
    parameters["ARN"] = "arn:aws:es:us-east-1:123456789012:domain/search".into();
    simulation.cloud().call(Service::OpenSearch, action, parameters).map_err(|error| error.message)
}

/// The status of the domain, and that of its latest change.
fn statuses(simulation: &Simulation) -> Value {
    let domain = &call(simulation, "DescribeDomain", json!({})).unwrap()["DomainStatus"];
    json!([domain["DomainProcessingStatus"], domain["ChangeProgressDetails"]["ConfigChangeStatus"]])
}

fn with_domain() -> Simulation {
    let mut simulation = idle_simulation();
    call(&simulation, "CreateDomain", json!({ "EngineVersion": "Elasticsearch_6.8" })).unwrap();
    simulation.settle();
    simulation
}

#[test]
fn a_creation_that_fails_validation_shows_only_in_its_change() {
    let mut simulation = idle_simulation();
    simulation.cloud().script.domains.rejected_creations.push_back("no addresses".into());
    call(&simulation, "CreateDomain", json!({})).unwrap();
    simulation.settle();
    assert_eq!(statuses(&simulation), json!(["Creating", "ValidationFailed"]));
}

#[test]
fn a_rejected_change_can_block_the_domain_until_it_is_cancelled() {
    let mut simulation = with_domain();
    simulation.cloud().script.domains.rejections_block = true;
    simulation.cloud().script.rejected_domain_changes.push_back("no capacity".into());
    let change = json!({ "ClusterConfig": { "InstanceCount": 3 } });
    call(&simulation, "UpdateDomainConfig", change.clone()).unwrap();
    simulation.settle();
    assert_eq!(statuses(&simulation), json!(["Modifying", "ValidationFailed"]));
    assert!(call(&simulation, "UpdateDomainConfig", change.clone()).unwrap_err().contains("in progress"));
    call(&simulation, "CancelDomainConfigChange", json!({})).unwrap();
    assert_eq!(statuses(&simulation), json!(["Active", "Cancelled"]));
    call(&simulation, "UpdateDomainConfig", change).unwrap();
}

#[test]
fn a_passing_error_lasts_from_the_first_call_that_meets_it() {
    let mut simulation = idle_simulation();
    simulation.cloud().script.domains.refuse(PassingError::LinkedRoleMissing, Duration::from_secs(90));
    for _ in 0..2 {
        simulation.wait(Duration::from_secs(80));
        assert!(call(&simulation, "CreateDomain", json!({})).unwrap_err().contains("service-linked role"));
    }
    simulation.wait(Duration::from_secs(10));
    call(&simulation, "CreateDomain", json!({})).unwrap();
}

#[test]
fn a_domain_takes_fifty_tags_and_one_that_is_gone_lists_none() {
    let tags = |keys: std::ops::Range<u8>| json!({ "TagList": keys.map(|key| json!({ "Key": key.to_string(), "Value": "" })).collect::<Value>() });
    assert!(call(&idle_simulation(), "CreateDomain", tags(0..51)).unwrap_err().contains("at most 50"));

    let mut simulation = with_domain();
    call(&simulation, "AddTags", tags(0..50)).unwrap();
    assert!(call(&simulation, "AddTags", tags(50..51)).unwrap_err().contains("at most 50"));
    call(&simulation, "DeleteDomain", json!({})).unwrap();
    simulation.settle();
    assert_eq!(call(&simulation, "ListTags", json!({})).unwrap_err(), "Invalid ARN. Domain not found.");
}

#[test]
fn values_that_mean_nothing_on_the_domain_are_refused() {
    let simulation = with_domain();
    for (change, words) in [
        (json!({ "ClusterConfig": { "ColdStorageOptions": { "Enabled": false } } }), "cold storage"),
        (json!({ "EBSOptions": { "VolumeType": "gp2", "Iops": 3000 } }), "Iops"),
        (json!({ "EBSOptions": { "VolumeType": "io1", "Throughput": 125 } }), "Throughput"),
        (json!({ "OffPeakWindowOptions": { "Enabled": false } }), "off-peak"),
    ] {
        assert!(call(&simulation, "UpdateDomainConfig", change).unwrap_err().contains(words), "{words}");
    }
}
