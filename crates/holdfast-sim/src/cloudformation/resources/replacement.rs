//! The changes for which CloudFormation replaces a native database, from AWS's resource schemas and RDS's handlers.

use serde_json::Value;

use crate::cloudformation::StackResource;

/// When a change to a property replaces the database.
#[derive(Clone, Copy)]
enum When {
    Always,
    /// The service ignores the value's letter case.
    NotOnlyCase,
    /// Dropping it, or making it false, only forgets where the database came from.
    NewValue,
    /// A first value can be added.
    HadValue,
    Dropped,
    TurnedOff,
    EngineIsAnother,
    ZoneIsAnother,
    WithoutUpgradePolicy,
}

use When::{
    Always, Dropped, EngineIsAnother, HadValue, NewValue, NotOnlyCase, TurnedOff, WithoutUpgradePolicy, ZoneIsAnother,
};

const CLUSTER: &[(&str, When)] = &[
    ("AvailabilityZones", Always),
    ("ClusterScalabilityType", Always),
    ("DBClusterIdentifier", NotOnlyCase),
    ("DBSubnetGroupName", NotOnlyCase),
    ("DBSystemId", Always),
    ("DatabaseName", Always),
    ("Engine", EngineIsAnother),
    ("EngineMode", Always),
    ("GlobalClusterIdentifier", NewValue),
    ("KmsKeyId", Always),
    ("MasterUsername", Always),
    ("PubliclyAccessible", Always),
    ("RestoreToTime", Always),
    ("RestoreType", Always),
    ("SnapshotIdentifier", NotOnlyCase),
    ("SourceDBClusterIdentifier", NotOnlyCase),
    ("SourceDbClusterResourceId", Always),
    ("SourceRegion", Always),
    ("StorageEncrypted", Always),
    ("UseLatestRestorableTime", Always),
    ("WithExpressConfiguration", Always),
];

const INSTANCE: &[(&str, When)] = &[
    ("AvailabilityZone", ZoneIsAnother),
    ("BackupTarget", Always),
    ("CharacterSetName", Always),
    ("CustomIAMInstanceProfile", Always),
    ("DBClusterIdentifier", NotOnlyCase),
    ("DBClusterSnapshotIdentifier", NewValue),
    ("DBInstanceIdentifier", NotOnlyCase),
    ("DBName", NotOnlyCase),
    ("DBSnapshotIdentifier", NewValue),
    ("DBSubnetGroupName", NotOnlyCase),
    ("DBSystemId", Always),
    ("Engine", EngineIsAnother),
    ("KmsKeyId", Always),
    ("MasterUsername", Always),
    ("NcharCharacterSetName", Always),
    ("PerformanceInsightsKMSKeyId", HadValue),
    ("RestoreTime", NewValue),
    ("SourceDBClusterIdentifier", NewValue),
    ("SourceDBInstanceAutomatedBackupsArn", NewValue),
    ("SourceDBInstanceIdentifier", NewValue),
    ("SourceDbiResourceId", NewValue),
    ("SourceRegion", Always),
    ("StorageEncrypted", Always),
    ("Timezone", Always),
    ("UseLatestRestorableTime", NewValue),
];

const DOMAIN: &[(&str, When)] = &[
    ("AdvancedSecurityOptions", TurnedOff),
    ("DomainName", Always),
    ("ElasticsearchVersion", WithoutUpgradePolicy),
    ("EncryptionAtRestOptions", HadValue),
    ("EngineMode", Always),
    ("EngineVersion", WithoutUpgradePolicy),
    ("VPCOptions", Dropped),
];

/// The changes of engine that RDS makes in place.
const CONVERSIONS: [(&str, &str); 5] = [
    ("aurora", "aurora-mysql"),
    ("oracle-ee", "oracle-ee-cdb"),
    ("oracle-se", "oracle-se2"),
    ("oracle-se1", "oracle-se2"),
    ("oracle-se2", "oracle-se2-cdb"),
];

/// The properties whose change from `old` to `new` needs a new database.
pub(super) fn causes(old: &StackResource, new: &StackResource) -> Vec<&'static str> {
    let rules = match new.resource_type.as_str() {
        "AWS::RDS::DBCluster" => CLUSTER,
        "AWS::RDS::DBInstance" => INSTANCE,
        _ => DOMAIN,
    };
    let replaces = |(name, when): &&(&str, When)| when.holds(&old.properties[name], &new.properties[name], new);
    rules.iter().filter(replaces).map(|(name, _)| *name).collect()
}

impl When {
    fn holds(self, old: &Value, new: &Value, resource: &StackResource) -> bool {
        let is_empty = |value: &Value| value.is_null() || *value == "";
        let folded = || [old, new].map(|value| value.as_str().unwrap_or_default().to_lowercase());
        old != new
            && match self {
                Always => true,
                NotOnlyCase => matches!(folded(), [old, new] if old != new),
                NewValue => !is_empty(new) && *new != "false",
                HadValue => !is_empty(old),
                Dropped => new.is_null(),
                TurnedOff => old["Enabled"] == "true" && new["Enabled"] != "true",
                EngineIsAnother => matches!(folded(), [old, new] if old != new && !CONVERSIONS.contains(&(&old, &new))),
                ZoneIsAnother => !is_empty(new) || resource.properties["MultiAZ"] != "true",
                WithoutUpgradePolicy => !resource.upgrades_in_place,
            }
    }
}
