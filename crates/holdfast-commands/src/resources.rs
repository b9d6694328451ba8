//! The rules for one resource of a template: what it is, what replaces it, and what its properties hold.
//! Nothing here calls AWS.

pub(crate) mod authorship;
pub(crate) mod class;
pub(crate) mod dynamic_references;
pub(crate) mod keys;
pub(crate) mod members;
pub(crate) mod native;
pub(crate) mod note;
pub(crate) mod passwords;
pub(crate) mod policies;
pub(crate) mod secure_parameters;
pub mod spec;
pub(crate) mod stores;
pub(crate) mod support;
