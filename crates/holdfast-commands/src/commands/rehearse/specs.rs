//! The specs that a rehearsal gives the planner, built from the live source and from the new template.

use holdfast_core::property::{Settings, Value};
use holdfast_core::rds::{Live, Member, declared_members};
use holdfast_core::{NAME, ResourceType, Spec, Tags};

use super::Method;
use super::clone::{Identity, MEMBER};

pub(super) const VERSION: &str = "EngineVersion";
pub(super) const CLASS: &str = "DBInstanceClass";
const CLUSTER_GROUP: &str = "DBClusterParameterGroupName";
const INSTANCE_GROUP: &str = "DBParameterGroupName";
const OPTION_GROUP: &str = "OptionGroupName";
const HAS_VPC: &str = "EnableVPCNetworking";
const SCALING: &str = "ServerlessV2ScalingConfiguration";

/// The settings that the clone copies from the live source.
/// IAM roles and the directory are left out, so that the clone cannot act as the source.
const FROM_SOURCE: &[&str] =
    &["Engine", "EngineLifecycleSupport", "NetworkType", "Port", "StorageType", CLUSTER_GROUP, SCALING];
const IN_A_VPC: &[&str] = &["DBSubnetGroupName", "VpcSecurityGroupIds", "VPCSecurityGroups"];
/// A restore takes these only for a cluster outside any VPC, and then needs all three.
const WITHOUT_A_VPC: &[&str] = &["EnableIAMDatabaseAuthentication", "EnableInternetAccessGateway", HAS_VPC];
const FROM_WRITER: &[&str] = &[CLASS, INSTANCE_GROUP, OPTION_GROUP, "PubliclyAccessible"];

/// The template's settings that affect an upgrade. `UpgradeStrategy` and `Interruptions` are left out, so the clone is
/// upgraded in place, and at once.
const UPGRADE_SETTINGS: &[&str] =
    &["AllowMajorVersionUpgrade", "DBInstanceParameterGroupName", "Engine", CLUSTER_GROUP, SCALING, VERSION];
/// The same for one DB instance, whether it stands alone or is a member.
const INSTANCE_UPGRADE_SETTINGS: &[&str] = &[CLASS, INSTANCE_GROUP, OPTION_GROUP];

/// A database that leaves nothing behind when it is deleted.
pub(super) fn disposable(resource_type: &'static ResourceType, name: &str) -> Spec {
    let mut settings = Settings::from_iter([(NAME, name), ("OnDelete", "Delete")]);
    settings.insert("DeleteAutomatedBackups", true);
    Spec { resource_type, settings, problems: Vec::new() }
}

/// The clone as it starts.
pub(super) fn fresh_clone(clone: &Identity, source: &Live, writer: &Member) -> Spec {
    let live = &source.database.settings;
    let network = if live.boolean(HAS_VPC) == Some(false) { WITHOUT_A_VPC } else { IN_A_VPC };
    let mut settings = pick(live, &[FROM_SOURCE, network].concat());
    settings.insert("DeletionProtection", false);
    match clone.method() {
        Method::Clone => {
            settings.insert("SourceDBClusterIdentifier", clone.source());
            settings.insert("RestoreType", "copy-on-write");
        }
        Method::Restore => {
            let resource_id = source.database.attributes.get("DbiResourceId").cloned();
            settings.insert("SourceDbiResourceId", resource_id.unwrap_or_default());
            settings.insert("UseLatestRestorableTime", true);
            settings.insert("MultiAZ", false);
            // RDS shows a speed for gp2 as well, and takes none.
            if !matches!(live.text("StorageType"), Some("gp2" | "standard")) {
                extend(&mut settings, &pick(live, &["Iops", "StorageThroughput"]));
            }
        }
    }
    labelled(clone, &settings, pick(&writer.settings, FROM_WRITER))
}

/// The clone after the upgrade. The member of a cluster's clone takes the template's settings for the writer, or for
/// the first member if the template no longer declares the writer.
pub(super) fn upgraded_clone(clone: &Identity, wanted: &Spec, writer: &Member) -> Spec {
    let declared = declared_members(wanted, clone.source());
    let model = match clone.method() {
        Method::Clone => declared.iter().find(|it| it.id == writer.id).or(declared.first()).map(|it| it.settings),
        Method::Restore => Some(&wanted.settings),
    };
    let instance = model.map_or_else(|| pick(&writer.settings, &[CLASS]), |it| pick(it, INSTANCE_UPGRADE_SETTINGS));
    labelled(clone, &pick(&wanted.settings, UPGRADE_SETTINGS), instance)
}

/// The template's upgrade of the source, without its other changes.
pub(super) fn upgrade_alone(source: &str, wanted: &Spec) -> Spec {
    let mut spec = disposable(wanted.resource_type, source);
    extend(&mut spec.settings, &pick(&wanted.settings, &[UPGRADE_SETTINGS, INSTANCE_UPGRADE_SETTINGS].concat()));
    let of_a_member = [&["DBInstanceIdentifier", "Name"], INSTANCE_UPGRADE_SETTINGS].concat();
    let cut = |member: &Value| member.as_object().map_or_else(|| member.clone(), |it| pick(it, &of_a_member).into());
    if let Some(list) = &wanted.resource_type.info.members
        && let Some(members) = wanted.settings.get(list.property)
    {
        let each = wanted.settings.list(list.property).map(|members| members.iter().map(cut).collect());
        spec.settings.insert(list.property, each.unwrap_or_else(|| members.clone()));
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

/// The clone with these settings for the database, and for its one DB instance.
fn labelled(clone: &Identity, database: &Settings, mut instance: Settings) -> Spec {
    let mut spec = clone.disposable();
    extend(&mut spec.settings, database);
    spec.settings.insert("Tags", tag_list(clone.labels()));
    instance.insert("Tags", tag_list(clone.labels()));
    // Only a hop may change the clone's version.
    instance.insert("AutoMinorVersionUpgrade", false);
    match clone.method() {
        Method::Clone => spec.settings.insert("Instances", Value::from_iter([instance.with("Name", Some(MEMBER))])),
        Method::Restore => extend(&mut spec.settings, &instance),
    }
    spec
}

fn extend(settings: &mut Settings, more: &Settings) {
    more.iter().for_each(|(key, value)| settings.insert(key, value.clone()));
}

fn pick(settings: &Settings, keys: &[&str]) -> Settings {
    settings.iter().filter(|(key, _)| keys.contains(key)).map(|(key, value)| (key, value.clone())).collect()
}

fn tag_list(tags: Tags) -> Value {
    tags.into_iter().map(|(key, value)| Settings::from_iter([("Key", key), ("Value", value)])).collect()
}
