//! The specs that a rehearsal gives the planner, built from the live source and from the new template.

use holdfast_core::cluster::{self, Live, Member, declared_members};
use holdfast_core::property::{Settings, Value};
use holdfast_core::{NAME, Spec, Tags};

use super::clone::{Identity, MEMBER};

pub(super) const VERSION: &str = "EngineVersion";
pub(super) const CLASS: &str = "DBInstanceClass";
const MEMBERS: &str = "Instances";
const CLUSTER_GROUP: &str = "DBClusterParameterGroupName";
const MEMBER_GROUP: &str = "DBParameterGroupName";
const HAS_VPC: &str = "EnableVPCNetworking";
const SCALING: &str = "ServerlessV2ScalingConfiguration";

/// The settings that the clone copies from the live source.
/// IAM roles and the directory are left out, so that the clone cannot act as the source.
const FROM_SOURCE: &[&str] =
    &["Engine", "EngineLifecycleSupport", "NetworkType", "Port", "StorageType", CLUSTER_GROUP, SCALING];
const IN_A_VPC: &[&str] = &["DBSubnetGroupName", "VpcSecurityGroupIds"];
/// A restore takes these only for a cluster outside any VPC, and then needs all three.
const WITHOUT_A_VPC: &[&str] = &["EnableIAMDatabaseAuthentication", "EnableInternetAccessGateway", HAS_VPC];
const FROM_WRITER: &[&str] = &[CLASS, MEMBER_GROUP, "PubliclyAccessible"];

/// The template's settings that affect an upgrade. `UpgradeStrategy` is left out, so the clone is upgraded in place.
const UPGRADE_SETTINGS: &[&str] =
    &["AllowMajorVersionUpgrade", "DBInstanceParameterGroupName", "Engine", CLUSTER_GROUP, SCALING, VERSION];
const MEMBER_UPGRADE_SETTINGS: &[&str] = &["DBInstanceIdentifier", "Name", CLASS, MEMBER_GROUP];

/// A cluster that leaves nothing behind when it is deleted.
pub(super) fn disposable(name: &str) -> Spec {
    let mut settings = Settings::from_iter([(NAME, name), ("OnDelete", "Delete")]);
    settings.insert("DeleteAutomatedBackups", true);
    Spec { resource_type: cluster::resource_type(), settings, problems: Vec::new() }
}

/// The clone as it starts.
pub(super) fn fresh_clone(clone: &Identity, source: &Live, writer: &Member) -> Spec {
    let live = &source.database.settings;
    let network = if live.boolean(HAS_VPC) == Some(false) { WITHOUT_A_VPC } else { IN_A_VPC };
    let mut spec = labelled(clone, pick(live, &[FROM_SOURCE, network].concat()), pick(&writer.settings, FROM_WRITER));
    spec.settings.insert("SourceDBClusterIdentifier", clone.source());
    spec.settings.insert("RestoreType", "copy-on-write");
    spec.settings.insert("DeletionProtection", false);
    spec
}

/// The clone after the upgrade. Its member takes the template's settings for the writer, or for the first member if the
/// template no longer declares the writer.
pub(super) fn upgraded_clone(clone: &Identity, wanted: &Spec, writer: &Member) -> Spec {
    let declared = declared_members(wanted, clone.source());
    let model = declared.iter().find(|member| member.id == writer.id).or(declared.first());
    let member = model.map_or_else(|| pick(&writer.settings, &[CLASS]), |it| pick(it.settings, &[CLASS, MEMBER_GROUP]));
    labelled(clone, pick(&wanted.settings, UPGRADE_SETTINGS), member)
}

/// The template's upgrade of the source, without its other changes.
pub(super) fn upgrade_alone(source: &str, wanted: &Spec) -> Spec {
    let mut spec = with_settings(source, pick(&wanted.settings, UPGRADE_SETTINGS));
    let cut = |member: &Value| {
        member.as_object().map_or_else(|| member.clone(), |it| pick(it, MEMBER_UPGRADE_SETTINGS).into())
    };
    if let Some(members) = wanted.settings.get(MEMBERS) {
        let each = wanted.settings.list(MEMBERS).map(|members| members.iter().map(cut).collect());
        spec.settings.insert(MEMBERS, each.unwrap_or_else(|| members.clone()));
    }
    spec
}

/// The path of the first value that only a deployment can evaluate.
pub(super) fn first_unknown(settings: &Settings) -> Option<String> {
    fn below(value: &Value) -> Option<String> {
        match value {
            Value::Unknown(_) => Some(String::new()),
            Value::Object(settings) => Some(format!(".{}", first_unknown(settings)?)),
            Value::List(items) => {
                items.iter().enumerate().find_map(|(at, item)| Some(format!("[{at}]{}", below(item)?)))
            }
            _ => None,
        }
    }
    settings.iter().find_map(|(key, value)| Some(format!("{key}{}", below(value)?)))
}

fn labelled(clone: &Identity, cluster: Settings, mut member: Settings) -> Spec {
    member.insert("Name", MEMBER);
    member.insert("Tags", tag_list(clone.labels()));
    // Only a hop may change the clone's version.
    member.insert("AutoMinorVersionUpgrade", false);
    let mut spec = with_settings(clone.name(), cluster);
    spec.settings.insert("Tags", tag_list(clone.labels()));
    spec.settings.insert(MEMBERS, Value::from_iter([member]));
    spec
}

fn with_settings(name: &str, settings: Settings) -> Spec {
    let mut spec = disposable(name);
    settings.iter().for_each(|(key, value)| spec.settings.insert(key, value.clone()));
    spec
}

fn pick(settings: &Settings, keys: &[&str]) -> Settings {
    settings.iter().filter(|(key, _)| keys.contains(key)).map(|(key, value)| (key, value.clone())).collect()
}

fn tag_list(tags: Tags) -> Value {
    tags.into_iter().map(|(key, value)| Settings::from_iter([("Key", key), ("Value", value)])).collect()
}
