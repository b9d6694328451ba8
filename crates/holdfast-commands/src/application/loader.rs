//! The walk from a top-level stack down through its nested stacks.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use holdfast_template::{
    Cause, Evaluator, Inputs, MAX_DEPTH, Node, Resource, Size, Template, Truth, UnevaluatedKind, Value,
};

use super::assembly::{self, Artifact};
use super::error::MAX_STACKS;
use super::links::Links;
use super::{Application, Error, Export, Reason, Sources, Stack, StackPath, Unread, files, nested, stack};
use crate::resources::passwords::secret_parameters;

/// The pseudo parameters that differ between a stack and its parent.
const OWN_PSEUDO_PARAMETERS: [&str; 2] = ["AWS::StackId", "AWS::StackName"];

/// A stack whose template has been found, but not yet expanded.
struct Found {
    path: StackPath,
    template: Template,
    file: Option<PathBuf>,
    /// The CDK construct that holds its resources, such as `Prod/Data/`.
    scope: String,
}

pub(super) struct Loader<'a> {
    sources: &'a Sources,
    application: Application,
    /// The files of the stacks that are being loaded, outermost first: as the system resolves them, and as given.
    ancestors: Vec<(PathBuf, PathBuf)>,
    /// A template counts each time that it is used, since nesting multiplies.
    size: Size,
}

impl<'a> Loader<'a> {
    pub(super) fn new(sources: &'a Sources) -> Self {
        Self { sources, application: Application::default(), ancestors: Vec::new(), size: Size::default() }
    }

    /// Loads a top-level stack, and those nested in it.
    pub(super) fn root(
        &mut self,
        template: Template,
        file: Option<PathBuf>,
        artifact: &Artifact,
        inputs: &Inputs,
    ) -> Result<(), Error> {
        let inputs = artifact.complete(self.sources.inputs.get(&artifact.path).unwrap_or(inputs));
        let found = Found { path: artifact.path.clone(), template, file, scope: artifact.scope.clone() };
        self.stack(found, artifact, inputs, Truth::True)
    }

    pub(super) fn finish(self) -> Application {
        self.application
    }

    /// `artifact` describes the top-level stack that this one is, or is nested in.
    fn stack(&mut self, found: Found, artifact: &Artifact, inputs: Inputs, exists: Truth) -> Result<(), Error> {
        let Found { path, template, file, scope } = found;
        let depth = self.enter(&path, file.as_deref())?;
        let (unexpanded, unread_includes) = files::with_includes(template, file.as_deref(), &mut |it| self.count(it))?;
        let template = stack::expand(&unexpanded, &inputs, &exists, (&path, file.as_deref()))?;
        self.count(template.root())?;
        let mut stack = Stack {
            name: artifact.name.clone().filter(|_| path.parent().is_none()),
            environment: artifact.environment.clone(),
            construct_paths: artifact.construct_paths(&scope, &template),
            outputs: BTreeMap::new(),
            exports: Vec::new(),
            unread: Vec::new(),
            path,
            file,
            template,
            unexpanded,
            inputs,
            exists,
        };

        let evaluator = stack.evaluator();
        let mut children = HashMap::new();
        for resource in nested::in_order(&evaluator) {
            children.insert(resource.logical_id(), self.child(&stack, &evaluator, resource, artifact)?.err());
        }
        let unread = stack.template.unevaluated().iter().filter_map(|part| match part.kind {
            UnevaluatedKind::NestedStack if let Some(reason) = children.get(part.name.as_str()) => {
                Unread::new(part, Some(reason.clone()?))
            }
            _ => Unread::new(part, unread_includes.get(&part.span).cloned()),
        });
        let (unread, (outputs, exports)) = (unread.collect(), outputs(&evaluator, &self.links(&stack)));
        (stack.unread, stack.outputs, stack.exports) = (unread, outputs, exports);
        self.ancestors.truncate(depth);
        self.application.push(stack);
        Ok(())
    }

    /// Checks the limits and notes the file. Returns how many ancestors there were before.
    fn enter(&mut self, path: &StackPath, file: Option<&Path>) -> Result<usize, Error> {
        if path.nesting().len() > MAX_DEPTH {
            return Err(Error::TooDeep);
        }
        if self.application.stacks.len() >= MAX_STACKS {
            return Err(Error::TooLarge);
        }
        let depth = self.ancestors.len();
        if let Some(file) = file {
            // A pipe, as in `--from <(git show …)`, has no real path.
            let real = file.canonicalize().unwrap_or_else(|_| file.into());
            let first = self.ancestors.iter().position(|(ancestor, _)| *ancestor == real);
            self.ancestors.push((real, file.into()));
            if let Some(first) = first {
                let circle = self.ancestors[first..].iter().map(|(_, file)| file.display().to_string());
                return Err(Error::Circle(circle.collect()));
            }
        }
        Ok(depth)
    }

    fn count(&mut self, node: &Node) -> Result<(), Error> {
        self.size = self.size.plus(Size::of(node));
        if self.size.is_allowed() { Ok(()) } else { Err(Error::TooLarge) }
    }

    fn links<'s>(&'s self, stack: &'s Stack) -> Links<'s> {
        Links::outbound(&self.application, &stack.path, stack.environment.as_deref())
    }

    /// Loads the nested stack that `resource` makes, or says why it stays unread.
    fn child(
        &mut self,
        parent: &Stack,
        evaluator: &Evaluator<'_>,
        resource: Resource<'_>,
        artifact: &Artifact,
    ) -> Result<Result<(), Reason>, Error> {
        let path = parent.path.child(resource.logical_id());
        let (template, file) = match self.locate(parent, evaluator, resource, artifact) {
            Ok(Location::Fetched(template)) => (template.clone(), None),
            Ok(Location::File(file)) => (files::read_template(&file)?, Some(file)),
            Err(reason) => return Ok(Err(reason)),
        };
        let mut inputs = self.sources.inputs.get(&path).cloned().unwrap_or_else(|| inherited(&parent.inputs));
        // An include may declare further parameters, so every name that the parent writes is passed too.
        let written = resource.property("Parameters").into_iter().flat_map(Node::entries).map(|entry| entry.key());
        let names = template.parameters().map(|it| it.name()).chain(written.filter(|name| !name.starts_with("Fn::")));
        inputs.passed = nested::passed_parameters(evaluator, resource, names, &self.links(parent));
        inputs.passed.extend(
            OWN_PSEUDO_PARAMETERS
                .map(|name| (name.to_owned(), Value::unknown(Cause::PseudoParameter(format!("{name} of {path}"))))),
        );
        inputs.secrets.extend(secret_parameters(&template));

        // A faulty condition is reported by whoever evaluates the resource. Until then the stack counts as deployed.
        let exists = parent.exists.clone().and(evaluator.exists(resource).unwrap_or(Truth::True));
        let scope = parent.construct_path(resource.logical_id()).map(assembly::nested_scope).unwrap_or_default();
        self.stack(Found { path, template, file, scope }, artifact, inputs, exists).map(Ok)
    }

    fn locate(
        &self,
        parent: &Stack,
        evaluator: &Evaluator<'_>,
        resource: Resource<'_>,
        artifact: &Artifact,
    ) -> Result<Location<'a>, Reason> {
        let fetched = |result: &'a Result<Template, String>| {
            result.as_ref().map(Location::Fetched).map_err(|cause| Reason::Unavailable(cause.clone()))
        };
        if let Some(result) = self.sources.stacks.get(&parent.path.child(resource.logical_id())) {
            return fetched(result);
        }
        let node = nested::location(resource).ok_or(Reason::Opaque)?;
        let location = nested::value_or_unknown(evaluator, node, &self.links(parent));
        if let Some(file) = artifact.asset(&location) {
            return if file.is_file() { Ok(Location::File(file.into())) } else { Err(Reason::Missing(file.into())) };
        }
        match location.as_text().filter(|_| !location.is_secret()) {
            Some(url) if let Some(result) = self.sources.urls.get(url) => fetched(result),
            Some(location) => files::locate(parent.file.as_deref(), location).map(Location::File),
            // An application of the Serverless Application Repository.
            None if location.as_map().is_some() => Err(Reason::Opaque),
            None => Err(Reason::UnknownValue),
        }
    }
}

enum Location<'a> {
    File(PathBuf),
    Fetched(&'a Template),
}

/// A nested stack is in its parent's account and region.
fn inherited(parent: &Inputs) -> Inputs {
    let mut pseudo_parameters = parent.pseudo_parameters.clone();
    pseudo_parameters.retain(|name, _| !OWN_PSEUDO_PARAMETERS.contains(&name.as_str()));
    Inputs { pseudo_parameters, ..Inputs::default() }
}

fn outputs(evaluator: &Evaluator<'_>, links: &Links<'_>) -> (BTreeMap<String, Value>, Vec<Export>) {
    let (mut outputs, mut exports) = (BTreeMap::new(), Vec::new());
    for output in evaluator.template().outputs() {
        let is_off = output.condition().is_some_and(|name| evaluator.condition(name) == Ok(Truth::False));
        let Some(node) = output.value().filter(|_| !is_off) else { continue };
        let value = nested::value_or_unknown(evaluator, node, links);
        if let Some(name) = output.export_name() {
            let name = nested::value_or_unknown(evaluator, name, links);
            exports.push(Export { output: output.name().into(), name, value: value.clone() });
        }
        outputs.insert(output.name().into(), value);
    }
    (outputs, exports)
}
