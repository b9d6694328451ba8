//! Whether two things say the same, however they are written.

use super::{Body, Child, Draft, capture};
use crate::Node;
use crate::syntax::node::Content;

impl Draft {
    /// Whether `node` says what this draft says.
    pub(super) fn says(&self, node: &Node) -> bool {
        match (&self.body, &node.content) {
            (Body::Null, Content::Null) => true,
            (Body::Scalar(text, _), Content::Scalar(scalar)) => text == scalar.text(),
            (Body::List(ours), Content::List(theirs)) => {
                ours.len() == theirs.len()
                    && ours.iter().zip(theirs.iter()).all(|(ours, theirs)| ours.value.says(theirs))
            }
            (Body::Map(_), Content::Map(theirs)) => {
                let is_dotted = |child: &Child, node: &Node| {
                    child.key == "Fn::GetAtt"
                        && capture::dotted(node).is_some_and(|path| child.value.as_text() == Some(&path))
                };
                let is_said = |child: &Child| {
                    node.get(&child.key).is_some_and(|node| child.value.says(node) || is_dotted(child, node))
                };
                self.children().count() == theirs.len() && self.children().all(is_said)
            }
            _ => false,
        }
    }
}

impl PartialEq for Draft {
    fn eq(&self, other: &Self) -> bool {
        match (&self.body, &other.body) {
            (Body::Null, Body::Null) => true,
            (Body::Scalar(ours, _), Body::Scalar(theirs, _)) => ours == theirs,
            (Body::List(_), Body::List(_)) | (Body::Map(_), Body::Map(_)) => self
                .children()
                .map(|child| (&child.key, &child.value))
                .eq(other.children().map(|child| (&child.key, &child.value))),
            _ => false,
        }
    }
}
