//! The properties of clusters and instances, one row each.
//!
//! A plain property is one that RDS stores as it is given, and shows again. To simulate one, add `plain("Name")` to
//! [`PROPERTIES`]. Creating, restoring, modifying and describing all follow from that row.

use super::errors::bad_value;
use super::fields::Fields;
use crate::api::{ApiError, Input, text_of};

/// Sorted by parameter. If a call has several faults, the first row decides which error it gets.
#[rustfmt::skip]
pub(super) const PROPERTIES: &[Property] = &[
    plain("AutoMinorVersionUpgrade").instant().cluster_default("true"),
    plain("AvailabilityZone"),
    plain("BacktrackWindow").range(0.0, 259_200.0),
    plain("BackupRetentionPeriod").range(0.0, 35.0).late().inherited().cluster_default("1")
        .refused_by_members().shown_by_members(),
    plain("BackupTarget").standalone_default("region"),
    plain("CACertificateIdentifier").instance_default("rds-ca-rsa2048-g1"),
    special("CloudwatchLogsExportConfiguration").refused_by_members(),
    plain("CopyTagsToSnapshot").instant().cluster_default("false").instance_default("false"),
    special("DBName").inherited().refused_by_members(),
    special("DBPortNumber").range(1150.0, 65_535.0).refused_by_members(),
    plain("DBSubnetGroupName").shown_as("DBSubnetGroup").lower_case().cluster_default("default"),
    plain("DatabaseInsightsMode").cluster_default("standard"),
    special("DatabaseName").inherited(),
    plain("DedicatedLogVolume").late().inherited().standalone_default("false"),
    plain("DeletionProtection").instant().cluster_default("false").refused_by_members(),
    plain("EnableCloudwatchLogsExports").shown_as("EnabledCloudwatchLogsExports").late().refused_by_members(),
    plain("EnableGlobalWriteForwarding").shown_as("GlobalWriteForwardingRequested"),
    plain("EnableIAMDatabaseAuthentication").shown_as("IAMDatabaseAuthenticationEnabled").late()
        .cluster_default("false").refused_by_members().shown_by_members(),
    plain("EnableInternetAccessGateway").shown_as("InternetAccessGatewayEnabled"),
    plain("EnablePerformanceInsights").shown_as("PerformanceInsightsEnabled").instance_default("false"),
    plain("EnableVPCNetworking").shown_as("VPCNetworkingEnabled").cluster_default("true"),
    plain("EngineLifecycleSupport").instant().cluster_default("open-source-rds-extended-support"),
    special("KmsKeyId").inherited().shown_by_members(),
    plain("LicenseModel").late(),
    special("MasterUserPassword").refused_by_members(),
    special("MasterUsername").inherited().refused_by_members().shown_by_members(),
    plain("MonitoringInterval").instance_default("0"),
    plain("MonitoringRoleArn"),
    plain("MultiAZ").late().standalone_default("false"),
    plain("NetworkType").cluster_default("IPV4").shown_by_members(),
    plain("PerformanceInsightsRetentionPeriod").range(7.0, 731.0),
    plain("Port").range(1150.0, 65_535.0).inherited().refused_by_members(),
    plain("PreferredBackupWindow").instant().inherited().cluster_default("04:10-04:40")
        .refused_by_members().shown_by_members(),
    plain("PreferredMaintenanceWindow").lower_case().instant()
        .cluster_default("sun:06:20-sun:06:50").instance_default("wed:07:00-wed:07:30"),
    plain("PromotionTier").range(0.0, 15.0).instance_default("1"),
    plain("PubliclyAccessible").instance_default("false"),
    special("StorageEncrypted").inherited().cluster_default("false").shown_by_members(),
    special("StorageType").late(),
    special("VpcSecurityGroupIds").shown_as("VpcSecurityGroups").refused_by_members().shown_by_members(),
];

#[derive(Clone, Copy)]
pub(super) struct Property {
    /// Its name in a call that writes.
    pub parameter: &'static str,
    /// Its name in the answer to a describe call.
    pub field: &'static str,
    pub timing: Timing,
    pub inherited: bool,
    pub cluster_default: Option<&'static str>,
    pub instance_default: Option<&'static str>,
    pub standalone_default: Option<&'static str>,
    pub refused_by_members: bool,
    pub shown_by_members: bool,
    stored: Stored,
    range: Option<(f64, f64)>,
}

/// How a change to a database's property shows.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Timing {
    /// The new value shows at once, and the database stays available.
    Instant,
    /// The new value shows at once, and the database is `modifying` for a while.
    Usual,
    /// The new value is pending until the database is available again.
    Late,
}

#[derive(Clone, Copy)]
enum Stored {
    AsGiven,
    InLowerCase,
    Elsewhere,
}

/// A property that is stored as it is given.
const fn plain(parameter: &'static str) -> Property {
    Property {
        parameter,
        field: parameter,
        timing: Timing::Usual,
        inherited: false,
        cluster_default: None,
        instance_default: None,
        standalone_default: None,
        refused_by_members: false,
        shown_by_members: false,
        stored: Stored::AsGiven,
        range: None,
    }
}

/// A property that has code of its own to store it. Its row holds only the other rules.
const fn special(parameter: &'static str) -> Property {
    Property { stored: Stored::Elsewhere, ..plain(parameter) }
}

impl Property {
    /// Describe calls show it under another name.
    const fn shown_as(self, field: &'static str) -> Self {
        Self { field, ..self }
    }

    /// RDS stores it in lower case.
    const fn lower_case(self) -> Self {
        Self { stored: Stored::InLowerCase, ..self }
    }

    /// The bounds that AWS documents.
    const fn range(self, least: f64, most: f64) -> Self {
        Self { range: Some((least, most)), ..self }
    }

    /// See [`Timing::Instant`].
    const fn instant(self) -> Self {
        Self { timing: Timing::Instant, ..self }
    }

    /// See [`Timing::Late`].
    const fn late(self) -> Self {
        Self { timing: Timing::Late, ..self }
    }

    /// A restore or a clone takes it from its source. Other properties start from their defaults.
    const fn inherited(self) -> Self {
        Self { inherited: true, ..self }
    }

    /// What a new cluster shows if the call gives no value.
    const fn cluster_default(self, value: &'static str) -> Self {
        Self { cluster_default: Some(value), ..self }
    }

    /// What a new instance shows if the call gives no value.
    const fn instance_default(self, value: &'static str) -> Self {
        Self { instance_default: Some(value), ..self }
    }

    /// What a new standalone instance shows, where neither of the other defaults applies.
    const fn standalone_default(self, value: &'static str) -> Self {
        Self { standalone_default: Some(value), ..self }
    }

    /// It must be set on the cluster. A call that sets it on a member fails.
    const fn refused_by_members(self) -> Self {
        Self { refused_by_members: true, ..self }
    }

    /// A member shows its cluster's value.
    const fn shown_by_members(self) -> Self {
        Self { shown_by_members: true, ..self }
    }

    /// Checks the value that a call gives, if any, and stores it in `fields`.
    pub(super) fn apply(&self, fields: &mut Fields, input: Input<'_>) -> Result<(), ApiError> {
        let name = self.parameter;
        if let Some((least, most)) = self.range
            && input.number(name).is_some_and(|number| !(least..=most).contains(&number))
        {
            return Err(bad_value(format!("{name} must be from {least} to {most}.")));
        }
        let value = match self.stored {
            // A test may give a number or a boolean, which the query protocol would have brought as a string.
            Stored::AsGiven => input.get(name).map(|it| if it.is_array() { it.clone() } else { text_of(it).into() }),
            Stored::InLowerCase => input.text(name).map(|text| text.to_lowercase().into()),
            Stored::Elsewhere => None,
        };
        fields.extend(value.map(|value| (self.field.to_owned(), value)));
        Ok(())
    }
}

/// The property that describe calls show under this name.
pub(super) fn by_field(field: &str) -> Option<&'static Property> {
    PROPERTIES.iter().find(|property| property.field == field)
}

/// The fields that a restore, a clone or a replica takes from its source.
pub(super) fn inherited(source: &Fields) -> Fields {
    let mut fields = source.clone();
    fields.retain(|name, _| by_field(name).is_some_and(|property| property.inherited));
    fields
}

/// The fields that a new cluster or instance starts with. `default` picks the column.
pub(super) fn defaults(default: fn(&Property) -> Option<&'static str>) -> Fields {
    PROPERTIES.iter().filter_map(|property| Some((property.field.to_owned(), default(property)?.into()))).collect()
}
