//! Changes of storage that RDS refuses.

use super::super::Entry;
use super::upgrade::engine;
use super::{InPlace, number};
use crate::resources::class::ResourceClass;

const SIZE: &str = "AllocatedStorage";
const CEILING: &str = "MaxAllocatedStorage";
const TYPE: &str = "StorageType";
const IOPS: &str = "Iops";

pub(super) fn check(change: &InPlace<'_, '_>, entry: &mut Entry) {
    check_size(change, entry);
    if matches!(change.class, ResourceClass::Instance) {
        check_speed(change, entry);
    }
}

fn check_size(change: &InPlace<'_, '_>, entry: &mut Entry) {
    let (size, ceiling) = (change.after.at(SIZE), change.after.at(CEILING));
    if change.of(SIZE).or(change.of(CEILING)).is_some()
        && number(ceiling).zip(number(size)).is_some_and(|(ceiling, size)| ceiling < size)
    {
        entry.refuse(format!("RDS refuses a {CEILING} of {ceiling} below an {SIZE} of {size}. Raise it."));
    }
    let Some((old, new)) = change.of(SIZE).filter(|(_, new)| !new.is_absent()) else { return };
    match number(old).zip(number(new)) {
        Some((from, to)) if to < from => entry
            .refuse(format!("{SIZE} goes from {old} to {new}, and RDS cannot shrink storage in place. Put it back.")),
        Some((from, to)) if to > from && to - from < from.div_ceil(10) => entry.mark_unknown(format!(
            "{SIZE} grows by less than a tenth, which RDS either refuses or rounds up. Add a tenth or more."
        )),
        Some(_) if change.before.at(CEILING).is_absent() => {}
        _ => entry.assumptions.push(format!("the live storage is no larger than {new}")),
    }
}

fn check_speed(change: &InPlace<'_, '_>, entry: &mut Entry) {
    let storage_type = change.after.at(TYPE);
    match storage_type.as_text().map(str::to_ascii_lowercase).as_deref() {
        Some("io1" | "io2") if change.of(TYPE).is_some() && change.after.at(IOPS).is_absent() => {
            entry.refuse(format!("RDS refuses a {TYPE} of {storage_type} without {IOPS}. Declare them."));
        }
        Some("gp3") => {
            let is_set = |path: &&str| change.of(path).is_some_and(|(_, new)| number(new).is_some_and(|it| it > 0));
            let Some(path) = [IOPS, "StorageThroughput"].into_iter().find(is_set) else { return };
            let is_small = |least: &u64| number(change.after.at(SIZE)).is_some_and(|size| size < *least);
            let Some(least) = least_tunable_size(&engine(change.after)).filter(is_small) else { return };
            let reason = format!("RDS refuses {path} for gp3 storage under {least} GiB. Remove it, or raise {SIZE}.");
            // Autoscaling may have taken the live storage past that size.
            if change.before.at(CEILING).is_absent() { entry.refuse(reason) } else { entry.mark_unknown(reason) }
        }
        _ => {}
    }
}

/// The size in GiB below which gp3 has a fixed speed.
fn least_tunable_size(engine: &str) -> Option<u64> {
    match engine.split('-').next()? {
        "mariadb" | "mysql" | "postgres" => Some(400),
        "oracle" => Some(200),
        _ => None,
    }
}
