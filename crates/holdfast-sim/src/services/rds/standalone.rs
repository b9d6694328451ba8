//! What is particular to instances that belong to no cluster.

pub(super) mod engines;
