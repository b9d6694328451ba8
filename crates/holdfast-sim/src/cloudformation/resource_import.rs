//! The import of existing databases into a stack. It adds their declarations, and may change nothing else.

use std::collections::BTreeSet;
use std::sync::Arc;

use holdfast_template::Evaluator;
use serde_json::{Value, json};

use super::operation::Operation;
use super::resources::databases;
use super::stack::Definition;
use super::{
    Deployment, OnFailure, Rejection, ResourceStatus, Stack, StackResource, StackStatus, deployment, evaluation,
};
use crate::api::{Service, text_of};
use crate::cloud::{Caller, Cloud, World};

pub(crate) fn import(world: &World, deployment: Deployment, imports: &Value) -> Result<(), Rejection> {
    let mut cloud = world.cloud();
    let index = cloud.account.stack_index(&deployment.stack).ok_or(Rejection::NoSuchStack(deployment.stack.clone()))?;
    let stack = cloud.account.stacks[index].clone();
    if !stack.status.allows_update(OnFailure::RollBack) {
        return Err(Rejection::WrongStatus(stack.status));
    }
    let inputs = deployment::inputs(&mut cloud, &deployment, &stack.id)?;
    let (template, tags) = (deployment.template.expand(&inputs)?, stack.definition.tags.clone());
    let definition = Arc::new(Definition { template, inputs, tags });
    deployment::check_resources(&definition, Some(&stack))?;
    let found = imports.as_array().into_iter().flatten().map(|import| find(&mut cloud, &definition, import));
    let resources = found.collect::<Result<Vec<_>, _>>().map_err(Rejection::InvalidTemplate)?;
    check_only_adds(&stack, &definition, &resources).map_err(Rejection::InvalidTemplate)?;

    // The resources may refer to each other, so all are listed before any is evaluated.
    let now = cloud.account.now;
    let listed = &mut cloud.account.stacks[index];
    listed.resources.extend(resources.iter().map(|it| (it.logical_id.clone(), it.clone())));
    (listed.definition, listed.updated) = (definition.clone(), Some(now));
    drop(cloud);
    let operation = Operation::begin(world, index, StackStatus::ImportComplete);
    let evaluator = Evaluator::new(&definition.template, &definition.inputs);
    for mut resource in resources {
        let Some(declared) = definition.template.resource(&resource.logical_id) else { continue };
        if let Err(reason) = operation.evaluate(&evaluator, declared, &mut resource) {
            world.cloud().account.stacks[index] = stack;
            return Err(Rejection::InvalidTemplate(reason));
        }
        operation.report(&resource, resource.status, None, true);
    }
    Ok(())
}

/// The stack's record of the live database that an item of `ResourcesToImport` names.
/// As on AWS, its declared properties are not compared with it.
fn find(cloud: &mut Cloud, definition: &Definition, import: &Value) -> Result<StackResource, String> {
    let [logical_id, type_name] =
        ["LogicalResourceId", "ResourceType"].map(|key| import[key].as_str().unwrap_or_default());
    let declared = definition.template.resource(logical_id).filter(|it| it.type_name() == type_name);
    let declared = declared.ok_or_else(|| format!("the template has no {type_name} named {logical_id}"))?;
    declared.deletion_policy().ok_or_else(|| format!("{logical_id} needs a DeletionPolicy to be imported"))?;
    let (service, action, key) = match type_name {
        "AWS::RDS::DBCluster" => (Service::Rds, "DescribeDBClusters", "DBClusterIdentifier"),
        "AWS::RDS::DBInstance" => (Service::Rds, "DescribeDBInstances", "DBInstanceIdentifier"),
        "AWS::OpenSearchService::Domain" => (Service::OpenSearch, "DescribeDomain", "DomainName"),
        _ => return Err(format!("{type_name} cannot be imported")),
    };
    let name = import["ResourceIdentifier"][key].as_str().ok_or_else(|| format!("{logical_id} needs a {key}"))?;
    let is_it = |it: &StackResource| it.resource_type == type_name && it.physical_id.as_deref() == Some(name);
    if let Some(holder) =
        cloud.account.stacks.iter().find(|it| !it.status.is_deleted() && it.resources.values().any(is_it))
    {
        return Err(format!("{name} already exists in stack {}", holder.id));
    }
    let answer = cloud.call_as(Caller::CloudFormation, service, action, json!({ key: name }));
    let answer = answer.map_err(|error| error.message)?;
    let (cluster, instance) = (&answer["DBClusters"][0], &answer["DBInstances"][0]);
    let mut attributes = databases::attributes_in(
        &json!({ "DBCluster": cluster, "DBInstance": instance, "DomainStatus": answer["DomainStatus"] }),
    );
    let endpoint = instance["Endpoint"].as_object().into_iter().flatten();
    attributes.extend(endpoint.map(|(name, value)| (format!("Endpoint.{name}"), text_of(value))));
    let resource = StackResource::new(declared, ResourceStatus::UpdateComplete, cloud.account.now);
    Ok(StackResource { physical_id: Some(name.into()), attributes, ..resource })
}

fn check_only_adds(stack: &Stack, new: &Definition, imported: &[StackResource]) -> Result<(), String> {
    let old = &stack.definition;
    if old.template.root().get("Outputs") != new.template.root().get("Outputs") {
        return Err("an import cannot modify or add Outputs".into());
    }
    let is_same =
        |id: &str| old.template.resource(id).map(|it| it.node()) == new.template.resource(id).map(|it| it.node());
    if old.inputs.parameters != new.inputs.parameters || !stack.resources.keys().all(|id| is_same(id)) {
        return Err("an import cannot update or delete resources".into());
    }
    let declared = evaluation::declared(new);
    let added: BTreeSet<_> = declared.keys().filter(|id| !stack.resources.contains_key(*id)).collect();
    if added.is_empty() || added != imported.iter().map(|it| &it.logical_id).collect() {
        return Err("an import must name exactly the resources that the template adds".into());
    }
    Ok(())
}
