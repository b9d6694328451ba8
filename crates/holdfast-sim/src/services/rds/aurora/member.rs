//! What Aurora adds to creating, modifying and deleting an instance that is a member of a cluster.

use serde_json::json;

use super::Cluster;
use super::delete::last_of_a_replica;
use crate::api::{Answer, ApiError, Input};
use crate::cloud::{Cloud, OutageCause};
use crate::services::rds::database::{Database, Serial};
use crate::services::rds::describe_instances::instance_answer;
use crate::services::rds::errors::{bad_combination, bad_value, cluster_state};
use crate::services::rds::properties::PROPERTIES;
use crate::services::rds::{Engine, Status, classes, fields, instance};

const NEW_ID: &str = "NewDBInstanceIdentifier";

fn check_parameters(cluster: &Cluster, input: Input<'_>) -> Result<(), ApiError> {
    if let Some(name) =
        PROPERTIES.iter().filter(|it| it.refused_by_members).map(|it| it.parameter).find(|name| input.has(name))
    {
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

/// A cluster shows `AutoMinorVersionUpgrade` as on only while it is on for all its members.
fn update_auto_upgrade(cloud: &mut Cloud, cluster: Serial) {
    const NAME: &str = "AutoMinorVersionUpgrade";
    let is_on = cloud.account.rds.instances_of(cluster).all(|member| member.fields[NAME] == "true");
    cloud.edit_cluster(cluster, |cluster| drop(cluster.fields.insert(NAME.to_owned(), is_on.to_string().into())));
}

pub(crate) fn create(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let rds = &cloud.account.rds;
    let id = instance::new_identifier(rds, input, "DBInstanceIdentifier")?;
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
    }));
    let cluster = cluster.clone();
    let member = instance::new(cloud, input, id, &cluster.version, Some(cluster.serial), defaults)?;
    let serial = member.serial;
    cloud.account.rds.members.insert(serial, member);
    cloud.finish_creating_after(serial, cloud.settings.durations.create_instance);
    cloud.edit_cluster(cluster.serial, |cluster| cluster.writer = cluster.writer.or(Some(serial)));
    update_auto_upgrade(cloud, cluster.serial);
    Ok(instance_answer(&cloud.account, serial))
}

pub(crate) fn modify(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let rds = &cloud.account.rds;
    let live = rds.find_instance(input.required("DBInstanceIdentifier")?)?.idle()?;
    let cluster = rds.cluster_of(live).idle()?;
    check_parameters(cluster, input)?;
    if input.has("EngineVersion") {
        return Err(bad_combination("The DB instance is a member of a DB cluster. Modify the DB cluster's version."));
    }
    let (serial, cluster) = (live.serial, cluster.serial);
    let next = live.modified(&cloud.account, input, input.text("DBParameterGroupName"))?;
    let takes_time = next.parameter_group != live.parameter_group || next.fields != live.fields;
    let restart = next.due_restart(cloud, input);
    let new_id = input.has(NEW_ID).then(|| instance::new_identifier(rds, input, NEW_ID)).transpose()?;
    cloud.account.rds.members.insert(serial, next);
    // Without `ApplyImmediately` a rename waits for the maintenance window, which never comes for a member.
    if let Some(id) = new_id.filter(|_| input.is_on("ApplyImmediately")) {
        let (duration, cause) = restart.unwrap_or((cloud.settings.durations.reboot, OutageCause::Reboot));
        cloud.restart_instance(serial, Status::RENAMING, duration, cause);
        let done = cloud.settings.durations.status_lag + duration;
        cloud.after(done, move |cloud| cloud.edit_instance(serial, |member| member.id = id));
    } else if let Some((duration, cause)) = restart {
        cloud.restart_instance(serial, Status::MODIFYING, duration, cause);
    } else if takes_time {
        cloud.begin_change(serial, Status::MODIFYING, cloud.settings.durations.modify, |_| {});
    }
    update_auto_upgrade(cloud, cluster);
    Ok(instance_answer(&cloud.account, serial))
}

/// A member can be deleted even while its cluster has deletion protection.
pub(crate) fn delete(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let rds = &cloud.account.rds;
    let instance = rds.find_instance(input.required("DBInstanceIdentifier")?)?;
    let cluster = rds.cluster_of(instance);
    if input.has("FinalDBSnapshotIdentifier") {
        return Err(bad_combination(
            "FinalDBSnapshotIdentifier can not be specified when deleting a cluster instance.",
        ));
    }
    instance.check_not_deleting()?;
    if [Status::STOPPED, Status::UPGRADING].contains(&cluster.status) {
        return Err(cluster_state(format!("DB cluster {} is {}.", cluster.id, cluster.status.0)));
    }
    if cluster.is_replica() && rds.members(cluster).filter(|member| member.status != Status::DELETING).count() == 1 {
        return Err(last_of_a_replica());
    }
    let (serial, cluster_serial, durations) = (instance.serial, cluster.serial, cloud.settings.durations);
    if cluster.writer == Some(serial) {
        let successor = rds.next_writer(cluster).map(|reader| reader.serial);
        cloud.edit_cluster(cluster_serial, |cluster| cluster.writer = successor);
        if successor.is_some() {
            cloud.after(durations.failover, move |cloud| {
                cloud.record_outage(cluster_serial, durations.failover, OutageCause::Failover)
            });
        }
    }
    cloud.edit_instance(serial, |member| member.status = Status::DELETING);
    cloud.after(durations.delete, move |cloud| drop(cloud.account.rds.members.remove(&serial)));
    Ok(instance_answer(&cloud.account, serial))
}
