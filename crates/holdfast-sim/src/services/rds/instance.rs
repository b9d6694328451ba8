//! An instance, and the part of creating, modifying and deleting one that is the same for every kind of database.

use std::collections::BTreeMap;
use std::time::SystemTime;

use serde_json::Value;

use super::database::{Database, Resource, Serial, new_resource_id};
use super::errors::{LONGEST_IDENTIFIER, identifier, instance_state, not_found};
use super::fields::{self, Fields};
use super::{GroupKind, Rds, Status, properties};
use crate::api::{ApiError, Input, Tags, arn, tags};
use crate::cloud::{Cloud, OutageCause};

pub(super) const CERTIFICATE: &str = "CACertificateIdentifier";

/// A DB instance, such as a member of an Aurora cluster.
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
        "db-instance"
    }
}

impl Rds {
    /// Oldest first.
    pub fn instances(&self) -> impl Iterator<Item = &Instance> {
        self.instances.values()
    }

    /// Finds an instance by its identifier in any case, or by its ARN.
    pub fn instance(&self, name: &str) -> Option<&Instance> {
        self.instances().find(|instance| instance.is_named(name))
    }

    /// Lets a test make a change that no call can make, such as a terminal status.
    pub fn instance_mut(&mut self, name: &str) -> Option<&mut Instance> {
        self.instances.values_mut().find(|instance| instance.is_named(name))
    }

    pub(super) fn instances_of(&self, database: Serial) -> impl Iterator<Item = &Instance> {
        self.instances().filter(move |instance| instance.database == database)
    }

    pub(super) fn instances_of_mut(&mut self, database: Serial) -> impl Iterator<Item = &mut Instance> {
        self.instances.values_mut().filter(move |instance| instance.database == database)
    }

    pub(super) fn database_of(&self, instance: &Instance) -> &dyn Database {
        self.database(instance.database).expect("a database outlives its instances")
    }

    pub(super) fn find_instance(&self, name: &str) -> Result<&Instance, ApiError> {
        self.instance(name).ok_or_else(|| not_found("DBInstanceNotFound", "DBInstance", name))
    }
}

impl Cloud {
    /// Does nothing if the instance has been deleted meanwhile.
    pub(super) fn edit_instance(&mut self, serial: Serial, edit: impl FnOnce(&mut Instance)) {
        self.account.rds.instances.get_mut(&serial).map(edit);
    }
}

/// The `DBInstanceIdentifier` of a new instance, which must be well formed and free.
pub(super) fn new_identifier(rds: &Rds, input: Input<'_>) -> Result<String, ApiError> {
    let id = identifier(input, "DBInstanceIdentifier", LONGEST_IDENTIFIER)?;
    if rds.instance(&id).is_some() {
        return Err(ApiError::new("DBInstanceAlreadyExists", "DB instance already exists"));
    }
    Ok(id)
}

/// Starts to create an instance of `database`. `defaults` adds to the defaults in [`PROPERTIES`].
pub(super) fn create(
    cloud: &mut Cloud,
    input: Input<'_>,
    id: String,
    database: &dyn Database,
    defaults: Fields,
) -> Result<Serial, ApiError> {
    let mut fields = properties::defaults(|property| property.instance_default);
    fields.extend(defaults);
    let group = input.text("DBParameterGroupName");
    let instance = Instance {
        id,
        class: input.required("DBInstanceClass")?.to_owned(),
        status: Status::CREATING,
        parameter_group: cloud.account.rds.fitting_group(GroupKind::Instance, group, database.version())?,
        awaits_reboot_for_own_group: false,
        awaits_reboot_for_cluster_group: false,
        tags: tags::merged(&Tags::new(), tags::read(input, "Tags"), "InvalidParameterValue")?,
        fields: fields::updated(&cloud.account, &fields, input)?,
        created: cloud.account.now,
        database: database.serial(),
        next_class: None,
        next_certificate: None,
        logs: BTreeMap::new(),
        changing: false,
        serial: Serial(cloud.next_serial()),
        resource_id: new_resource_id(cloud, "db"),
    };
    let serial = instance.serial;
    cloud.account.rds.instances.insert(serial, instance);
    cloud.finish_creating_after(serial, cloud.settings.durations.create_instance);
    Ok(serial)
}

/// Changes an instance's plain properties, parameter group, class and certificate.
pub(super) fn modify(cloud: &mut Cloud, input: Input<'_>, serial: Serial) -> Result<(), ApiError> {
    let rds = &cloud.account.rds;
    let live = &rds.instances[&serial];
    let mut next = live.clone();
    next.fields = fields::updated(&cloud.account, &live.fields, input)?;
    if let Some(group) = input.text("DBParameterGroupName") {
        next.parameter_group = rds.fitting_group(GroupKind::Instance, Some(group), rds.database_of(live).version())?;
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
    let rotates_certificate = next.next_certificate.is_some()
        && input.is_on("ApplyImmediately")
        && input.flag("CertificateRotationRestart") != Some(false);
    let durations = cloud.settings.durations;
    let takes_time = regrouped || next.fields != live.fields;
    cloud.account.rds.instances.insert(serial, next);
    if resizes {
        cloud.restart_instance(serial, Status::MODIFYING, durations.resize, OutageCause::Resize);
    } else if rotates_certificate {
        cloud.restart_instance(serial, Status::MODIFYING, durations.reboot, OutageCause::Reboot);
    } else if takes_time {
        cloud.begin_change(serial, Status::MODIFYING, durations.modify, |_| {});
    }
    Ok(())
}

/// Starts to delete one instance. Its database stays.
pub(super) fn delete(cloud: &mut Cloud, serial: Serial) {
    cloud.edit_instance(serial, |instance| instance.status = Status::DELETING);
    cloud.after(cloud.settings.durations.delete, move |cloud| drop(cloud.account.rds.instances.remove(&serial)));
}
