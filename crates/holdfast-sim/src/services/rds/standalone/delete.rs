//! Deleting a standalone instance. Its read replicas stay, and are promoted.

use crate::api::{Answer, Input};
use crate::cloud::Cloud;
use crate::services::rds::database::{Database, Resource};
use crate::services::rds::describe_instances::instance_answer;
use crate::services::rds::errors::{bad_combination, instance_state};
use crate::services::rds::snapshots::{self, FINAL};

pub(in crate::services::rds) fn delete(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let rds = &cloud.account.rds;
    let live = rds.find_standalone(input.required("DBInstanceIdentifier")?)?.clone();
    live.instance.check_not_deleting()?;
    if live.field("DeletionProtection") == "true" {
        return Err(bad_combination(
            "Cannot delete protected DB Instance, please disable deletion protection and try again.",
        ));
    }
    if input.has(FINAL) == input.is_on("SkipFinalSnapshot") {
        return Err(bad_combination("Give either FinalDBSnapshotIdentifier or SkipFinalSnapshot."));
    }
    if input.has(FINAL) && live.replication.is_some() {
        return Err(bad_combination(
            "FinalDBSnapshotIdentifier can not be specified when deleting a replica instance.",
        ));
    }
    if rds.is_in_open_blue_green(live.serial()) {
        return Err(instance_state(format!("DB instance {} is part of a blue/green deployment.", live.id())));
    }
    snapshots::delete_source(cloud, input, &live)?;
    Ok(instance_answer(&cloud.account, live.serial()))
}
