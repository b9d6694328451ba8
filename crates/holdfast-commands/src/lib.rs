//! What the command line does, as functions that return data.

pub mod adopt;
pub mod check;
pub mod deployed;
pub mod install;
pub mod rehearse;
pub mod spec;
