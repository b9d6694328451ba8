//! Holdfast's rules, free of I/O: what a template may declare, and what to do about it.
//!
//! [`plan`] takes a [`Request`], the live database and the [`Journal`], and returns every remaining action. When it
//! needs another fact it leaves a question in a [`Lookup`], and the caller answers it and plans again.

mod action;
mod attributes;
pub mod cluster;
mod context;
mod database;
pub mod domain;
mod facts;
pub mod forecast;
mod journal;
mod kind;
mod lifecycle;
pub mod name;
pub mod ownership;
mod plan;
pub mod property;
mod refusal;
pub mod relay;
mod request;
mod route;
mod secret;
mod spec;
pub mod stack;
pub mod staleness;
mod tags;
mod version;
mod wait;

pub use action::Action;
pub use attributes::Attributes;
pub use context::{Context, Mode, Situation};
pub use database::{Activity, Database};
pub use facts::{Facts, Lookup, Unanswered};
pub use journal::Journal;
pub use kind::{Kind, KindId, Wanted};
pub use lifecycle::{Audit, audit, plan};
pub use plan::{Draft, Next, Plan, Waiting};
pub use refusal::{Refusal, RefusalKind};
pub use request::{Departure, Intent, Request};
pub use secret::{Fragment, Reference, Secret};
pub use spec::{NAME, OnDelete, RELAY_TYPE, ResourceType, Spec};
pub use staleness::STALE_READ;
pub use tags::{Retag, Tags};
pub use version::Version;
pub use wait::WaitReason;
