//! Carries out one action on an instance or a replica.

use aws_sdk_rds::Client;
use holdfast_core::instance::Action;
use holdfast_core::property::Changes;
use holdfast_core::rds::GreenStep;

use super::properties::{changeable, everywhere, licence, monitoring};
use super::{create, observe};
use crate::kinds::rds::{deployments, log_exports, tag_list};
use crate::{Aws, Error};

pub(crate) async fn carry_out(aws: &Aws, action: &Action) -> Result<(), Error> {
    let rds = aws.rds_for_writes();
    match action {
        Action::Create { instance, start, version, settings, has_interim_password, tags } => {
            let password = has_interim_password.then(create::random_password).transpose()?;
            let settings = &settings.clone().with("MasterUserPassword", password);
            Box::pin(create::instance(rds, instance, start, version.as_ref(), settings, tags)).await?;
        }
        Action::Snapshot { instance, snapshot, tags } => {
            let call = rds.create_db_snapshot().db_instance_identifier(instance);
            call.db_snapshot_identifier(snapshot).set_tags(tag_list(tags)).send().await?;
        }
        Action::Upgrade { target, to, is_major, groups, .. } => {
            rds.modify_db_instance()
                .db_instance_identifier(target.id())
                .apply_immediately(true)
                .engine_version(to.as_str())
                .set_allow_major_version_upgrade(is_major.then_some(true))
                .set_db_parameter_group_name(groups.parameters.clone())
                .set_option_group_name(groups.options.clone())
                .send()
                .await?;
        }
        Action::Resize { target, changes } => modify(rds, target.id(), changes, &[], &[]).await?,
        Action::Modify { target, changes, logs_to_enable, logs_to_disable } => {
            modify(rds, target.id(), changes, logs_to_enable, logs_to_disable).await?;
        }
        Action::Reboot { target } => drop(rds.reboot_db_instance().db_instance_identifier(target.id()).send().await?),
        Action::AddRole { instance, role, feature } => {
            let call = rds.add_role_to_db_instance().db_instance_identifier(instance);
            call.role_arn(role).set_feature_name(feature.clone()).send().await?;
        }
        Action::RemoveRole { instance, role, feature } => {
            let call = rds.remove_role_from_db_instance().db_instance_identifier(instance);
            call.role_arn(role).set_feature_name(feature.clone()).send().await?;
        }
        Action::Delete { instance, final_snapshot, deletes_backups } => {
            rds.delete_db_instance()
                .db_instance_identifier(instance)
                .delete_automated_backups(*deletes_backups)
                .set_final_db_snapshot_identifier(final_snapshot.clone())
                .set_skip_final_snapshot(final_snapshot.is_none().then_some(true))
                .send()
                .await?;
        }
        Action::AddReplica { source, replica, settings, tags } => {
            Box::pin(create::replica(rds, source, replica, settings, tags)).await?;
        }
        Action::RemoveReplica { replica } => {
            rds.delete_db_instance().db_instance_identifier(replica).skip_final_snapshot(true).send().await?;
        }
        Action::BuildGreen { name, arns, version, group, rebuild, storage, tags } => {
            rds.create_blue_green_deployment()
                .blue_green_deployment_name(name)
                .set_source(arns.first().cloned())
                .set_target_engine_version(version.as_ref().map(ToString::to_string))
                .set_target_db_parameter_group_name(group.clone())
                .set_target_allocated_storage(rebuild.size)
                .set_target_storage_type(storage.exposed("StorageType"))
                .set_target_iops(storage.integer("Iops"))
                .set_target_storage_throughput(storage.integer("StorageThroughput"))
                .set_target_resource_configurations(deployments::keys(rebuild, arns)?)
                .set_tags(tag_list(tags))
                .send()
                .await?;
        }
        Action::Green(GreenStep::SwitchOver { deployment }) => deployments::switch_over(rds, deployment).await?,
        Action::Green(GreenStep::Discard { deployment }) => deployments::discard(rds, deployment).await?,
        Action::Green(GreenStep::Close { deployment }) => deployments::close(rds, deployment).await?,
        Action::Green(GreenStep::Unprotect { green }) => {
            for each in observe::family(aws, green).await?.into_iter().filter(|it| it.deletion_protection == Some(true))
            {
                let call = rds.modify_db_instance().set_db_instance_identifier(each.db_instance_identifier);
                call.deletion_protection(false).send().await?;
            }
        }
    }
    Ok(())
}

async fn modify(
    rds: &Client,
    id: &str,
    Changes { payload: settings, spares_queue, .. }: &Changes,
    enable: &[String],
    disable: &[String],
) -> Result<(), Error> {
    let restart = settings.boolean("CertificateRotationRestart").filter(|_| settings.has("CACertificateIdentifier"));
    let call = rds.modify_db_instance().db_instance_identifier(id).apply_immediately(!spares_queue);
    let call = monitoring!(send settings, everywhere!(send settings, call));
    changeable!(send settings, licence!(send settings, call))
        .set_certificate_rotation_restart(restart)
        .set_cloudwatch_logs_export_configuration(log_exports(enable, disable))
        .set_db_port_number(settings.integer("Port"))
        .set_vpc_security_group_ids(settings.texts("VPCSecurityGroups"))
        .send()
        .await?;
    Ok(())
}
