//! The binary's consent and signals.

use std::process::{Command, Output};

use serde_json::Value;

use super::stage::{MYSQL_2, MYSQL_3, Stage, mysql};
use crate::served;

fn rehearse(stage: &Stage, arguments: &[&str], meanwhile: impl FnMut(u32)) -> Output {
    let template = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&template, mysql(MYSQL_3, "")).unwrap();
    let fixed = ["rehearse", template.path().to_str().unwrap(), "--stack", "shop"];
    served::holdfast(&stage.simulation, &[&fixed, arguments].concat(), meanwhile)
}

#[test]
fn without_a_terminal_or_yes_it_says_what_it_would_create_and_stops() {
    let stage = Stage::with(&mysql(MYSQL_2, ""));
    let output = rehearse(&stage, &[], |_| {});
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2), "{stderr}");
    assert!(stderr.starts_with("Rehearsing in account 123456789012, us-east-1\n"), "{stderr}");
    assert!(stderr.contains("a copy-on-write clone of orders") && stderr.contains("Pass --yes"), "{stderr}");
    stage.assert_nothing_is_left();
}

#[cfg(unix)]
#[test]
fn two_signals_end_it_with_a_report_that_names_the_clone() {
    let stage = Stage::with(&mysql(MYSQL_2, ""));
    let mut signals = vec!["-TERM", "-INT"];
    let output = rehearse(&stage, &["--yes", "--format", "json"], |id| {
        if !stage.writes("RestoreDBClusterToPointInTime").is_empty()
            && let Some(signal) = signals.pop()
        {
            assert!(Command::new("sh").args(["-c", &format!("kill {signal} {id}")]).status().unwrap().success());
        }
    });
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!([&report["verdict"], &report["disposal"]["state"]], ["interrupted", "left-behind"]);
    assert!(stage.simulation.cloud().account.rds.cluster(report["clone"].as_str().unwrap()).is_some());
}
