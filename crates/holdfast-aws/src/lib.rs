//! One step of a request: observe AWS, ask the planner, and carry out one action. Nothing here decides.

mod clients;
mod error;
mod facts;
pub mod fleet;
pub mod groups;
mod inquiry;
pub mod inventory;
mod kinds;
mod registry;
mod secrets;
mod service;
pub mod stacks;
mod step;
mod survey;
mod time;

pub use clients::Aws;
pub use error::{Error, NameEndpoint, Remedy, if_found};
pub use inquiry::Depth;
pub use registry::carry_out;
pub use service::Service;
pub use step::{Decision, Outcome, Step, Write, Written, decide};
pub use survey::{Survey, audit, preview, survey};
