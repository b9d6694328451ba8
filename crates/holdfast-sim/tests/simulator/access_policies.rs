use holdfast_sim::{Cloud, Service, Settings};
use serde_json::{Value, json};

#[test]
fn a_policy_comes_back_in_other_words() {
    let sent = json!({ "Statement": { "Action": ["es:*"], "Principal": { "AWS": ["123456789012"] } } });
    let domain = json!({ "DomainName": "search", "AccessPolicies": sent.to_string() });
    let answer = Cloud::new(Settings::default()).call(Service::OpenSearch, "CreateDomain", domain).unwrap();
    let kept: Value = answer["DomainStatus"]["AccessPolicies"].as_str().unwrap().parse().unwrap();
    let statement = json!({
        "Action": "es:*",
        "Principal": { "AWS": "arn:aws:iam::123456789012:root" },
        "Resource": "arn:aws:es:us-east-1:123456789012:domain/search/*",
    });
    assert_eq!(kept, json!({ "Statement": [statement] }));
}
