//! What only AWS can tell about an application.

use std::collections::HashMap;

use holdfast_template::{Inputs, Template};

use super::StackPath;

/// What a caller has fetched. The default has nothing, so that only local files are read.
///
/// An `Err` says why a template could not be fetched, and makes its stack unread.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// Templates by their stack, such as those that CloudFormation holds. They win over any file or `TemplateURL`.
    pub stacks: HashMap<StackPath, Result<Template, String>>,
    /// Templates by the URL that [`Reason::Remote`](super::Reason::Remote) names.
    pub urls: HashMap<String, Result<Template, String>>,
    /// Inputs for single stacks, in place of the application's. What a parent passes down fills their gaps.
    pub inputs: HashMap<StackPath, Inputs>,
}
