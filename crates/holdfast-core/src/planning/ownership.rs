//! Who owns a database or a member, as its `holdfast:` tags record it. The tags are a stored format.

use std::collections::BTreeSet;

use super::Request;
use crate::model::stack::{OperationStamp, StackId};
pub use crate::model::{Owner, Tagged};
use crate::model::{Retag, Tags, tags};

pub const STACK_ID: &str = "holdfast:stack-id";
pub const LOGICAL_ID: &str = "holdfast:logical-id";
/// The name that the tags were written for. Clones, restores and greens copy tags, but not the name.
pub const NAME: &str = "holdfast:name";
/// On an adopted member or replica: the `Name` of its entry in the template.
pub const MEMBER: &str = "holdfast:member";
/// On a rehearsal's clone and its member: the name of the cluster that was cloned.
pub const REHEARSAL: &str = "holdfast:rehearsal";
/// Beside [`REHEARSAL`]: the id of the stack whose upgrade is rehearsed.
pub const REHEARSAL_OF: &str = "holdfast:rehearsal-of";
/// `created:<stamp>` or `adopted:<stamp>`: how the owner came by it, and in which stack operation.
const CLAIM: &str = "holdfast:claim";
/// Lists the keys that an adoption added.
const ADDED: &str = "holdfast:added";
/// Followed by a key, holds the value that an adoption overwrote.
const WAS: &str = "holdfast:was:";
const LONGEST_KEY: usize = 128;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Origin {
    Created,
    Adopted,
}

/// How something stands to the resource that a request is for.
#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Ownership {
    Ours {
        origin: Origin,
        /// It became ours in the stack operation that is running now.
        is_new: bool,
    },
    Theirs(Owner),
    Unowned,
}

impl Owner {
    /// The resource that these tags name. They may be copies: see [`Tagged::owner`].
    pub fn named_in(tags: &Tags) -> Option<Self> {
        Some(Self { stack: StackId::new(tags.get(STACK_ID)?), logical_id: tags.get(LOGICAL_ID)?.clone() })
    }

    pub(crate) fn tags(&self) -> Tags {
        Tags::from([(STACK_ID.into(), self.stack.as_str().into()), (LOGICAL_ID.into(), self.logical_id.clone())])
    }
}

impl Ownership {
    pub fn is_ours(&self) -> bool {
        matches!(self, Self::Ours { .. })
    }

    /// Whether the running stack operation made it ours in this way.
    pub(crate) fn is_newly(&self, origin: Origin) -> bool {
        *self == Self::Ours { origin, is_new: true }
    }
}

impl Origin {
    fn label(self) -> &'static str {
        match self {
            Self::Created => "created",
            Self::Adopted => "adopted",
        }
    }

    fn claim(self, operation: OperationStamp) -> String {
        format!("{}:{operation}", self.label())
    }
}

/// The tags of something that `request` creates or adopts under `name`.
pub fn tags_for(request: &Request, name: &str, origin: Origin, declared: &Tags) -> Tags {
    let mut tags = tags::merged(&request.stack_tags, declared);
    tags.extend(request.owner.tags());
    tags.extend([(NAME.into(), name.into()), (CLAIM.into(), origin.claim(request.operation))]);
    tags
}

impl Tagged<'_> {
    pub fn owner(&self) -> Option<Owner> {
        Owner::named_in(self.tags).filter(|_| self.tags.get(NAME).is_some_and(|name| name == self.name))
    }

    pub fn ownership(&self, request: &Request) -> Ownership {
        match self.owner() {
            None => Ownership::Unowned,
            Some(owner) if owner != request.owner => Ownership::Theirs(owner),
            Some(_) => {
                let claim = self.tags.get(CLAIM).map_or("", String::as_str);
                let origin = if claim.starts_with(Origin::Created.label()) { Origin::Created } else { Origin::Adopted };
                Ownership::Ours { origin, is_new: claim == origin.claim(request.operation) }
            }
        }
    }

    /// Takes it over, recording what [`Self::hand_back`] needs to undo that.
    pub(crate) fn claim(&self, request: &Request, declared: &Tags) -> Option<Retag> {
        let mut set = tags_for(request, self.name, Origin::Adopted, declared);
        let added = tags::digest(set.keys().filter(|key| !self.tags.contains_key(*key)));
        let overwritten: Tags = (self.tags.iter())
            .filter(|(key, value)| set.get(*key).is_some_and(|new| new != *value))
            .map(|(key, value)| (format!("{WAS}{key}"), value.clone()))
            .filter(|(key, _)| key.chars().count() <= LONGEST_KEY)
            .collect();
        set.extend(overwritten);
        set.insert(ADDED.into(), added);
        let mut claim = self.retag(set, self.undo_record())?;
        // What makes it ours is written even where it seems to be there: another claim or a hand-back may have come
        // since the read.
        claim.set.extend(request.owner.tags());
        claim.set.insert(NAME.into(), self.name.into());
        Some(claim)
    }

    /// The stack of the resource that it was adopted from, if that is another one.
    pub(crate) fn former_stack(&self) -> Option<StackId> {
        self.tags.get(&format!("{WAS}{STACK_ID}")).map(StackId::new)
    }

    /// Leaves the tags as they were before the claim.
    pub(crate) fn hand_back(&self) -> Option<Retag> {
        let earlier = |(key, value): (&String, &String)| Some((key.strip_prefix(WAS)?.to_owned(), value.clone()));
        let mut set: Tags = self.tags.iter().filter_map(earlier).collect();
        let mut remove = self.undo_record();
        remove.extend(self.keys_listed_in(ADDED).cloned());
        if !set.contains_key(CLAIM) {
            // Nobody had it before. A record that was lost or outdated must not leave it ours.
            remove.extend([STACK_ID, LOGICAL_ID, NAME, CLAIM, MEMBER].map(String::from));
            set.retain(|key, _| !remove.contains(key));
        }
        self.retag(set, remove)
    }

    fn undo_record(&self) -> BTreeSet<String> {
        self.tags.keys().filter(|key| key.starts_with(WAS) || *key == ADDED).cloned().collect()
    }
}
