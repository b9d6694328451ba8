//! What is deployed, as a whole: a tree of stacks, from templates, a cloud assembly or CloudFormation.
//!
//! [`Application::read`] expands each template's includes and loops, passes parameters down to nested stacks and
//! outputs up, and resolves exports. It never guesses: what it cannot read is listed as [`Unread`].
//!
//! Reading makes no call to AWS. A caller that has an account puts what it fetches into [`Sources`], and reads again.

pub mod account;
mod assembly;
pub mod deployed;
mod error;
mod files;
pub(crate) mod imports;
mod links;
mod loader;
pub(crate) mod lost_text;
mod nested;
mod order;
pub(crate) mod parameter_store;
mod path;
mod sources;
mod stack;
mod unread;

use std::collections::HashMap;
use std::path::Path;

use holdfast_template::{Environment, Inputs, Resource, Template};

use self::assembly::Artifact;
pub use self::assembly::is_assembly;
pub use self::error::Error;
pub(crate) use self::files::locate;
pub use self::files::read_template;
use self::links::Links;
use self::loader::Loader;
pub(crate) use self::nested::location_property;
pub use self::nested::{is_nested_stack, output_name, passed_parameters};
pub use self::path::StackPath;
pub use self::sources::Sources;
pub use self::stack::{Export, Stack};
pub use self::unread::{Reason, Unread};

/// The stacks that are deployed together.
#[derive(Clone, Debug, Default)]
pub struct Application {
    /// Each stack comes after its nested stacks, and after the stacks that it depends on.
    stacks: Vec<Stack>,
    by_path: HashMap<StackPath, usize>,
    /// The exporting stack and the export's place in it, by environment and name.
    by_export: HashMap<(Option<String>, String), (usize, usize)>,
}

impl Application {
    /// Reads a template with its nested stacks, or a directory with a `manifest.json` such as `cdk.out`.
    /// `inputs` go to each top-level stack.
    pub fn read(path: &Path, inputs: &Inputs, sources: &Sources) -> Result<Self, Error> {
        let roots =
            if is_assembly(path) { assembly::artifacts(path)? } else { vec![(path.into(), assembly::beside(path)?)] };
        let mut loader = Loader::new(sources);
        for (file, artifact) in roots {
            let known = sources.stacks.get(&artifact.path).cloned().and_then(Result::ok);
            loader.root(known.map_or_else(|| read_template(&file), Ok)?, Some(file), &artifact, inputs)?;
        }
        Ok(loader.finish())
    }

    /// The application under a template that is in no file, such as a deployed stack's.
    /// Its nested stacks come from `sources` alone.
    pub fn of_template(path: StackPath, template: Template, inputs: &Inputs, sources: &Sources) -> Result<Self, Error> {
        let mut loader = Loader::new(sources);
        loader.root(template, None, &Artifact::at(path), inputs)?;
        Ok(loader.finish())
    }

    /// Every stack, after its nested stacks and after the stacks that it depends on.
    pub fn stacks(&self) -> &[Stack] {
        &self.stacks
    }

    /// The stacks that are nested in no other, in an order in which they can be deployed.
    pub fn roots(&self) -> impl Iterator<Item = &Stack> {
        self.stacks.iter().filter(|stack| stack.path.parent().is_none())
    }

    pub fn stack(&self, path: &StackPath) -> Option<&Stack> {
        self.by_path.get(path).map(|&index| &self.stacks[index])
    }

    /// The nested stack that a resource of `parent` makes, if its template was read.
    pub fn child(&self, parent: &Stack, logical_id: &str) -> Option<&Stack> {
        self.stack(&parent.path.child(logical_id))
    }

    pub fn parent(&self, child: &Stack) -> Option<&Stack> {
        self.stack(&child.path.parent()?)
    }

    /// The export that `importer` gets under this name, and the stack that makes it.
    pub fn export(&self, importer: &Stack, name: &str) -> Option<(&Stack, &Export)> {
        self.export_in(importer.environment.as_deref(), name)
    }

    /// The resource behind an id that [`StackPath::qualify`] made.
    pub fn resource(&self, qualified_id: &str) -> Option<(&Stack, Resource<'_>)> {
        let (path, logical_id) = StackPath::of_qualified(qualified_id)?;
        let stack = self.stack(&path)?;
        Some((stack, stack.template.resource(logical_id)?))
    }

    /// What `stack` sees of the others: its nested stacks' outputs, and exports.
    pub fn environment<'a>(&'a self, stack: &'a Stack) -> impl Environment + 'a {
        Links::within(self, stack)
    }

    /// Everything that could not be read, with the stack that it is in.
    pub fn unread(&self) -> impl Iterator<Item = (&Stack, &Unread)> {
        self.stacks.iter().flat_map(|stack| stack.unread.iter().map(move |unread| (stack, unread)))
    }

    fn export_in(&self, environment: Option<&str>, name: &str) -> Option<(&Stack, &Export)> {
        let &(stack, export) = self.by_export.get(&(environment.map(Into::into), name.into()))?;
        Some((&self.stacks[stack], &self.stacks[stack].exports[export]))
    }

    fn push(&mut self, stack: Stack) {
        let index = self.stacks.len();
        for (place, export) in stack.exports.iter().enumerate() {
            if let Some(name) = export.name.as_text().filter(|_| stack.may_exist()) {
                self.by_export.insert((stack.environment.clone(), name.into()), (index, place));
            }
        }
        self.by_path.insert(stack.path.clone(), index);
        self.stacks.push(stack);
    }
}
