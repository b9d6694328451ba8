//! The logical id of a twin: the Holdfast resource that takes over a native database.
//! `adopt` chooses the id, and `plan` follows it back to the native resource.

use holdfast_core::Kind;
use holdfast_core::cluster::Cluster;

const SUFFIX: &str = "Holdfast";

/// The logical id for a native database's twin. If the template already uses it, `adopt` appends a number.
pub(crate) fn twin_id(native: &str) -> String {
    format!("{native}{SUFFIX}")
}

/// The logical id of the native database that a twin was named after.
pub(crate) fn native_id(twin: &str) -> Option<&str> {
    twin.trim_end_matches(|last: char| last.is_ascii_digit()).strip_suffix(SUFFIX)
}

/// Whether a member with this `Name` stands for the native instance with this logical id.
///
/// `adopt` uses the logical id. The CDK package keeps as much of its end as a derived id has room for.
pub(crate) fn is_named_after(name: &str, native: &str) -> bool {
    name == native || (name.len() == Cluster::NAMES.longest_part() && native.ends_with(name))
}
