use holdfast_core::cluster::{self, Cluster, Status, live_version};
use holdfast_core::property::Settings;
use holdfast_core::{Action, Next};
use jiff::SignedDuration;
use serde_json::json;

use crate::scene::{Scene, cluster};

fn payload(scene: &Scene<Cluster>) -> Settings {
    match scene.plan().next {
        Next::Act(actions) => match &actions[0] {
            Action::Cluster(cluster::Action::Modify { changes, .. }) => changes.payload.clone(),
            other => panic!("expected a modification, got {other:?}"),
        },
        other => panic!("expected actions, got {other:?}"),
    }
}

fn keys(scene: &Scene<Cluster>) -> Vec<String> {
    payload(scene).iter().map(|(key, _)| key.into()).collect()
}

#[test]
fn only_differences_are_sent() {
    assert_eq!(
        keys(&cluster(json!({"Port": 5432})).update(json!({"BackupRetentionPeriod": "9"}))),
        ["BackupRetentionPeriod"]
    );
}

#[test]
fn a_switch_and_what_it_governs_travel_together() {
    let monitored = || cluster(json!({"MonitoringInterval": 5, "MonitoringRoleArn": "role"}));
    assert_eq!(
        keys(&monitored().update(json!({"MonitoringInterval": 10}))),
        ["MonitoringInterval", "MonitoringRoleArn"]
    );
    assert_eq!(
        keys(&monitored().update(json!({"MonitoringRoleArn": "other"}))),
        ["MonitoringInterval", "MonitoringRoleArn"]
    );
    assert_eq!(keys(&monitored().update(json!({"MonitoringInterval": 0}))), ["MonitoringInterval"]);
}

#[test]
fn values_compare_by_meaning() {
    let deployed =
        json!({"VpcSecurityGroupIds": ["a", "b"], "KmsKeyId": "arn:aws:kms:::key/k", "AvailabilityZones": ["a", "b"]});
    for same in [
        json!({"VpcSecurityGroupIds": ["b", "a"]}),
        json!({"KmsKeyId": "k"}),
        json!({"KmsKeyId": "alias/k"}),
        json!({"AvailabilityZones": ["B"]}),
        json!({"DeletionProtection": "False", "StorageType": "aurora", "EngineMode": "provisioned"}),
        json!({"DBClusterIdentifier": "Orders", "SnapshotIdentifier": ""}),
    ] {
        cluster(deployed.clone()).update(same).does(&[]);
    }
    cluster(deployed).update(json!({"VpcSecurityGroupIds": ["a"]})).does(&["modify"]);
}

#[test]
fn a_dropped_property_keeps_its_value_except_the_harmless_ones() {
    let deployed = || {
        let tags = json!([{"Key": "tier", "Value": "gold"}]);
        cluster(
            json!({"Port": 5433, "CopyTagsToSnapshot": true, "EnableCloudwatchLogsExports": ["postgresql"], "Tags": tags}),
        )
    };
    deployed().update(json!({"Port": null, "Instances": null, "MasterUserPassword": null})).does(&[]);
    deployed().update(json!({"CopyTagsToSnapshot": null, "EnableCloudwatchLogsExports": null, "Tags": null})).does(&[
        "modify orders, setting CopyTagsToSnapshot to false, EnableCloudwatchLogsExports to []",
        "change the Tags of orders (tier)",
    ]);
}

#[test]
fn a_tag_that_the_stack_dropped_is_removed_and_a_foreign_one_stays() {
    let mut scene = cluster(json!({"Instances": null}));
    scene.request.stack_tags.insert("team".into(), "shop".into());
    let Next::Act(actions) = scene.plan().next else { panic!("expected actions") };
    let Action::Retag(retags) = &actions[0] else { panic!("expected tags") };
    scene.live().database.tags.extend(retags[0].set.clone().into_iter().chain([("foreign".into(), "x".into())]));
    scene.does(&[]);
    scene.request.stack_tags.clear();
    scene.does(&["change the Tags of orders (holdfast:*, team)"]);
}

#[test]
fn what_cannot_change_is_refused_all_at_once() {
    let edits = json!({"MasterUsername": "root", "KmsKeyId": null, "DBClusterIdentifier": "other", "SnapshotIdentifier": "seed", "BacktrackWindow": 0, "EngineVersion": "12.22"});
    cluster(json!({"KmsKeyId": "k"})).update(edits).is_refused(&[
        r#"MasterUsername cannot change in place (live "app", template "root")"#,
        "KmsKeyId cannot be dropped",
        "DBClusterIdentifier cannot change",
        "SnapshotIdentifier takes effect only",
        "EngineVersion cannot go back",
    ]);
}

#[test]
fn a_password_is_sent_once_and_only_when_its_declaration_changed() {
    let mut scene = cluster(json!({})).update(json!({"MasterUserPassword": "second-password"}));
    assert_eq!(payload(&scene).exposed("MasterUserPassword").as_deref(), Some("second-password"));
    assert!(!format!("{:?} {:?}", scene.plan(), scene.actions()).contains("-password"));
    scene.journal.record_write("modify".into(), scene.now);
    scene.does(&[]);
}

#[test]
fn leaving_a_managed_password_sends_the_switch_and_the_password() {
    let managed = || cluster(json!({"MasterUserPassword": null, "ManageMasterUserPassword": true}));
    let both = ["ManageMasterUserPassword", "MasterUserPassword"];
    assert_eq!(
        keys(&managed().update(json!({"ManageMasterUserPassword": null, "MasterUserPassword": "new-password"}))),
        both
    );
    managed().update(json!({"ManageMasterUserPassword": false})).is_refused(&["without a password"]);
}

#[test]
fn a_feature_loses_its_old_role_before_it_gets_the_new_one() {
    let role = |arn| json!({"AssociatedRoles": [{"RoleArn": arn, "FeatureName": "s3Import"}]});
    cluster(role("old")).update(role("new")).does(&["remove old", "add new"]);
}

#[test]
fn a_busy_cluster_is_waited_for_and_a_stuck_one_fails_at_once() {
    let in_status = |status| cluster(json!({})).with(|it| it.live().status = Status::new(status));
    in_status("maintenance").waits(&["maintenance"]);
    in_status("a-status-from-the-future").waits(&["future"]);
    in_status("stopped").is_refused(&["stopped"]);
    in_status("maintenance").update(json!({"MasterUsername": "root"})).is_refused(&["MasterUsername"]);
}

#[test]
fn an_edit_does_not_start_an_upgrade_that_is_queued_for_the_maintenance_window() {
    let mut scene = cluster(json!({})).update(json!({"BackupRetentionPeriod": 9}));
    scene.live().pending.version = Some(live_version("15.10"));
    scene.waits(&["pending"]);
    scene.journal.record_wait("orders has an upgrade to 15.10 pending", scene.now);
    scene.now += SignedDuration::from_mins(3);
    scene.is_refused(&["15.10", "maintenance window"]);
}

#[test]
fn a_write_that_never_shows_is_not_repeated_for_ever() {
    let mut scene = cluster(json!({})).update(json!({"BackupRetentionPeriod": 9}));
    for _ in 0..3 {
        scene.does(&["modify"]);
        scene.journal.record_write("modify".into(), scene.now);
    }
    scene.fails(&["BackupRetentionPeriod", "does not show"]);
}

#[test]
fn a_password_that_rds_would_reject_is_refused_before_the_upgrade() {
    for password in ["short", "with/a-slash"] {
        let edits = json!({"EngineVersion": "15.10", "MasterUserPassword": password});
        cluster(json!({})).update(edits).is_refused(&["MasterUserPassword must have"]);
    }
}

#[test]
fn a_user_name_that_came_from_a_secret_is_not_echoed() {
    let scene = cluster(json!({"MasterUsername": "{{resolve:ssm-secure:/user}}"}));
    let scene = scene.with(|it| it.live().database.settings.insert("MasterUsername", "resolved-name"));
    scene.update(json!({"MasterUsername": "root"})).is_refused(&[r#"(live (hidden), template "root")"#]);
}

#[test]
fn a_value_whose_switch_is_off_is_noted_and_the_insights_mode_is_always_sent() {
    cluster(json!({})).update(json!({"PerformanceInsightsRetentionPeriod": 31})).only_notes(&["has no effect"]);
    cluster(json!({"DatabaseInsightsMode": "advanced", "PerformanceInsightsEnabled": true}))
        .update(json!({"DatabaseInsightsMode": "standard", "PerformanceInsightsEnabled": false}))
        .does(&["modify orders, setting DatabaseInsightsMode"]);
}
