//! What a node refers to.

use crate::syntax::substitution::{self, Piece, target_and_attribute};
use crate::{Node, Span};

/// A mention of a resource, a parameter or a pseudo parameter.
#[derive(Clone, Copy, Debug)]
pub struct Reference<'t> {
    /// How it is written.
    pub kind: ReferenceKind,
    /// The logical id or parameter name.
    pub target: &'t str,
    /// The attribute. `None` for a plain reference, and for a `Fn::GetAtt` whose attribute is itself a function.
    pub attribute: Option<&'t str>,
    /// Where the scalar that holds the target's name stands.
    pub span: Span,
    /// The whole call of `Ref`, `Fn::GetAtt` or `Fn::Sub`.
    pub call: &'t Node,
}

/// The ways to write a [`Reference`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReferenceKind {
    /// `Ref`.
    Ref,
    /// `Fn::GetAtt`.
    GetAtt,
    /// A variable of `Fn::Sub`.
    Sub,
}

impl Reference<'_> {
    /// Whether it reads an attribute, not what `Ref` gives.
    pub fn reads_attribute(&self) -> bool {
        self.kind == ReferenceKind::GetAtt || self.attribute.is_some()
    }
}

impl Node {
    /// Every reference in or under this node, in order, on both sides of any `Fn::If`.
    pub fn references(&self) -> Vec<Reference<'_>> {
        self.references_where(&|_| None)
    }

    /// The same, on one side only of each `Fn::If` whose condition `decide` knows.
    pub(crate) fn references_where(&self, decide: &dyn Fn(&str) -> Option<bool>) -> Vec<Reference<'_>> {
        let mut found = Vec::new();
        collect(self, decide, &mut found);
        found
    }
}

fn collect<'t>(call: &'t Node, decide: &dyn Fn(&str) -> Option<bool>, found: &mut Vec<Reference<'t>>) {
    let mut add = |kind, (target, attribute), holder: &Node| {
        found.push(Reference { kind, target, attribute, span: holder.span, call });
    };
    match call.as_function().map(|(name, argument)| (name, argument, argument.one_or_many())) {
        Some(("Ref", argument, _)) if let Some(target) = argument.as_text() => {
            add(ReferenceKind::Ref, (target, None), argument)
        }
        Some(("Fn::GetAtt", _, [path])) if let Some(text) = path.as_text() => {
            add(ReferenceKind::GetAtt, target_and_attribute(text), path)
        }
        Some(("Fn::GetAtt", _, [resource, attribute, ..])) if let Some(target) = resource.as_text() => {
            add(ReferenceKind::GetAtt, (target, attribute.as_text()), resource);
        }
        Some(("Fn::Sub", argument, _)) if let Some((text, variables)) = substitution::arguments(argument) => {
            for piece in substitution::pieces(text.as_text().unwrap_or_default()) {
                if let Piece::Variable { name, .. } = piece
                    && variables.is_none_or(|variables| variables.get(name).is_none())
                {
                    add(ReferenceKind::Sub, target_and_attribute(name), text);
                }
            }
        }
        Some(("Fn::If", _, [condition, if_true, if_false]))
            if let Some(holds) = condition.as_text().and_then(decide) =>
        {
            return collect(if holds { if_true } else { if_false }, decide, found);
        }
        _ => {}
    }
    for child in call.children() {
        collect(child, decide, found);
    }
}
