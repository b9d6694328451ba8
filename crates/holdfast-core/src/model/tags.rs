//! Tags, and the changes that bring live tags in line with declared ones.

use std::collections::{BTreeMap, BTreeSet};

use super::name;

pub type Tags = BTreeMap<String, String>;

/// Lists the keys that came from the stack, since no request tells when the stack has dropped one.
const FROM_STACK: &str = "holdfast:stack-tags";
const RESERVED_PREFIXES: [&str; 3] = ["aws:", "rds:", "holdfast:"];
/// Fifty keys, a resource's limit, then fit into one tag's 256 characters.
const DIGEST_LENGTH: usize = 5;

/// A change to one resource's tags.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Retag {
    pub name: String,
    pub arn: String,
    pub set: Tags,
    pub remove: BTreeSet<String>,
}

/// Anything that carries tags.
#[derive(Clone, Copy, Debug)]
pub struct Tagged<'a> {
    pub name: &'a str,
    pub arn: &'a str,
    pub tags: &'a Tags,
}

impl Retag {
    /// The change as two, each of which sets before it removes. Users' tags go first, to make room for new ones.
    /// Holdfast's own go last, since they record how to finish a change that was cut short.
    pub fn in_order(&self) -> [Self; 2] {
        let (last, first) = self.remove.iter().cloned().partition(|key| is_reserved(key));
        [Self { set: Tags::new(), remove: first, ..self.clone() }, Self { remove: last, ..self.clone() }]
    }
}

impl Tagged<'_> {
    /// The part of a change that is not in place yet, if any.
    pub(crate) fn retag(&self, mut set: Tags, mut remove: BTreeSet<String>) -> Option<Retag> {
        remove.retain(|key| self.tags.contains_key(key) && !set.contains_key(key));
        set.retain(|key, value| self.tags.get(key) != Some(value));
        let is_needed = !set.is_empty() || !remove.is_empty();
        is_needed.then(|| Retag { name: self.name.into(), arn: self.arn.into(), set, remove })
    }

    /// Sets the declared tags, and removes those that the template or the stack has dropped. Others stay.
    pub(crate) fn update(&self, stack: &Tags, declared: &Tags, previous: &Tags) -> Option<Retag> {
        let dropped = previous.keys().chain(self.keys_listed_in(FROM_STACK)).cloned();
        self.retag(merged(stack, declared), dropped.chain([FROM_STACK.into()]).collect())
    }

    /// Puts back only the tags that a failed update changed.
    pub(crate) fn roll_back(&self, stack: &Tags, restored: &Tags, failed: &Tags) -> Option<Retag> {
        let differs = |key: &String| restored.get(key) != failed.get(key);
        let set = merged(stack, restored).into_iter().filter(|(key, _)| differs(key));
        self.retag(set.collect(), failed.keys().filter(|key| differs(key)).cloned().collect())
    }

    /// The live keys that a tag written by [`digest`] lists.
    pub(crate) fn keys_listed_in(&self, list: &str) -> impl Iterator<Item = &String> {
        let listed = self.tags.get(list).map_or("", String::as_str).as_bytes();
        self.tags.keys().filter(move |key| listed.chunks(DIGEST_LENGTH).any(|each| each == digest([*key]).as_bytes()))
    }
}

/// A list of keys, short enough for a tag's value.
pub(crate) fn digest<'a>(keys: impl IntoIterator<Item = &'a String>) -> String {
    keys.into_iter().map(|key| name::hash(&[key], DIGEST_LENGTH)).collect()
}

/// The stack's tags under the resource's own.
pub(crate) fn merged(stack: &Tags, declared: &Tags) -> Tags {
    let mut tags: Tags = stack.clone().into_iter().filter(|(key, _)| !is_reserved(key)).collect();
    if !tags.is_empty() {
        tags.insert(FROM_STACK.into(), digest(tags.keys()));
    }
    tags.extend(declared.clone());
    tags
}

pub(crate) fn is_reserved(key: &str) -> bool {
    RESERVED_PREFIXES.iter().any(|prefix| key.to_ascii_lowercase().starts_with(prefix))
}
