//! What the command line does, as functions that return data.

pub mod install;
pub mod spec;
