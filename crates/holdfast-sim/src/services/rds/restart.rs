//! Restarting an instance. While the writer restarts, its database has an outage.

use std::time::Duration;

use super::Status;
use super::database::Serial;
use super::describe_instances::instance_answer;
use super::instance::CERTIFICATE;
use crate::api::{Answer, Input};
use crate::cloud::{Cloud, OutageCause};

impl Cloud {
    /// Restarts an instance, which applies its pending parameters and certificate. A resize also applies its pending
    /// class.
    pub(super) fn restart_instance(&mut self, serial: Serial, status: Status, duration: Duration, cause: OutageCause) {
        let rds = &self.account.rds;
        let database = rds.instances.get(&serial).map(|instance| rds.database_of(instance));
        let interrupted = database.filter(|it| it.writer() == Some(serial)).map(|it| it.serial());
        self.begin_change(serial, status, duration, move |cloud| {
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
                    cloud.add_rds_event(serial, message);
                }
                Some(class) => cloud.edit_instance(serial, |instance| instance.class = class),
                None => {}
            }
            if let Some(database) = interrupted {
                cloud.record_outage(database, duration, cause);
            }
        });
    }
}

pub(super) fn reboot(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let instance = cloud.account.rds.find_instance(input.required("DBInstanceIdentifier")?)?.idle()?;
    let serial = instance.serial;
    cloud.restart_instance(serial, Status::REBOOTING, cloud.settings.durations.reboot, OutageCause::Reboot);
    Ok(instance_answer(&cloud.account, serial))
}
