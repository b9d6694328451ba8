//! Changes what the function sends, on its way to the simulator.

use std::sync::Arc;

use aws_smithy_runtime_api::client::http::{
    HttpClient, HttpConnector, HttpConnectorFuture, HttpConnectorSettings, SharedHttpConnector, http_client_fn,
};
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use aws_smithy_runtime_api::client::runtime_components::RuntimeComponents;
use aws_smithy_types::body::SdkBody;
use aws_types::SdkConfig;
use holdfast_histories::{Function, provider};
use serde_json::Value;

/// Gives the body to send in place of this one, or `None` to send nothing and pretend that all went well.
type Rewrite = Arc<dyn Fn(&str) -> Option<String> + Send + Sync>;

#[derive(Clone)]
struct Tampering {
    inner: SharedHttpConnector,
    rewrite: Rewrite,
}

impl HttpConnector for Tampering {
    fn call(&self, mut request: HttpRequest) -> HttpConnectorFuture {
        let body = String::from_utf8_lossy(request.body().bytes().unwrap_or_default());
        let Some(body) = (self.rewrite)(&body) else {
            return HttpConnectorFuture::ready(Ok(HttpResponse::new(200.try_into().unwrap(), SdkBody::empty())));
        };
        *request.body_mut() = body.into();
        self.inner.call(request)
    }
}

impl std::fmt::Debug for Tampering {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Tampering")
    }
}

pub(crate) fn with_bodies(
    config: &SdkConfig,
    rewrite: impl Fn(&str) -> Option<String> + Send + Sync + 'static,
) -> Function {
    let (simulator, rewrite): (_, Rewrite) = (config.http_client().unwrap(), Arc::new(rewrite));
    let client = http_client_fn(move |settings: &HttpConnectorSettings, components: &RuntimeComponents| {
        let inner = simulator.http_connector(settings, components);
        SharedHttpConnector::new(Tampering { inner, rewrite: Arc::clone(&rewrite) })
    });
    provider(&config.to_builder().http_client(client).build())
}

/// Replaces text in what AWS answers.
#[derive(Debug)]
struct Misreading {
    inner: SharedHttpConnector,
    said: &'static str,
    heard: &'static str,
}

impl HttpConnector for Misreading {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        let (answer, said, heard) = (self.inner.call(request), self.said, self.heard);
        HttpConnectorFuture::new(async move {
            let mut answer = answer.await?;
            *answer.body_mut() =
                String::from_utf8_lossy(answer.body().bytes().unwrap_or_default()).replace(said, heard).into();
            answer.headers_mut().remove("content-length");
            Ok(answer)
        })
    }
}

/// While it works on requests of this type, the function hears one thing wherever AWS says another.
pub(crate) fn mishearing(
    config: &SdkConfig,
    request_type: &'static str,
    said: &'static str,
    heard: &'static str,
) -> Function {
    let simulator = config.http_client().unwrap();
    let client = http_client_fn(move |settings: &HttpConnectorSettings, components: &RuntimeComponents| {
        SharedHttpConnector::new(Misreading { inner: simulator.http_connector(settings, components), said, heard })
    });
    let (sound, faulty) = (provider(config), provider(&config.to_builder().http_client(client).build()));
    Box::new(move |input| if input["request"]["requestType"] == request_type { faulty(input) } else { sound(input) })
}

/// `rewrite` gets each reply to CloudFormation.
pub(crate) fn with_replies(config: &SdkConfig, rewrite: fn(Value) -> Option<Value>) -> Function {
    with_bodies(config, move |body| match serde_json::from_str::<Value>(body) {
        Ok(reply) if reply["Status"].is_string() => rewrite(reply).map(|reply| reply.to_string()),
        _ => Some(body.to_owned()),
    })
}

/// `rewrite` gets each request from CloudFormation.
pub(crate) fn with_requests(config: &SdkConfig, rewrite: fn(&mut Value)) -> Function {
    let function = provider(config);
    Box::new(move |mut input| {
        if input["RequestType"].is_string() {
            rewrite(&mut input);
        }
        function(input)
    })
}
