//! How a property is declared, and a resource's properties once they are read.

mod changes;
mod conceal;
mod declaration;
mod kind_info;
mod meaning;
mod parse;
mod policy;
pub mod relay;
mod spec;
mod tags;

pub use changes::{Changes, Difference};
pub use conceal::{Concealed, conceal};
pub use declaration::{Change, Format, Property, Shape};
pub use kind_info::{KindId, KindInfo, Members};
use parse::parse;
pub use parse::{UNKNOWN, Unknowns, nearest};
pub use spec::{NAME, OnDelete, RELAY_TYPE, ResourceType, Spec};
pub(crate) use spec::{VERSION, shared_properties};
pub(crate) use tags::{declared_tags, find_repeated_tag, keys_of_unknown_tags, tags_property};
