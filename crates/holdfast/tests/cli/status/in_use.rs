//! `status` never offers to delete what is in use, whenever it is run.

use std::collections::{BTreeMap, BTreeSet};
use std::pin::pin;
use std::time::Duration;

use aws_smithy_async::rt::sleep::AsyncSleep;
use futures_util::future::{Either, select};
use futures_util::stream;
use holdfast_aws::Aws;
use holdfast_commands::rehearse::{self, Afterwards, Target};
use holdfast_commands::status::{self, LeftoverKind, Report};
use holdfast_sim::{Deployment, Service, Settings, Simulation, StackStatus};
use holdfast_template::Template;
use serde_json::json;

use crate::shop::{BILLING, example};

/// Shorter than any wait of the provider's or a rehearsal's, so that no step goes unseen.
const INTERVAL: Duration = Duration::from_secs(5);

struct Watch {
    simulation: Simulation,
    aws: Aws,
    stack: &'static str,
}

impl Watch {
    fn new(stack: &'static str) -> Self {
        let simulation = holdfast::simulation::with_provider(Settings::default());
        Self { aws: Aws::new(simulation.sdk_config()), simulation, stack }
    }

    fn with(stack: &'static str, template: &str) -> Self {
        let mut watch = Self::new(stack);
        watch.deploy(template);
        watch
    }

    fn deployment(&self, template: &str) -> Deployment {
        Deployment::new(self.stack, Template::parse(template).unwrap())
    }

    fn deploy(&mut self, template: &str) {
        assert!(self.simulation.deploy(self.deployment(template)).unwrap().is_success());
    }

    fn status(&mut self) -> Report {
        self.simulation.run(status::status(&self.aws, self.stack)).unwrap()
    }

    fn call(&mut self, action: &str, parameters: serde_json::Value) {
        self.simulation.cloud().call(Service::Rds, action, parameters).unwrap();
        self.simulation.settle();
    }

    /// Checks at every step of a deployment that nothing is offered. Gives the descriptions of what was withheld.
    fn follow(&mut self, template: &str) -> String {
        self.simulation.start_deployment(self.deployment(template)).unwrap();
        let mut reports = Vec::new();
        loop {
            let report = self.status();
            if !self.simulation.cloud().account.stack(self.stack).unwrap().status.is_in_progress() {
                return withheld_in(&reports);
            }
            reports.push(report);
            self.simulation.wait(INTERVAL);
        }
    }

    /// The same for a rehearsal.
    fn follow_rehearsal(&mut self, template: &str, afterwards: Afterwards) -> String {
        let (aws, stack, template) = (&self.aws, self.stack, Template::parse(template).unwrap());
        let mut reports = Vec::new();
        let rehearsal = Box::pin(async {
            let rehearsal =
                rehearse::prepare(aws, Target { stack, logical_id: None }, &template, &BTreeMap::new()).await;
            rehearsal.unwrap().run(aws, afterwards, stream::empty(), drop).await
        });
        let watching = async {
            loop {
                aws.config().sleep_impl().unwrap().sleep(INTERVAL).await;
                reports.push(status::status(aws, stack).await.unwrap());
            }
        };
        let has_passed = match self.simulation.run(select(rehearsal, pin!(watching))) {
            Either::Left((report, _)) => report.is_success(),
            Either::Right(((), _)) => false,
        };
        assert!(has_passed);
        withheld_in(&reports)
    }
}

#[track_caller]
fn withheld_in(reports: &[Report]) -> String {
    let mut descriptions = BTreeSet::new();
    for report in reports {
        assert!(report.leftovers.is_empty(), "{report:#?}");
        assert!(!report.databases.iter().flat_map(|it| &it.notes).any(|it| it.contains("rollback")), "{report:#?}");
        descriptions.extend(report.withheld.iter().map(|it| it.description.as_str()));
    }
    Vec::from_iter(descriptions).join("\n")
}

/// Each leftover's kind, and whether its commands skip the final snapshot.
fn offers(report: &Report) -> Vec<(LeftoverKind, bool)> {
    report.leftovers.iter().map(|it| (it.kind, it.removal.concat().contains("--skip-final-snapshot"))).collect()
}

fn unnamed(path: &str) -> String {
    example(path).replace("      DBClusterIdentifier: shop\n", "")
}

#[test]
fn at_no_step_of_a_creation() {
    let domain = example("elasticsearch-upgrade/1-before");
    for template in [example("patch-upgrade/1-before"), unnamed("patch-upgrade/1-before"), domain] {
        let withheld = Watch::new("shop").follow(&template);
        assert!(withheld.contains("that the stack does not list") && !withheld.contains("retained"), "{withheld}");
    }
}

#[test]
fn at_no_step_of_an_upgrade() {
    let mut watch = Watch::with("shop", &example("major-upgrade/1-before"));
    let withheld = watch.follow(&example("major-upgrade/3-upgrade"));
    assert!(withheld.contains("a snapshot from before an upgrade") && withheld.contains("Aurora's own"), "{withheld}");
    assert_eq!(offers(&watch.status()), [(LeftoverKind::Snapshot, false); 2]);
}

#[test]
fn at_no_step_of_an_instances_creation_and_upgrade() {
    let mut watch = Watch::new("shop");
    assert_eq!(watch.follow(BILLING), "an instance that the stack does not list");
    assert!(watch.follow(&BILLING.replace("8.0.39", "8.0.42")).contains("before an upgrade of billing on 8.0.39"));
    assert_eq!(offers(&watch.status()), [(LeftoverKind::Snapshot, false)]);
}

#[test]
fn at_no_step_of_a_green_that_encrypts_an_instance() {
    let held = BILLING
        .replace("Port: 3306", "UpgradeStrategy: BlueGreen\n      Switchover: Hold\n      StorageEncrypted: true");
    let mut watch = Watch::with("shop", BILLING);
    assert!(watch.follow(&held).contains("a green instance of billing"));
    let report = watch.status();
    assert!(report.is_well && withheld_in(&[report]).contains("a green instance of billing"));
    assert!(watch.follow(&held.replace("r: Hold", "r: Automatic")).contains("the former instance behind billing"));
    assert_eq!(
        Vec::from_iter(watch.status().leftovers.iter().map(|it| it.kind)),
        [LeftoverKind::Blue, LeftoverKind::Snapshot]
    );
}

#[test]
fn a_cluster_that_was_renamed_is_listed_and_not_offered() {
    let mut watch = Watch::with("shop", &example("patch-upgrade/1-before"));
    let rename = json!({ "DBClusterIdentifier": "shop", "NewDBClusterIdentifier": "aside", "ApplyImmediately": true });
    watch.call("ModifyDBCluster", rename);
    let report = watch.status();
    assert!(report.withheld[0].name == "aside" && report.withheld[0].reason.contains("new name"), "{report:#?}");
    assert_eq!(withheld_in(&[report]), "a cluster with the tags of shop");
}

#[test]
fn not_while_an_upgrade_outlasts_its_stack_operation() {
    let mut watch = Watch::with("shop", &example("patch-upgrade/1-before"));
    watch.simulation.cloud().settings.durations.minor_upgrade = Duration::from_hours(3);
    let status = watch.simulation.deploy(watch.deployment(&example("patch-upgrade/2-after")));
    assert_eq!(status, Ok(StackStatus::UpdateRollbackComplete));
    assert!(withheld_in(&[watch.status()]).contains("a snapshot from before an upgrade"));
    watch.simulation.settle();
    assert_eq!(offers(&watch.status()), [(LeftoverKind::Snapshot, false)]);
}

#[test]
fn not_the_last_copy_of_a_cluster_that_is_gone() {
    let mut watch = Watch::with("shop", &example("patch-upgrade/1-before"));
    watch.deploy(&example("patch-upgrade/2-after"));
    let delete = json!({ "DBClusterIdentifier": "shop", "DeleteDBInstances": true, "SkipFinalSnapshot": true });
    watch.call("DeleteDBCluster", delete);
    assert!(withheld_in(&[watch.status()]).contains("a snapshot from before an upgrade"));
}

#[test]
fn at_no_step_of_a_held_green_and_blue_keeps_its_snapshot_in_a_stack_that_is_called_green() {
    let mut watch = Watch::with("shop-green", &unnamed("blue-green/1-before"));
    assert!(watch.follow(&unnamed("blue-green/2-hold")).contains("a green cluster"));
    watch.simulation.wait(Duration::from_hours(100));
    assert!(withheld_in(&[watch.status()]).contains("a green cluster"));
    assert!(watch.follow(&unnamed("blue-green/3-switch")).contains("the former cluster"));
    let report = watch.status();
    assert!(report.leftovers[0].name.contains("-green-"), "{report:#?}");
    assert_eq!(offers(&report), [(LeftoverKind::Blue, false), (LeftoverKind::Snapshot, false)]);
}

#[test]
fn at_no_step_of_a_rehearsal() {
    for (afterwards, left) in [
        (Afterwards::Remove, &[][..]),
        (Afterwards::Keep, &[(LeftoverKind::Clone, true), (LeftoverKind::Snapshot, false)]),
    ] {
        let mut watch = Watch::with("shop", &example("major-upgrade/2-add-groups"));
        let withheld = watch.follow_rehearsal(&example("major-upgrade/3-upgrade"), afterwards);
        assert!(withheld.contains("a rehearsal's clone of shop"), "{withheld}");
        assert_eq!(offers(&watch.status()), left);
    }
}

#[test]
fn at_no_step_of_an_instances_rehearsal() {
    let mut watch = Watch::with("shop", BILLING);
    let withheld = watch.follow_rehearsal(&BILLING.replace("8.0.39", "8.0.42"), Afterwards::Keep);
    assert!(withheld.contains("a rehearsal's clone of billing"), "{withheld}");
    let report = watch.status();
    assert_eq!(offers(&report)[0], (LeftoverKind::Clone, true));
    assert!(report.leftovers.iter().all(|it| it.name.starts_with("rehearsal-")), "{report:#?}");
}

#[test]
fn a_clone_that_outlives_its_source_gets_a_final_snapshot() {
    let mut watch = Watch::with("shop", &example("patch-upgrade/1-before"));
    watch.follow_rehearsal(&example("patch-upgrade/2-after"), Afterwards::Keep);
    assert_eq!(watch.simulation.delete("shop"), Ok(StackStatus::DeleteComplete));
    assert_eq!(offers(&watch.status())[0], (LeftoverKind::Clone, false));
}

#[test]
fn a_green_that_no_stack_waits_for_is_a_proved_copy() {
    let retained = |path| example(path).replace("    Type: Custom::", "    DeletionPolicy: Retain\n    Type: Custom::");
    let mut watch = Watch::with("shop", &retained("blue-green/1-before"));
    watch.deploy(&retained("blue-green/2-hold"));
    watch.simulation.delete("shop").unwrap();
    assert_eq!(offers(&watch.status()), [(LeftoverKind::Green, true)]);
}

#[test]
fn a_users_own_copy_or_snapshot_is_not_offered_whatever_its_name() {
    let mut watch = Watch::with("shop", &example("patch-upgrade/1-before"));
    let tags = watch.simulation.cloud().account.rds.cluster("shop").unwrap().tags.clone();
    let tags = Vec::from_iter(tags.iter().map(|(key, value)| json!({ "Key": key, "Value": value })));
    for name in ["shop-old1", "shop-green-abcdef"] {
        let copy = json!({
            "DBClusterIdentifier": name, "SourceDBClusterIdentifier": "shop", "UseLatestRestorableTime": true, "Tags": tags,
        });
        watch.call("RestoreDBClusterToPointInTime", copy);
    }
    let snapshot = json!({ "DBClusterIdentifier": "shop", "DBClusterSnapshotIdentifier": "shop-final-20260101" });
    watch.call("CreateDBClusterSnapshot", snapshot);
    assert_eq!(withheld_in(&[watch.status()]), "a cluster with the tags of shop");
}

#[test]
fn a_snapshot_that_the_template_restores_from_is_not_offered() {
    let mut watch = Watch::with("shop", &example("patch-upgrade/1-before"));
    watch.deploy(&example("patch-upgrade/2-after"));
    let snapshot = watch.status().leftovers[0].name.clone();
    let copy = format!(
        "Resources:
  Copy:
    Type: Custom::RdsCluster
    Properties: {{ ServiceToken: !ImportValue HoldfastServiceToken, Engine: aurora-mysql, SnapshotIdentifier: {snapshot} }}\n"
    );
    watch.deploy(&example("patch-upgrade/2-after").replace("Resources:\n", &copy));
    assert!(withheld_in(&[watch.status()]).contains("a snapshot from before an upgrade"));
}

#[test]
fn the_id_of_a_deleted_stack_does_not_offer_the_cluster_of_its_successor() {
    let template = unnamed("patch-upgrade/1-before");
    let mut watch = Watch::with("shop", &template.replace("Instances:", "OnDelete: Retain\n      Instances:"));
    let id = watch.simulation.cloud().account.stack("shop").unwrap().id.clone();
    let retained = watch.status().databases[0].name.clone();
    watch.simulation.delete("shop").unwrap();
    watch.deploy(&template);
    let report = watch.simulation.run(status::status(&watch.aws, &id)).unwrap();
    assert_eq!(Vec::from_iter(report.leftovers.iter().map(|it| &it.name)), [&retained]);
    assert_eq!(report.stack_status, None);
}

#[test]
fn a_retained_cluster_that_another_stack_lists_is_not_offered() {
    let mut watch = Watch::with("shop", &example("patch-upgrade/1-before"));
    let tags = watch.simulation.cloud().account.rds.cluster("shop").unwrap().tags.clone();
    let native = "Resources: { Db: { Type: AWS::RDS::DBCluster, Properties: {
      DBClusterIdentifier: imported, Engine: aurora-mysql, MasterUsername: admin, ManageMasterUserPassword: true } } }";
    watch.simulation.deploy(Deployment::new("other", Template::parse(native).unwrap())).unwrap();
    // As an import leaves it: listed by another stack, and still with the tags of this one.
    let mut cloud = watch.simulation.cloud();
    let imported = &mut cloud.account.rds.cluster_mut("imported").unwrap().tags;
    *imported = tags;
    imported.insert("holdfast:name".into(), "imported".into());
    drop(cloud);
    watch.simulation.wait(Duration::from_mins(5));
    assert_eq!(withheld_in(&[watch.status()]), "");
}

#[test]
fn a_retained_cluster_with_a_member_of_another_stack_is_not_offered() {
    let retained = example("patch-upgrade/1-before").replace("Instances:", "OnDelete: Retain\n      Instances:");
    let mut watch = Watch::with("shop", &retained);
    let reader = "Resources: { Reader: { Type: AWS::RDS::DBInstance, Properties: {
      DBClusterIdentifier: shop, DBInstanceClass: db.r6g.large, Engine: aurora-mysql } } }";
    watch.simulation.deploy(Deployment::new("reports", Template::parse(reader).unwrap())).unwrap();
    watch.simulation.delete("shop").unwrap();
    assert_eq!(withheld_in(&[watch.status()]), "a cluster that the stack does not list");
    watch.simulation.delete("reports").unwrap();
    assert_eq!(offers(&watch.status()), [(LeftoverKind::RetainedCluster, false)]);
}
