//! What AWS's handler does for a native standalone instance, beyond the one call that other databases need.

use serde_json::{Value, json};

use super::{Kind, rename, send};
use crate::api::Input;
use crate::cloud::Account;
use crate::cloudformation::StackResource;
use crate::cloudformation::resources::native::NativeHandler;
use crate::services::rds::{Engine, Standalone};

const SOURCE: &str = "SourceDBInstanceIdentifier";
const SNAPSHOT: &str = "DBSnapshotIdentifier";
const LOGS: &str = "EnableCloudwatchLogsExports";

/// What the handler leaves out of the call that makes a replica or a restore, and sends in a modify afterwards.
const AFTER_A_COPY: [&str; 7] = [
    "AllowMajorVersionUpgrade",
    "BackupRetentionPeriod",
    "DBParameterGroupName",
    "EngineVersion",
    "ManageMasterUserPassword",
    "MasterUserPassword",
    "MasterUserSecretKmsKeyId",
];

/// Whether the simulated RDS runs this instance, which belongs to no cluster. It does not run other engines, nor a copy
/// of something that the account lacks.
pub(in crate::cloudformation::resources) fn is_simulated(account: &Account, resource: &StackResource) -> bool {
    let given = |name: &str| Input(&resource.properties).text(name).filter(|text| !text.is_empty());
    let from_elsewhere =
        ["DBClusterSnapshotIdentifier", "SourceDBClusterIdentifier", "SourceDBInstanceAutomatedBackupsArn"];
    match (given(SOURCE).or(given("SourceDbiResourceId")), given(SNAPSHOT)) {
        (Some(source), _) => account.rds.standalone(source).is_some(),
        (None, Some(name)) => account.rds.instance_snapshots().any(|it| it.id.eq_ignore_ascii_case(name)),
        (None, None) => {
            given("Engine").and_then(Engine::parse).is_some()
                && given("DBInstanceClass").is_some()
                && from_elsewhere.into_iter().all(|name| given(name).is_none())
        }
    }
}

pub(super) fn translate(parameters: &mut Value) {
    rename(parameters, "VPCSecurityGroups", "VpcSecurityGroupIds");
    parameters["MasterUserSecretKmsKeyId"] = parameters["MasterUserSecret"]["KmsKeyId"].clone();
    if !Input(parameters).is_on("EnablePerformanceInsights") {
        parameters["PerformanceInsightsKMSKeyId"].take();
    }
    parameters.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| *value != ""));
}

/// The action that creates the instance, and what must be set afterwards, which is taken out of `parameters`.
pub(super) fn creation(parameters: &mut Value) -> (&'static str, Value) {
    let given = Input(parameters);
    let action = match () {
        () if given.has("RestoreTime") || given.is_on("UseLatestRestorableTime") => "RestoreDBInstanceToPointInTime",
        () if given.has(SOURCE) => "CreateDBInstanceReadReplica",
        () if given.has(SNAPSHOT) => "RestoreDBInstanceFromDBSnapshot",
        () => return ("CreateDBInstance", json!({})),
    };
    if action == "RestoreDBInstanceToPointInTime" {
        rename(parameters, "DBInstanceIdentifier", "TargetDBInstanceIdentifier");
    }
    // A copy is encrypted if its source is.
    parameters["StorageEncrypted"].take();
    let later = AFTER_A_COPY.map(|name| (name, parameters[name].take()));
    (action, later.into_iter().filter(|(_, value)| !value.is_null()).collect())
}

/// Turns `change`, the properties that differ, into the parameters of a modify call.
pub(super) fn translate_change(change: &mut Value, [before, after]: [&Value; 2], live: &Standalone, is_rollback: bool) {
    rename(change, "Port", "DBPortNumber");
    let logs = |of: &Value| Vec::from_iter(Input(of).texts(LOGS).map(str::to_owned));
    let only_in = |these, those| -> Value { logs(these).into_iter().filter(|it| !logs(those).contains(it)).collect() };
    if before[LOGS] != after[LOGS] {
        change[LOGS].take();
        change["CloudwatchLogsExportConfiguration"] =
            json!({ "EnableLogTypes": only_in(after, before), "DisableLogTypes": only_in(before, after) });
    }
    if is_rollback {
        change["AllocatedStorage"].take();
    }
    // RDS wants the size and the IOPS together.
    if Input(after).has("Iops") && ["AllocatedStorage", "Iops"].iter().any(|name| Input(change).has(name)) {
        change["Iops"] = after["Iops"].clone();
        if !Input(change).has("AllocatedStorage") {
            change["AllocatedStorage"] = live.storage.size.into();
        }
    }
    if Input(before).has("MaxAllocatedStorage") && !Input(after).has("MaxAllocatedStorage") {
        change["MaxAllocatedStorage"] =
            Input(change).get("AllocatedStorage").cloned().unwrap_or(live.storage.size.into());
    }
}

/// Brings the instance from the properties `before` to those `after`. `change` is the modify call among the steps.
pub(super) async fn converge(
    native: NativeHandler<'_>,
    id: &str,
    [before, after]: [&Value; 2],
    mut change: Value,
) -> Result<(), String> {
    let send = async |action, parameters| send(native, Kind::Standalone, id, action, parameters).await;
    let live_is = |test: fn(&Standalone) -> bool| native.0.world.cloud().account.rds.standalone(id).is_some_and(test);
    if !Input(after).has(SOURCE) && Input(before).has(SOURCE) && live_is(|it| it.replication.is_some()) {
        send("PromoteReadReplica", json!({})).await?;
    }
    let mut given = change.as_object().into_iter().flatten();
    if given.any(|(name, value)| !value.is_null() && name != "AllowMajorVersionUpgrade") {
        change["AllowMajorVersionUpgrade"] = after["AllowMajorVersionUpgrade"].clone();
        change["ApplyImmediately"] = true.into();
        send("ModifyDBInstance", change).await?;
    }
    if live_is(|it| it.instance.awaits_reboot_for_own_group) {
        send("RebootDBInstance", json!({})).await?;
    }
    let roles = |of: &Value| Vec::from_iter(Input(of).items("AssociatedRoles").map(|role| role.0.clone()));
    for (action, these, those) in [("RemoveRoleFromDBInstance", before, after), ("AddRoleToDBInstance", after, before)]
    {
        for role in roles(these).into_iter().filter(|role| role.is_object() && !roles(those).contains(role)) {
            send(action, role).await?;
        }
    }
    Ok(())
}
