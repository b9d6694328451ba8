//! The two transforms whose effect can be worked out without CloudFormation: `AWS::Include` and
//! `AWS::LanguageExtensions`.
//!
//! An expanded template keeps its text, and each node that an expansion adds points at the place that asked for it.

mod includes;
mod loops;
mod names;

pub use includes::Include;

use self::loops::Expander;
use crate::syntax::node::Content;
use crate::{Error, Evaluator, Inputs, Template};

const LANGUAGE_EXTENSIONS: &str = "AWS::LanguageExtensions";

impl Template {
    /// The template after `AWS::LanguageExtensions`, if it names that transform: loops are unrolled, and computed
    /// names are spelled out. A loop whose collection is unknown stays, and is listed by [`Self::unevaluated`].
    pub fn expand(&self, inputs: &Inputs) -> Result<Self, Error> {
        if !self.has_transform(LANGUAGE_EXTENSIONS) {
            return Ok(self.clone());
        }
        let evaluator = Evaluator::new(self, inputs);
        let root = Expander::new(&evaluator).node(self.root())?;
        let mut sections = root.as_map().cloned().unwrap_or_default();
        if let Some(transforms) = sections.get_mut("Transform").map(|entry| &mut entry.value) {
            let others = transforms.one_or_many().iter().filter(|it| it.as_text() != Some(LANGUAGE_EXTENSIONS));
            *transforms = transforms.with(Content::List(others.cloned().collect()));
        }
        self.expanded_to(root.with(Content::Map(sections.into())))
    }
}
