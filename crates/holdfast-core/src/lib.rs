//! Holdfast's rules, free of I/O: what a template may declare, and what to do about it.
//!
//! [`plan`] takes a [`Request`], the live database and the [`Journal`], and returns every remaining action. When it
//! needs another fact it leaves a question in a [`Lookup`], and the caller answers it and plans again.
//!
//! The source has five layers, and each imports only those before it:
//!
//! 1. `model`: plain data, such as names, versions, tags and the journal.
//! 2. `properties`: how a property is declared, and a resource's properties once they are read.
//! 3. `planning`: requests, actions, and the rules that every kind of database shares.
//! 4. `kinds`: a folder for each kind, and `rds` for what the kinds of RDS share.
//! 5. `registry`: the list of kinds, and whatever needs them all.

mod compat;
mod kinds;
mod model;
mod planning;
mod properties;
mod registry;

pub use kinds::{cluster, domain, instance, rds};
pub use model::{
    Activity, Alert, AlertKind, Arn, Attributes, Database, Facts, Fragment, Journal, Lookup, Occasion, Rebuild,
    Reference, Refusal, RefusalKind, Retag, Secret, Tags, Unanswered, Version, WaitReason, key, name, path, stack,
};
pub use planning::staleness::STALE_READ;
pub use planning::{
    Action, Audit, Context, Departure, Draft, Intent, Kind, Mode, Next, Plan, Request, Situation, Waiting, Wanted,
    audit, ownership, plan, staleness,
};
pub use properties::{KindId, KindInfo, Members, NAME, OnDelete, RELAY_TYPE, ResourceType, Spec, relay};

/// Each property is declared once. Parsing, comparing, concealing, the schemas and the reference follow from that.
pub mod property {
    pub use crate::model::{Settings, Value};
    pub use crate::properties::{
        Change, Changes, Concealed, Difference, Format, Property, Shape, UNKNOWN, Unknowns, conceal, nearest,
    };
    pub use crate::registry::{reference_page, schemas};
}

/// The way from one version to another, through the upgrades that AWS offers.
pub mod route {
    pub use crate::planning::route::{Hop, to_newest};
}

/// Planning without AWS: an earlier spec stands in for the live database, and templates answer the questions.
pub mod forecast {
    #[allow(deprecated)]
    pub use crate::compat::Sketch;
    pub use crate::planning::forecast::{
        DeclaredDatabase, DeclaredGroup, Forecast, Foreseeable, Premises, Surroundings,
    };
    pub use crate::registry::forecast;
}
