//! `holdfast plan`: its output, and its predictions against what the provider then does.

mod account;
mod assembly;
mod instances;
mod live_verdicts;
mod lost_text;
mod needs;
mod nested;
mod tree;
mod unread;

use holdfast_commands::plan::{self, Report, Verdict};
use holdfast_sim::{Service, StackStatus};
use holdfast_template::{Inputs, Template};
use serde_json::{Value, json};

use crate::run::{Run, holdfast};
use crate::served;
use crate::shop::{Shop, deployment, example};

/// How a step begins, and the call that it stands for.
const CALLS: [(&str, &str); 11] = [
    ("build a green", "CreateBlueGreenDeployment"),
    ("change the Tags", "AddTags"),
    ("check that", "UpgradeDomain"),
    ("close the blue/green", "DeleteBlueGreenDeployment"),
    ("fail over", "FailoverDBCluster"),
    ("modify the", "ModifyDBInstance"),
    ("modify", "ModifyDBCluster"),
    ("reboot", "RebootDBInstance"),
    ("switch over", "SwitchoverBlueGreenDeployment"),
    ("take the snapshot", "CreateDBClusterSnapshot"),
    ("upgrade", "ModifyDBCluster"),
];

impl Shop {
    /// Plans and deploys, and holds the steps of each database against the writes that name it.
    #[track_caller]
    pub(crate) fn deploy_as_planned(&mut self, template: &str) -> Report {
        let report = self.plan(template);
        assert!(report.is_safe, "{report:#?}");
        let earlier = self.simulation.cloud().record.database_writes().count();
        self.update(template);
        let cloud = self.simulation.cloud();
        for (is_domain, service) in [(false, Service::Rds), (true, Service::OpenSearch)] {
            let made = cloud.record.database_writes().skip(earlier).filter(|call| call.service == service);
            let mut made: Vec<_> = made.map(|call| call.action.trim_end_matches("ToResource")).collect();
            made.dedup_by(|a, b| a == b && *a == "AddTags");
            let entries = report.resources.iter().filter(|entry| entry.type_name.ends_with("Domain") == is_domain);
            let planned = entries.flat_map(|entry| &entry.steps).map(|step| match step.action.as_str() {
                action if is_domain && action.starts_with("upgrade") => "UpgradeDomain",
                action => CALLS.iter().find(|(words, _)| action.starts_with(words)).map_or(action, |(_, call)| call),
            });
            assert_eq!(planned.collect::<Vec<_>>(), made);
        }
        report
    }
}

fn offline(name: &str, [old, new]: [&str; 2], format: &str) -> Run {
    let [old, new] = [old, new].map(|file| format!("examples/{name}/{file}.yaml"));
    holdfast(&["plan", &new, "--from", &old, "--format", format])
}

#[test]
fn a_refusal_still_says_that_the_database_is_switched_off() {
    let [old, new] = ["app", "root"].map(|user| {
        let properties = json!({
            "ServiceToken": { "Fn::ImportValue": "HoldfastServiceToken" },
            "Engine": "aurora-postgresql",
            "EngineVersion": "16.8",
            "MasterUsername": user,
            "ManageMasterUserPassword": true,
        });
        let template = json!({
            "Conditions": { "Never": { "Fn::Equals": ["a", "b"] } },
            "Resources": { "Db": { "Type": "Custom::RdsCluster", "Condition": "Never", "Properties": properties } },
        });
        Template::parse(&template.to_string()).unwrap()
    });
    let entry = &plan::offline((&old, Inputs::default()), (&new, Inputs::default())).resources[0];
    assert_eq!(entry.verdict, Verdict::Refused);
    assert_eq!(entry.notes, ["Its condition Never is false, so it is compared as written."]);
}

#[test]
fn an_upgrade_shows_its_changes_and_its_steps() {
    let run = offline("major-upgrade", ["2-add-groups", "3-upgrade"], "text");
    assert_eq!((run.status, &*run.stderr), (Some(0), ""));
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn a_replacement_exits_1_in_every_format() {
    for format in ["text", "markdown", "json"] {
        let run = offline("native-replacement", ["1-before", "2-after"], format);
        assert_eq!((run.status, &*run.stderr), (Some(1), ""));
        insta::assert_snapshot!(format, run.stdout);
    }
}

#[test]
fn parameters_may_differ_between_the_templates_and_stay_text() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let template = "Parameters: {Name: {Type: String}}\n\
        Resources: {Db: {Type: AWS::RDS::DBCluster, Properties: {DatabaseName: !Ref Name}}}";
    std::fs::write(&file, template).unwrap();
    let path = file.path().to_str().unwrap();
    let plan =
        |more: &[&str]| holdfast(&[&["plan", path, "--from", path, "--parameter", "Name=|<b>\u{1b}"], more].concat());
    assert_eq!(plan(&[]).status, Some(0));
    let run = plan(&["--from-parameter", "Name=a", "--format", "markdown"]);
    assert_eq!(run.status, Some(1));
    assert!(run.stdout.contains(r#"| DatabaseName | "a" | "\|\<b\>\\u{1b}" |"#), "{}", run.stdout);
    let run = plan(&["--parameter", "Nmae=a"]);
    assert_eq!((run.status, &*run.stderr), (Some(2), "error: neither template declares the parameter Nmae\n"));
}

#[test]
fn each_example_deploys_as_it_was_planned() {
    for (name, edits) in [
        ("blue-green", &["2-hold", "3-switch"][..]),
        ("elasticsearch-to-opensearch", &["2-after"]),
        ("major-upgrade", &["2-add-groups", "3-upgrade"]),
        ("rolling-resize", &["2-after"]),
    ] {
        let mut shop = Shop::with(&example(&format!("{name}/1-before")));
        edits.iter().for_each(|edit| drop(shop.deploy_as_planned(&example(&format!("{name}/{edit}")))));
    }
}

#[test]
fn groups_that_the_deployment_makes_are_taken_from_the_template() {
    let report = Shop::with(&example("major-upgrade/1-before")).deploy_as_planned(&example("major-upgrade/3-upgrade"));
    assert!(report.resources[0].notes.iter().any(|note| note.contains("deployment of its own")), "{report:#?}");
}

#[test]
fn drift_that_an_update_undoes_is_shown() {
    let template =
        example("patch-upgrade/1-before").replace("Instances:", "BackupRetentionPeriod: 7\n      Instances:");
    let mut shop = Shop::with(&template);
    let change = json!({"DBClusterIdentifier": "shop", "BackupRetentionPeriod": 3, "ApplyImmediately": true});
    shop.meddle(Service::Rds, "ModifyDBCluster", change);
    assert_eq!(shop.plan(&template).resources[0].verdict, Verdict::Unchanged);
    let report = shop.deploy_as_planned(&template.replace("2.04.3", "2.04.4"));
    let drift = report.resources[0].changes.iter().find(|change| change.is_drift).unwrap();
    assert_eq!([&drift.property, &drift.old, &drift.new], ["BackupRetentionPeriod", "3", "7"]);
}

#[test]
fn a_busy_database_has_no_verdict_yet() {
    let mut shop = Shop::with(&example("patch-upgrade/1-before"));
    shop.simulation.start_deployment(deployment(&example("patch-upgrade/2-after"))).unwrap();
    shop.simulation.wait(std::time::Duration::from_mins(4));
    let report = shop.plan(&example("patch-upgrade/2-after").replace("2.04.4", "2.04.5"));
    assert_eq!((report.resources[0].verdict, report.warnings.len()), (Verdict::Unknown, 1), "{report:#?}");
}

#[test]
fn the_binary_foretells_a_refusal_and_names_a_missing_stack() {
    let mut shop = Shop::with(&example("refused-edit/1-before"));
    let plan = |stack| ["plan", "examples/refused-edit/2-after.yaml", "--stack", stack, "--format", "json"];
    let output = served::holdfast(&shop.simulation, &plan("shop"), |_| {});
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &report["resources"][0]["verdict"]), (Some(1), &json!("refused")));
    let status = shop.simulation.deploy(deployment(&example("refused-edit/2-after")));
    assert_eq!(status, Ok(StackStatus::UpdateRollbackComplete));

    let output = served::holdfast(&shop.simulation, &plan("shpo"), |_| {});
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("there is no stack named shpo"));
}
