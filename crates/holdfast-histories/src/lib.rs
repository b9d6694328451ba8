//! Seeded simulation of the whole system.
//!
//! A seed gives a history of template edits and faults. It runs through the real provider on the simulator, and a
//! checker then judges what happened. The checker reads only the simulator's account and record, and shares no code
//! with the planner. The same seed gives the same history, to the byte.
//!
//! A seed also gives a [`Pair`] of applications, on which `plan` is held to what their deployment does.

mod blueprint;
mod campaign;
mod check;
mod commands;
mod coverage;
mod dice;
mod edit;
mod engine;
mod evidence;
mod faults;
mod history;
mod log;
mod outsider;
mod pairs;
mod passing_errors;
mod timeline;
mod window;

pub use campaign::{Campaign, Failure};
pub use check::{Property, Violation};
pub use coverage::Coverage;
pub use history::History;
pub use holdfast::simulation::{Function, function as provider};
pub use pairs::{Outcome, Pair, Tally};
