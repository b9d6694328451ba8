//! What a release leaves in users' accounts. A later release must derive and read exactly this.

use holdfast_core::cluster::{Cluster, Purpose, deployment_name};
use holdfast_core::domain::Domain;
use holdfast_core::instance::Instance;
use holdfast_core::ownership::{Origin, Ownership, Tagged, tags_for};
use holdfast_core::{Kind, Tags, name};
use serde_json::json;

use crate::scene::cluster;

#[test]
fn derived_names_never_change() {
    let request = cluster(json!({})).request;
    assert_eq!(
        [
            name::derive(&request.owner, Cluster::NAMES),
            name::derive(&request.owner, Domain::NAMES),
            deployment_name(&request.owner, "orders"),
            Purpose::BeforeUpgrade.snapshot_name("orders", &request),
            Purpose::BeforeChange.snapshot_name("orders", &request),
            name::derive(&request.owner, Instance::NAMES),
            Purpose::Final.snapshot_name(&"x".repeat(63), &request),
        ],
        [
            "shop-database-n3jya4y982",
            "shop-database-n3jya4y982",
            "holdfast-orders-n3jya4y982",
            "orders-before-upgrade-sh6b1x9k",
            "orders-before-change-sh6b1x9k",
            "shop-database-n3jya4y982",
            &format!("{}-final-sh6b1x9k", "x".repeat(48))
        ]
    );
    assert_eq!(Purpose::of("orders-final-0123abcd"), Some(Purpose::Final));
    assert_eq!(Purpose::of("orders-before-change-0123abcd"), Some(Purpose::BeforeChange));
    assert_eq!(Purpose::of("orders-final-copy"), None);
}

#[test]
fn ownership_tags_never_change() {
    let mut request = cluster(json!({})).request;
    request.stack_tags.insert("team".into(), "shop".into());
    let stored: Tags = serde_json::from_value(json!({
        "holdfast:claim": "created:2000",
        "holdfast:logical-id": "Database",
        "holdfast:name": "orders",
        "holdfast:stack-id": "arn:aws:cloudformation:eu-west-1:123456789012:stack/shop/0a1b",
        "holdfast:stack-tags": "ab2gv",
        "team": "shop",
    }))
    .unwrap();
    assert_eq!(tags_for(&request, "orders", Origin::Created, &Tags::new()), stored);
    let ownership = Tagged { name: "orders", arn: "", tags: &stored }.ownership(&request);
    assert_eq!(ownership, Ownership::Ours { origin: Origin::Created, is_new: true });
}
