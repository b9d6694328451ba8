//! What nested stacks make of the values that a template passes them.
//!
//! A version that lacks its quotes, or a password in clear, is as likely to stand in the parent as beside the database.

use std::collections::{HashMap, HashSet};

use holdfast_template::{Entry, Node, Resource};

use super::{Context, passwords, versions};
use crate::application::{Stack, StackPath};

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub(super) enum Role {
    Version,
    Password,
    /// A value that no output may show, whatever it is for.
    Secret,
}

/// The roles of a template's parameters, by name.
pub(super) type Roles = HashSet<(String, Role)>;

/// An entry in the `Parameters` of a nested stack.
#[derive(Clone, Copy)]
pub(super) struct Passed<'t> {
    pub(super) stack: Resource<'t>,
    pub(super) entry: &'t Entry,
    pub(super) role: Role,
}

/// The values that `parent` passes down and that have a role. `roles` must hold those of its nested stacks.
pub(super) fn find<'t>(parent: &'t Stack, roles: &HashMap<&StackPath, Roles>) -> Vec<Passed<'t>> {
    let mut passed = Vec::new();
    for stack in parent.template.resources() {
        let Some(parameters) = stack.property("Parameters") else { continue };
        for (name, role) in roles.get(&parent.path.child(stack.logical_id())).into_iter().flatten() {
            passed.extend(parameters.entry(name).map(|entry| Passed { stack, entry, role: *role }));
        }
    }
    passed
}

pub(super) fn roles(context: &Context<'_>) -> Roles {
    let named = |node: &Node, role| Vec::from_iter(node.references().iter().map(|it| (it.target.to_owned(), role)));
    let versions = versions::declared(context).flat_map(|(_, node)| named(node, Role::Version));
    let passwords = passwords::declared(context).into_iter().flat_map(|(_, it)| named(it.value(), Role::Password));
    let secrets = passwords::hidden_parameters(context).into_iter().map(|it| (it.name().to_owned(), Role::Secret));
    versions.chain(passwords).chain(secrets).collect()
}
