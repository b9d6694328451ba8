//! Native Aurora clusters, their members, standalone instances, and domains.

pub(super) mod standalone;
mod update;

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::{Value, json};

pub(super) use self::update::update;
use super::native::NativeHandler;
use crate::api::{Answer, Input, Service, Tags, tags, text_of};
use crate::cloud::Account;
use crate::cloudformation::StackResource;
use crate::cloudformation::stack::Policy;
use crate::services::opensearch::{BY_NATIVE_HANDLER, DomainPhase};
use crate::services::rds::Status;

/// AWS's handlers poll this often.
const POLL: Duration = Duration::from_secs(30);
/// The resource fails if its database is still busy after this many tries. Without a limit, a stopped database would
/// block the stack for ever.
const MOST_TRIES: usize = 240;

/// Each attribute, with a JSON pointer to its value in the answer to the create call.
const ATTRIBUTES: [(&str, &str); 12] = [
    ("DBClusterArn", "/DBCluster/DBClusterArn"),
    ("DBClusterResourceId", "/DBCluster/DbClusterResourceId"),
    ("Endpoint.Address", "/DBCluster/Endpoint"),
    ("Endpoint.Port", "/DBCluster/Port"),
    ("MasterUserSecret.SecretArn", "/DBCluster/MasterUserSecret/SecretArn"),
    ("ReadEndpoint.Address", "/DBCluster/ReaderEndpoint"),
    ("DBInstanceArn", "/DBInstance/DBInstanceArn"),
    ("DbiResourceId", "/DBInstance/DbiResourceId"),
    ("MasterUserSecret.SecretArn", "/DBInstance/MasterUserSecret/SecretArn"),
    ("Arn", "/DomainStatus/ARN"),
    ("DomainArn", "/DomainStatus/ARN"),
    ("Id", "/DomainStatus/DomainId"),
];

/// The same for the answer to a describe call.
const INSTANCE_ENDPOINT: [(&str, &str); 3] = [
    ("Endpoint.Address", "/DBInstances/0/Endpoint/Address"),
    ("Endpoint.HostedZoneId", "/DBInstances/0/Endpoint/HostedZoneId"),
    ("Endpoint.Port", "/DBInstances/0/Endpoint/Port"),
];
const DOMAIN_ENDPOINTS: [(&str, &str); 4] = [
    ("DomainEndpoint", "/DomainStatus/Endpoint"),
    ("DomainEndpoint", "/DomainStatus/Endpoints/vpc"),
    ("DomainEndpointV2", "/DomainStatus/EndpointV2"),
    ("DomainEndpointV2", "/DomainStatus/Endpoints/vpcv2"),
];

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Kind {
    Cluster,
    Member,
    Standalone,
    Domain,
}

impl Kind {
    fn name_field(self) -> &'static str {
        match self {
            Self::Cluster => "DBClusterIdentifier",
            Self::Member | Self::Standalone => "DBInstanceIdentifier",
            Self::Domain => "DomainName",
        }
    }

    fn service(self) -> Service {
        if self == Self::Domain { Service::OpenSearch } else { Service::Rds }
    }

    /// `None` if it does not exist.
    fn is_being_created(self, account: &Account, id: &str) -> Option<bool> {
        match self {
            Self::Cluster => account.rds.cluster(id).map(|cluster| cluster.status == Status::CREATING),
            Self::Member | Self::Standalone => account.rds.instance(id).map(|it| it.status == Status::CREATING),
            Self::Domain => account.domains.get(id).map(|domain| domain.phase == DomainPhase::Creating),
        }
    }

    fn is_changing(self, account: &Account, id: &str) -> bool {
        match self {
            Self::Cluster => account.rds.cluster(id).is_some_and(|cluster| !cluster.is_idle()),
            Self::Member => account.rds.instance(id).is_some_and(|member| !member.is_idle()),
            // AWS's handler also waits while storage is being optimised.
            Self::Standalone => {
                account.rds.standalone(id).is_some_and(|it| !it.instance.is_idle() || it.storage.is_optimizing)
            }
            Self::Domain => account.domains.get(id).is_some_and(|domain| !domain.is_idle()),
        }
    }

    /// Gives a resource's properties the names and types that the API has for them.
    fn translate(self, properties: &mut Value, resource: &StackResource) {
        match self {
            Self::Cluster => translate_cluster(properties),
            Self::Member => {}
            Self::Standalone => standalone::translate(properties),
            Self::Domain => translate_domain(properties, resource.resource_type == "AWS::Elasticsearch::Domain"),
        }
    }

    fn tags<'a>(self, account: &'a mut Account, id: &str) -> Option<&'a mut Tags> {
        match self {
            Self::Cluster => account.rds.cluster_mut(id).map(|cluster| &mut cluster.tags),
            Self::Member | Self::Standalone => account.rds.instance_mut(id).map(|it| &mut it.tags),
            Self::Domain => account.domains.get_mut(id).map(|domain| &mut domain.tags),
        }
    }
}

async fn call_when_ready(native: NativeHandler<'_>, kind: Kind, action: &str, parameters: &Value) -> Answer {
    for _ in 1..MOST_TRIES {
        match native.call(kind.service(), action, parameters.clone()) {
            Err(error) if error.code.starts_with("InvalidDB") => native.0.world.wait(POLL).await,
            answer => return answer,
        }
    }
    native.call(kind.service(), action, parameters.clone())
}

/// Makes a call that changes the database `id`, and waits until the change is over.
async fn send(
    native: NativeHandler<'_>,
    kind: Kind,
    id: &str,
    action: &str,
    mut parameters: Value,
) -> Result<(), String> {
    parameters[kind.name_field()] = id.into();
    call_when_ready(native, kind, action, &parameters).await.map_err(|error| error.message)?;
    native.0.world.until(|cloud| (!kind.is_changing(&cloud.account, id)).then_some(())).await;
    Ok(())
}

pub(super) async fn create(native: NativeHandler<'_>, kind: Kind, resource: &mut StackResource) -> Result<(), String> {
    let mut parameters = native.properties(resource)?;
    let id = parameters[kind.name_field()].as_str().map(str::to_lowercase).unwrap_or_else(|| {
        let name = native.generated_name(resource);
        // A domain's name has at most 28 characters.
        if kind == Kind::Domain {
            format!("{:.21}-{}", resource.logical_id.to_lowercase(), &name[name.len() - 6..])
        } else {
            name
        }
    });
    parameters[kind.name_field()] = id.as_str().into();
    let (stack_id, stack_name, mut all_tags) =
        native.0.stack(|stack| (stack.id.clone(), stack.name.clone(), stack.definition.tags.clone()));
    all_tags.extend(tags::read(Input(&parameters), "Tags"));
    kind.translate(&mut parameters, resource);
    let declared = parameters.clone();
    let is_given = |name: &str| declared[name].as_str().is_some_and(|text| !text.is_empty());
    let mut afterwards = None;
    let action = match kind {
        Kind::Cluster if is_given("SnapshotIdentifier") => "RestoreDBClusterFromSnapshot",
        Kind::Cluster if is_given("SourceDBClusterIdentifier") => "RestoreDBClusterToPointInTime",
        Kind::Cluster => "CreateDBCluster",
        Kind::Member => "CreateDBInstance",
        Kind::Standalone => {
            let (action, change) = standalone::creation(&mut parameters);
            afterwards = Some(change);
            action
        }
        // CreateDomain would overwrite it, so CloudFormation looks first.
        Kind::Domain if native.0.world.cloud().account.domains.contains_key(&id) => {
            return Err(format!("{id} already exists."));
        }
        Kind::Domain => "CreateDomain",
    };
    let answer = call_when_ready(native, kind, action, &parameters).await.map_err(|error| error.message)?;

    let own = [("logical-id", &resource.logical_id), ("stack-id", &stack_id), ("stack-name", &stack_name)];
    all_tags.extend(own.map(|(key, value)| (format!("aws:cloudformation:{key}"), value.clone())));
    if let Some(tags) = kind.tags(&mut native.0.world.cloud().account, &id) {
        *tags = all_tags;
    }
    resource.attributes = attributes_in(&answer);
    native.assign_id(resource, id.clone());
    native.0.world.until(|cloud| (kind.is_being_created(&cloud.account, &id) != Some(true)).then_some(())).await;
    if let Some(change) = afterwards {
        standalone::converge(native, &id, [&Value::Null, &declared], change).await?;
    }
    read_endpoints(native, kind, resource, &id);
    Ok(())
}

/// The attributes in an answer that has the shape of a create call's.
pub(in crate::cloudformation) fn attributes_in(answer: &Value) -> BTreeMap<String, String> {
    ATTRIBUTES.iter().filter_map(|(name, at)| Some(((*name).to_owned(), text_of(answer.pointer(at)?)))).collect()
}

/// Fills in the attributes of the endpoints, which an instance or a domain has only once it is available.
fn read_endpoints(native: NativeHandler<'_>, kind: Kind, resource: &mut StackResource, id: &str) {
    let (action, attributes) = match kind {
        Kind::Cluster => return,
        Kind::Member | Kind::Standalone => ("DescribeDBInstances", &INSTANCE_ENDPOINT[..]),
        Kind::Domain => ("DescribeDomain", &DOMAIN_ENDPOINTS[..]),
    };
    let Ok(answer) = native.call(kind.service(), action, json!({ kind.name_field(): id })) else { return };
    let shown = |at| answer.pointer(at).filter(|value| !value.is_null()).map(text_of);
    resource.attributes.extend(attributes.iter().filter_map(|(name, at)| Some(((*name).to_owned(), shown(at)?))));
}

fn rename(parameters: &mut Value, from: &str, to: &str) {
    if let Some(value) = parameters.as_object_mut().and_then(|fields| fields.remove(from)) {
        parameters[to] = value;
    }
}

fn translate_cluster(parameters: &mut Value) {
    rename(parameters, "PerformanceInsightsEnabled", "EnablePerformanceInsights");
    rename(parameters, "PerformanceInsightsKmsKeyId", "PerformanceInsightsKMSKeyId");
    parameters["MasterUserSecretKmsKeyId"] = parameters["MasterUserSecret"]["KmsKeyId"].clone();
}

fn translate_domain(parameters: &mut Value, is_legacy: bool) {
    if is_legacy {
        rename(parameters, "ElasticsearchClusterConfig", "ClusterConfig");
        parameters["EngineVersion"] =
            format!("Elasticsearch_{}", parameters["ElasticsearchVersion"].as_str().unwrap_or("1.5")).into();
    }
    if parameters["AccessPolicies"].is_object() {
        parameters["AccessPolicies"] = parameters["AccessPolicies"].to_string().into();
    }
    for (name, options) in parameters.as_object_mut().into_iter().flatten() {
        if name != "AdvancedOptions" {
            restore_types(name, options);
        }
    }
    parameters[BY_NATIVE_HANDLER] = true.into();
}

/// Templates give strings, where OpenSearch's JSON has booleans and numbers.
fn restore_types(name: &str, value: &mut Value) {
    let is_numeric =
        ["Count", "Hour", "Hours", "Iops", "Minutes", "Size", "Throughput"].iter().any(|ending| name.ends_with(ending));
    match value {
        Value::Object(fields) => fields.iter_mut().for_each(|(name, field)| restore_types(name, field)),
        Value::Array(items) => items.iter_mut().for_each(|item| restore_types(name, item)),
        Value::String(text) if name.ends_with("Type") => *text = text.replace(".elasticsearch", ".search"),
        Value::String(text) if is_numeric || text == "true" || text == "false" => {
            *value = serde_json::from_str(text).unwrap_or_default();
        }
        _ => {}
    }
}

pub(super) async fn delete(
    native: NativeHandler<'_>,
    kind: Kind,
    id: &str,
    policy: Option<Policy>,
) -> Result<(), String> {
    let mut parameters = json!({ kind.name_field(): id });
    let action = match kind {
        Kind::Cluster if Policy::takes_snapshot(policy) => {
            parameters["FinalDBSnapshotIdentifier"] = native.final_snapshot_name(id).into();
            "DeleteDBCluster"
        }
        Kind::Cluster => {
            parameters["SkipFinalSnapshot"] = true.into();
            "DeleteDBCluster"
        }
        Kind::Member => "DeleteDBInstance",
        Kind::Standalone => {
            let is_replica =
                native.0.world.cloud().account.rds.standalone(id).is_some_and(|it| it.replication.is_some());
            if Policy::takes_snapshot(policy) && !is_replica {
                parameters["FinalDBSnapshotIdentifier"] = native.final_snapshot_name(id).into();
            } else {
                parameters["SkipFinalSnapshot"] = true.into();
            }
            "DeleteDBInstance"
        }
        Kind::Domain => "DeleteDomain",
    };
    match call_when_ready(native, kind, action, &parameters).await {
        Err(error) if error.code.contains("NotFound") => {}
        Err(error) => return Err(error.message),
        Ok(_) => native.0.world.until(|cloud| kind.is_being_created(&cloud.account, id).is_none().then_some(())).await,
    }
    Ok(())
}
