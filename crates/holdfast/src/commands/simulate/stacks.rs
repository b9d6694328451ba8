//! Turns what the user named into the stacks to deploy.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use holdfast_commands::application::{self, Application, Sources, Stack};
use holdfast_core::KindId;
use holdfast_sim::Deployment;
use holdfast_template::{Inputs, Template};

/// The name of a lone template's stack.
const STACK: &str = "demo";

/// One template or cloud assembly of the command line.
pub(super) struct Step {
    pub(super) source: String,
    /// In the order of their deployment.
    pub(super) stacks: Vec<TopLevelStack>,
}

pub(super) struct TopLevelStack {
    /// Its path in a cloud assembly. A lone template has neither this nor an environment.
    pub(super) label: Option<String>,
    pub(super) environment: Option<String>,
    pub(super) deployment: Deployment,
    /// What the simulator will not know: the parts that were not read, and the stacks that were left behind.
    pub(super) warnings: Vec<String>,
}

impl TopLevelStack {
    fn templates(&self) -> impl Iterator<Item = &Template> {
        [&self.deployment.template].into_iter().chain(self.deployment.nested_templates.values())
    }

    fn has_database(&self) -> bool {
        let mut resources = self.templates().flat_map(Template::resources);
        resources.any(|resource| KindId::ALL.iter().any(|kind| kind.info().has_type(resource.type_name())))
    }
}

impl Step {
    pub(super) fn templates(&self) -> impl Iterator<Item = &Template> {
        self.stacks.iter().flat_map(TopLevelStack::templates)
    }

    /// The last stack that has a database, or else the last. A later stack's failure would roll no database back.
    pub(super) fn stack_to_fail(&mut self) -> Option<&mut TopLevelStack> {
        self.stacks.iter_mut().max_by_key(|stack| stack.has_database())
    }

    fn has(&self, wanted: &TopLevelStack) -> bool {
        self.stacks
            .iter()
            .any(|it| it.environment == wanted.environment && it.deployment.stack == wanted.deployment.stack)
    }
}

/// Each top-level stack gets the parameters that it declares.
pub(super) fn load(paths: &[PathBuf], parameters: &BTreeMap<String, String>) -> anyhow::Result<Vec<Step>> {
    let mut steps: Vec<Step> = Vec::new();
    for path in paths {
        let mut step = read(path, parameters)?;
        let left = steps.last().into_iter().flat_map(|before| &before.stacks).filter(|it| !step.has(it));
        let warnings = Vec::from_iter(left.map(|it| {
            format!(
                "The stack {} is no longer in the application. A deployment leaves it as it is.",
                it.deployment.stack
            )
        }));
        step.stacks.first_mut().into_iter().for_each(|first| first.warnings.extend(warnings.clone()));
        steps.push(step);
    }
    for name in parameters.keys() {
        let mut stacks = steps.iter().flat_map(|step| &step.stacks);
        ensure!(
            stacks.any(|it| it.deployment.parameters.contains_key(name)),
            "no template declares the parameter {name}"
        );
    }
    Ok(steps)
}

fn read(path: &Path, parameters: &BTreeMap<String, String>) -> anyhow::Result<Step> {
    let application = Application::read(path, &Inputs::new(parameters.clone()), &Sources::default())?;
    let is_assembly = application::is_assembly(path);
    let stacks = application.roots().map(|root| {
        let name = root.name.as_deref().filter(|_| is_assembly).unwrap_or(STACK);
        let unread = application.unread().filter(|(stack, _)| stack.path.is_within(&root.path) && stack.may_exist());
        let missing = unread.filter(|(_, it)| matches!(it.reason, application::Reason::Missing(_)));
        TopLevelStack {
            label: is_assembly.then(|| root.path.to_string()),
            environment: root.environment.clone().filter(|_| is_assembly),
            deployment: deployment(&application, root, name),
            warnings: missing.map(|(_, unread)| unread.to_string()).collect(),
        }
    });
    Ok(Step { source: path.display().to_string(), stacks: stacks.collect() })
}

/// The simulator expands loops itself, since it knows the values that only a deployment gives.
fn deployment(application: &Application, root: &Stack, name: &str) -> Deployment {
    let mut deployment = Deployment::new(name, root.unexpanded.clone());
    deployment.parameters = root.inputs.parameters.clone();
    deployment.parameters.retain(|name, _| root.template.parameter(name).is_some());
    let nested = application.stacks().iter().filter(|it| it.path != root.path && it.path.is_within(&root.path));
    deployment.nested_templates =
        nested.map(|it| (format!("/{}", it.path.nesting().join("/")), it.unexpanded.clone())).collect();
    deployment
}
