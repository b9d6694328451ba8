//! A template as it is written: the tree of nodes, and the notation of functions and references.

pub(crate) mod intrinsic;
pub(crate) mod node;
mod reference;
mod scalar;
pub(crate) mod substitution;

pub use node::{Entry, Node};
pub use reference::{Reference, ReferenceKind};
pub use scalar::{Scalar, ScalarKind};
