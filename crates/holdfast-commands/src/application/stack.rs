//! One stack of an application.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use holdfast_template::{Evaluator, Inputs, Template, Truth, Value};

use super::{Error, StackPath, Unread, files};

#[derive(Clone, Debug)]
pub struct Stack {
    pub path: StackPath,
    /// Its name in CloudFormation, which a cloud assembly gives for its top-level stacks.
    pub name: Option<String>,
    /// Where a cloud assembly deploys it, as `aws://ACCOUNT/REGION`.
    pub environment: Option<String>,
    /// The file of its template, unless that came from AWS.
    pub file: Option<PathBuf>,
    /// The template with its includes and loops expanded.
    pub template: Template,
    /// The template with its includes, but with its loops as written, to be expanded with other inputs.
    pub unexpanded: Template,
    /// What it is deployed with. What a nested stack gets from its parent is in [`Inputs::passed`].
    pub inputs: Inputs,
    /// Whether the conditions on it, and on the stacks around it, let it be deployed.
    pub exists: Truth,
    /// Its outputs, but for those that a condition switches off. Resources in them have
    /// [qualified ids](StackPath::qualify).
    pub outputs: BTreeMap<String, Value>,
    pub exports: Vec<Export>,
    pub unread: Vec<Unread>,
    /// By logical id, as a cloud assembly lists them.
    pub(super) construct_paths: HashMap<String, String>,
}

/// An output that other stacks can import.
#[derive(Clone, Debug)]
pub struct Export {
    /// The output's key.
    pub output: String,
    pub name: Value,
    pub value: Value,
}

impl Stack {
    pub fn evaluator(&self) -> Evaluator<'_> {
        Evaluator::new(&self.template, &self.inputs)
    }

    /// An edited copy of its template, with includes and loops expanded as they are in its own.
    pub fn expand(&self, edited: &Template) -> Result<Template, Error> {
        let (included, _) = files::with_includes(edited.clone(), self.file.as_deref(), &mut |_| Ok(()))?;
        expand(&included, &self.inputs, &self.exists, (&self.path, self.file.as_deref()))
    }

    /// False only if a condition is known to switch it off.
    pub fn may_exist(&self) -> bool {
        self.exists != Truth::False
    }

    /// The path of the CDK construct that made a resource, such as `Prod/Data/Cluster/Resource`.
    pub fn construct_path(&self, logical_id: &str) -> Option<&str> {
        let in_template = || self.template.resource(logical_id)?.metadata()?.get("aws:cdk:path")?.as_text();
        in_template().or_else(|| self.construct_paths.get(logical_id).map(String::as_str))
    }
}

/// The template with its loops unrolled. Its file, or else its stack, names it in an error.
pub(super) fn expand(
    template: &Template,
    inputs: &Inputs,
    exists: &Truth,
    (path, file): (&StackPath, Option<&Path>),
) -> Result<Template, Error> {
    match template.expand(inputs) {
        // CloudFormation never expands it, and its parent may pass it values that make no sense.
        Err(_) if *exists == Truth::False => Ok(template.clone()),
        expanded => expanded.map_err(|source| {
            let name = file.map_or_else(|| format!("the template of {path}"), |it| it.display().to_string());
            Error::Template { name, source }
        }),
    }
}
