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

/// Targets by the logical id that they replace.
type Targets = BTreeMap<String, Target>;

impl Draft {
    /// Points every `Ref`, `Fn::GetAtt`, `Fn::Sub` variable and `DependsOn` in this draft at its target.
    pub fn retarget(&mut self, targets: &BTreeMap<String, Target>) {
        for child in self.slots_mut() {
            child.value.retarget(targets);
        }
        match self.as_call().map(|(name, _)| name) {
            Some("Ref") => self.retarget_ref(targets),
            Some("Fn::GetAtt") => retarget_attribute(&mut self.slots_mut()[0].value, targets),
            Some("Fn::Sub") => retarget_variables(&mut self.slots_mut()[0].value, targets),
            _ if self.child("Type").is_some() => {
                self.child_mut("DependsOn").into_iter().for_each(|entry| retarget_dependencies(entry, targets))
            }
            _ => {}
        }
    }

    fn retarget_ref(&mut self, targets: &Targets) {
        let is_tag = matches!(self.layout, Some(Layout { form: Form::Tag, .. }));
        let [call] = self.slots_mut() else { return };
        let Some(Target { logical_id, ref_attribute }) = call.value.as_text().and_then(|name| targets.get(name)) else {
            return;
        };
        let Some(attribute) = ref_attribute else { return call.value.replace(Draft::text(logical_id)) };
        call.rename("Fn::GetAtt");
        call.value.replace(match is_tag {
            true => Draft::text(format!("{logical_id}.{attribute}")),
            false => Draft::list([logical_id, attribute].map(|name| Child::item(Draft::text(name)))),
        });
        if let Some(layout) = self.layout.as_mut().filter(|_| is_tag) {
            layout.opening = layout.opening.replacen("!Ref", "!GetAtt", 1);
        }
    }

    /// The first item of a list, or else the draft itself.
    fn head_mut(&mut self) -> &mut Draft {
        if matches!(&self.body, Body::List(items) if !items.is_empty()) { &mut self.slots_mut()[0].value } else { self }
    }
}

fn retarget_attribute(path: &mut Draft, targets: &Targets) {
    let head = path.head_mut();
    let Some((name, attribute)) = head.as_text().map(target_and_attribute) else { return };
    if let Some(target) = targets.get(name) {
        head.replace(Draft::text(join(&target.logical_id, attribute)));
    }
}

fn retarget_variables(argument: &mut Draft, targets: &Targets) {
    let variables = argument.slots().get(1).into_iter().flat_map(|variables| variables.value.children());
    let local: HashSet<_> = variables.map(|variable| variable.key.clone()).collect();
    let rename = |variable: &str| {
        let (name, attribute) = target_and_attribute(variable);
        let target = targets.get(name).filter(|_| !local.contains(variable))?;
        Some(join(&target.logical_id, attribute.or(target.ref_attribute.as_deref())))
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

/// Retargets a `DependsOn`. Several resources may have one target, which is then listed once.
fn retarget_dependencies(entry: &mut Child, targets: &Targets) {
    let retarget = |name: &mut Draft| {
        let target = name.as_text().and_then(|name| targets.get(name));
        target.inspect(|target| name.replace(Draft::text(&target.logical_id))).is_some()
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
