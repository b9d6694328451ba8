//! What the command line does, as functions that return data.

pub mod adopt;
pub mod check;
pub mod deployed;
pub mod install;
mod keys;
mod lost_text;
mod native;
mod passwords;
pub mod plan;
pub mod rehearse;
mod secure_parameters;
mod sort;
pub mod spec;
pub mod status;
