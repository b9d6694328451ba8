//! Both sides of every `Fn::If`, whichever the parameters choose.

use std::collections::{BTreeMap, BTreeSet};

use holdfast_core::path;
use holdfast_template::Node;

/// Conditions by name, and whether each is taken to hold.
pub(super) type Assumptions<'t> = BTreeMap<&'t str, bool>;

/// The condition of a `Fn::If`, and its values for true and for false.
pub(super) fn as_choice(node: &Node) -> Option<(&str, &Node, &Node)> {
    match node.as_function().and_then(|(name, argument)| Some((name, argument.as_list()?)))? {
        ("Fn::If", [condition, if_true, if_false]) => Some((condition.as_text()?, if_true, if_false)),
        _ => None,
    }
}

/// The nodes that may take this node's place: every side of it if it is a `Fn::If`, and otherwise the node itself.
pub(super) fn sides(node: &Node) -> Vec<&Node> {
    as_choice(node).map_or_else(|| vec![node], |(_, if_true, if_false)| [sides(if_true), sides(if_false)].concat())
}

/// Every node that may stand at a path with dots.
pub(super) fn sides_at<'t>(node: Option<&'t Node>, path: &str) -> Vec<&'t Node> {
    let start = node.map(sides).unwrap_or_default();
    path::keys(path).fold(start, |nodes, key| nodes.iter().filter_map(|node| node.get(key)).flat_map(sides).collect())
}

/// Collects one case for each side of each `Fn::If` in a node: the conditions that must hold to reach that side.
/// A side whose conditions contradict each other is left out.
pub(super) fn collect_cases<'t>(node: &'t Node, assumed: &Assumptions<'t>, found: &mut BTreeSet<Assumptions<'t>>) {
    if let Some((condition, if_true, if_false)) = as_choice(node) {
        for (holds, side) in [(true, if_true), (false, if_false)] {
            let mut assumed = assumed.clone();
            if *assumed.entry(condition).or_insert(holds) == holds {
                collect_cases(side, &assumed, found);
                found.insert(assumed);
            }
        }
    } else if node.as_function().is_none() {
        children(node).for_each(|child| collect_cases(child, assumed, found));
    }
}

/// A list's items, or a mapping's values.
pub(super) fn children(node: &Node) -> impl Iterator<Item = &Node> {
    node.as_list().unwrap_or_default().iter().chain(node.entries().map(|entry| entry.value()))
}

/// Calls `visit` for the node and for everything in it.
pub(super) fn walk<'t>(node: &'t Node, visit: &mut impl FnMut(&'t Node)) {
    visit(node);
    children(node).for_each(|child| walk(child, visit));
}
