//! Edits that meet AWS in an awkward order, deployed on the simulator.

use std::time::Duration;

use holdfast_sim::{Service, StackStatus};
use serde_json::json;

use crate::shop::{Shop, deployment, example};

fn with(template: &str, property: &str) -> String {
    template.replace("Instances:", &format!("{property}\n      Instances:"))
}

impl Shop {
    /// Deploys an update that fails. Gives the reason, and how many writes AWS accepted.
    fn fail(&mut self, template: &str) -> (String, usize) {
        let counts = |shop: &Self| {
            let record = &shop.simulation.cloud().record;
            (record.requests.len(), record.database_writes().count())
        };
        let (requests, writes) = counts(self);
        assert_eq!(self.simulation.deploy(deployment(template)), Ok(StackStatus::UpdateRollbackComplete));
        let reply = self.simulation.cloud().record.requests[requests].replies[0].body.clone();
        (reply, counts(self).1 - writes)
    }
}

#[test]
fn an_error_that_a_fresh_look_does_not_explain_fails_soon_in_the_words_of_aws() {
    let mut shop = Shop::with("Resources: {Other: {Type: AWS::SNS::Topic}}");
    let (reason, _) = shop.fail(&with(&example("patch-upgrade/1-before"), "SourceDbClusterResourceId: cluster-TYPO"));
    assert!(reason.contains("DBClusterNotFound"), "{reason}");
    assert!(shop.simulation.cloud().record.requests[0].replies[0].at < Duration::from_mins(4));
}

#[test]
fn a_class_that_must_come_first_is_checked_against_the_live_version() {
    let before = example("patch-upgrade/1-before");
    let class = before.split("DBInstanceClass: ").nth(1).unwrap().split_whitespace().next().unwrap();
    let mut shop = Shop::with(&before.replace(class, "db.t2.medium"));
    let after =
        with(&before, "AllowMajorVersionUpgrade: true").replace("5.7.mysql_aurora.2.04.3", "8.0.mysql_aurora.3.10.0");
    let (reason, writes) = shop.fail(&after.replace(class, "db.r7g.large"));
    assert!(reason.contains("db.r7g.large is not offered") && writes == 0, "{reason}");
}

#[test]
fn the_groups_of_a_green_that_waits_cannot_be_edited() {
    let mut shop = Shop::with(&example("blue-green/1-before"));
    let held = example("blue-green/2-hold");
    shop.update(&held);
    let (reason, writes) = shop.fail(&with(&held, "DBInstanceParameterGroupName: other"));
    assert!(reason.contains("while a green cluster waits") && writes == 0, "{reason}");
}

#[test]
fn an_upgrade_in_place_is_refused_during_somebody_elses_blue_green() {
    let before = example("blue-green/1-before");
    let mut shop = Shop::with(&before);
    let source = shop.simulation.cloud().account.rds.cluster("shop").unwrap().arn();
    shop.meddle(
        Service::Rds,
        "CreateBlueGreenDeployment",
        json!({"BlueGreenDeploymentName": "theirs", "Source": source}),
    );
    let (reason, writes) = shop.fail(&before.replace("3.08.2", "3.10.0"));
    assert!(reason.contains("deployment theirs") && writes == 0, "{reason}");
}

#[test]
fn a_handover_gives_the_port_that_the_cluster_will_have() {
    let rest = "  Hour2:
    Type: Custom::HoldfastRelay
    Properties: { ServiceToken: !ImportValue HoldfastServiceToken, Operation: !GetAtt Database.Operation }
Outputs: { Port: { Value: !GetAtt Database.Endpoint.Port } }";
    let mut shop = Shop::with(&example("patch-upgrade/1-before"));
    let durations = shop.simulation.cloud().settings.durations;
    shop.simulation.cloud().settings.durations = durations.with_upgrades_of(Duration::from_mins(10));
    let after = with(&example("patch-upgrade/2-after"), "Port: 6000\n      ServiceTimeout: 300");
    shop.update(&format!("{}\n{rest}", after.split("\nOutputs:").next().unwrap()));
    assert_eq!(shop.simulation.cloud().account.stack("shop").unwrap().outputs["Port"], "6000");
}
