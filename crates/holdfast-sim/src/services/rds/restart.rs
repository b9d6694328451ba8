//! Restarting an instance. While the writer restarts, its database has an outage.

use std::time::Duration;

use super::Status;
use super::database::Serial;
use super::describe_instances::instance_answer;
use super::errors::bad_combination;
use super::instance::CERTIFICATE;
use crate::api::{Answer, Input};
use crate::cloud::{Cloud, OutageCause};

impl Cloud {
    /// Restarts an instance, which applies its pending parameters and certificate. A resize also applies its pending
    /// class.
    pub(super) fn restart_instance(&mut self, serial: Serial, status: Status, duration: Duration, cause: OutageCause) {
        let rds = &self.account.rds;
        let database = rds.instance_at(serial).map(|instance| rds.database_of(instance));
        let interrupted = database.filter(|it| it.writer() == Some(serial)).map(|it| it.serial());
        // RDS resizes a standby first, and then fails over to it.
        let fails_over = cause == OutageCause::Resize && database.is_some_and(|it| it.field("MultiAZ") == "true");
        let outage = if fails_over { self.settings.durations.failover } else { duration };
        self.begin_change(serial, status, duration, move |cloud| {
            cloud.edit_instance(serial, |instance| {
                instance.awaits_reboot_for_own_group = false;
                instance.awaits_reboot_for_cluster_group = false;
                instance.fields.extend(instance.next_certificate.take().map(|it| (CERTIFICATE.to_owned(), it.into())));
            });
            if cause == OutageCause::Resize {
                cloud.apply_next_class(serial);
            }
            if let Some(database) = interrupted {
                cloud.record_outage(database, outage, cause);
            }
        });
    }

    pub(super) fn apply_next_class(&mut self, serial: Serial) {
        let mut class = None;
        self.edit_instance(serial, |instance| class = instance.next_class.take());
        match class {
            Some(class) if self.account.rds.sold_out.contains(&class) => {
                let message = "Unable to modify the DB instance class due to insufficient instance capacity.";
                self.add_rds_event(serial, message);
            }
            Some(class) => self.edit_instance(serial, |instance| instance.class = class),
            None => {}
        }
    }
}

pub(super) fn reboot(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let instance = cloud.account.rds.find_instance(input.required("DBInstanceIdentifier")?)?.idle()?;
    if input.is_on("ForceFailover") && cloud.account.rds.database_of(instance).field("MultiAZ") != "true" {
        return Err(bad_combination("ForceFailover cannot be specified since the instance is not Multi-AZ."));
    }
    let serial = instance.serial;
    cloud.restart_instance(serial, Status::REBOOTING, cloud.settings.durations.reboot, OutageCause::Reboot);
    Ok(instance_answer(&cloud.account, serial))
}
