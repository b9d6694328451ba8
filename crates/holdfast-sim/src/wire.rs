//! AWS's wire protocols: an HTTP request becomes a call, and its answer an HTTP response.

mod query;
mod rest;

use http::{Request, Response};
use serde_json::{Value, json};

use crate::api::{Answer, ApiError, Service};

const SIGNED_SERVICES: [Service; 10] = [
    Service::CloudFormation,
    Service::Kms,
    Service::OpenSearch,
    Service::Rds,
    Service::S3,
    Service::SecretsManager,
    Service::Sns,
    Service::Ssm,
    Service::StepFunctions,
    Service::Sts,
];

/// What an HTTP request asks for.
pub(crate) struct Decoded {
    pub service: Service,
    pub action: String,
    pub parameters: Value,
}

fn header<'a>(request: &'a Request<Vec<u8>>, name: &str) -> Option<&'a str> {
    request.headers().get(name)?.to_str().ok()
}

/// The signature tells which service a request is for. An unsigned PUT is a reply to a presigned `ResponseURL`.
pub(crate) fn decode(request: &Request<Vec<u8>>) -> Result<Decoded, ApiError> {
    let signed_for = |service: &Service| {
        header(request, "authorization")
            .is_some_and(|text| text.contains(&format!("/{}/aws4_request", service.prefix())))
    };
    let (service, (action, parameters)) = match SIGNED_SERVICES.into_iter().find(signed_for) {
        Some(service @ (Service::CloudFormation | Service::Rds | Service::Sns | Service::Sts)) => {
            (service, query::decode(request.body()))
        }
        Some(Service::OpenSearch) => (Service::OpenSearch, rest::decode(request)?),
        Some(Service::S3) if request.method() == http::Method::GET => {
            let bucket = request.uri().host().and_then(|host| host.rsplit_once(".s3.")).map_or("", |it| it.0);
            let path = format!("{bucket}{}", request.uri().path());
            (Service::S3, ("GetObject".to_owned(), json!({ "Path": path.trim_start_matches('/') })))
        }
        Some(service) => {
            let action =
                header(request, "x-amz-target").and_then(|target| target.rsplit('.').next()).unwrap_or_default();
            (service, (action.to_owned(), json_body(request)?))
        }
        None if request.method() == http::Method::PUT => {
            let put = json!({ "Url": request.uri().to_string(), "Body": String::from_utf8_lossy(request.body()) });
            (Service::S3, ("PutObject".to_owned(), put))
        }
        None => return Err(ApiError::new("UnknownService", "The request is not signed for a simulated service.")),
    };
    Ok(Decoded { service, action, parameters })
}

fn json_body(request: &Request<Vec<u8>>) -> Result<Value, ApiError> {
    if request.body().is_empty() {
        return Ok(json!({}));
    }
    let body = serde_json::from_slice(request.body());
    body.map(Value::Object).map_err(|error| ApiError::new("SerializationException", error.to_string()))
}

/// The response to a request that could not be decoded.
pub(crate) fn reject(error: ApiError) -> Response<String> {
    encode(Service::S3, "", Err(error))
}

pub(crate) fn encode(service: Service, action: &str, answer: Answer) -> Response<String> {
    let mut response = Response::builder().status(answer.as_ref().map_or_else(|error| error.status, |_| 200));
    let (content_type, body) = match (service, answer) {
        (Service::S3, Ok(output)) => ("text/xml", output["Body"].as_str().unwrap_or_default().to_owned()),
        (Service::CloudFormation | Service::Rds | Service::Sns | Service::Sts | Service::S3, answer) => {
            ("text/xml", query::encode(service, action, &answer))
        }
        (_, Ok(mut output)) => {
            drop_nulls(&mut output);
            ("application/json", output.to_string())
        }
        (_, Err(error)) => {
            response = response.header("x-amzn-errortype", error.code);
            ("application/json", json!({ "__type": error.code, "message": error.message }).to_string())
        }
    };
    response.header("content-type", content_type).body(body).expect("the status and the error's code are valid in HTTP")
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
