//! The settings that need a recent version. AWS would reject them too, but only after an upgrade in the same deployment.

use super::live_version;
use crate::model::{Refusal, Settings, Version};
use crate::planning::Draft;
use crate::properties::Changes;

/// Each switch, and the first version that has it.
const INTRODUCED: [(&str, &str); 2] = [
    ("AdvancedSecurityOptions.JWTOptions.Enabled", "OpenSearch_2.11"),
    ("ClusterConfig.ColdStorageOptions.Enabled", "Elasticsearch_7.9"),
];
/// Older versions have these too, but only a new domain can get them.
const ADDABLE: [(&str, &str); 3] = [
    ("AdvancedSecurityOptions.Enabled", "Elasticsearch_6.7"),
    ("EncryptionAtRestOptions.Enabled", "Elasticsearch_6.7"),
    ("NodeToNodeEncryptionOptions.Enabled", "Elasticsearch_6.7"),
];

pub(super) fn vet_creation(settings: &Settings, version: &Version, draft: &mut Draft) {
    vet(INTRODUCED.iter(), settings, version, draft);
}

/// `version` is the one that the domain is on by the time of the change.
pub(super) fn vet_change(changes: &Changes, version: &Version, draft: &mut Draft) {
    let differs = |(path, _): &&(&str, &str)| changes.differences.iter().any(|difference| difference.path == *path);
    vet(INTRODUCED.iter().chain(&ADDABLE).filter(differs), &changes.payload, version, draft);
}

fn vet<'a>(
    switches: impl Iterator<Item = &'a (&'a str, &'a str)>,
    settings: &Settings,
    version: &Version,
    draft: &mut Draft,
) {
    // A version that cannot be read has no numbers, and is left to AWS.
    let is_before = |first| !version.numbers().is_empty() && *version < live_version(first);
    for (path, first) in switches.filter(|(path, first)| settings.boolean(path) == Some(true) && is_before(first)) {
        let refusal =
            Refusal::of(path, format!("cannot be turned on in {version}"), format!("Declare {first} or later."));
        draft.refuse(refusal.decided_by(["EngineVersion", "ElasticsearchVersion"]));
    }
}
