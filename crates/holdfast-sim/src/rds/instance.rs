//! A member of a cluster: creating and changing one.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::create_cluster::new_resource_id;
use super::errors::{LONGEST_IDENTIFIER, bad_combination, bad_value, cluster_state, identifier, instance_state};
use super::fields::{self, Fields};
use super::{Cluster, Engine, GroupKind, Serial, Status, classes, describe};
use crate::account::Tags;
use crate::api::{Answer, ApiError, Input, tags};
use crate::cloud::Cloud;
use crate::record::OutageCause;
use crate::settings::arn;

/// Parameters that a member cannot have, because they are its cluster's.
const OF_THE_CLUSTER: [&str; 12] = [
    "BackupRetentionPeriod",
    "CloudwatchLogsExportConfiguration",
    "DBName",
    "DBPortNumber",
    "DeletionProtection",
    "EnableCloudwatchLogsExports",
    "EnableIAMDatabaseAuthentication",
    "MasterUserPassword",
    "MasterUsername",
    "Port",
    "PreferredBackupWindow",
    "VpcSecurityGroupIds",
];

pub(super) const CERTIFICATE: &str = "CACertificateIdentifier";

/// A member of an Aurora cluster.
#[derive(Clone, Debug)]
pub struct Instance {
    pub id: String,
    pub resource_id: String,
    pub class: String,
    pub status: Status,
    pub parameter_group: String,
    pub awaits_reboot_for_own_group: bool,
    pub awaits_reboot_for_cluster_group: bool,
    pub tags: Tags,
    /// The remaining fields, named as `DescribeDBInstances` shows them.
    pub fields: Fields,
    pub(super) created: SystemTime,
    pub(super) serial: Serial,
    pub(super) cluster: Serial,
    /// Shown in `PendingModifiedValues`.
    pub(super) next_class: Option<String>,
    /// Shown there too, until the next restart.
    pub(super) next_certificate: Option<String>,
    /// When each was written and what it says, by name.
    pub(super) logs: BTreeMap<String, (SystemTime, String)>,
    /// A change was accepted, whether or not the status shows it yet.
    pub(super) changing: bool,
}

impl Instance {
    /// Follows the identifier.
    pub fn arn(&self) -> String {
        arn("rds", format_args!("db:{}", self.id))
    }

    /// Whether it is available, with no change on its way.
    pub fn is_idle(&self) -> bool {
        self.status == Status::AVAILABLE && !self.changing
    }

    pub(super) fn is_named(&self, name: &str) -> bool {
        self.id.eq_ignore_ascii_case(name) || name.starts_with("arn:") && self.arn() == name
    }

    pub(super) fn idle(&self) -> Result<&Self, ApiError> {
        if !self.is_idle() {
            return Err(instance_state(format!("Database instance {} is not in available state.", self.id)));
        }
        Ok(self)
    }
}

impl Cloud {
    /// Does nothing to an instance that has gone meanwhile.
    pub(super) fn edit_instance(&mut self, serial: Serial, edit: impl FnOnce(&mut Instance)) {
        self.account.rds.instances.get_mut(&serial).map(edit);
    }

    /// A cluster upgrades by itself only if all its members do.
    fn store_member(&mut self, member: Instance) {
        const NAME: &str = "AutoMinorVersionUpgrade";
        let cluster = member.cluster;
        self.account.rds.instances.insert(member.serial, member);
        let is_on = self.account.rds.members_mut(cluster).all(|member| member.fields[NAME] == "true");
        self.edit_cluster(cluster, |cluster| drop(cluster.fields.insert(NAME.to_owned(), is_on.to_string().into())));
    }

    /// Accepts a change. `status` shows late and lasts for `duration`, and then `finish` runs.
    pub(super) fn change_instance(
        &mut self,
        serial: Serial,
        status: Status,
        duration: Duration,
        finish: impl FnOnce(&mut Self) + Send + 'static,
    ) {
        let lag = self.settings.durations.status_lag;
        self.edit_instance(serial, |instance| instance.changing = true);
        self.after(lag, move |cloud| {
            cloud.edit_instance(serial, |instance| instance.status.pass(Status::AVAILABLE, status))
        });
        self.after(lag + duration, move |cloud| {
            cloud.edit_instance(serial, |instance| {
                instance.status.pass(status, Status::AVAILABLE);
                instance.changing = false;
            });
            finish(cloud);
        });
    }
}

fn check_parameters(cluster: &Cluster, input: Input<'_>) -> Result<(), ApiError> {
    if let Some(name) = OF_THE_CLUSTER.into_iter().find(|name| input.has(name)) {
        return Err(bad_combination(format!(
            "The DB instance is a member of a DB cluster. Set {name} for the DB cluster."
        )));
    }
    let shared_interval = cluster.field("MonitoringInterval").as_str().filter(|seconds| *seconds != "0");
    if shared_interval.zip(input.text("MonitoringInterval")).is_some_and(|(shared, own)| shared != own) {
        return Err(bad_combination("MonitoringInterval conflicts with cluster level parameter."));
    }
    let Some(class) = input.text("DBInstanceClass") else { return Ok(()) };
    if class == classes::SERVERLESS && !cluster.fields.contains_key("ServerlessV2ScalingConfiguration") {
        return Err(cluster_state("Set the Serverless v2 scaling configuration on the parent DB cluster first."));
    }
    classes::check(class, &cluster.version)
}

pub(super) fn create(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let rds = &cloud.account.rds;
    let id = identifier(input, "DBInstanceIdentifier", LONGEST_IDENTIFIER)?;
    if rds.instance(&id).is_some() {
        return Err(ApiError::new("DBInstanceAlreadyExists", "DB instance already exists"));
    }
    let cluster = rds.find_cluster(input.required("DBClusterIdentifier")?)?;
    if cluster.status != Status::CREATING {
        cluster.idle()?;
    }
    if Engine::parse(input.required("Engine")?) != Some(cluster.version.engine) {
        return Err(bad_value("The engine name requested for your DB instance doesn't match that of your DB cluster."));
    }
    check_parameters(cluster, input)?;
    let defaults = fields::from_json(json!({
        "AutoMinorVersionUpgrade": cluster.field("AutoMinorVersionUpgrade"),
        "AvailabilityZone": cluster.field("AvailabilityZones")[rds.members(cluster).count() % 3],
        "CACertificateIdentifier": "rds-ca-rsa2048-g1",
        "CopyTagsToSnapshot": "false",
        "MonitoringInterval": "0",
        "PerformanceInsightsEnabled": "false",
        "PreferredMaintenanceWindow": "wed:07:00-wed:07:30",
        "PromotionTier": "1",
        "PubliclyAccessible": "false",
    }));
    let instance = Instance {
        id,
        class: input.required("DBInstanceClass")?.to_owned(),
        status: Status::CREATING,
        parameter_group: rds.fitting_group(
            GroupKind::Instance,
            input.text("DBParameterGroupName"),
            &cluster.version,
        )?,
        awaits_reboot_for_own_group: false,
        awaits_reboot_for_cluster_group: false,
        tags: tags::merged(&Tags::new(), tags::read(input, "Tags"), "InvalidParameterValue")?,
        fields: fields::updated(&cloud.account, &defaults, input)?,
        created: cloud.account.now,
        cluster: cluster.serial,
        next_class: None,
        next_certificate: None,
        logs: BTreeMap::new(),
        changing: false,
        serial: Serial(cloud.next_serial()),
        resource_id: new_resource_id(cloud, "db"),
    };
    let serial = instance.serial;
    cloud.edit_cluster(instance.cluster, |cluster| cluster.writer = cluster.writer.or(Some(serial)));
    cloud.store_member(instance);
    cloud.after(cloud.settings.durations.create_instance, move |cloud| {
        cloud.edit_instance(serial, |instance| instance.status.pass(Status::CREATING, Status::AVAILABLE));
    });
    Ok(describe::instance_answer(&cloud.account, serial))
}

pub(super) fn modify(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let rds = &cloud.account.rds;
    let live = rds.find_instance(input.required("DBInstanceIdentifier")?)?.idle()?;
    let cluster = rds.cluster_of(live).idle()?;
    check_parameters(cluster, input)?;
    if input.has("EngineVersion") {
        return Err(bad_combination("The DB instance is a member of a DB cluster. Modify the DB cluster's version."));
    }
    let mut next = live.clone();
    next.fields = fields::updated(&cloud.account, &live.fields, input)?;
    if let Some(group) = input.text("DBParameterGroupName") {
        next.parameter_group = rds.fitting_group(GroupKind::Instance, Some(group), &cluster.version)?;
    }
    if let Some(class) = input.text("DBInstanceClass") {
        next.next_class = (class != live.class).then(|| class.to_owned());
    }
    let regrouped = next.parameter_group != live.parameter_group;
    next.awaits_reboot_for_own_group |= regrouped;
    let resizes = next.next_class.is_some() && input.is_on("ApplyImmediately");
    let certificate = next.fields.insert(CERTIFICATE.to_owned(), live.fields[CERTIFICATE].clone());
    if let Some(Value::String(given)) = certificate.filter(|given| *given != live.fields[CERTIFICATE]) {
        next.next_certificate = Some(given);
    }
    let recertifies = next.next_certificate.is_some()
        && input.is_on("ApplyImmediately")
        && input.flag("CertificateRotationRestart") != Some(false);
    let (serial, durations) = (live.serial, cloud.settings.durations);
    let takes_time = regrouped || next.fields != live.fields;
    cloud.store_member(next);
    if resizes {
        cloud.restart_instance(serial, Status::MODIFYING, durations.resize, OutageCause::Resize);
    } else if recertifies {
        cloud.restart_instance(serial, Status::MODIFYING, durations.reboot, OutageCause::Reboot);
    } else if takes_time {
        cloud.change_instance(serial, Status::MODIFYING, durations.modify, |_| {});
    }
    Ok(describe::instance_answer(&cloud.account, serial))
}
