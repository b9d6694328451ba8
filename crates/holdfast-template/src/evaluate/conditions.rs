//! Conditions, in three-valued logic.

use std::collections::HashSet;

use super::{Evaluator, invalid};
use crate::{Cause, Difference, Entry, Error, Node, Unknown, Value};

/// Whether a condition holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Truth {
    /// It holds.
    True,
    /// It does not.
    False,
    /// It depends on something unknown. The same test of the same unknowns is equal, whatever the condition's name.
    Unknown(Unknown),
}

impl Truth {
    /// Whether both hold.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::False, _) | (_, Self::False) => Self::False,
            (Self::True, truth) | (truth, Self::True) => truth,
            (ours, theirs) => Self::Unknown(Unknown::call("Fn::And", &[ours.into(), theirs.into()], None)),
        }
    }

    /// The answer, if there is one.
    pub fn known(&self) -> Option<bool> {
        match self {
            Self::True => Some(true),
            Self::False => Some(false),
            Self::Unknown(_) => None,
        }
    }
}

impl From<bool> for Truth {
    fn from(holds: bool) -> Self {
        if holds { Self::True } else { Self::False }
    }
}

impl From<Truth> for Value {
    fn from(truth: Truth) -> Self {
        match truth {
            Truth::Unknown(unknown) => unknown.into(),
            known => (known == Truth::True).into(),
        }
    }
}

pub(super) fn undeclared(name: &str) -> String {
    format!("there is no condition named {name:?}")
}

impl<'t> Evaluator<'t> {
    /// Decides each condition after those that it uses.
    /// It does not recurse, since a chain of conditions may be any length.
    pub(super) fn decide_conditions(&mut self) {
        enum Step<'t> {
            Visit(&'t Entry),
            Decide(&'t Entry),
        }
        let Some(section) = self.template.root().get("Conditions") else { return };
        let mut visited = HashSet::new();
        let mut steps: Vec<_> = self.template.conditions().map(Step::Visit).collect();
        while let Some(step) = steps.pop() {
            match step {
                Step::Visit(condition) if visited.insert(condition.key()) => {
                    steps.push(Step::Decide(condition));
                    for_each_use(condition.value(), &mut |name| steps.extend(section.entry(name).map(Step::Visit)));
                }
                Step::Visit(_) => {}
                Step::Decide(condition) => {
                    let truth = self.truth(condition.value());
                    self.conditions.insert(condition.key(), truth);
                }
            }
        }
    }

    pub(super) fn decided(&self, name: &str) -> Option<Result<Truth, Error>> {
        let is_declared = || self.template.root().get("Conditions").is_some_and(|section| section.get(name).is_some());
        let from_macro = || Ok(Truth::Unknown(Unknown::of(Cause::Unevaluated(name.to_owned()))));
        self.conditions.get(name).cloned().or_else(|| (self.is_open && !is_declared()).then(from_macro))
    }

    pub(super) fn named_condition(&self, node: &Node) -> Result<Truth, Error> {
        let name = node.as_text().ok_or_else(|| invalid(node, "expected the name of a condition"))?;
        self.decided(name).unwrap_or_else(|| {
            // Whatever a condition uses is decided before it, unless the two form a cycle.
            Err(match self.template.root().get("Conditions").and_then(|section| section.get(name)) {
                Some(_) => invalid(node, format!("condition {name:?} depends on itself")),
                None => invalid(node, undeclared(name)),
            })
        })
    }

    pub(super) fn truth(&self, node: &Node) -> Result<Truth, Error> {
        if let Some(name) = node.get("Condition") {
            return self.named_condition(name);
        }
        match node.as_function().map(|(name, argument)| (name, argument.as_list())) {
            Some(("Fn::Equals", Some([left, right]))) => Ok(equals(self.evaluate(left)?, self.evaluate(right)?)),
            Some(("Fn::Equals", _)) => Err(invalid(node, "Fn::Equals takes a list of two values")),
            Some(("Fn::Not", Some([operand]))) => Ok(match self.truth(operand)? {
                Truth::Unknown(unknown) => Truth::Unknown(Unknown::call("Fn::Not", &[unknown.into()], None)),
                known => (known == Truth::False).into(),
            }),
            Some(("Fn::Not", _)) => Err(invalid(node, "Fn::Not takes a list of one condition")),
            Some((name @ "Fn::And", Some(operands))) => self.junction(name, operands, false),
            Some((name @ "Fn::Or", Some(operands))) => self.junction(name, operands, true),
            Some((name @ ("Fn::And" | "Fn::Or"), None)) => {
                Err(invalid(node, format!("{name} takes a list of conditions")))
            }
            _ => {
                let value = self.evaluate(node)?;
                let truth =
                    value.as_bool().map(Truth::from).or_else(|| value.as_unknown().cloned().map(Truth::Unknown));
                truth.ok_or_else(|| invalid(node, format!("expected a condition, but found {value}")))
            }
        }
    }

    /// `Fn::And` or `Fn::Or`. One operand that is `decisive` settles it, whatever else is unknown.
    fn junction(&self, name: &str, operands: &[Node], decisive: bool) -> Result<Truth, Error> {
        let mut truths = operands.iter().map(|operand| self.truth(operand)).collect::<Result<Vec<_>, _>>()?;
        if truths.contains(&decisive.into()) {
            return Ok(decisive.into());
        }
        truths.retain(|truth| truth.known().is_none());
        Ok(match &truths[..] {
            [] => (!decisive).into(),
            [only] => only.clone(),
            _ => Truth::Unknown(Unknown::call(name, &truths.into_iter().map(Value::from).collect::<Vec<_>>(), None)),
        })
    }
}

fn equals(left: Value, right: Value) -> Truth {
    match left.difference(&right) {
        Difference::None => Truth::True,
        Difference::Certain => Truth::False,
        Difference::Possible if left.is_known() => Truth::Unknown(Unknown::call("Fn::Equals", &[right, left], None)),
        Difference::Possible => Truth::Unknown(Unknown::call("Fn::Equals", &[left, right], None)),
    }
}

fn for_each_use(node: &Node, found: &mut impl FnMut(&str)) {
    let name = node.get("Condition").or_else(|| node.get("Fn::If")?.as_list()?.first());
    name.and_then(Node::as_text).into_iter().for_each(&mut *found);
    node.children().for_each(|child| for_each_use(child, found));
}
