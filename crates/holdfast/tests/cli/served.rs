//! Runs the binary with a simulated account served on loopback.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use holdfast_sim::{Cloud, Simulation};

/// Serves the binary until it ends. `meanwhile` is given its process id between calls.
pub(crate) fn holdfast(simulation: &Simulation, arguments: &[&str], meanwhile: impl FnMut(u32)) -> Output {
    holdfast_with(simulation, arguments, &[], meanwhile).0
}

/// The same with more environment `variables`. It also gives the ids of the keys that signed the calls.
pub(crate) fn holdfast_with(
    simulation: &Simulation,
    arguments: &[&str],
    variables: &[(&str, &str)],
    mut meanwhile: impl FnMut(u32),
) -> (Output, BTreeSet<String>) {
    let mut signers = BTreeSet::new();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let mut child = Command::new(env!("CARGO_BIN_EXE_holdfast"))
        .args(arguments)
        .args(["--region", "us-east-1"])
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
        .env_clear()
        .envs([("AWS_ACCESS_KEY_ID", "dummy"), ("AWS_SECRET_ACCESS_KEY", "dummy")])
        .env("AWS_EC2_METADATA_DISABLED", "true")
        .env("AWS_ENDPOINT_URL", format!("http://{}", listener.local_addr().unwrap()))
        .envs(variables.iter().copied())
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    while child.try_wait().unwrap().is_none() {
        match listener.accept() {
            // A signal may make the binary hang up.
            Ok((connection, _)) => drop(answer(&mut simulation.cloud(), &connection, &mut signers)),
            Err(_) => std::thread::sleep(Duration::from_millis(5)),
        }
        meanwhile(child.id());
    }
    (child.wait_with_output().unwrap(), signers)
}

fn answer(cloud: &mut Cloud, mut connection: &TcpStream, signers: &mut BTreeSet<String>) -> anyhow::Result<()> {
    connection.set_nonblocking(false)?;
    let mut reader = BufReader::new(connection);
    let mut first_line = String::new();
    reader.read_line(&mut first_line)?;
    let [method, path, _] = first_line.split(' ').collect::<Vec<_>>()[..] else { anyhow::bail!("no request") };
    let (mut request, mut body) = (http::Request::builder().method(method).uri(path), Vec::new());
    for line in reader.by_ref().lines() {
        let line = line?;
        let Some((name, value)) = line.split_once(": ") else { break };
        if name == "content-length" {
            body.resize(value.parse()?, 0);
        }
        let scope = value.split_once("Credential=").filter(|_| name == "authorization");
        signers.extend(scope.and_then(|(_, scope)| scope.split('/').next()).map(String::from));
        request = request.header(name, value);
    }
    reader.read_exact(&mut body)?;
    let response = cloud.serve(&request.body(body)?);
    let (status, body) = (response.status(), response.body());
    Ok(write!(connection, "HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}", body.len())?)
}
