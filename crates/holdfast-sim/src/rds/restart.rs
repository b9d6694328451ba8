//! Restarts and failovers, which are when a writer is away.

use std::time::Duration;

use super::errors::{bad_value, cluster_state};
use super::instance::CERTIFICATE;
use super::{Cluster, Instance, Rds, Serial, Status, describe};
use crate::api::{Answer, Input};
use crate::cloud::Cloud;
use crate::record::OutageCause;

impl Cloud {
    /// Any restart puts waiting parameters into effect.
    pub(super) fn restart_instance(&mut self, serial: Serial, status: Status, duration: Duration, cause: OutageCause) {
        let written =
            self.account.rds.clusters().find(|cluster| cluster.writer == Some(serial)).map(|cluster| cluster.serial);
        self.change_instance(serial, status, duration, move |cloud| {
            let mut class = None;
            cloud.edit_instance(serial, |instance| {
                instance.awaits_reboot_for_own_group = false;
                instance.awaits_reboot_for_cluster_group = false;
                instance.fields.extend(instance.next_certificate.take().map(|it| (CERTIFICATE.to_owned(), it.into())));
                class = instance.next_class.take_if(|_| cause == OutageCause::Resize);
            });
            match class {
                Some(class) if cloud.account.rds.sold_out.contains(&class) => {
                    let message = "Unable to modify the DB instance class due to insufficient instance capacity.";
                    cloud.add_instance_event(serial, message);
                }
                Some(class) => cloud.edit_instance(serial, |instance| instance.class = class),
                None => {}
            }
            if let Some(cluster) = written {
                cloud.writer_was_away(cluster, duration, cause);
            }
        });
    }
}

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

pub(super) fn reboot(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let instance = cloud.account.rds.find_instance(input.required("DBInstanceIdentifier")?)?.idle()?;
    let serial = instance.serial;
    cloud.restart_instance(serial, Status::REBOOTING, cloud.settings.durations.reboot, OutageCause::Reboot);
    Ok(describe::instance_answer(&cloud.account, serial))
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
    cloud.change_cluster(serial, Status::FAILING_OVER, duration, move |cloud| {
        if cloud.account.rds.instances.contains_key(&promoted) {
            cloud.edit_cluster(serial, |cluster| cluster.writer = Some(promoted));
            cloud.announce(&id, "is now the writer");
        }
        cloud.writer_was_away(serial, duration, OutageCause::Failover);
    });
    Ok(describe::cluster_answer(&cloud.account, serial))
}
