//! An instance, and the part of creating, modifying and deleting one that is the same for every kind of database.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use serde_json::Value;

use super::database::{Database, Resource, Serial, new_resource_id};
use super::errors::{LONGEST_IDENTIFIER, identifier, instance_state, not_found};
use super::fields::{self, Fields};
use super::{Engine, GroupKind, Rds, Status, Version, properties};
use crate::api::{ApiError, Input, Tags, arn, tags};
use crate::cloud::{Account, Cloud, OutageCause};

pub(super) const EVENT_SOURCE: &str = "db-instance";
pub(super) const CERTIFICATE: &str = "CACertificateIdentifier";

/// A DB instance: a member of an Aurora cluster, or what a standalone instance runs on.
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
    /// The database that it serves.
    pub(super) database: Serial,
    /// The class that a resize will apply. It shows in `PendingModifiedValues`.
    pub(super) next_class: Option<String>,
    /// The certificate that the next restart will apply. It shows in `PendingModifiedValues`.
    pub(super) next_certificate: Option<String>,
    /// Its log files by name, each with when it was written and its text.
    pub(super) logs: BTreeMap<String, (SystemTime, String)>,
    /// A change was accepted, whether or not the status shows it yet.
    pub(super) changing: bool,
}

impl Instance {
    /// Its ARN, which changes when it is renamed.
    pub fn arn(&self) -> String {
        arn::rds("db", &self.id)
    }

    /// Whether it is available, with no change on its way.
    pub fn is_idle(&self) -> bool {
        self.status == Status::AVAILABLE && !self.changing
    }

    /// Whether it belongs to a cluster.
    pub fn is_member(&self) -> bool {
        self.database != self.serial
    }

    pub(super) fn is_named(&self, name: &str) -> bool {
        self.id.eq_ignore_ascii_case(name) || arn::is_arn(name) && self.arn() == name
    }

    pub(super) fn check_not_deleting(&self) -> Result<(), ApiError> {
        if self.status == Status::DELETING {
            return Err(instance_state(format!("Instance {} is already being deleted.", self.id)));
        }
        Ok(())
    }

    pub(super) fn idle(&self) -> Result<&Self, ApiError> {
        if !self.is_idle() {
            return Err(instance_state(format!("Database instance {} is not in available state.", self.id)));
        }
        Ok(self)
    }
}

impl Resource for Instance {
    fn serial(&self) -> Serial {
        self.serial
    }

    fn id(&self) -> &str {
        &self.id
    }

    fn rename(&mut self, id: String) {
        self.id = id;
    }

    fn status_mut(&mut self) -> &mut Status {
        &mut self.status
    }

    fn set_changing(&mut self, changing: bool) {
        self.changing = changing;
    }

    fn event_source(&self) -> &'static str {
        EVENT_SOURCE
    }
}

impl Rds {
    /// Finds an instance by its identifier in any case, or by its ARN.
    pub fn instance(&self, name: &str) -> Option<&Instance> {
        self.instances().find(|instance| instance.is_named(name))
    }

    /// Lets a test make a change that no call can make, such as a terminal status.
    pub fn instance_mut(&mut self, name: &str) -> Option<&mut Instance> {
        self.instances_mut().find(|instance| instance.is_named(name))
    }

    pub(super) fn instance_at(&self, serial: Serial) -> Option<&Instance> {
        self.instances().find(|instance| instance.serial == serial)
    }

    pub(super) fn instances_of(&self, database: Serial) -> impl Iterator<Item = &Instance> {
        self.instances().filter(move |instance| instance.database == database)
    }

    pub(super) fn instances_of_mut(&mut self, database: Serial) -> impl Iterator<Item = &mut Instance> {
        self.instances_mut().filter(move |instance| instance.database == database)
    }

    pub(super) fn database_of(&self, instance: &Instance) -> &dyn Database {
        self.database(instance.database).expect("a database outlives its instances")
    }

    pub(crate) fn engine_of(&self, instance: &Instance) -> Engine {
        self.database_of(instance).version().engine
    }

    pub(super) fn find_instance(&self, name: &str) -> Result<&Instance, ApiError> {
        self.instance(name).ok_or_else(|| not_found("DBInstanceNotFound", "DBInstance", name))
    }
}

impl Cloud {
    /// Adds an event that no call causes, such as a failed patch of the host, to the instance of this name.
    pub fn report_instance_event(&mut self, instance: &str, message: &str) {
        self.add_event(EVENT_SOURCE, instance.to_owned(), message);
    }

    /// Does nothing if the instance has been deleted meanwhile.
    pub(super) fn edit_instance(&mut self, serial: Serial, edit: impl FnOnce(&mut Instance)) {
        self.account.rds.instances_mut().find(|instance| instance.serial == serial).map(edit);
    }
}

/// Reads the parameter `name` as a new identifier, which must be well formed and free.
pub(super) fn new_identifier(rds: &Rds, input: Input<'_>, name: &str) -> Result<String, ApiError> {
    let id = identifier(input, name, LONGEST_IDENTIFIER)?;
    if rds.instance(&id).is_some() {
        return Err(ApiError::new("DBInstanceAlreadyExists", "DB instance already exists"));
    }
    Ok(id)
}

/// A new instance of `cluster`, or of its own. `defaults` adds to the defaults in the table of properties.
pub(super) fn new(
    cloud: &mut Cloud,
    input: Input<'_>,
    id: String,
    version: &Version,
    cluster: Option<Serial>,
    defaults: Fields,
) -> Result<Instance, ApiError> {
    let mut fields = properties::defaults(|property| property.instance_default);
    fields.extend(defaults);
    let class = input.required("DBInstanceClass")?.to_owned();
    let group = cloud.account.rds.fitting_group(GroupKind::Instance, input.text("DBParameterGroupName"), version)?;
    let tags = tags::merged(&Tags::new(), tags::read(input, "Tags"), "InvalidParameterValue")?;
    let fields = fields::updated(&cloud.account, &fields, input)?;
    let serial = Serial(cloud.next_serial());
    Ok(Instance {
        id,
        class,
        status: Status::CREATING,
        parameter_group: group,
        awaits_reboot_for_own_group: false,
        awaits_reboot_for_cluster_group: false,
        tags,
        fields,
        created: cloud.account.now,
        database: cluster.unwrap_or(serial),
        next_class: None,
        next_certificate: None,
        logs: BTreeMap::new(),
        changing: false,
        serial,
        resource_id: new_resource_id(cloud, "db"),
    })
}

impl Instance {
    /// The instance with a call's plain properties and `group`, and with its class and certificate pending.
    pub(super) fn modified(&self, account: &Account, input: Input<'_>, group: Option<&str>) -> Result<Self, ApiError> {
        let rds = &account.rds;
        let mut next = self.clone();
        next.fields = fields::updated(account, &self.fields, input)?;
        if group.is_some() {
            next.parameter_group = rds.fitting_group(GroupKind::Instance, group, rds.database_of(self).version())?;
        }
        if let Some(class) = input.text("DBInstanceClass") {
            next.next_class = (class != self.class).then(|| class.to_owned());
        }
        next.awaits_reboot_for_own_group |= next.parameter_group != self.parameter_group;
        let certificate = next.fields.insert(CERTIFICATE.to_owned(), self.fields[CERTIFICATE].clone());
        if let Some(Value::String(given)) = certificate.filter(|given| *given != self.fields[CERTIFICATE]) {
            next.next_certificate = Some(given);
        }
        Ok(next)
    }

    /// The restart with which a modify call applies the pending class or certificate, if it does.
    pub(super) fn due_restart(&self, cloud: &Cloud, input: Input<'_>) -> Option<(Duration, OutageCause)> {
        let rotates = self.next_certificate.is_some() && input.flag("CertificateRotationRestart") != Some(false);
        match cloud.settings.durations {
            _ if !input.is_on("ApplyImmediately") => None,
            durations if self.next_class.is_some() => Some((durations.resize, OutageCause::Resize)),
            durations => rotates.then_some((durations.reboot, OutageCause::Reboot)),
        }
    }
}
