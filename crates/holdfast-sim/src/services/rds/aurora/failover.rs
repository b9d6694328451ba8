//! Failovers, which make another member a cluster's writer.

use super::{Cluster, describe};
use crate::api::{Answer, Input};
use crate::cloud::{Cloud, OutageCause};
use crate::services::rds::errors::{bad_value, cluster_state};
use crate::services::rds::{Instance, Rds, Status};

impl Rds {
    /// The reader that RDS would promote: the lowest tier, then the oldest.
    pub(super) fn next_writer(&self, cluster: &Cluster) -> Option<&Instance> {
        let tier =
            |member: &&Instance| member.fields.get("PromotionTier").and_then(|tier| tier.as_str()?.parse::<u8>().ok());
        let readers = self.members(cluster).filter(|member| Some(member.serial) != cluster.writer);
        readers
            .filter(|member| member.status != Status::DELETING)
            .min_by_key(|member| (!member.is_idle(), tier(member)))
    }
}

pub(super) fn fail_over(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let rds = &cloud.account.rds;
    let cluster = rds.find_cluster(input.required("DBClusterIdentifier")?)?.idle()?;
    let target = match input.text("TargetDBInstanceIdentifier") {
        Some(name) => {
            (rds.members(cluster).find(|member| member.is_named(name) && Some(member.serial) != cluster.writer))
                .ok_or_else(|| bad_value(format!("{name} is not a reader of DB cluster {}.", cluster.id)))?
        }
        None => rds.next_writer(cluster).ok_or_else(|| cluster_state("Failover needs at least two DB instances."))?,
    };
    let (serial, promoted, id) = (cluster.serial, target.idle()?.serial, target.id.clone());
    let duration = cloud.settings.durations.failover;
    cloud.begin_change(serial, Status::FAILING_OVER, duration, move |cloud| {
        if cloud.account.rds.members.contains_key(&promoted) {
            cloud.edit_cluster(serial, |cluster| cluster.writer = Some(promoted));
            cloud.announce(&id, "is now the writer");
        }
        cloud.record_outage(serial, duration, OutageCause::Failover);
    });
    Ok(describe::cluster_answer(&cloud.account, serial))
}
