//! Finds the resource that a value stands for, in whichever stack of the application declares it.

use std::collections::HashMap;
use std::fmt;

use holdfast_template::{Cause, Resource, Value};

use super::changes::{NEW, resource_in};
use super::declaration::Declaration;
use super::directory::spelling;
use super::edit::Edit;
use super::references::{After, Before};
use super::update::Update;
use crate::application::StackPath;

/// The stacks of an application. With the default, which has none, a [`Locator`] sees only its own stack.
#[derive(Default)]
pub(super) struct Stacks<'a> {
    by_path: HashMap<&'a StackPath, &'a Edit<'a>>,
    /// By their environment, and by each name that one of their resources answers to.
    by_name: HashMap<Option<&'a str>, HashMap<&'a str, Vec<&'a Edit<'a>>>>,
}

impl<'a> Stacks<'a> {
    pub(super) fn new(edits: &'a [Edit<'a>]) -> Self {
        let mut stacks = Self::default();
        for edit in edits {
            stacks.by_path.insert(&edit.place.path, edit);
            let by_name = stacks.by_name.entry(edit.place.environment).or_default();
            edit.directory.shared_names().for_each(|name| by_name.entry(name).or_default().push(edit));
        }
        stacks
    }

    pub(super) fn seen_from(&'a self, edit: &'a Edit<'a>) -> Locator<'a> {
        Locator { stacks: self, home: edit, edit }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Locator<'a> {
    stacks: &'a Stacks<'a>,
    /// The stack of the database that is being judged.
    pub home: &'a Edit<'a>,
    /// The stack whose values it reads.
    pub edit: &'a Edit<'a>,
}

impl<'a> Locator<'a> {
    /// A resource of this stack.
    pub(super) fn own(self, resource: Resource<'a>) -> Located<'a> {
        Located { locator: self, resource }
    }

    /// The resources of the old application that answer to this name, those of this stack first.
    pub(super) fn named(self, name: &str) -> Vec<Located<'a>> {
        let by_name = self.stacks.by_name.get(&self.edit.place.environment);
        let holders = by_name.and_then(|it| it.get(name.to_lowercase().as_str())).into_iter().flatten().copied();
        let edits = [self.edit].into_iter().chain(holders.filter(|it| !std::ptr::eq(*it, self.edit)));
        edits.flat_map(|edit| edit.directory.in_old(name).map(move |it| Self { edit, ..self }.own(it))).collect()
    }

    /// The resource of this type that a value of the old template names.
    pub(super) fn named_before(self, value: &Value, type_name: &str) -> Option<Located<'a>> {
        self.named(&spelling(value)).into_iter().find(|it| it.resource.type_name() == type_name)
    }

    /// The resource of this type that a value of the new template names, as it is after the deployment.
    pub(super) fn named_after(self, value: &Value, type_name: &str) -> Option<Declaration<'a>> {
        let created = resource_in(value).and_then(|id| self.stack_of(id.strip_prefix(NEW)?));
        let kept = || self.named_before(value, type_name).map(|it| (it.locator, it.id()));
        let (Self { edit, .. }, logical_id) = created.or_else(kept)?;
        let resource = edit.new.template().resource(logical_id).filter(|it| it.type_name() == type_name)?;
        Some(Declaration::new(edit.new, resource, &After(edit)))
    }

    /// The resources of the old application whose ids or attributes a value is made from.
    pub(super) fn mentioned_in(self, value: &Value) -> Vec<Located<'a>> {
        let mentioned = value.causes().into_iter().filter_map(|cause| {
            let Cause::Resource { logical_id, .. } = cause else { return None };
            let (locator, logical_id) = self.stack_of(logical_id)?;
            Some(locator.own(locator.edit.old.template().resource(logical_id)?))
        });
        mentioned.collect()
    }

    /// The stack that a plain or a qualified id belongs to, and the logical id within it.
    fn stack_of(self, id: &str) -> Option<(Self, &str)> {
        let Some((path, logical_id)) = StackPath::of_qualified(id) else { return Some((self, id)) };
        Some((Self { edit: self.stacks.by_path.get(&path)?, ..self }, logical_id))
    }
}

/// A resource with its stack. It displays as its logical id, and names the stack if that is not the database's.
#[derive(Clone, Copy)]
pub(super) struct Located<'a> {
    /// Reads the values of the resource's stack.
    pub locator: Locator<'a>,
    pub resource: Resource<'a>,
}

impl<'a> Located<'a> {
    pub(super) fn id(self) -> &'a str {
        self.resource.logical_id()
    }

    /// Whether it is in another stack than the database.
    pub(super) fn is_foreign(self) -> bool {
        !std::ptr::eq(self.locator.edit, self.locator.home)
    }

    pub(super) fn before(self) -> Option<Declaration<'a>> {
        let edit = self.locator.edit;
        Some(Declaration::new(edit.old, edit.old.template().resource(self.id())?, &Before(edit)))
    }

    /// What the deployment does to it.
    pub(super) fn update(self) -> Update<'a> {
        self.locator.edit.compare(self.id())
    }
}

impl PartialEq for Located<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.locator.edit, other.locator.edit) && self.id() == other.id()
    }
}

impl fmt::Display for Located<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.locator.edit.place.path {
            _ if !self.is_foreign() => f.write_str(self.id()),
            path if path.is_empty() => write!(f, "{} in the top-level stack", self.id()),
            path => write!(f, "{} in the stack {path}", self.id()),
        }
    }
}
