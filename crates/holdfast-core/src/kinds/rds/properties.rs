//! The properties that clusters and instances declare alike.

use super::encryption::{ENCRYPTED, KEY};
use super::reboots;
use crate::model::Value;
use crate::properties::{Change, Property, Shape};

pub(crate) const CLASS: &str = "DBInstanceClass";
pub(crate) const CERTIFICATE: &str = "CACertificateIdentifier";
pub(crate) const MEMBER_GROUP: &str = "DBParameterGroupName";
pub(crate) const OPTION_GROUP: &str = "OptionGroupName";
pub(crate) const SIZE: &str = "AllocatedStorage";

/// When and how the database may be interrupted.
pub(crate) fn strategy() -> [Property; 4] {
    [
        Property::choice("Interruptions", &["Anytime", "MaintenanceWindow"])
            .default("Anytime")
            .change(Change::Instruction)
            .remark("When an update that interrupts service may begin."),
        Property::text(reboots::TOKEN)
            .change(Change::Instruction)
            .remark("Any text. When it changes, whatever waits for a reboot gets one."),
        Property::choice("UpgradeStrategy", &["InPlace", "BlueGreen"]).default("InPlace").change(Change::Instruction),
        Property::choice("Switchover", &["Automatic", "Hold"])
            .change(Change::Instruction)
            .remark("Required with `BlueGreen`."),
    ]
}

pub(crate) fn encryption() -> [Property; 2] {
    let by_green =
        "With UpgradeStrategy BlueGreen, encryption can be turned on and the key changed. It is never turned off.";
    [Property::flag(ENCRYPTED), Property::new(KEY, Shape::Key)].map(|it| it.change(Change::CreateOnly).remark(by_green))
}

pub(crate) fn lifecycle_support() -> Property {
    const CHOICES: &[&str] = &["open-source-rds-extended-support", "open-source-rds-extended-support-disabled"];
    Property::choice("EngineLifecycleSupport", CHOICES).default(CHOICES[0])
}

/// The name of an entry in the list of members.
pub(crate) fn member_name() -> Property {
    let name = |text: &str| {
        let is_valid = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        if is_valid { Ok(text.into()) } else { Err("letters, digits and hyphens".into()) }
    };
    Property::new("Name", Shape::Formatted(name)).required().change(Change::Instruction)
}

pub(crate) fn apply_immediately() -> Property {
    let reason = "a deployment succeeds only once its changes are in effect";
    Property::flag("ApplyImmediately").default(true).change(Change::Refused(reason))
}

/// `names` are separated by spaces.
pub(crate) fn refused(names: &'static str, reason: &'static str) -> impl Iterator<Item = Property> {
    names.split_whitespace().map(move |name| Property::refused(name, reason))
}

pub(crate) fn log_exports() -> Property {
    Property::new("EnableCloudwatchLogsExports", Shape::set_of(Shape::LOWER_CASE))
        .default(Value::List(Vec::new()))
        .when_dropped(Value::List(Vec::new()))
}

pub(crate) fn credentials() -> Vec<Property> {
    let secret_key =
        Property::new("KmsKeyId", Shape::Key).change(Change::SetOnce).only_while("ManageMasterUserPassword");
    vec![
        Property::new("MasterUsername", Shape::UserName)
            .change(Change::CreateOnly)
            .remark("Other users are created with SQL."),
        Property::new("MasterUserPassword", Shape::Password).change(Change::WriteOnly),
        Property::flag("ManageMasterUserPassword").remark("Turning it off needs `MasterUserPassword`."),
        Property::object("MasterUserSecret", [secret_key]),
        Property::choice("MasterUserAuthenticationType", &["password", "iam-db-auth"]).change(Change::WriteOnly),
    ]
}

/// How users log in without the master password, and how the database reaches other services.
pub(crate) fn access(feature: Property) -> Vec<Property> {
    let role = [Property::text("RoleArn").required(), feature];
    vec![
        Property::flag("EnableIAMDatabaseAuthentication"),
        Property::text("Domain"),
        Property::text("DomainIAMRoleName").only_while("Domain"),
        Property::new("AssociatedRoles", Shape::set_of(Shape::Object(role.into()))),
    ]
}

/// A cluster and an instance spell two of these differently.
pub(crate) fn monitoring(insights: &'static str, insights_key: &'static str) -> [Property; 5] {
    [
        Property::integer("MonitoringInterval", 0..=60).default(0),
        Property::text("MonitoringRoleArn").only_while("MonitoringInterval"),
        Property::flag(insights),
        Property::new(insights_key, Shape::Key).change(Change::SetOnce).only_while(insights).repeated_with_switch(),
        Property::integer("PerformanceInsightsRetentionPeriod", 7..=731).default(7).only_while(insights),
    ]
}
