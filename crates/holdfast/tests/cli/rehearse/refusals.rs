//! What is found out before anything is created.

use holdfast_commands::rehearse::{Afterwards, Error};
use holdfast_sim::Status;
use serde_json::json;

use super::stage::{MYSQL_2, MYSQL_3, Stage, mysql, postgresql};

fn message(stage: &mut Stage, template: &str) -> String {
    stage.prepare(template).unwrap_err().to_string()
}

#[test]
fn a_template_without_an_upgrade_says_where_the_cluster_stands() {
    let mut stage = Stage::with(&postgresql("15.4", 15));
    for version in ["15.4", "15", "15.2"] {
        assert_eq!(
            message(&mut stage, &postgresql(version, 15)),
            format!("there is no upgrade to rehearse\nDatabase is on 15.4, and the template says {version}.")
        );
    }
}

#[test]
fn what_a_deployment_would_refuse_is_refused_in_its_words() {
    let mut stage = Stage::with(&postgresql("15.2", 15));
    for (template, cause) in [
        (postgresql("17.6", 15), "Instances[1].DBParameterGroupName member15 is of the family aurora-postgresql15"),
        (postgresql("17.6", 17).replace("Upgrade: true", "Upgrade: false"), "Set AllowMajorVersionUpgrade to true"),
        (postgresql("latest", 17), "EngineVersion must be a version"),
    ] {
        let error = stage.prepare(&template).unwrap_err();
        assert!(error.is_verdict() && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_group_that_the_stack_does_not_hold_yet_must_be_deployed_first() {
    let mut stage = Stage::with(&postgresql("15.2", 15));
    let message = message(&mut stage, &postgresql("17.6", 17).replace("Member17", "NewGroup"));
    assert!(message.starts_with("Instances[0].DBParameterGroupName of Database has no value"), "{message}");
}

#[test]
fn one_of_several_upgrades_must_be_chosen() {
    let two = |first, second| {
        let other = mysql(second, "").replace("Resources:\n  Database", "  Other").replace("orders", "other");
        mysql(first, "") + &other
    };
    let mut stage = Stage::with(&two(MYSQL_2, MYSQL_2));
    assert_eq!(stage.prepare(&two(MYSQL_2, MYSQL_3)).unwrap().proposal().source, "other");
    assert!(message(&mut stage, &two(MYSQL_3, MYSQL_3)).starts_with("Database, Other are all candidates"));
    stage.logical_id = Some("Database");
    assert_eq!(stage.prepare(&two(MYSQL_3, MYSQL_3)).unwrap().proposal().source, "orders");
    stage.logical_id = Some("Datenbank");
    assert!(matches!(stage.prepare(&two(MYSQL_3, MYSQL_3)), Err(Error::NoSuchResource { .. })));
}

#[test]
fn a_version_may_come_from_a_parameter() {
    let mut stage = Stage::with(&mysql(MYSQL_2, ""));
    let template = format!("Parameters: {{ Version: {{ Type: String }} }}\n{}", mysql("!Ref Version", ""));
    assert!(message(&mut stage, &template).starts_with("EngineVersion of Database has no value"));
    stage.parameters.insert("Version".into(), MYSQL_3.into());
    assert_eq!(stage.prepare(&template).unwrap().proposal().route, [MYSQL_2, MYSQL_3]);
    stage.parameters.insert("Verison".into(), MYSQL_3.into());
    assert_eq!(message(&mut stage, &template), "the template has no parameter Verison");
}

#[test]
fn a_busy_source_is_not_cloned() {
    let mut stage = Stage::with(&mysql(MYSQL_2, ""));
    stage.simulation.cloud().account.rds.cluster_mut("orders").unwrap().status = Status::UPGRADING;
    assert!(message(&mut stage, &mysql(MYSQL_3, "")).starts_with("orders is upgrading"));
}

#[test]
fn a_cluster_needs_both_the_clones_name_and_its_tags_to_be_taken_for_it() {
    let mut stage = Stage::with(&mysql(MYSQL_2, ""));
    let clone = stage.rehearse(&mysql(MYSQL_3, ""), Afterwards::Keep, &[]).proposal.clone;
    let tags = std::mem::take(&mut stage.simulation.cloud().account.rds.cluster_mut(&clone).unwrap().tags);
    assert!(matches!(stage.prepare(&mysql(MYSQL_3, "")), Err(Error::NameTaken(_))));

    let copy =
        json!({ "DBClusterIdentifier": "copy", "SourceDBClusterIdentifier": clone, "UseLatestRestorableTime": true });
    stage.by_hand("RestoreDBClusterToPointInTime", copy);
    for name in [&clone, "copy"] {
        stage.simulation.cloud().account.rds.cluster_mut(name).unwrap().tags = tags.clone();
    }
    stage.discard().unwrap();
    let rds = &stage.simulation.cloud().account.rds;
    assert_eq!(Vec::from_iter(rds.clusters().map(|cluster| &cluster.id)), ["orders", "copy"]);
}
