//! One step of a request: observe AWS, ask the planner, and carry out one action. Nothing here decides.

mod clients;
mod cluster;
mod domain;
mod error;
mod facts;
mod inquiry;
pub mod inventory;
mod secrets;
mod service;
pub mod stacks;
mod step;
mod survey;
mod time;

pub use clients::Aws;
pub use error::{Error, Remedy, if_found};
pub use inquiry::Depth;
pub use service::{Service, carry_out};
pub use step::{Decision, Outcome, Step, Write, Written, decide};
pub use survey::{Survey, audit, preview, survey};
