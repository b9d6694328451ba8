//! Evaluates a template against its stack and the account.

use std::cell::RefCell;
use std::collections::BTreeMap;

use holdfast_template::{Environment, Error, Evaluator, Resource, Truth, Value};

use super::stack::Definition;
use super::{dynamic_references, resources};
use crate::api::arn::{self, SERVICE_TOKEN};
use crate::api::text_of;
use crate::cloud::Cloud;
use crate::settings::REGION;

/// What the provider's own stack exports.
pub(super) const SERVICE_TOKEN_EXPORT: &str = "HoldfastServiceToken";

/// What each resource waits for, by logical id.
pub(super) type Graph = BTreeMap<String, Vec<String>>;

/// Leaves out the resources whose condition is false.
pub(super) fn dependency_graph(evaluator: &Evaluator<'_>) -> Result<Graph, Error> {
    let mut graph = Graph::new();
    for resource in evaluator.template().resources() {
        if matches!(evaluator.exists(resource)?, Truth::True) {
            let needed = evaluator.dependencies(resource).iter().map(|other| other.logical_id().to_owned()).collect();
            graph.insert(resource.logical_id().to_owned(), needed);
        }
    }
    Ok(graph)
}

/// The resources that a definition declares. It was validated when it was accepted, so evaluating it cannot fail.
pub(super) fn declared(definition: &Definition) -> Graph {
    dependency_graph(&Evaluator::new(&definition.template, &definition.inputs)).unwrap_or_default()
}

struct StackEnvironment<'a> {
    cloud: &'a Cloud,
    stack: usize,
    imports: RefCell<Vec<String>>,
    invented_imports: RefCell<Vec<String>>,
}

impl Environment for StackEnvironment<'_> {
    fn resource(&self, logical_id: &str, attribute: Option<&str>) -> Result<Option<Value>, String> {
        let resource = self.cloud.account.stacks[self.stack].resources.get(logical_id);
        let resource = resource.ok_or_else(|| format!("the stack has no resource {logical_id}"))?;
        let value = attribute.map_or_else(|| resource.physical_id.clone(), |name| resources::attribute(resource, name));
        let missing =
            || format!("Vendor response of {logical_id} doesn't contain {} attribute", attribute.unwrap_or_default());
        value.map(|text| Some(text.into())).ok_or_else(missing)
    }

    fn import(&self, name: &str) -> Result<Option<Value>, String> {
        self.imports.borrow_mut().push(name.to_owned());
        match self.cloud.account.stacks.iter().find_map(|stack| stack.exports.get(name)) {
            Some(value) => Ok(Some(value.as_str().into())),
            None if name == SERVICE_TOKEN_EXPORT && self.cloud.account.has_provider => Ok(Some(SERVICE_TOKEN.into())),
            None if self.cloud.settings.invent_what_is_missing => {
                self.invented_imports.borrow_mut().push(name.to_owned());
                Ok(Some(made_up_import(name).into()))
            }
            None => Err(format!("No export named {name} found")),
        }
    }

    fn availability_zones(&self, region: &str) -> Result<Option<Vec<String>>, String> {
        let region = if region.is_empty() { REGION } else { region };
        Ok(Some(('a'..='f').map(|letter| format!("{region}{letter}")).collect()))
    }
}

/// Makes up the value of an import. A KMS key must look like an ARN; no other value is checked for its form.
fn made_up_import(name: &str) -> String {
    let name = name.to_lowercase().replace(':', "-");
    if name.contains("key") || name.contains("kms") { arn::key(&name) } else { format!("import-{name}") }
}

fn evaluate(
    cloud: &mut Cloud,
    stack: usize,
    with: impl FnOnce(&dyn Environment) -> Result<Value, Error>,
) -> Result<Value, String> {
    let environment =
        StackEnvironment { cloud, stack, imports: RefCell::default(), invented_imports: RefCell::default() };
    let value = with(&environment);
    let StackEnvironment { imports, invented_imports, .. } = environment;
    cloud.account.stacks[stack].imports.extend(imports.into_inner());
    for name in invented_imports.into_inner() {
        cloud.warn(format!("No stack exports {name}. Its value is made up."));
    }
    value.map_err(|error| error.to_string())
}

/// Turns every scalar into a string. A value that only a macro could compute becomes the text of its expression.
pub(super) fn stringify(value: &Value) -> serde_json::Value {
    value.json(&|leaf| Some(leaf.as_text().map_or_else(|| leaf.to_string(), str::to_owned).into())).unwrap_or_default()
}

/// The properties as a resource receives them: every scalar is a string, and only `ssm` references are resolved.
pub(super) fn properties(
    cloud: &mut Cloud,
    stack: usize,
    evaluator: &Evaluator<'_>,
    resource: Resource<'_>,
) -> Result<serde_json::Value, String> {
    let mut properties = stringify(&evaluate(cloud, stack, |environment| evaluator.properties(resource, environment))?);
    if !properties.is_object() {
        return Err("Its properties come from a macro, which is not simulated.".to_owned());
    }
    dynamic_references::resolve(cloud, &mut properties, dynamic_references::Secrets::Leave)?;
    Ok(properties)
}

pub(super) fn publish_outputs(cloud: &mut Cloud, stack: usize) -> Result<(), String> {
    let definition = cloud.account.stacks[stack].definition.clone();
    let evaluator = Evaluator::new(&definition.template, &definition.inputs);
    let (mut outputs, mut exports) = (BTreeMap::new(), BTreeMap::new());
    for output in definition.template.outputs() {
        let holds = |name| evaluator.condition(name).map(|truth| matches!(truth, Truth::True));
        if !output.condition().map_or(Ok(true), holds).map_err(|error| error.to_string())? {
            continue;
        }
        let mut text = |node| {
            evaluate(cloud, stack, |environment| evaluator.evaluate_in(node, environment))
                .map(|value| text_of(&stringify(&value)))
        };
        let value = text(output.value().ok_or_else(|| format!("Output {} has no Value", output.name()))?)?;
        if let Some(name) = output.export_name() {
            exports.insert(text(name)?, value.clone());
        }
        outputs.insert(output.name().to_owned(), value);
    }
    cloud.account.check_exports(stack, &exports)?;
    let stack = &mut cloud.account.stacks[stack];
    (stack.outputs, stack.exports) = (outputs, exports);
    Ok(())
}
