//! The parts of a template that only CloudFormation can expand.

use std::fmt;

use crate::syntax::intrinsic::is_foreign_function;
use crate::{MASK, Node, Span};

/// Resource types whose own resources are in another template.
const NESTED_STACK_TYPES: [&str; 3] =
    ["AWS::CloudFormation::Stack", "AWS::CloudFormation::StackSet", "AWS::Serverless::Application"];

/// Something that is not evaluated, and so may hide or change a resource. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unevaluated {
    /// What it is.
    pub kind: UnevaluatedKind,
    /// The name of the transform, macro, loop or function, or the logical id of the stack or module.
    pub name: String,
    /// Where it stands.
    pub span: Span,
}

/// The kinds of [`Unevaluated`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnevaluatedKind {
    /// An entry of the `Transform` section.
    Transform,
    /// `Fn::Transform`.
    Macro,
    /// `Fn::ForEach`.
    ForEach,
    /// A nested stack or a stack set.
    NestedStack,
    /// A resource whose type ends in `::MODULE`.
    Module,
    /// A function or YAML tag that the evaluator does not have.
    Function,
}

impl fmt::Display for Unevaluated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.kind {
            UnevaluatedKind::Transform => "transform",
            UnevaluatedKind::Macro => "macro",
            UnevaluatedKind::ForEach => "loop",
            UnevaluatedKind::NestedStack => "nested stack",
            UnevaluatedKind::Module => "module",
            UnevaluatedKind::Function => "function",
        };
        write!(f, "the {what} {} is not evaluated", self.name)
    }
}

pub(crate) fn find(root: &Node) -> Vec<Unevaluated> {
    let mut found = Vec::new();
    for transform in root.get("Transform").map_or(&[][..], Node::one_or_many) {
        found.push(Unevaluated { kind: UnevaluatedKind::Transform, name: macro_name(transform), span: transform.span });
    }
    for resource in root.get("Resources").into_iter().flat_map(Node::entries) {
        let kind = match resource.value().get("Type").and_then(Node::as_text) {
            Some(type_name) if NESTED_STACK_TYPES.contains(&type_name) => UnevaluatedKind::NestedStack,
            Some(type_name) if type_name.ends_with("::MODULE") => UnevaluatedKind::Module,
            _ => continue,
        };
        found.push(Unevaluated { kind, name: resource.key().to_owned(), span: resource.key_span });
    }
    find_functions(root, false, &mut found);
    // `Rules` has functions of its own, and changes no resource.
    let rules = root.get("Rules").map_or(0..0, |rules| rules.span.range());
    found.retain(|part| !rules.contains(&part.span.start));
    found.sort_by_key(|part| part.span);
    found.dedup();
    found
}

/// A password that begins with `!` and has no quotes reads as a function, whose name must not be shown.
fn find_functions(node: &Node, is_password: bool, found: &mut Vec<Unevaluated>) {
    for entry in node.entries() {
        let (kind, name) = match entry.key() {
            "Fn::Transform" => (UnevaluatedKind::Macro, macro_name(entry.value())),
            key if key.starts_with("Fn::ForEach") => (UnevaluatedKind::ForEach, key.to_owned()),
            key if is_foreign_function(key) => {
                (UnevaluatedKind::Function, if is_password { MASK } else { key }.to_owned())
            }
            _ => continue,
        };
        found.push(Unevaluated { kind, name, span: entry.key_span });
    }
    node.as_list().unwrap_or_default().iter().for_each(|item| find_functions(item, false, found));
    node.entries().for_each(|entry| find_functions(entry.value(), entry.key().ends_with("Password"), found));
}

fn macro_name(node: &Node) -> String {
    let names = node.one_or_many().iter().map(|call| call.get("Name").unwrap_or(call).as_text().unwrap_or("(unnamed)"));
    names.collect::<Vec<_>>().join(", ")
}
