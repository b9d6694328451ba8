//! Requests, actions, and the rules that every kind of database shares.

pub(crate) mod action;
mod comparison;
mod context;
pub(crate) mod forecast;
mod kind;
mod lifecycle;
pub mod ownership;
mod plan;
mod request;
pub(crate) mod route;
pub mod staleness;

pub use action::Action;
pub(crate) use comparison::Comparison;
pub use context::{Context, Mode, Situation};
pub use kind::{Kind, Wanted};
pub use lifecycle::{Audit, audit, plan};
pub(crate) use lifecycle::{check_native_holders, check_new_key};
pub use plan::{Draft, Next, Plan, Waiting};
pub use request::{Departure, Intent, Request};
