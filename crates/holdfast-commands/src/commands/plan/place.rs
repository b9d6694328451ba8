//! One stack's place in the old and the new application.

use holdfast_template::{Span, Truth};

use super::Location;
use crate::application::account::Live;
use crate::application::{Application, Stack, StackPath};

/// A stack as one application has it.
#[derive(Clone, Copy)]
pub(super) struct Version<'t> {
    pub application: &'t Application,
    pub stack: &'t Stack,
}

impl Version<'_> {
    /// The nested stack that a resource makes, if its template was read.
    pub(super) fn child(self, logical_id: &str) -> Option<Self> {
        Some(Self { stack: self.application.child(self.stack, logical_id)?, ..self })
    }
}

pub(super) struct Place<'t> {
    pub path: StackPath,
    /// `None` for a stack that the deployment creates.
    pub old: Option<Version<'t>>,
    /// `None` for a stack that leaves.
    pub new: Option<Version<'t>>,
    /// The account and region, within which names and exports are shared.
    pub environment: Option<&'t str>,
    /// Whether the conditions around it let it be deployed, before and after.
    pub exists: [Truth; 2],
    /// It leaves, and its own `DeletionPolicy` or a parent's keeps everything in it.
    pub is_retained: bool,
    pub live: Option<&'t Live>,
    /// Where the new application declares it, or last has a trace of it.
    pub declared_at: Option<Location>,
}

impl<'t> Place<'t> {
    /// A top-level stack, which at least one application has.
    pub(super) fn root(path: &StackPath, old: Option<&'t Application>, new: &'t Application) -> Self {
        let version = |application: &'t Application| Some(Version { application, stack: application.stack(path)? });
        let (old, new) = (old.and_then(version), version(new));
        Self {
            path: path.clone(),
            environment: new.or(old).and_then(|it| it.stack.environment.as_deref()),
            exists: [Truth::True, Truth::True],
            is_retained: false,
            live: None,
            declared_at: None,
            old,
            new,
        }
    }

    pub(super) fn is_root(&self) -> bool {
        self.path.nesting().is_empty()
    }

    /// Where a span of the new template is. Without one, it is the nearest place that a pull request can show.
    pub(super) fn locate(&self, span: Option<Span>) -> Option<Location> {
        let (line, column) = span.map_or((1, 1), |span| (span.line, span.column));
        let file = self.new.and_then(|it| it.stack.file.clone());
        file.map(|file| Location { file, line, column }).or_else(|| self.declared_at.clone())
    }

    pub(super) fn construct_path(&self, logical_id: &str) -> Option<String> {
        [self.new, self.old].into_iter().find_map(|it| it?.stack.construct_path(logical_id)).map(Into::into)
    }

    /// A name for people, with the stack's path in front.
    pub(super) fn label(&self, name: &str) -> String {
        if self.path.is_empty() { name.into() } else { format!("{}/{name}", self.path) }
    }
}
