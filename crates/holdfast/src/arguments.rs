//! Arguments that several commands take, each to be flattened into a command's own.

mod aws;
mod format;
mod parameter_lines;
mod parameters;
mod template;

pub use aws::{AwsArguments, RegionsArguments, load_stack};
pub use format::{Format, FormatArguments, ReviewFormat, ReviewFormatArguments};
pub use parameters::{ParameterArguments, load_parameters};
pub use template::read_template;
