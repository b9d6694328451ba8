//! Records deployments, so that real processes can be played the same answers.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, ensure};
use aws_smithy_runtime_api::client::http::{
    HttpClient, HttpConnector, HttpConnectorFuture, HttpConnectorSettings, SharedHttpClient, SharedHttpConnector,
};
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use aws_smithy_runtime_api::client::runtime_components::RuntimeComponents;
use holdfast_sim::{Caller, Deployment, Simulation, StackStatus};
use serde::Serialize;
use serde_json::Value;

use crate::database::{self, Database, Stage};

/// One request, as far as its reply or its first write to a database.
#[derive(Debug, Serialize)]
pub(crate) struct Scene {
    event: Value,
    calls: Vec<Call>,
}

#[derive(Debug, Default, Serialize)]
struct Call {
    service: &'static str,
    action: String,
    parameters: Value,
    status: u16,
    headers: Vec<(String, String)>,
    body: String,
}

/// An update of a cluster that finds nothing to change, then upgrades of it and of a domain over several hops.
pub(crate) fn record() -> anyhow::Result<Vec<Scene>> {
    let tape = Tape::default();
    let mut simulation = Simulation::new(database::settings(0), |config| {
        let mut recording = config.to_builder();
        let recorder = config.http_client().map(|inner| Recorder { inner, tape: tape.clone() });
        recording.set_http_client(recorder.map(SharedHttpClient::new));
        holdfast::simulation::function(&recording.build())
    });
    let [cluster, domain] = [0, 1].map(Database::numbered);
    for database in [&cluster, &domain] {
        tape.of(&mut simulation, database.at(Stage::Created)?)?;
    }
    let updates =
        [cluster.with_a_new_timeout(Stage::Created), cluster.at(Stage::SeveralHops), domain.at(Stage::SeveralHops)];
    updates.into_iter().map(|update| tape.of(&mut simulation, update?)).collect()
}

#[derive(Clone, Debug, Default)]
struct Tape(Arc<Mutex<Vec<Call>>>);

impl Tape {
    fn calls(&self) -> MutexGuard<'_, Vec<Call>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn note(&self, response: &HttpResponse) {
        self.calls().push(Call {
            status: response.status().as_u16(),
            headers: response.headers().iter().map(|(name, value)| (name.into(), value.into())).collect(),
            body: String::from_utf8_lossy(response.body().bytes().unwrap_or_default()).into_owned(),
            ..Call::default()
        });
    }

    /// The answers come from the wire, and the calls from the simulator, which has decoded them.
    fn of(&self, simulation: &mut Simulation, deployment: Deployment) -> anyhow::Result<Scene> {
        let status = simulation.deploy(deployment)?;
        ensure!(matches!(status, StackStatus::CreateComplete | StackStatus::UpdateComplete), "it ended in {status}");
        simulation.settle();
        let record = std::mem::take(&mut simulation.cloud().record);
        let decoded =
            record.calls.into_iter().map(|it| it.call).filter(|it| matches!(it.caller, Caller::Function { .. }));
        let mut calls = Vec::new();
        for (answer, call) in std::mem::take(&mut *self.calls()).into_iter().zip(decoded) {
            let is_last = call.is_write() && call.service.holds_databases();
            calls.push(Call {
                service: call.service.prefix(),
                action: call.action,
                parameters: call.parameters,
                ..answer
            });
            if is_last {
                break;
            }
        }
        Ok(Scene { event: record.requests.into_iter().next().context("no request was sent")?.event, calls })
    }
}

/// Notes each answer that an HTTP client, or one of its connectors, gets.
#[derive(Debug)]
struct Recorder<Inner> {
    inner: Inner,
    tape: Tape,
}

impl HttpClient for Recorder<SharedHttpClient> {
    fn http_connector(&self, settings: &HttpConnectorSettings, components: &RuntimeComponents) -> SharedHttpConnector {
        let inner = self.inner.http_connector(settings, components);
        SharedHttpConnector::new(Recorder { inner, tape: self.tape.clone() })
    }
}

impl HttpConnector for Recorder<SharedHttpConnector> {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        let (answer, tape) = (self.inner.call(request), self.tape.clone());
        HttpConnectorFuture::new(async move { answer.await.inspect(|response| tape.note(response)) })
    }
}
