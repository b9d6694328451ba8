//! Arguments that several commands take, each to be flattened into a command's own.

mod aws;
mod format;
mod parameters;

pub use aws::AwsArguments;
pub use format::{Format, FormatArguments};
pub use parameters::ParameterArguments;
