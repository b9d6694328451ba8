//! What is particular to the blue/green deployment of a cluster.

use serde_json::json;

use super::Cluster;
use crate::api::{ApiError, Input, tags};
use crate::cloud::Cloud;
use crate::services::rds::database::{Serial, new_resource_id};
use crate::services::rds::errors::bad_combination;
use crate::services::rds::green::{self, Blue, Green};
use crate::services::rds::upgrade::Upgrade;
use crate::services::rds::{Engine, GroupKind, Rds, Status, credentials};

const FOR_INSTANCES: [&str; 5] =
    ["TargetAllocatedStorage", "TargetDBInstanceClass", "TargetIops", "TargetStorageThroughput", "TargetStorageType"];

impl Blue for Cluster {
    fn check_blue(&self, rds: &Rds) -> Result<(), ApiError> {
        let unsupported =
            |why: &str| Err(ApiError::new("SourceClusterNotSupportedFault", format!("Blue/green deployments {why}.")));
        let group = rds.find_group(GroupKind::Cluster, &self.parameter_group)?;
        let parameter = |name: &str| group.parameters.get(name).map(|value| value.to_uppercase());
        if self.fields.contains_key(credentials::SECRET) {
            return unsupported("don't support a master user password that RDS manages");
        }
        if self.writer.is_none() {
            return unsupported("require a writer instance");
        }
        if self.version.engine == Engine::MySql && parameter("binlog_format").is_none_or(|format| format == "OFF") {
            return unsupported("require a DB cluster with binlog enabled");
        }
        if self.version.engine == Engine::PostgreSql && parameter("rds.logical_replication").is_none_or(|on| on != "1")
        {
            return unsupported("require a DB cluster with logical replication enabled");
        }
        if rds.writer(self).is_some_and(|writer| writer.awaits_reboot_for_cluster_group) {
            return unsupported("require the writer instance to be in sync with its DB cluster parameter group");
        }
        Ok(())
    }

    /// Green gets blue's tags and settings, deletion protection included, but not its roles or Backtrack.
    fn copy_to_green(&self, cloud: &mut Cloud, input: Input<'_>, _: Option<&Upgrade>) -> Result<Green, ApiError> {
        if let Some(name) = FOR_INSTANCES.into_iter().find(|name| input.has(name)) {
            return Err(bad_combination(format!("{name} isn't supported for Aurora DB clusters.")));
        }
        let mut cluster = Self {
            id: green::id(cloud, &self.id),
            resource_id: new_resource_id(cloud, "cluster"),
            serial: Serial(cloud.next_serial()),
            status: Status::CREATING,
            tags: tags::copy(&self.tags),
            created: cloud.account.now,
            ..self.clone()
        };
        cluster.fields.insert("AssociatedRoles".to_owned(), json!([]));
        cluster.fields.remove("BacktrackWindow");
        let mut green = Green { database: cluster.serial, pairs: Vec::new() };
        for member in Vec::from_iter(cloud.account.rds.members(self).cloned()) {
            let copy = green::copy_instance(cloud, &member, Some(cluster.serial));
            green.pairs.push((member.serial, copy.serial));
            cloud.account.rds.members.insert(copy.serial, copy);
        }
        cluster.writer = green.pairs.iter().find(|(blue, _)| self.writer == Some(*blue)).map(|(_, copy)| *copy);
        cloud.account.rds.clusters.insert(cluster.serial, cluster);
        Ok(green)
    }
}

impl Rds {
    pub(crate) fn green_of(&self, deployment: &str) -> Option<&Cluster> {
        self.clusters.get(&self.blue_greens.get(deployment)?.green)
    }
}
