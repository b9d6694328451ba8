//! Reads, evaluates, compares and rewrites CloudFormation templates, keeping positions.
//!
//! A [`Template`] is a tree of [`Node`]s, as written. An [`Evaluator`] turns a node into a [`Value`], as deployed.
//! Whatever it was not told is an [`Unknown`], which equals itself. A [`Draft`] is a copy to edit and write back.
//!
//! ```
//! use holdfast_template::{Evaluator, Inputs, Template};
//!
//! let template = Template::parse(
//!     r#"
//! Parameters:
//!   Stage: { Type: String }
//! Resources:
//!   Database:
//!     Type: AWS::RDS::DBCluster
//!     Properties:
//!       DBClusterIdentifier: !Sub "shop-${Stage}"
//! "#,
//! )?;
//! let name = template.resource("Database").and_then(|database| database.property("DBClusterIdentifier")).unwrap();
//!
//! let offline = Evaluator::new(&template, &Inputs::default());
//! assert!(!offline.evaluate(name)?.is_known());
//!
//! let deployed = Evaluator::new(&template, &Inputs::default().with_parameter("Stage", "prod"));
//! assert_eq!(deployed.evaluate(name)?.as_text(), Some("shop-prod"));
//! # Ok::<(), holdfast_template::Error>(())
//! ```
//!
//! Each module imports only those before it: `span`, `error`, `syntax`, `value`, `read`, `template`, `evaluate`,
//! and last `expand` and `rewrite`, which do not import each other.

mod error;
mod evaluate;
mod expand;
mod read;
mod rewrite;
mod span;
mod syntax;
mod template;
mod value;

pub use error::{Error, ErrorKind};
pub use evaluate::{Environment, Evaluator, Inputs, Offline, Truth};
pub use expand::Include;
pub use read::{Format, MAX_BYTES, MAX_DEPTH, MAX_NODES, Size, decode};
pub use rewrite::{Child, Draft, Target};
pub use span::Span;
pub use syntax::{Entry, Node, Reference, ReferenceKind, Scalar, ScalarKind};
pub use template::{Output, Parameter, Resource, Template, Unevaluated, UnevaluatedKind};
pub use value::{Cause, Data, Difference, MASK, Unknown, Value};
