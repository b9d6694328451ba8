//! What differs between one kind of database and another. The rules that they share are in `lifecycle`.

use std::borrow::Cow;

use super::{Context, Departure, Draft, Request};
use crate::model::name::NameRule;
use crate::model::{Activity, Attributes, Database, Refusal, Retag, Settings, Tagged, Unanswered, Version};
use crate::properties::{Changes, KindId, KindInfo, OnDelete, Property, ResourceType, Spec};

/// What the shared rules found that a database still lacks.
#[derive(Debug)]
pub struct Wanted<'a> {
    /// The declared version, if the database must be upgraded to it.
    pub version: Option<&'a Version>,
    pub changes: Changes,
    pub retag: Option<Retag>,
}

pub trait Kind: Sized + 'static {
    const INFO: &'static KindInfo;
    const ID: KindId = Self::INFO.id;
    const NOUN: &'static str = Self::INFO.noun;
    const NAMES: NameRule = Self::INFO.names;
    const STORAGE_KEY: &'static str = Self::INFO.storage_key;

    /// One observation.
    type Live;
    /// The questions that only this kind asks.
    type Facts: Default;

    /// A type for each of the twins in [`Self::INFO`].
    fn types() -> Vec<ResourceType>;

    fn database(live: &Self::Live) -> &Database;

    /// The other resources that make up the database and carry their own tags.
    fn parts(_live: &Self::Live) -> Vec<Tagged<'_>> {
        Vec::new()
    }

    /// The request, with what only the live database can tell of its specs filled in.
    fn complete<'a>(request: &'a Request, _live: &Self::Live) -> Cow<'a, Request> {
        Cow::Borrowed(request)
    }

    fn activity(context: &Context<'_, Self>, live: &Self::Live) -> Activity;

    fn attributes(spec: &Spec, name: &str, live: Option<&Self::Live>) -> Attributes;

    /// The declared settings as they compare with the live ones. A kind puts the live value in the place of a declared
    /// one that is met in another way, such as a floor, or that is left to a green.
    fn wanted(context: &Context<'_, Self>, _live: &Self::Live, _draft: &mut Draft) -> Result<Settings, Unanswered> {
        Ok(context.spec.settings.clone())
    }

    /// Whether this spec upgrades a copy of the database. Its other changes then come before the upgrade, not after.
    fn upgrades_a_copy(_spec: &Spec) -> bool {
        false
    }

    /// Whether such a copy exists.
    fn has_copy(_live: &Self::Live) -> bool {
        false
    }

    /// What a Delete does when `OnDelete` is not declared.
    fn default_on_delete(departure: Departure) -> OnDelete;

    /// Plans the call that makes the database.
    fn create(context: &Context<'_, Self>, draft: &mut Draft) -> Result<(), Unanswered>;

    /// Checks and claims the parts of a database that is being adopted.
    fn claim_parts(
        _context: &Context<'_, Self>,
        _live: &Self::Live,
        _draft: &mut Draft,
    ) -> Result<Vec<Retag>, Unanswered> {
        Ok(Vec::new())
    }

    /// Plans the way from the live database to the wanted one.
    fn converge(
        context: &Context<'_, Self>,
        live: &Self::Live,
        wanted: Wanted<'_>,
        draft: &mut Draft,
    ) -> Result<(), Unanswered>;

    /// Plans a Delete of a database that is ours. With `Retain`, that is only the removal of its copy.
    fn delete(context: &Context<'_, Self>, live: &Self::Live, how: OnDelete, draft: &mut Draft);

    /// Plans the removal of the parts that the running operation added to a database that stays.
    fn remove_new_parts(_context: &Context<'_, Self>, _live: &Self::Live, _draft: &mut Draft) {}

    /// Looks after what a deleted database leaves behind.
    fn confirm_deletion(_context: &Context<'_, Self>, _draft: &mut Draft) -> Result<(), Unanswered> {
        Ok(())
    }
}

impl ResourceType {
    pub(crate) fn of<K: Kind>(
        (name, native): (&'static str, &'static str),
        properties: Vec<Property>,
        attributes: &'static [&'static str],
        validate: fn(&Settings) -> Vec<Refusal>,
    ) -> Self {
        let unobserved_attributes = |spec: &Spec, name: &str| K::attributes(spec, name, None);
        Self { name, native, kind: K::ID, info: K::INFO, properties, attributes, unobserved_attributes, validate }
    }
}
