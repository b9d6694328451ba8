//! The properties that clusters and instances declare alike.

use crate::properties::{Change, Property, Shape};

pub(crate) const CLASS: &str = "DBInstanceClass";
pub(crate) const CERTIFICATE: &str = "CACertificateIdentifier";
pub(crate) const MEMBER_GROUP: &str = "DBParameterGroupName";

pub(crate) fn strategy() -> [Property; 2] {
    [
        Property::choice("UpgradeStrategy", &["InPlace", "BlueGreen"]).default("InPlace").change(Change::Instruction),
        Property::choice("Switchover", &["Automatic", "Hold"])
            .change(Change::Instruction)
            .remark("Required with `BlueGreen`."),
    ]
}

pub(crate) fn credentials() -> Vec<Property> {
    let secret_key =
        Property::new("KmsKeyId", Shape::Key).change(Change::SetOnce).only_while("ManageMasterUserPassword");
    let role = [Property::text("RoleArn").required(), Property::text("FeatureName")];
    vec![
        Property::new("MasterUsername", Shape::UserName)
            .change(Change::CreateOnly)
            .remark("Other users are created with SQL."),
        Property::new("MasterUserPassword", Shape::Password).change(Change::WriteOnly),
        Property::flag("ManageMasterUserPassword").remark("Turning it off needs `MasterUserPassword`."),
        Property::object("MasterUserSecret", [secret_key]),
        Property::choice("MasterUserAuthenticationType", &["password", "iam-db-auth"]).change(Change::WriteOnly),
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
