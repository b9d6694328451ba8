//! What the command line does, as functions that return data.
//!
//! Each folder is a layer, and imports only those that are listed before it.
//!
//! 1. `conventions`: the names that one command writes and another must recognise.
//! 2. `resources`: the rules for one resource of a template.
//! 3. `application`: what is deployed, as a whole.
//! 4. `commands`: one module for each command.

pub mod application;
mod commands;
mod conventions;
mod resources;

pub use application::deployed;
pub use commands::{adopt, check, eject, fleet, install, plan, rehearse, status, watch};
pub use resources::spec;
