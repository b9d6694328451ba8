mod applications;
mod no_echo;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::run::{Run, holdfast};
use crate::shop;

/// Simulates the templates of one example, in the order of their names.
fn example(name: &str, options: &[&str]) -> Run {
    let files = std::fs::read_dir(format!("{}/../../examples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut paths: Vec<_> =
        files.map(|file| format!("examples/{name}/{}", file.unwrap().file_name().display())).collect();
    paths.sort();
    holdfast(&[&["simulate"], options, &paths.iter().map(String::as_str).collect::<Vec<_>>()].concat())
}

#[track_caller]
fn stdout(run: Run, status: i32) -> String {
    assert_eq!((run.status, run.stderr.as_str()), (Some(status), ""), "{}", run.stdout);
    run.stdout
}

fn simulate_text(template: &str, options: &[&str]) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, template).unwrap();
    holdfast(&[&["simulate", file.path().to_str().unwrap()], options].concat())
}

/// Writes the files to a new directory. An argument that is no option is a path in it.
fn simulate_files(files: &[(&str, &str)], arguments: &[&str]) -> Run {
    let directory = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let file = directory.path().join(name);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, text).unwrap();
    }
    let located =
        |it: &&str| if it.starts_with('-') { (*it).into() } else { directory.path().join(it).display().to_string() };
    let arguments = Vec::from_iter(arguments.iter().map(located));
    holdfast(&Vec::from_iter(["simulate"].into_iter().chain(arguments.iter().map(String::as_str))))
}

#[test]
fn native_databases_are_replaced_by_empty_ones() {
    assert_snapshot!(stdout(example("native-replacement", &[]), 1));
}

#[test]
fn a_patch_upgrade_keeps_the_cluster() {
    assert_snapshot!(stdout(example("patch-upgrade", &[]), 0));
}

#[test]
fn a_major_upgrade_moves_to_the_new_parameter_groups() {
    assert_snapshot!(stdout(example("major-upgrade", &[]), 0));
}

#[test]
fn a_refused_edit_rolls_back_without_a_write() {
    assert_snapshot!(stdout(example("refused-edit", &[]), 1));
}

#[test]
fn without_rollback_the_next_template_retries_a_failed_create() {
    let files = [WITH_PARAMETERS.replace("MasterUsername", "MasterUser"), WITH_PARAMETERS.into()].map(|template| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, template).unwrap();
        file
    });
    let paths = files.each_ref().map(|file| file.path().to_str().unwrap());
    let text = stdout(holdfast(&[&["simulate", "--no-rollback", "--parameter=Version=16.8"], &paths[..]].concat()), 1);
    for told in ["CREATE_FAILED", "The template still declares this resource", "UPDATE_COMPLETE"] {
        assert!(text.contains(told), "{text}");
    }
    assert!(!text.contains("ROLLBACK"), "{text}");
}

#[test]
fn a_rollback_after_a_major_upgrade_keeps_the_new_version() {
    assert_snapshot!(stdout(example("major-upgrade", &["--fail-last"]), 1));
}

#[test]
fn a_rolling_resize_costs_one_failover() {
    assert_snapshot!(stdout(example("rolling-resize", &[]), 0));
}

#[test]
fn blue_green_holds_and_then_switches() {
    assert_snapshot!(stdout(example("blue-green", &[]), 0));
}

#[test]
fn an_instance_goes_from_postgresql_13_to_17_with_its_replica() {
    assert_snapshot!(stdout(example("instance-upgrade", &[]), 0));
}

#[test]
fn an_edit_encrypts_an_instance() {
    assert_snapshot!(stdout(example("encryption", &[]), 0));
}

#[test]
fn the_start_decides_whether_an_upgrade_meets_its_maintenance_window() {
    let before = shop::example("patch-upgrade/1-before");
    let window =
        "Interruptions: MaintenanceWindow\n      PreferredMaintenanceWindow: sun:03:00-sun:04:00\n      Engine:";
    let after = shop::example("patch-upgrade/2-after").replace("Engine:", window);
    let files = [("before", &*before), ("after", &*after)];
    let text = stdout(simulate_files(&files, &["before", "after"]), 1);
    assert!(text.contains("2026-01-11T03:00:00Z"), "{text}");
    let text = stdout(simulate_files(&files, &["before", "after", "--start=2026-01-11T02:30Z"]), 0);
    assert!(text.contains("went from 5.7.mysql_aurora.2.04.3 to 5.7.mysql_aurora.2.04.4"), "{text}");
}

#[test]
fn a_reboot_token_applies_an_edit_to_a_parameter_group() {
    let before = shop::example("instance-upgrade/1-before");
    let edited = before.replace("pg_stat_statements", "pg_stat_statements,auto_explain");
    let with_token = edited.replace("Engine:", "RebootToken: auto-explain\n      Engine:");
    for (after, reboots) in [(&edited, 0), (&with_token, 2)] {
        let text = stdout(simulate_files(&[("before", &before), ("after", after)], &["before", "after"]), 0);
        assert_eq!(text.matches("-> RebootDBInstance").count(), reboots, "{text}");
    }
}

#[test]
fn an_elasticsearch_upgrade_keeps_the_domain() {
    assert_snapshot!(stdout(example("elasticsearch-upgrade", &[]), 0));
}

#[test]
fn one_edit_goes_from_elasticsearch_to_opensearch_in_two_hops() {
    assert_snapshot!(stdout(example("elasticsearch-to-opensearch", &[]), 0));
}

#[test]
fn relays_carry_an_upgrade_of_three_hours() {
    assert_snapshot!(stdout(example("long-upgrade", &["--upgrade-time", "3h"]), 0));
}

#[test]
fn without_relays_a_long_upgrade_fails_the_stack_and_still_finishes() {
    assert_snapshot!(stdout(example("patch-upgrade", &["--upgrade-time", "3h"]), 1));
}

#[test]
fn markdown_has_a_table_for_each_deployment() {
    assert_snapshot!(stdout(example("refused-edit", &["--format", "markdown"]), 1));
}

#[test]
fn json_tells_what_became_of_the_database() {
    let report: Value = stdout(example("patch-upgrade", &["--format", "json"]), 0).parse().unwrap();
    let database = &report["databases"][0];
    assert_eq!([&report["deployments"][1]["status"], &database["data"]], ["UPDATE_COMPLETE", "kept"]);
    assert_eq!(database["versions"], json!(["5.7.mysql_aurora.2.04.3", "5.7.mysql_aurora.2.04.4"]));
    assert_eq!(database["writerAway"], json!([{ "cause": "upgrade", "seconds": 240 }]));
}

const WITH_PARAMETERS: &str = "
Parameters:
  Version: { Type: String }
  Class: { Type: String, NoEcho: true, Default: db.r6g.large }
Resources:
  Database:
    Type: Custom::RdsCluster
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      Engine: aurora-postgresql
      EngineVersion: !Ref Version
      MasterUsername: postgres
      ManageMasterUserPassword: true
      Instances: [{ Name: a, DBInstanceClass: !Ref Class }]
";

#[test]
fn an_unknown_version_is_a_warning_and_a_no_echo_value_is_hidden() {
    let text = stdout(simulate_text(WITH_PARAMETERS, &["--parameter", "Version=17.99"]), 0);
    assert!(text.contains("warning: 17.99 is not a version of aurora-postgresql that the simulator knows"), "{text}");
    assert!(text.contains("DBInstanceClass: ****") && !text.contains("db.r6g.large"), "{text}");
}

#[test]
fn bad_input_is_named_and_nothing_is_simulated() {
    for (run, cause) in [
        (simulate_text(WITH_PARAMETERS, &[]), "parameters without a value: Version"),
        (simulate_text(WITH_PARAMETERS, &["--parameter", "Verison=17"]), "no template declares the parameter Verison"),
        (simulate_text(WITH_PARAMETERS, &["--upgrade-time", "soon"]), "expected a time such as 90m or 3h"),
        (simulate_text(WITH_PARAMETERS, &["--start", "1969-01-01T00:00Z"]), "between 1970 and 2106"),
        (simulate_text("hello", &[]), "it has no Resources section"),
        (holdfast(&["simulate", "absent.yaml"]), "cannot read absent.yaml"),
    ] {
        assert_eq!((run.status, run.stdout.as_str()), (Some(2), ""));
        assert!(run.stderr.contains(cause), "{}", run.stderr);
    }
}
