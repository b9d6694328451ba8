//! `status` of a root covers the stacks that are nested in it.

use holdfast_commands::status::LeftoverKind;
use holdfast_sim::{Deployment, Service, StackStatus};
use holdfast_template::Template;
use serde_json::json;

use crate::served;
use crate::shop::{Shop, deployment, example};

fn nesting(logical_id: &str) -> String {
    let properties = json!({ "TemplateURL": logical_id });
    json!({ "Resources": { logical_id: { "Type": "AWS::CloudFormation::Stack", "Properties": properties } } })
        .to_string()
}

#[test]
fn drift_and_leftovers_two_stacks_down_are_the_roots() {
    let mut shop = Shop::with("Resources: { Topic: { Type: AWS::SNS::Topic } }");
    for edit in ["1-before", "2-after"] {
        let data = example(&format!("patch-upgrade/{edit}"))
            .replace("Instances:", "BackupRetentionPeriod: 7\n      Instances:");
        let nested = [("Middle", nesting("Data")), ("Data", data)];
        let nested_templates = nested.map(|(url, text)| (url.to_owned(), Template::parse(&text).unwrap())).into();
        let status = shop.simulation.deploy(Deployment { nested_templates, ..deployment(&nesting("Middle")) });
        assert_eq!(status, Ok(StackStatus::UpdateComplete));
    }
    let report = shop.status();
    assert!(report.is_well, "{report:#?}");
    assert!(report.leftovers.iter().any(|it| it.kind == LeftoverKind::Snapshot && it.is_of_this_stack), "{report:#?}");

    let change = json!({"DBClusterIdentifier": "shop", "BackupRetentionPeriod": 3, "ApplyImmediately": true});
    shop.meddle(Service::Rds, "ModifyDBCluster", change);
    assert_eq!(shop.status().databases[0].stack, "shop/Middle/Data");
    let output = served::holdfast(&shop.simulation, &["status", "--stack", "shop"], |_| {});
    let text = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(text.contains("\nMiddle/Data/Database (") && text.contains("BackupRetentionPeriod is 3"), "{text}");
}
