//! Every domain leaves as the newer type, since CloudFormation cannot import `AWS::Elasticsearch::Domain`.

use holdfast_core::{ResourceType, Spec};
use holdfast_template::Draft;

pub(super) const TYPE: &str = "AWS::OpenSearchService::Domain";
const VERSION: &str = "EngineVersion";
const NODES: &str = "ClusterConfig";

pub(super) fn respell(resource: &mut Draft, resource_type: &ResourceType, spec: &Spec) -> Result<(), String> {
    // Without this policy, the next change of version would replace the domain.
    resource.set_after("UpdateReplacePolicy", "UpdatePolicy", Draft::map([]));
    resource.get_or_insert("UpdatePolicy").set_after("", "EnableVersionUpgrade", Draft::bool(true));
    if resource_type.native == TYPE {
        return Ok(());
    }
    // The spec has the newer spelling of the version and of the instance types.
    let properties = resource.get_or_insert("Properties");
    if let Some(entry) = properties.child_mut(resource_type.version_property()) {
        let version = spec.version().ok_or("its version is not known; --stack or --parameter would tell")?;
        entry.rename(VERSION);
        entry.value_mut().replace(Draft::text(version.to_string()));
    }
    let Some(nodes) = properties.child_mut("ElasticsearchClusterConfig") else { return Ok(()) };
    nodes.rename(NODES);
    for key in ["DedicatedMasterType", "InstanceType", "WarmType"] {
        if let Some((old, new)) = nodes.value_mut().get_mut(key).zip(spec.settings.text(&format!("{NODES}.{key}"))) {
            old.replace(Draft::text(new));
        }
    }
    Ok(())
}
