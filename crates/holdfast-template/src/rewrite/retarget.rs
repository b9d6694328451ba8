//! Pointing references at other resources.

use std::collections::{BTreeMap, HashSet};

use super::layout::{Form, Layout};
use super::{Body, Child, Draft};
use crate::syntax::substitution::{self, Piece, target_and_attribute};

/// What takes the place of a resource.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// The resource that `Fn::GetAtt` and `DependsOn` name from now on.
    pub logical_id: String,
    /// The attribute that replaces a `Ref` to the old resource. `None` if a `Ref` to the new one gives the same value.
    pub ref_attribute: Option<String>,
}

/// Given the logical id and the attribute that a reference reads, those that it is to read instead.
/// A `Ref` and a `DependsOn` have no attribute.
type Rule<'a> = &'a dyn Fn(&str, Option<&str>) -> Option<(String, Option<String>)>;

impl Draft {
    /// Points every `Ref`, `Fn::GetAtt`, `Fn::Sub` variable and `DependsOn` in this draft at its target.
    pub fn retarget(&mut self, targets: &BTreeMap<String, Target>) {
        self.redirect(&|name, attribute| {
            let Target { logical_id, ref_attribute } = targets.get(name)?;
            Some((logical_id.clone(), attribute.or(ref_attribute.as_deref()).map(str::to_owned)))
        });
    }

    /// Rewrites each reference for which `rule` gives another logical id and attribute.
    /// A `Ref` becomes a `Fn::GetAtt` if it gains an attribute, and the other way round.
    pub fn redirect(&mut self, rule: Rule<'_>) {
        for child in self.slots_mut() {
            child.value.redirect(rule);
        }
        match self.as_call().map(|(name, _)| name) {
            Some("Ref") => self.redirect_ref(rule),
            Some("Fn::GetAtt") => self.redirect_attribute(rule),
            Some("Fn::Sub") => redirect_variables(&mut self.slots_mut()[0].value, rule),
            _ if self.child("Type").is_some() => {
                self.child_mut("DependsOn").into_iter().for_each(|entry| redirect_dependencies(entry, rule))
            }
            _ => {}
        }
    }

    fn redirect_ref(&mut self, rule: Rule<'_>) {
        let is_tag = self.is_tag();
        let argument = &mut self.slots_mut()[0].value;
        let Some((logical_id, attribute)) = argument.as_text().and_then(|name| rule(name, None)) else { return };
        let Some(attribute) = attribute else { return argument.replace(Draft::text(logical_id)) };
        argument.replace(match is_tag {
            true => Draft::text(format!("{logical_id}.{attribute}")),
            false => Draft::list([logical_id, attribute].map(|name| Child::item(Draft::text(name)))),
        });
        self.rename_call("Fn::GetAtt", ["!Ref", "!GetAtt"]);
    }

    fn redirect_attribute(&mut self, rule: Rule<'_>) {
        let path = &mut self.slots_mut()[0].value;
        let Some(head) = path.head_mut().as_text().map(str::to_owned) else { return };
        let (name, in_head) = target_and_attribute(&head);
        let attribute = in_head.or_else(|| path.slots().get(1)?.value.as_text());
        let Some((logical_id, new_attribute)) = rule(name, attribute) else { return };
        match new_attribute {
            // A function computes the attribute.
            _ if attribute.is_none() => path.head_mut().replace(Draft::text(logical_id)),
            None => {
                path.replace(Draft::text(logical_id));
                self.rename_call("Ref", ["!GetAtt", "!Ref"]);
            }
            Some(new) if in_head.is_some() => path.head_mut().replace(Draft::text(join(&logical_id, Some(&new)))),
            Some(new) => (path.children_mut().zip([logical_id, new]))
                .for_each(|(item, text)| item.value.replace(Draft::text(text))),
        }
    }

    fn is_tag(&self) -> bool {
        matches!(self.layout, Some(Layout { form: Form::Tag, .. }))
    }

    /// Makes this the call of another function, in the same short or long form.
    fn rename_call(&mut self, function: &str, [old_tag, new_tag]: [&str; 2]) {
        let is_tag = self.is_tag();
        self.slots_mut()[0].rename(function);
        if let Some(layout) = self.layout.as_mut().filter(|_| is_tag) {
            layout.opening = layout.opening.replacen(old_tag, new_tag, 1);
        }
    }

    /// The first item of a list, or else the draft itself.
    fn head_mut(&mut self) -> &mut Draft {
        if matches!(&self.body, Body::List(items) if !items.is_empty()) { &mut self.slots_mut()[0].value } else { self }
    }
}

fn redirect_variables(argument: &mut Draft, rule: Rule<'_>) {
    let variables = argument.slots().get(1).into_iter().flat_map(|variables| variables.value.children());
    let local: HashSet<_> = variables.map(|variable| variable.key.clone()).collect();
    let rename = |variable: &str| {
        let (name, attribute) = target_and_attribute(variable);
        let (logical_id, attribute) = rule(name, attribute).filter(|_| !local.contains(variable))?;
        Some(join(&logical_id, attribute.as_deref()))
    };
    let pattern = argument.head_mut();
    let Body::Scalar(text, _) = &mut pattern.body else { return };
    let (renamed, count) = rename_variables(text, &rename);
    *text = renamed;
    // Renaming inside the written token keeps its quotes and line breaks.
    // If an escape hides a variable there, the string is written anew.
    if let Some(Layout { form: Form::Token(token), .. }) = &mut pattern.layout {
        match rename_variables(token, &rename) {
            (renamed, in_token) if in_token == count => *token = renamed,
            _ => pattern.layout = None,
        }
    }
}

/// The new text, and how many variables changed.
fn rename_variables(text: &str, rename: &impl Fn(&str) -> Option<String>) -> (String, usize) {
    let (mut renamed, mut copied, mut count) = (String::new(), 0, 0);
    for piece in substitution::pieces(text) {
        if let Piece::Variable { name, offset } = piece
            && let Some(new_name) = rename(name)
        {
            renamed.extend([&text[copied..offset], &new_name]);
            (copied, count) = (offset + name.len(), count + 1);
        }
    }
    (renamed + &text[copied..], count)
}

/// Redirects a `DependsOn`. Several resources may have one target, which is then listed once.
fn redirect_dependencies(entry: &mut Child, rule: Rule<'_>) {
    let retarget = |name: &mut Draft| {
        let target = name.as_text().and_then(|name| rule(name, None));
        target.inspect(|(logical_id, _)| name.replace(Draft::text(logical_id))).is_some()
    };
    let names = &mut entry.value;
    let retargeted = usize::from(retarget(names))
        + names.children_mut().map(|item| usize::from(retarget(&mut item.value))).sum::<usize>();
    let mut seen = HashSet::new();
    let repeats = names.take_where(|item| retargeted > 0 && !seen.insert(item.value.as_text().map(str::to_owned)));
    entry.annotate(repeats.iter().flat_map(Child::comments));
}

fn join(logical_id: &str, attribute: Option<&str>) -> String {
    attribute.map_or_else(|| logical_id.to_owned(), |attribute| format!("{logical_id}.{attribute}"))
}
