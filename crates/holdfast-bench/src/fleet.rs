//! Times the real `holdfast fleet` against a large account, which the simulator serves on loopback.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{anyhow, ensure};
use holdfast_sim::{Cloud, REGION, Service};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response};
use hyper_util::rt::TokioIo;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::net::TcpListener;

use crate::database;

const RUNS: usize = 11;
/// Each round makes two clusters, two instances and a domain.
const ROUNDS: usize = 100;
const CLUSTERS: [(&str, &str); 5] = [
    ("aurora-postgresql", "12"),
    ("aurora-postgresql", "14"),
    ("aurora-postgresql", "16"),
    ("aurora-mysql", "5.7"),
    ("aurora-mysql", "8.0"),
];
const INSTANCES: [(&str, &str); 5] =
    [("postgres", "13"), ("postgres", "15"), ("mysql", "8.0"), ("mysql", "8.4"), ("mariadb", "10.6")];
const DOMAINS: [&str; 5] =
    ["Elasticsearch_6.8", "Elasticsearch_7.10", "OpenSearch_1.3", "OpenSearch_2.9", "OpenSearch_2.19"];

#[derive(Debug, Serialize)]
pub(crate) struct Measure {
    databases: usize,
    /// The median of the runs.
    seconds: f64,
    /// Of one run.
    calls: usize,
}

pub(crate) fn measure(holdfast: &Path) -> anyhow::Result<Measure> {
    let cloud = Arc::new(Mutex::new(account()?));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let listener = runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, 0)))?;
    let (address, served) = (listener.local_addr()?, cloud.clone());
    std::thread::spawn(move || runtime.block_on(serve(listener, served)));

    let mut runs = (0..RUNS).map(|_| run(holdfast, address)).collect::<anyhow::Result<Vec<_>>>()?;
    runs.sort();
    let (time, databases) = runs[RUNS / 2];
    let calls = cloud.lock().unwrap_or_else(PoisonError::into_inner).record.calls.len() / RUNS;
    Ok(Measure { databases, seconds: time.as_secs_f64(), calls })
}

/// How long it took, and how many databases it listed.
fn run(holdfast: &Path, address: SocketAddr) -> anyhow::Result<(Duration, usize)> {
    let started = Instant::now();
    let output = Command::new(holdfast)
        .args(["fleet", "--region", REGION, "--format", "json"])
        .env_clear()
        .envs([("AWS_ACCESS_KEY_ID", "dummy"), ("AWS_SECRET_ACCESS_KEY", "dummy")])
        .envs([("AWS_EC2_METADATA_DISABLED", "true"), ("AWS_ENDPOINT_URL", &format!("http://{address}"))])
        .output()?;
    let time = started.elapsed();
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report: Value = serde_json::from_slice(&output.stdout)?;
    Ok((time, report["databases"].as_array().map_or(0, Vec::len)))
}

fn account() -> anyhow::Result<Cloud> {
    let mut cloud = Cloud::new(database::settings(0));
    let mut call =
        |service, action, parameters| cloud.call(service, action, parameters).map_err(|it| anyhow!("{it:?}"));
    for (number, (engine, version)) in CLUSTERS.iter().cycle().take(2 * ROUNDS).enumerate() {
        let name = format!("cluster-{number}");
        let cluster = json!({
            "DBClusterIdentifier": name, "Engine": engine, "EngineVersion": version,
            "MasterUsername": "app", "MasterUserPassword": "password",
        });
        call(Service::Rds, "CreateDBCluster", cluster)?;
        for member in ["a", "b"] {
            let member = json!({
                "DBInstanceIdentifier": format!("{name}-{member}"), "DBClusterIdentifier": name, "Engine": engine,
                "DBInstanceClass": "db.r6g.large",
            });
            call(Service::Rds, "CreateDBInstance", member)?;
        }
    }
    for (number, (engine, version)) in INSTANCES.iter().cycle().take(2 * ROUNDS).enumerate() {
        let instance = json!({
            "DBInstanceIdentifier": format!("instance-{number}"), "Engine": engine, "EngineVersion": version,
            "DBInstanceClass": "db.m6g.large", "AllocatedStorage": 100,
            "MasterUsername": "app", "MasterUserPassword": "password",
        });
        call(Service::Rds, "CreateDBInstance", instance)?;
    }
    for (number, version) in DOMAINS.iter().cycle().take(ROUNDS).enumerate() {
        let domain = json!({
            "DomainName": format!("domain-{number}"), "EngineVersion": version,
            "EBSOptions": { "EBSEnabled": true, "VolumeType": "gp3", "VolumeSize": 100 },
        });
        call(Service::OpenSearch, "CreateDomain", domain)?;
    }
    cloud.advance_to(cloud.account.now + Duration::from_hours(24));
    cloud.record.calls.clear();
    Ok(cloud)
}

async fn serve(listener: TcpListener, cloud: Arc<Mutex<Cloud>>) {
    while let Ok((stream, _)) = listener.accept().await {
        let cloud = cloud.clone();
        let service = service_fn(move |request| answer(cloud.clone(), request));
        tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
    }
}

async fn answer(cloud: Arc<Mutex<Cloud>>, request: Request<Incoming>) -> hyper::Result<Response<String>> {
    let (head, body) = request.into_parts();
    let request = Request::from_parts(head, body.collect().await?.to_bytes().to_vec());
    Ok(cloud.lock().unwrap_or_else(PoisonError::into_inner).serve(&request))
}
