//! Bugs that the histories found, each cut down to its cause. A seed would stop meaning them when the generator changes.

mod bench;
mod cancellations;
mod crashes;
mod keys;
mod lagging_stacks;
mod nested_stacks;
mod retries;
mod stale_reads;
