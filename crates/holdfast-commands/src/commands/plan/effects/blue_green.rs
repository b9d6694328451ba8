//! The changes for which OpenSearch Service moves a domain to new nodes, as its developer guide lists them.

use holdfast_core::path;
use holdfast_template::Value;

use super::super::Entry;
use super::super::changes::PropertyChange;
use super::super::declaration::Declaration;
use super::super::update::Update;

pub(super) fn describe(update: &Update<'_>, after: &Declaration<'_>, entry: &mut Entry) {
    let moving = update.changes.iter().filter(|change| !change.new.is_absent() && moves_nodes(change, after));
    let paths: Vec<_> = moving.map(|change| change.path.as_str()).collect();
    if !paths.is_empty() {
        entry.notes.push(format!(
            "The change to {} usually starts a blue/green deployment. The domain keeps serving, but may be slower for \
             hours, and takes no other change meanwhile.",
            paths.join(" and ")
        ));
    }
}

fn moves_nodes(change: &PropertyChange, after: &Declaration<'_>) -> bool {
    let (top, inner) = (change.property(), path::below_top(&change.path).unwrap_or_default());
    let is_on = |value: &Value| value.as_bool() == Some(true);
    // Spelling out a switch that was off by default changes nothing.
    if change.old.is_absent() && change.new.as_bool() == Some(false) {
        return false;
    }
    match (top, path::top(inner)) {
        ("ClusterConfig" | "ElasticsearchClusterConfig", key) => match key {
            "InstanceCount" => !is_on(after.at(&path::join(top, "DedicatedMasterEnabled"))),
            "DedicatedMasterCount" | "DedicatedMasterType" | "WarmCount" => false,
            _ => true,
        },
        ("EBSOptions", "VolumeSize" | "Iops" | "Throughput") => {
            let [old, new] = [&change.old, &change.new].map(|it| it.as_text().and_then(|it| it.parse::<u64>().ok()));
            after.at("EBSOptions.VolumeType").as_text() != Some("gp3") || new < old
        }
        ("AdvancedSecurityOptions", key) => key == "Enabled",
        ("LogPublishingOptions", key) => key == "AUDIT_LOGS" && is_on(&change.new),
        _ => matches!(
            top,
            "AdvancedOptions"
                | "CognitoOptions"
                | "EBSOptions"
                | "ElasticsearchVersion"
                | "EncryptionAtRestOptions"
                | "EngineVersion"
                | "NodeToNodeEncryptionOptions"
                | "VPCOptions"
        ),
    }
}
