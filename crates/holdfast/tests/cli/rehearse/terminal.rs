//! The binary's consent and signals, with the simulated account served on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use holdfast_sim::Cloud;
use serde_json::Value;

use super::stage::{MYSQL_2, MYSQL_3, Stage, mysql};

/// Serves the binary until it ends. `meanwhile` is given its process id between calls.
fn rehearse(stage: &Stage, arguments: &[&str], mut meanwhile: impl FnMut(u32)) -> Output {
    let template = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&template, mysql(MYSQL_3, "")).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let mut child = Command::new(env!("CARGO_BIN_EXE_holdfast"))
        .args(["rehearse", template.path().to_str().unwrap(), "--stack", "shop", "--region", "us-east-1"])
        .args(arguments)
        .env_clear()
        .envs([("AWS_ACCESS_KEY_ID", "dummy"), ("AWS_SECRET_ACCESS_KEY", "dummy")])
        .env("AWS_EC2_METADATA_DISABLED", "true")
        .env("AWS_ENDPOINT_URL", format!("http://{}", listener.local_addr().unwrap()))
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    while child.try_wait().unwrap().is_none() {
        match listener.accept() {
            // A signal may make the binary hang up.
            Ok((connection, _)) => drop(answer(&mut stage.simulation.cloud(), &connection)),
            Err(_) => std::thread::sleep(Duration::from_millis(5)),
        }
        meanwhile(child.id());
    }
    child.wait_with_output().unwrap()
}

fn answer(cloud: &mut Cloud, mut connection: &TcpStream) -> anyhow::Result<()> {
    connection.set_nonblocking(false)?;
    let mut reader = BufReader::new(connection);
    let (mut request, mut body) = (http::Request::post("/"), Vec::new());
    for line in reader.by_ref().lines().skip(1) {
        let line = line?;
        let Some((name, value)) = line.split_once(": ") else { break };
        if name == "content-length" {
            body.resize(value.parse()?, 0);
        }
        request = request.header(name, value);
    }
    reader.read_exact(&mut body)?;
    let response = cloud.serve(&request.body(body)?);
    let (status, body) = (response.status(), response.body());
    Ok(write!(connection, "HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}", body.len())?)
}

#[test]
fn without_a_terminal_or_yes_it_says_what_it_would_create_and_stops() {
    let stage = Stage::with(&mysql(MYSQL_2, ""));
    let output = rehearse(&stage, &[], |_| {});
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2), "{stderr}");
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
