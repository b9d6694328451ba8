//! An AWS that expects certain calls in a certain order, and has an answer ready for each.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use aws_sdk_sts::config::{BehaviorVersion, Credentials, Region, SharedCredentialsProvider};
use aws_smithy_async::rt::sleep::{AsyncSleep, Sleep};
use aws_smithy_runtime_api::client::http::{HttpConnector, HttpConnectorFuture, SharedHttpConnector, http_client_fn};
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use aws_smithy_runtime_api::client::stalled_stream_protection::StalledStreamProtectionConfig;
use aws_types::SdkConfig;

pub(super) const ACCOUNT: &str = "111122223333";

/// The call's name, and the status and body of its answer.
pub(super) type Exchange = (&'static str, u16, String);

/// A call's form fields or, for S3, its headers and `path`.
pub(super) type Fields = BTreeMap<String, String>;

#[derive(Clone, Debug)]
pub(super) struct Script {
    expected: Arc<Mutex<VecDeque<Exchange>>>,
    received: Arc<Mutex<Vec<(&'static str, Fields)>>>,
}

impl Script {
    pub(super) fn new(exchanges: Vec<Exchange>) -> Self {
        Self { expected: Arc::new(Mutex::new(exchanges.into())), received: Arc::default() }
    }

    pub(super) fn config(&self) -> SdkConfig {
        let connector = SharedHttpConnector::new(self.clone());
        SdkConfig::builder()
            .behavior_version(BehaviorVersion::latest())
            .region(Region::new("eu-west-1"))
            .endpoint_url("http://127.0.0.1")
            .credentials_provider(SharedCredentialsProvider::new(Credentials::new("id", "key", None, None, "test")))
            .http_client(http_client_fn(move |_, _| connector.clone()))
            .stalled_stream_protection(StalledStreamProtectionConfig::disabled())
            .identity_cache(aws_sdk_sts::config::IdentityCache::no_cache())
            .sleep_impl(self.clone())
            .build()
    }

    pub(super) fn unused(&self) -> Vec<&'static str> {
        self.expected.lock().unwrap().iter().map(|exchange| exchange.0).collect()
    }

    pub(super) fn fields(&self, call: &str) -> Fields {
        self.received.lock().unwrap().iter().find(|(name, _)| *name == call).unwrap().1.clone()
    }
}

impl AsyncSleep for Script {
    fn sleep(&self, _: Duration) -> Sleep {
        Sleep::new(async {})
    }
}

impl HttpConnector for Script {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        let (name, fields) = identify(&request);
        let (expected, status, body) = self.expected.lock().unwrap().pop_front().expect(&name);
        assert_eq!(name, expected);
        self.received.lock().unwrap().push((expected, fields));
        HttpConnectorFuture::ready(Ok(HttpResponse::new(status.try_into().unwrap(), body.into())))
    }
}

fn identify(request: &HttpRequest) -> (String, Fields) {
    if request.method() == "POST" {
        let fields: Fields = form_urlencoded::parse(request.body().bytes().unwrap()).into_owned().collect();
        return (fields["Action"].clone(), fields);
    }
    let path = request.uri().trim_start_matches("http://127.0.0.1");
    let name = match (request.method(), path.contains(".zip")) {
        ("HEAD", false) => "HeadBucket",
        ("HEAD", true) => "HeadObject",
        (_, true) => "PutObject",
        _ if path.contains("?publicAccessBlock") => "PutPublicAccessBlock",
        _ => "CreateBucket",
    };
    let fields = request.headers().iter().chain([("path", path)]);
    (name.to_owned(), fields.map(|(key, value)| (key.to_owned(), value.to_owned())).collect())
}

pub(super) fn answer(call: &'static str, result: &str) -> Exchange {
    (call, 200, format!("<{call}Response><{call}Result>{result}</{call}Result></{call}Response>"))
}

pub(super) fn rejection(call: &'static str, message: &str) -> Exchange {
    let error = format!("<Error><Code>ValidationError</Code><Message>{message}</Message></Error>");
    (call, 400, format!("<ErrorResponse>{error}</ErrorResponse>"))
}

pub(super) fn s3(call: &'static str, status: u16) -> Exchange {
    (call, status, String::new())
}

/// An XML list, whose members each have these fields.
pub(super) fn list<const N: usize>(name: &str, fields: [&str; N], members: &[[&str; N]]) -> String {
    let member = |values: &[&str; N]| {
        let fields: String = fields.iter().zip(values).map(|(tag, value)| format!("<{tag}>{value}</{tag}>")).collect();
        format!("<member>{fields}</member>")
    };
    format!("<{name}>{}</{name}>", members.iter().map(member).collect::<String>())
}
