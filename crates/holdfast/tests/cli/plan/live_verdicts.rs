//! What `plan --stack` says of a database that is not as its old template has it.

use holdfast_sim::Service;
use serde_json::json;

use crate::shop::{Shop, example};

#[test]
fn the_failover_goes_to_the_member_that_is_made_again_and_not_to_one_added_by_hand() {
    let template = example("rolling-resize/1-before");
    let mut shop = Shop::with(&template);
    shop.meddle(Service::Rds, "DeleteDBInstance", json!({"DBInstanceIdentifier": "shop-b"}));
    let by_hand = json!({
        "DBInstanceIdentifier": "by-hand",
        "DBClusterIdentifier": "shop",
        "DBInstanceClass": "db.r6g.large",
        "Engine": "aurora-mysql",
    });
    shop.meddle(Service::Rds, "CreateDBInstance", by_hand);

    let larger = template.replace("r6g.large", "r6g.xlarge");
    let report = shop.plan(&larger);
    assert!(report.resources[0].steps.iter().any(|step| step.action == "fail over to shop-b"), "{report:#?}");
    shop.update(&larger);
    let back = shop.plan(&template);
    assert!(back.resources[0].steps.iter().any(|step| step.action == "fail over to shop-a"), "{back:#?}");
}

#[test]
fn the_upgrade_of_a_switchover_is_no_drift() {
    let mut shop = Shop::with(&example("blue-green/1-before"));
    shop.update(&example("blue-green/2-hold"));
    let report = shop.plan(&example("blue-green/3-switch"));
    let changes = report.resources[0].changes.iter().map(|change| (change.property.as_str(), change.is_drift));
    assert_eq!(changes.collect::<Vec<_>>(), [("Switchover", false), ("EngineVersion", false)]);
}
