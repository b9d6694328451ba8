//! The name and the tags of a rehearsal's clone. `rehearse` sets them, and `status` recognises the clone by them.

use holdfast_core::cluster::Cluster;
use holdfast_core::ownership::{Owner, REHEARSAL};
use holdfast_core::{Kind, Tags, name};

/// The tag that says when a kept clone's rehearsal ended. Without it, a kept clone looks like one that is in use.
pub(crate) const ENDED_TAG: &str = "holdfast:rehearsal-ended";
/// How Aurora begins the name of the snapshot that it takes before a major upgrade.
pub(crate) const AURORA_SNAPSHOT_PREFIX: &str = "preupgrade";
/// A logical id cannot contain a hyphen, so no resource of any template can own a clone.
const OWNER_SUFFIX: &str = "-rehearsal";

/// The owner that the tags of a clone name, given the resource whose cluster is cloned.
pub(crate) fn owner_of_clone(resource: &Owner) -> Owner {
    Owner { stack: resource.stack.clone(), logical_id: format!("{}{OWNER_SUFFIX}", resource.logical_id) }
}

/// The name of the clone that has this `owner`. It holds a hash of the source's name, so the two names always differ.
pub(crate) fn name_of_clone(owner: &Owner, source: &str) -> String {
    let identity = [owner.stack.as_str(), &owner.logical_id, source];
    name::compose(&format!("rehearsal-{source}"), &identity, Cluster::NAMES.longest_derived)
}

/// The cluster that a rehearsal cloned this one from, if this one is a clone.
/// Once a template adopts a clone it has another owner, and no longer counts as one.
pub(crate) fn source_of_clone<'t>(name: &str, tags: &'t Tags) -> Option<&'t str> {
    let (owner, source) = (Owner::named_in(tags)?, tags.get(REHEARSAL)?);
    (owner.logical_id.ends_with(OWNER_SUFFIX) && name_of_clone(&owner, source) == name).then_some(source)
}
