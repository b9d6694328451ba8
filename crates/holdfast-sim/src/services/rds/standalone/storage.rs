//! An instance's volume, and which sizes, types and speeds go together.

use std::time::SystemTime;

use serde_json::json;

use crate::api::{ApiError, Input};
use crate::services::rds::errors::{bad_combination, bad_value};
use crate::services::rds::fields::{self, Fields};
use crate::services::rds::storage_types::{StorageType, VOLUMES};

/// A gp3 volume of fewer GiB than this has fixed IOPS and throughput.
const GP3_THRESHOLD: u32 = 400;
const SMALL_GP3_IOPS: u32 = 3000;
const SMALL_GP3_THROUGHPUT: u32 = 125;
/// gp3 needs this many IOPS for each MiB/s of throughput.
const IOPS_PER_THROUGHPUT: u32 = 4;

/// The storage of a standalone instance. Sizes are in GiB.
#[derive(Clone, Debug, Default)]
pub struct Storage {
    pub size: u32,
    /// Its `StorageType`.
    pub kind: &'static str,
    pub iops: Option<u32>,
    pub throughput: Option<u32>,
    /// Its `MaxAllocatedStorage`. `None` while autoscaling is off.
    pub limit: Option<u32>,
    /// How much the data takes up. A green must have room for it.
    pub used: u32,
    /// The last change is still being optimised, which blocks the next.
    pub is_optimizing: bool,
    /// When each change ended.
    pub(super) changes: Vec<SystemTime>,
}

/// What a call asks of the storage.
#[derive(Clone, Copy, Default)]
pub(super) struct Wanted<'a> {
    pub size: Option<u32>,
    pub kind: Option<&'a str>,
    pub iops: Option<u32>,
    pub throughput: Option<u32>,
    pub limit: Option<u32>,
}

impl<'a> Wanted<'a> {
    /// `prefix` stands before the name of each parameter.
    pub(super) fn read(input: Input<'a>, prefix: &str) -> Self {
        let number = |name| input.number(&format!("{prefix}{name}")).map(|number| number as u32);
        Self {
            size: number("AllocatedStorage"),
            kind: input.text(&format!("{prefix}StorageType")),
            iops: number("Iops"),
            throughput: number("StorageThroughput"),
            limit: number("MaxAllocatedStorage"),
        }
    }
}

/// A tenth more than `size`, rounded up.
pub(super) fn a_tenth_more(size: u32) -> u32 {
    size + size.div_ceil(10)
}

impl Storage {
    /// What a new instance has before its call is read.
    pub(super) fn empty() -> Self {
        Self { kind: "gp2", used: 1, ..Self::default() }
    }

    /// A new volume with the same contents and settings, and without autoscaling.
    pub(super) fn copy(&self) -> Self {
        Self { limit: None, is_optimizing: false, changes: Vec::new(), ..self.clone() }
    }

    /// The storage with what is `wanted`, if RDS offers that combination.
    pub(super) fn with(&self, wanted: Wanted<'_>) -> Result<Self, ApiError> {
        let name = wanted.kind.unwrap_or(if wanted.iops.is_some() && self.iops.is_none() { "io1" } else { self.kind });
        let kind = VOLUMES.iter().find(|kind| kind.name.eq_ignore_ascii_case(name));
        let kind = kind.ok_or_else(|| bad_value(format!("Invalid storage type: {name}")))?;
        let size = wanted.size.unwrap_or(self.size);
        if !kind.sizes.contains(&size) {
            return Err(bad_combination(format!("Invalid storage size for storage type {}: {size}", kind.name)));
        }
        let (iops, throughput) = self.speeds(kind, size, wanted)?;
        // A limit that equals the size turns autoscaling off.
        let limit = wanted.limit.map_or(self.limit, |limit| Some(limit).filter(|limit| *limit != size));
        let least_limit = if wanted.limit.is_some() { a_tenth_more(size) } else { size };
        if limit.is_some_and(|limit| limit < least_limit) {
            return Err(bad_combination("Max storage size must be at least 10% greater than storage size."));
        }
        Ok(Self { size, kind: kind.name, iops, throughput, limit, ..self.clone() })
    }

    /// The IOPS and the throughput of a volume.
    fn speeds(
        &self,
        kind: &StorageType,
        size: u32,
        wanted: Wanted<'_>,
    ) -> Result<(Option<u32>, Option<u32>), ApiError> {
        let name = kind.name;
        if name == "gp3" && size < GP3_THRESHOLD {
            if wanted.iops.or(wanted.throughput).is_some() {
                return Err(bad_combination(format!(
                    "You can't specify IOPS or storage throughput for a storage size less than {GP3_THRESHOLD}."
                )));
            }
            return Ok((Some(SMALL_GP3_IOPS), Some(SMALL_GP3_THROUGHPUT)));
        }
        if wanted.iops.is_some() && kind.iops.is_none() || wanted.throughput.is_some() && kind.throughput.is_none() {
            return Err(bad_combination(format!("You can't specify this IOPS or throughput for storage type {name}.")));
        }
        let Some(limits) = &kind.iops else { return Ok((None, None)) };
        let kept = |current: Option<u32>| current.filter(|_| self.kind == name);
        // gp3 has a baseline, to which a volume rises as it crosses the threshold.
        let baseline = kind.throughput.as_ref().map(|_| *limits.total.start());
        let iops = wanted.iops.or(kept(self.iops).max(baseline));
        let iops = iops.ok_or_else(|| bad_combination(format!("You must specify Iops for storage type {name}.")))?;
        if !limits.total.contains(&iops) || !limits.per_gib.contains(&(f64::from(iops) / f64::from(size))) {
            return Err(bad_combination(format!("Invalid iops value {iops} for {size} GiB of storage type {name}.")));
        }
        let Some(range) = &kind.throughput else { return Ok((Some(iops), None)) };
        let throughput = wanted.throughput.unwrap_or(kept(self.throughput).unwrap_or_default().max(*range.start()));
        if !range.contains(&throughput) || throughput * IOPS_PER_THROUGHPUT > iops {
            return Err(bad_combination(format!("Invalid storage throughput {throughput} for {iops} IOPS.")));
        }
        Ok((Some(iops), Some(throughput)))
    }

    /// The fields that instances, their pending values and their snapshots share.
    pub(super) fn show(&self) -> Fields {
        fields::from_json(json!({
            "AllocatedStorage": self.size,
            "Iops": self.iops,
            "StorageThroughput": self.throughput.unwrap_or_default(),
            "StorageType": self.kind,
        }))
    }
}
