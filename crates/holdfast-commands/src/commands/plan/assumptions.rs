//! What a plan as a whole takes for granted. Each assumption is a clause.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use holdfast_template::{Cause, Value};

use super::edit::Edit;
use super::place::Version;
use crate::application::Stack;
use crate::application::parameter_store::key_of;
use crate::resources::dynamic_references::plain_parameters;

const TWO_TREES: &str = "to see its changes, compare two whole trees, as `git worktree add` makes them";

pub(super) fn of(edits: &[Edit<'_>]) -> Vec<String> {
    let in_use = stored_parameters_in_use(edits);
    let is_one_file = |edit: &Edit<'_>| edit.place.is_root() && shared_file(edit).is_some();
    let mut assumptions = Vec::new();
    for edit in edits {
        assumptions.extend(stored_values(edit, &in_use));
        assumptions.extend(stand_in(edit));
        if edit.place.is_root() && edit.place.new.is_none() {
            assumptions.push(format!("the stack {}, which leaves the application, is destroyed", edit.place.path));
        }
    }
    // Whoever compares a template with itself is asking about parameters.
    if !edits.first().is_some_and(is_one_file) {
        assumptions.extend(edits.iter().filter_map(unseen_changes));
    }
    assumptions.extend(edits.iter().flat_map(stored_references));
    let mut seen = BTreeSet::new();
    assumptions.retain(|clause| seen.insert(clause.clone()));
    assumptions
}

/// The parameters of a Parameter Store type that decide something about a database, or about what it refers to.
fn stored_parameters_in_use(edits: &[Edit<'_>]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for update in edits.iter().flat_map(Edit::updates) {
        let truths = update.condition.truths.iter().flatten().map(|truth| Value::from(truth.clone()));
        for value in truths.chain(update.after.iter().map(|after| after.properties.clone())) {
            names.extend(value.causes().into_iter().filter_map(|cause| match cause {
                Cause::SsmParameter(name) => Some(name.clone()),
                _ => None,
            }));
        }
    }
    names
}

fn stored_values(edit: &Edit<'_>, in_use: &BTreeSet<String>) -> Vec<String> {
    let Some(Version { stack, .. }) = edit.place.new else { return Vec::new() };
    let is_declared = |name| edit.stored_by_others.contains(name);
    let unread =
        stack.template.parameters().filter(|it| it.is_ssm() && !is_declared(it.name())).filter_map(|parameter| {
            let name = parameter.name();
            let why = match edit.place.live {
                Some(live) => format!("it cannot be read: {}", live.stored.failures.get(name)?),
                None => in_use.contains(name).then_some("--stack compares it")?.into(),
            };
            let key = key_of(stack, parameter).filter(|_| !parameter.no_echo()).unwrap_or("the entry");
            Some(format!("{key} in the Parameter Store, which gives {name}, has not changed; {why}"))
        });
    unread.collect()
}

/// CloudFormation resolves `{{resolve:ssm:NAME}}` anew in each deployment, and never shows what it got.
fn stored_references(edit: &Edit<'_>) -> Vec<String> {
    let declarations = edit.databases().filter_map(|(update, _)| update.before.as_ref().and(update.after.as_ref()));
    let values = declarations.filter_map(|it| it.properties.as_map()).flat_map(|it| it.values());
    let texts = values.filter(|value| !value.is_secret()).filter_map(Value::as_text);
    let names = texts.flat_map(plain_parameters).filter(|(_, version)| version.is_none()).map(|(name, _)| name);
    let outside = names.filter(|name| edit.directory.in_new(name).next().is_none());
    outside.map(|name| format!("{name} in the Parameter Store has not changed")).collect()
}

fn stand_in(edit: &Edit<'_>) -> Option<String> {
    let is_deployed_one = edit.place.live.is_some() && std::ptr::eq(edit.place.old?.stack, edit.place.new?.stack);
    is_deployed_one.then(|| format!("{} keeps its deployed template; the new one was not fetched", edit.place.path))
}

/// Two templates in one directory find the same nested stacks and includes.
fn unseen_changes(edit: &Edit<'_>) -> Option<String> {
    if let Some(file) = shared_file(edit) {
        return Some(format!("{} has not changed, since both sides read that file; {TWO_TREES}", file.display()));
    }
    let [old, new] = [edit.place.old?.stack, edit.place.new?.stack];
    let has_includes = |stack: &Stack| stack.unexpanded.written() != stack.unexpanded.root();
    let directory = |stack| Some(real_file(stack)?.parent()?.to_owned());
    let file =
        new.file.as_ref().filter(|_| directory(old) == directory(new) && has_includes(old) && has_includes(new))?;
    Some(format!("a file that {} includes has not changed, if both sides read it; {TWO_TREES}", file.display()))
}

fn shared_file<'t>(edit: &Edit<'t>) -> Option<&'t Path> {
    let [old, new] = [edit.place.old?.stack, edit.place.new?.stack];
    new.file.as_deref().filter(|_| real_file(old).is_some_and(|old| real_file(new) == Some(old)))
}

fn real_file(stack: &Stack) -> Option<PathBuf> {
    stack.file.as_ref()?.canonicalize().ok()
}
