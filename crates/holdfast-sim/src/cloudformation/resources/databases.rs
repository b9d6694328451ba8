//! NativeHandler clusters, members and domains, which are created, retained and deleted.

use std::time::Duration;

use serde_json::{Value, json};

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
const ATTRIBUTES: [(&str, &str); 11] = [
    ("DBClusterArn", "/DBCluster/DBClusterArn"),
    ("DBClusterResourceId", "/DBCluster/DbClusterResourceId"),
    ("Endpoint.Address", "/DBCluster/Endpoint"),
    ("Endpoint.Port", "/DBCluster/Port"),
    ("MasterUserSecret.SecretArn", "/DBCluster/MasterUserSecret/SecretArn"),
    ("ReadEndpoint.Address", "/DBCluster/ReaderEndpoint"),
    ("DBInstanceArn", "/DBInstance/DBInstanceArn"),
    ("DbiResourceId", "/DBInstance/DbiResourceId"),
    ("Arn", "/DomainStatus/ARN"),
    ("DomainArn", "/DomainStatus/ARN"),
    ("Id", "/DomainStatus/DomainId"),
];

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Kind {
    Cluster,
    Member,
    Domain,
}

impl Kind {
    fn name_field(self) -> &'static str {
        match self {
            Self::Cluster => "DBClusterIdentifier",
            Self::Member => "DBInstanceIdentifier",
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
            Self::Member => account.rds.instance(id).map(|member| member.status == Status::CREATING),
            Self::Domain => account.domains.get(id).map(|domain| domain.phase == DomainPhase::Creating),
        }
    }

    fn tags<'a>(self, account: &'a mut Account, id: &str) -> Option<&'a mut Tags> {
        match self {
            Self::Cluster => account.rds.cluster_mut(id).map(|cluster| &mut cluster.tags),
            Self::Member => account.rds.instance_mut(id).map(|member| &mut member.tags),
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
    let action = match kind {
        Kind::Cluster => cluster_call(&mut parameters),
        Kind::Member => "CreateDBInstance",
        Kind::Domain => domain_call(&mut parameters, resource.resource_type == "AWS::Elasticsearch::Domain"),
    };
    let answer = call_when_ready(native, kind, action, &parameters).await.map_err(|error| error.message)?;

    let own = [("logical-id", &resource.logical_id), ("stack-id", &stack_id), ("stack-name", &stack_name)];
    all_tags.extend(own.map(|(key, value)| (format!("aws:cloudformation:{key}"), value.clone())));
    if let Some(tags) = kind.tags(&mut native.0.world.cloud().account, &id) {
        *tags = all_tags;
    }
    resource.attributes =
        ATTRIBUTES.iter().filter_map(|(name, at)| Some(((*name).to_owned(), text_of(answer.pointer(at)?)))).collect();
    resource.physical_id = Some(id.clone());
    // The stack must know the id even if it abandons the wait.
    native.0.stack(|stack| stack.resources.insert(resource.logical_id.clone(), resource.clone()));
    native.0.world.until(|cloud| (kind.is_being_created(&cloud.account, &id) != Some(true)).then_some(())).await;
    Ok(())
}

fn rename(parameters: &mut Value, from: &str, to: &str) {
    if let Some(value) = parameters.as_object_mut().and_then(|fields| fields.remove(from)) {
        parameters[to] = value;
    }
}

fn cluster_call(parameters: &mut Value) -> &'static str {
    rename(parameters, "PerformanceInsightsEnabled", "EnablePerformanceInsights");
    rename(parameters, "PerformanceInsightsKmsKeyId", "PerformanceInsightsKMSKeyId");
    parameters["MasterUserSecretKmsKeyId"] = parameters["MasterUserSecret"]["KmsKeyId"].clone();
    let is_given = |name: &str| parameters[name].as_str().is_some_and(|text| !text.is_empty());
    match () {
        () if is_given("SnapshotIdentifier") => "RestoreDBClusterFromSnapshot",
        () if is_given("SourceDBClusterIdentifier") => "RestoreDBClusterToPointInTime",
        () => "CreateDBCluster",
    }
}

fn domain_call(parameters: &mut Value, is_legacy: bool) -> &'static str {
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
    "CreateDomain"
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
        Kind::Cluster if policy.is_none_or(|policy| policy == Policy::Snapshot) => {
            parameters["FinalDBSnapshotIdentifier"] =
                format!("{id}-snapshot-{}", native.0.world.cloud().random_name(6)).into();
            "DeleteDBCluster"
        }
        Kind::Cluster => {
            parameters["SkipFinalSnapshot"] = true.into();
            "DeleteDBCluster"
        }
        Kind::Member => "DeleteDBInstance",
        Kind::Domain => "DeleteDomain",
    };
    match call_when_ready(native, kind, action, &parameters).await {
        Err(error) if error.code.contains("NotFound") => {}
        Err(error) => return Err(error.message),
        Ok(_) => native.0.world.until(|cloud| kind.is_being_created(&cloud.account, id).is_none().then_some(())).await,
    }
    Ok(())
}
