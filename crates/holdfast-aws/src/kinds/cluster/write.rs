//! Carries out one action on a cluster.

use holdfast_core::cluster::Action;

use super::{create, modify};
use crate::kinds::rds::{add_parameter, deployments, instance, tag_list};
use crate::{Aws, Error};

pub(crate) async fn carry_out(aws: &Aws, action: &Action) -> Result<(), Error> {
    let rds = aws.rds_for_writes();
    match action {
        Action::Create { cluster, start, version, settings, tags } => {
            Box::pin(create::cluster(rds, cluster, start, version.as_ref(), settings, tags)).await?;
        }
        Action::Snapshot { cluster, snapshot, tags } => {
            let call = rds.create_db_cluster_snapshot().db_cluster_identifier(cluster);
            call.db_cluster_snapshot_identifier(snapshot).set_tags(tag_list(tags)).send().await?;
        }
        Action::Upgrade { cluster, to, is_major, groups, .. } => {
            rds.modify_db_cluster()
                .db_cluster_identifier(cluster)
                .apply_immediately(true)
                .engine_version(to.as_str())
                .set_allow_major_version_upgrade(is_major.then_some(true))
                .set_db_cluster_parameter_group_name(groups.cluster.clone())
                .set_db_instance_parameter_group_name(groups.members.clone())
                .send()
                .await?;
        }
        Action::Modify { cluster, changes, logs_to_enable, logs_to_disable } => {
            modify::cluster(rds, cluster, changes, logs_to_enable, logs_to_disable).await?;
        }
        Action::SetDataApi { arn, is_enabled: true } => {
            drop(rds.enable_http_endpoint().resource_arn(arn).send().await?)
        }
        Action::SetDataApi { arn, is_enabled: false } => {
            drop(rds.disable_http_endpoint().resource_arn(arn).send().await?)
        }
        Action::AddRole { cluster, role, feature } => {
            let call = rds.add_role_to_db_cluster().db_cluster_identifier(cluster);
            call.role_arn(role).set_feature_name(feature.clone()).send().await?;
        }
        Action::RemoveRole { cluster, role, feature } => {
            let call = rds.remove_role_from_db_cluster().db_cluster_identifier(cluster);
            call.role_arn(role).set_feature_name(feature.clone()).send().await?;
        }
        Action::Promote { cluster } => {
            rds.promote_read_replica_db_cluster().db_cluster_identifier(cluster).send().await?;
        }
        Action::Delete { cluster, final_snapshot, deletes_backups } => {
            rds.delete_db_cluster()
                .db_cluster_identifier(cluster)
                .delete_automated_backups(*deletes_backups)
                .set_final_db_snapshot_identifier(final_snapshot.clone())
                .set_skip_final_snapshot(final_snapshot.is_none().then_some(true))
                .customize()
                .mutate_request(add_parameter("DeleteDBInstances", Some("true".into())))
                .send()
                .await?;
        }
        Action::AddMember { cluster, member, engine, settings, tags } => {
            create::member(rds, cluster, member, engine, settings, tags).await?;
        }
        Action::ModifyMember { member, changes, .. } => instance::modify(rds, member, changes).await?,
        Action::Reboot { member, .. } => drop(rds.reboot_db_instance().db_instance_identifier(member).send().await?),
        Action::Failover { cluster, to } => {
            rds.failover_db_cluster().db_cluster_identifier(cluster).target_db_instance_identifier(to).send().await?;
        }
        Action::RemoveMember { member, .. } => {
            drop(rds.delete_db_instance().db_instance_identifier(member).send().await?)
        }
        Action::BuildGreen { name, source_arn, version, is_upgrade, groups, rebuild, tags } => {
            rds.create_blue_green_deployment()
                .blue_green_deployment_name(name)
                .source(source_arn)
                .set_target_engine_version(is_upgrade.then(|| version.to_string()))
                .set_target_resource_configurations(deployments::keys(rebuild, [source_arn])?)
                .set_target_db_cluster_parameter_group_name(groups.cluster.clone())
                .set_target_db_parameter_group_name(groups.members.clone())
                .set_tags(tag_list(tags))
                .send()
                .await?;
        }
        Action::SwitchOver { deployment } => deployments::switch_over(rds, deployment).await?,
        Action::DiscardGreen { deployment } => deployments::discard(rds, deployment).await?,
        Action::CloseDeployment { deployment } => deployments::close(rds, deployment).await?,
        Action::UnprotectGreen { green } => {
            rds.modify_db_cluster().db_cluster_identifier(green).deletion_protection(false).send().await?;
        }
    }
    Ok(())
}
