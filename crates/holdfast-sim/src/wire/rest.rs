//! OpenSearch's rest-json protocol, in which the method and the path name the action.

use http::Request;
use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::api::ApiError;

pub(super) fn decode(request: &Request<Vec<u8>>) -> Result<(String, Value), ApiError> {
    let path = request.uri().path();
    let steps: Vec<_> = path.trim_start_matches("/2021-01-01/").trim_end_matches('/').split('/').collect();
    let (action, domain) = match (request.method().as_str(), steps.as_slice()) {
        ("POST", ["opensearch", "domain"]) => ("CreateDomain", None),
        ("GET", ["opensearch", "domain", name]) => ("DescribeDomain", Some(name)),
        ("DELETE", ["opensearch", "domain", name]) => ("DeleteDomain", Some(name)),
        ("GET", ["opensearch", "domain", name, "config"]) => ("DescribeDomainConfig", Some(name)),
        ("POST", ["opensearch", "domain", name, "config"]) => ("UpdateDomainConfig", Some(name)),
        ("POST", ["opensearch", "domain", name, "config", "cancel"]) => ("CancelDomainConfigChange", Some(name)),
        ("GET", ["opensearch", "domain", name, "progress"]) => ("DescribeDomainChangeProgress", Some(name)),
        ("POST", ["opensearch", "domain-info"]) => ("DescribeDomains", None),
        ("GET", ["opensearch", "compatibleVersions"]) => ("GetCompatibleVersions", None),
        ("POST", ["opensearch", "upgradeDomain"]) => ("UpgradeDomain", None),
        ("GET", ["opensearch", "upgradeDomain", name, "history"]) => ("GetUpgradeHistory", Some(name)),
        ("GET", ["opensearch", "upgradeDomain", name, "status"]) => ("GetUpgradeStatus", Some(name)),
        ("GET", ["domain"]) => ("ListDomainNames", None),
        ("GET", ["tags"]) => ("ListTags", None),
        ("POST", ["tags"]) => ("AddTags", None),
        ("POST", ["tags-removal"]) => ("RemoveTags", None),
        (method, _) => return Err(ApiError::new("InvalidAction", format!("{method} {path} is not simulated."))),
    };
    let mut parameters = super::json_body(request)?;
    if let Some(domain) = domain {
        parameters["DomainName"] = percent_decode_str(domain).decode_utf8_lossy().into();
    }
    for (key, value) in form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes()) {
        let name = match &*key {
            "arn" => "ARN",
            "changeid" => "ChangeId",
            "domainName" => "DomainName",
            "maxResults" => "MaxResults",
            "nextToken" => "NextToken",
            other => other,
        };
        parameters[name] = value.into();
    }
    Ok((action.to_owned(), parameters))
}
