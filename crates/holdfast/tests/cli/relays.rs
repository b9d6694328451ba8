//! The longest upgrade that relays can carry.

use std::time::Duration;

use holdfast_sim::{Deployment, DomainVersion, Durations, Ending, Settings, StackStatus};
use holdfast_template::Template;
use serde_json::json;

fn domain_with_relays(version: &str, relays: u32) -> Deployment {
    let token = json!({ "Fn::ImportValue": "HoldfastServiceToken" });
    let domain = json!({ "ServiceToken": token, "DomainName": "search", "EngineVersion": version });
    let mut resources = json!({ "Hour1": { "Type": "Custom::OpenSearchDomain", "Properties": domain } });
    for hour in 1..=relays {
        let relay =
            json!({ "ServiceToken": token, "Operation": { "Fn::GetAtt": [format!("Hour{hour}"), "Operation"] } });
        resources[format!("Hour{}", hour + 1)] = json!({ "Type": "Custom::HoldfastRelay", "Properties": relay });
    }
    Deployment::new("shop", Template::parse(&json!({ "Resources": resources }).to_string()).unwrap())
}

#[test]
fn thirty_six_relays_finish_an_upgrade_of_35_hours_in_one_deployment() {
    let upgrade = Duration::from_hours(35);
    let settings = Settings { durations: Durations::default().with_upgrades_of(upgrade), ..Settings::default() };
    let mut simulation = holdfast::simulation::with_provider(settings);
    assert_eq!(simulation.deploy(domain_with_relays("OpenSearch_2.17", 36)), Ok(StackStatus::CreateComplete));
    let start = simulation.cloud().elapsed();

    assert_eq!(simulation.deploy(domain_with_relays("OpenSearch_2.19", 36)), Ok(StackStatus::UpdateComplete));
    assert_eq!(simulation.cloud().account.domains["search"].version, DomainVersion::OpenSearch(2, 19));
    assert!(simulation.cloud().elapsed() - start > upgrade);

    simulation.settle();
    let cloud = simulation.cloud();
    assert!(
        cloud.account.executions.values().all(|execution| matches!(execution.end, Some((_, Ending::Succeeded { .. }))))
    );
    assert!(
        cloud
            .record
            .requests
            .iter()
            .all(|request| matches!(&request.replies[..], [only] if only.at < request.deadline))
    );
}
