//! The types of storage, and their limits.

use std::ops::RangeInclusive;

use serde_json::{Value, json};

pub(super) struct StorageType {
    pub name: &'static str,
    /// In GiB.
    pub sizes: RangeInclusive<u32>,
    /// `None` if IOPS cannot be provisioned.
    pub iops: Option<IopsLimits>,
    /// In MiB/s. `None` if throughput cannot be provisioned.
    pub throughput: Option<RangeInclusive<u32>>,
}

pub(super) struct IopsLimits {
    pub total: RangeInclusive<u32>,
    pub per_gib: RangeInclusive<f64>,
}

pub(super) const AURORA: StorageType = fixed("aurora", 1..=262_144);

/// What a standalone instance can have. gp3's IOPS and throughput are those of a volume that is large enough to
/// provision them.
pub(super) const VOLUMES: &[StorageType] = &[
    // The API's text says 20, but AWS's own sample templates ask for 5.
    fixed("gp2", 5..=65_536),
    StorageType {
        iops: Some(IopsLimits { total: 12_000..=64_000, per_gib: 0.0..=500.0 }),
        throughput: Some(500..=4000),
        ..fixed("gp3", 20..=65_536)
    },
    StorageType { iops: Some(IopsLimits { total: 1000..=256_000, per_gib: 0.5..=50.0 }), ..fixed("io1", 100..=65_536) },
    StorageType {
        iops: Some(IopsLimits { total: 1000..=256_000, per_gib: 0.5..=1000.0 }),
        ..fixed("io2", 100..=65_536)
    },
    fixed("standard", 5..=3072),
];

const fn fixed(name: &'static str, sizes: RangeInclusive<u32>) -> StorageType {
    StorageType { name, sizes, iops: None, throughput: None }
}

impl StorageType {
    /// As `DescribeOrderableDBInstanceOptions` shows it.
    pub(super) fn show(&self) -> Value {
        let (iops, throughput) = (self.iops.as_ref(), self.throughput.as_ref());
        json!({
            "StorageType": self.name,
            "MinStorageSize": self.sizes.start(),
            "MaxStorageSize": self.sizes.end(),
            "SupportsIops": iops.is_some(),
            "MinIopsPerDbInstance": iops.map(|iops| iops.total.start()),
            "MaxIopsPerDbInstance": iops.map(|iops| iops.total.end()),
            "MinIopsPerGib": iops.map(|iops| iops.per_gib.start()),
            "MaxIopsPerGib": iops.map(|iops| iops.per_gib.end()),
            "SupportsStorageThroughput": throughput.is_some(),
            "MinStorageThroughputPerDbInstance": throughput.map(RangeInclusive::start),
            "MaxStorageThroughputPerDbInstance": throughput.map(RangeInclusive::end),
        })
    }
}
