use holdfast_core::domain::{self, Attempt, ChangeStatus, ConfigChange, Domain, Progress};
use holdfast_core::property::Value;
use holdfast_core::{Action, Next};
use jiff::SignedDuration;
use serde_json::json;

use crate::scene::{Scene, domain};

fn payload(scene: &Scene<Domain>) -> String {
    let Next::Act(actions) = scene.plan().next else { panic!("expected actions") };
    let Action::Domain(domain::Action::Modify { changes, .. }) = &actions[0] else { panic!("expected a modification") };
    Value::Object(changes.payload.clone()).to_string()
}

#[test]
fn each_hop_is_checked_and_the_route_goes_on_from_elasticsearch() {
    let deployed = || domain(json!({"EngineVersion": "Elasticsearch_7.10"}));
    deployed().update(json!({"EngineVersion": "OpenSearch_1.3"})).is_refused(&["AllowMajorVersionUpgrade"]);
    deployed().update(json!({"EngineVersion": "OpenSearch_2.19", "AllowMajorVersionUpgrade": true})).does(&[
        "check that orders can be upgraded to OpenSearch_1.3",
        "upgrade orders from Elasticsearch_7.10 to OpenSearch_1.3",
        "check that orders can be upgraded to OpenSearch_2.19",
        "upgrade orders from OpenSearch_1.3 to OpenSearch_2.19",
    ]);
}

#[test]
fn an_older_result_is_never_taken_for_ours() {
    let mut scene = domain(json!({})).update(json!({"EngineVersion": "OpenSearch_2.19"}));
    let now = scene.now;
    let attempt = |age, progress| Attempt {
        started: now - SignedDuration::from_secs(age),
        progress,
        issues: vec!["Disk is full.".into()],
    };
    scene.journal.record_write("check:OpenSearch_2.19".into(), now);
    scene.history = vec![attempt(10, Progress::Succeeded), attempt(20, Progress::Failed)];
    scene.waits(&["no result yet"]);
    scene.history.push(attempt(0, Progress::Running));
    scene.waits(&["is running"]);
    scene.history[2].progress = Progress::Failed;
    scene.fails(&["upgrade check", "is on OpenSearch_2.9", "Disk is full."]);
    scene.history[2].progress = Progress::Succeeded;
    scene.does(&["upgrade"]);
}

#[test]
fn a_nested_change_carries_its_declared_siblings_and_a_map_only_its_changed_entries() {
    let deployed = || {
        domain(
            json!({"EBSOptions": {"EBSEnabled": true, "VolumeSize": 20}, "AdvancedOptions": {"a.b": "1", "c.d": "1"}}),
        )
    };
    let resized = deployed().update(json!({"EBSOptions": {"EBSEnabled": true, "VolumeSize": 30}}));
    assert_eq!(payload(&resized), "{EBSOptions: {EBSEnabled: true, VolumeSize: 30}}");
    assert_eq!(payload(&deployed().update(json!({"AdvancedOptions": {"a.b": 2}}))), r#"{AdvancedOptions: {a.b: "2"}}"#);
}

#[test]
fn a_dropped_log_is_turned_off() {
    let logs = json!({"LogPublishingOptions": {"AUDIT_LOGS": {"Enabled": true, "CloudWatchLogsLogGroupArn": "group"}}});
    let dropped = domain(logs).update(json!({"LogPublishingOptions": null}));
    assert_eq!(payload(&dropped), "{LogPublishingOptions: {AUDIT_LOGS: {Enabled: false}}}");
}

#[test]
fn a_one_way_setting_is_refused_when_edited_and_noted_when_merely_ahead() {
    let encryption = |is_on| json!({"NodeToNodeEncryptionOptions": {"Enabled": is_on}});
    domain(encryption(false)).update(encryption(true)).does(&["modify"]);
    domain(encryption(true)).update(encryption(false)).is_refused(&["NodeToNodeEncryptionOptions.Enabled"]);
    let live = domain(encryption(true)).live;
    domain(encryption(false)).with(|it| it.live = live).only_notes(&["stays as it is"]);
    domain(encryption(true)).roll_back(encryption(false), json!({})).only_notes(&["stays as it is"]);
}

#[test]
fn a_domain_moves_neither_into_nor_out_of_a_vpc() {
    let vpc = |subnet| json!({"VPCOptions": {"SubnetIds": [subnet]}});
    domain(json!({})).update(vpc("a")).is_refused(&["VPCOptions"]);
    domain(vpc("a")).update(json!({"VPCOptions": null})).is_refused(&["VPCOptions"]);
    domain(vpc("a")).update(vpc("b")).does(&["modify"]);
}

#[test]
fn a_change_that_is_rejected_later_fails_with_the_reason_unless_it_is_not_ours() {
    let mut scene = domain(json!({})).update(json!({"ClusterConfig": {"InstanceCount": 40}}));
    let status = ChangeStatus::Stopped("ValidationFailed".into());
    scene.live().change = Some(ConfigChange { id: "1".into(), status, started: Some(scene.now), message: None });
    scene.does(&["modify"]);
    scene.journal.record_write("modify".into(), scene.now);
    scene.fails(&["ValidationFailed", "The subnets are full."]);
}

#[test]
fn a_declared_name_is_not_believed_free_on_a_read_that_may_be_stale() {
    let new = || domain(json!({})).create(json!({})).with(|it| it.live = None);
    new().with(|it| it.now = it.journal.started()).waits(&["may be taken"]);
    new().does(&["create the domain orders on OpenSearch_2.9"]);
}

#[test]
fn tags_change_between_the_check_and_the_upgrade_and_roll_back_while_it_runs() {
    let edits = json!({"EngineVersion": "OpenSearch_2.19", "Tags": [{"Key": "tier", "Value": "gold"}]});
    domain(json!({})).update(edits.clone()).does(&["check", "change the Tags", "upgrade"]);

    let mut scene = domain(json!({})).roll_back(json!({}), edits);
    scene.live().database.tags.insert("tier".into(), "gold".into());
    scene.live().phase = domain::Phase::Upgrading;
    scene.does(&["change the Tags of orders (tier)"]);
}

#[test]
fn a_domain_whose_creation_stopped_is_refused_with_the_reason_and_the_way_out() {
    let mut scene = domain(json!({})).update(json!({"ClusterConfig": {"InstanceCount": 2}}));
    let status = ChangeStatus::Stopped("ValidationFailed".into());
    scene.live().change = Some(ConfigChange { id: "1".into(), status, started: None, message: None });
    scene.live().phase = domain::Phase::Creating;
    scene.is_refused(&["never became active", "The subnets are full.", "delete-domain --domain-name orders"]);
}

#[test]
fn a_setting_that_the_final_version_lacks_is_refused_before_the_upgrade() {
    let encrypted = json!({"NodeToNodeEncryptionOptions": {"Enabled": true}});
    domain(json!({"EngineVersion": "Elasticsearch_6.5"}))
        .update(encrypted)
        .is_refused(&["NodeToNodeEncryptionOptions.Enabled", "Elasticsearch_6.7"]);

    let tokens_on = |version| {
        let security = json!({"Enabled": true, "JWTOptions": {"Enabled": true}});
        json!({"EngineVersion": version, "AdvancedSecurityOptions": security})
    };
    domain(json!({})).update(tokens_on("OpenSearch_2.9")).is_refused(&["JWTOptions.Enabled", "OpenSearch_2.11"]);
    domain(json!({})).update(tokens_on("OpenSearch_2.19")).does(&["check", "upgrade", "modify"]);
    domain(json!({})).create(tokens_on("OpenSearch_2.9")).with(|it| it.live = None).is_refused(&["JWTOptions"]);
}
