//! Names of resources and conditions that are computed, as in `Ref: !Sub "Db${Shard}"`.
//!
//! They are spelled out, so that whatever follows references sees them.

use std::convert::Infallible;

use crate::syntax::node::Content;
use crate::{Evaluator, Node, Scalar};

/// How many of the first items under this key are names.
pub(super) fn count_under(key: &str) -> usize {
    match key {
        "Ref" | "Condition" | "Fn::If" => 1,
        "Fn::GetAtt" | "DependsOn" => usize::MAX,
        _ => 0,
    }
}

/// The value of `key`, with each computed name replaced by its text where that is known.
pub(super) fn spell_out(evaluator: &Evaluator<'_>, key: &str, value: Node) -> Node {
    let count = count_under(key);
    if count == 0 {
        return value;
    }
    let Ok(spelled) = map_first::<Infallible>(&value, count, |node| {
        let name = node.as_function().and_then(|_| evaluator.evaluate(node).ok()).filter(|name| !name.is_secret());
        let text = name.as_ref().and_then(|name| name.as_text());
        Ok(text.map_or_else(|| node.clone(), |text| node.with(Content::Scalar(Scalar::string(text, true)))))
    });
    spelled
}

/// Changes the first `count` items of a list, or else the node itself.
pub(super) fn map_first<E>(
    node: &Node,
    count: usize,
    mut change: impl FnMut(&Node) -> Result<Node, E>,
) -> Result<Node, E> {
    let Some(items) = node.as_list() else { return change(node) };
    let items = items.iter().enumerate().map(|(at, item)| if at < count { change(item) } else { Ok(item.clone()) });
    Ok(node.with(Content::List(items.collect::<Result<_, _>>()?)))
}
