//! The list of kinds, and whatever needs them all. No other code tells one kind from another.

mod reference;
mod schema;

use std::sync::LazyLock;

pub use reference::reference_page;
pub use schema::schemas;

use crate::model::Refusal;
use crate::planning::forecast::{DeclaredDatabase, Forecast, Surroundings, forecast_as};
use crate::planning::{Kind, Request};
use crate::properties::{KindId, KindInfo, RELAY_TYPE, ResourceType, nearest};

/// Evaluates an expression with `$kind` standing for the type that implements [`Kind`] for a [`KindId`].
///
/// It is a macro so that the expression may ask more of that type, such as a trait of another crate.
#[macro_export]
macro_rules! with_kind {
    ($id:expr, $kind:ident => $body:expr) => {
        $crate::with_kind!(@arms $id, $kind => $body; cluster::Cluster, domain::Domain, instance::Instance)
    };
    (@arms $id:expr, $kind:ident => $body:expr; $($folder:ident::$name:ident),*) => {
        match $id {
            $($crate::KindId::$name => {
                type $kind = $crate::$folder::$name;
                $body
            })*
        }
    };
}

impl KindId {
    pub const ALL: [Self; 3] = [Self::Cluster, Self::Domain, Self::Instance];

    pub fn info(self) -> &'static KindInfo {
        with_kind!(self, K => K::INFO)
    }
}

static TYPES: LazyLock<Vec<ResourceType>> =
    LazyLock::new(|| KindId::ALL.into_iter().flat_map(|kind| with_kind!(kind, K => K::types())).collect());

impl ResourceType {
    pub fn all() -> &'static [Self] {
        &TYPES
    }

    pub fn named(name: &str) -> Result<&'static Self, Refusal> {
        TYPES.iter().find(|each| each.name == name).ok_or_else(|| {
            let names: Vec<_> = TYPES.iter().map(|each| each.name).chain([RELAY_TYPE]).collect();
            let way_forward = match nearest(name, names.iter().copied()) {
                Some(meant) => format!("Did you mean {meant}?"),
                None => format!("Use one of {}.", names.join(", ")),
            };
            Refusal::new(format!("{name} is not one of Holdfast's types"), way_forward)
        })
    }
}

/// Plans `request` for the database `name`, which is as `declared` describes it, or does not exist.
pub fn forecast(request: &Request, name: &str, declared: Option<&DeclaredDatabase>, around: Surroundings) -> Forecast {
    with_kind!(request.spec.resource_type.kind, K => forecast_as::<K>(request, name, declared, around))
}
