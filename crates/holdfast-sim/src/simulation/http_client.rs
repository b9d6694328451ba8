//! The HTTP client that the SDK uses in a simulation. The faults that a test injects into calls are applied here.

use std::time::Duration;

use aws_smithy_runtime_api::client::http::{
    HttpClient, HttpConnector, HttpConnectorFuture, HttpConnectorSettings, SharedHttpConnector,
};
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use aws_smithy_runtime_api::client::result::ConnectorError;
use aws_smithy_runtime_api::client::runtime_components::RuntimeComponents;
use aws_smithy_types::body::SdkBody;

use crate::api::Answer;
use crate::cloud::{Call, Caller, Fate, World};
use crate::wire::{self, Decoded};

impl HttpClient for World {
    fn http_connector(&self, _: &HttpConnectorSettings, _: &RuntimeComponents) -> SharedHttpConnector {
        SharedHttpConnector::new(self.clone())
    }
}

impl HttpConnector for World {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        HttpConnectorFuture::new(exchange(self.clone(), request))
    }
}

async fn exchange(world: World, request: HttpRequest) -> Result<HttpResponse, ConnectorError> {
    let request = request.try_into_http1x().map_err(|error| ConnectorError::user(error.into()))?;
    let request = request.map(|body| body.bytes().unwrap_or_default().to_vec());
    let latency = world.cloud().settings.durations.call;
    world.wait(latency).await;
    let response = match wire::decode(&request) {
        Ok(Decoded { service, action, parameters }) => {
            let call = {
                let cloud = world.cloud();
                cloud.new_call(cloud.caller.clone(), service, &action, parameters)
            };
            let answer = deliver(&world, call).await.ok_or_else(|| ConnectorError::io("connection reset".into()))?;
            wire::encode(service, &action, answer)
        }
        Err(error) => wire::reject(error),
    };
    response.map(SdkBody::from).try_into().map_err(|error| ConnectorError::other(Box::new(error), None))
}

/// Performs the call as the interceptor decides. `None` means that the connection broke.
async fn deliver(world: &World, call: Call) -> Option<Answer> {
    let fate = world.cloud().fate(&call);
    if let Fate::Delay(delay) = fate {
        world.wait(delay).await;
    }
    let crashes = matches!((&fate, &call.caller), (Fate::CrashBefore | Fate::CrashAfter, Caller::Function { .. }));
    let answer = {
        let mut cloud = world.cloud();
        cloud.crashed |= crashes;
        match fate {
            Fate::Proceed | Fate::Delay(_) => Some(cloud.perform(call, Duration::ZERO)),
            Fate::Stale(staleness) => Some(cloud.perform(call, staleness)),
            Fate::Repeat(delay) => {
                let again = call.clone();
                cloud.after(delay, |cloud| drop(cloud.perform(again, Duration::ZERO)));
                Some(cloud.perform(call, Duration::ZERO))
            }
            Fate::Fail(error) => {
                let position = cloud.record.timeline.len();
                cloud.log(call, Some(error.clone()), position);
                Some(Err(error))
            }
            Fate::LoseAnswer | Fate::CrashAfter => {
                drop(cloud.perform(call, Duration::ZERO));
                None
            }
            Fate::LoseRequest | Fate::CrashBefore => None,
        }
    };
    if crashes {
        std::future::pending::<()>().await;
    }
    answer
}
