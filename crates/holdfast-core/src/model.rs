//! Plain data that every other layer speaks in.

mod alert;
mod arn;
mod attributes;
mod database;
mod facts;
mod journal;
pub mod key;
pub mod name;
mod parameter_group;
pub mod path;
mod rebuild;
mod refusal;
mod secret;
pub mod stack;
pub(crate) mod tags;
mod value;
mod version;
mod wait;
mod window;

pub use alert::{Alert, AlertKind};
pub use arn::Arn;
pub use attributes::Attributes;
pub use database::{Activity, Database};
pub use facts::{Facts, Lookup, Occasion, Unanswered};
pub use journal::Journal;
pub use parameter_group::{Group, Level};
pub use rebuild::Rebuild;
pub use refusal::{Refusal, RefusalKind};
pub use secret::{Fragment, Reference, Secret};
pub use stack::Owner;
pub use tags::{Retag, Tagged, Tags};
pub use value::{Settings, Value};
pub use version::Version;
pub use wait::WaitReason;
pub(crate) use window::Window;
