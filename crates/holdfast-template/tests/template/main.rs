//! The crate as its callers see it.

mod documents;
mod evaluating;
mod properties;
mod reading;
mod rewriting;
mod unknowns;
