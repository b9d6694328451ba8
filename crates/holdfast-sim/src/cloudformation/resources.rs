//! What each type of resource does when it is created, updated and deleted.

pub(super) mod custom;
pub(super) mod databases;
mod native;
pub(super) mod nested;
pub(super) mod opaque;
mod placeholder;
mod replacement;
mod supporting;

use self::databases::standalone;
use self::native::NativeHandler;
use self::opaque::OpaqueDatabase;
use super::cleanup::Removal;
use super::operation::Operation;
use super::{OnFailure, ResourceStatus, StackResource};
use crate::api::Input;
use crate::services::rds::{Engine, GroupKind};

const INSTANCE: &str = "AWS::RDS::DBInstance";

/// How the work on a resource ended. A custom resource can give a reason with a success too.
pub(super) struct Outcome {
    pub(super) succeeded: bool,
    pub(super) reason: Option<String>,
}

impl From<Result<(), String>> for Outcome {
    fn from(result: Result<(), String>) -> Self {
        Self { succeeded: result.is_ok(), reason: result.err() }
    }
}

#[derive(Clone, Copy, Eq, PartialEq)]
enum Model {
    Holdfast,
    Database(databases::Kind),
    Opaque,
    Supporting(supporting::Kind),
    Nested,
    Placeholder,
}

impl Model {
    fn of(resource: &StackResource) -> Self {
        use supporting::Kind;
        let properties = Input(&resource.properties);
        let is_aurora = properties.text("Engine").and_then(Engine::parse_aurora).is_some();
        match resource.resource_type.as_str() {
            "AWS::RDS::DBCluster" if is_aurora => Self::Database(databases::Kind::Cluster),
            INSTANCE if is_aurora => Self::Database(databases::Kind::Member),
            "AWS::RDS::DBCluster" => Self::Opaque,
            INSTANCE if !properties.has("DBClusterIdentifier") => Self::Opaque,
            "AWS::OpenSearchService::Domain" | "AWS::Elasticsearch::Domain" => Self::Database(databases::Kind::Domain),
            "AWS::RDS::DBClusterParameterGroup" => Self::Supporting(Kind::Group(GroupKind::Cluster)),
            "AWS::RDS::DBParameterGroup" => Self::Supporting(Kind::Group(GroupKind::Instance)),
            "AWS::RDS::OptionGroup" => Self::Supporting(Kind::OptionGroup),
            "AWS::KMS::Key" => Self::Supporting(Kind::Key),
            "AWS::KMS::Alias" => Self::Supporting(Kind::Alias),
            "AWS::SecretsManager::Secret" => Self::Supporting(Kind::Secret),
            "AWS::SSM::Parameter" => Self::Supporting(Kind::Parameter),
            name if nested::is_type(name) && resource.physical_id.is_none() || nested::is_nested(resource) => {
                Self::Nested
            }
            _ if custom::is_for_the_function(resource) => Self::Holdfast,
            _ => Self::Placeholder,
        }
    }

    /// Whether RDS runs an instance is decided at its creation, because a replica's properties need not name an engine.
    fn of_created(operation: &Operation, resource: &StackResource) -> Self {
        let is_its_own =
            |it: &OpaqueDatabase| !it.is_cluster && !it.is_deleted && resource.physical_id.as_ref() == Some(&it.name);
        match Self::of(resource) {
            Self::Opaque
                if resource.resource_type == INSTANCE
                    && !operation.world.cloud().account.opaque_databases.iter().any(is_its_own) =>
            {
                Self::Database(databases::Kind::Standalone)
            }
            model => model,
        }
    }
}

/// Creates `resource`, or updates it from `old`. Its physical id and attributes are filled in.
pub(super) async fn provision(
    operation: &Operation,
    resource: &mut StackResource,
    old: Option<&StackResource>,
) -> Outcome {
    let native = NativeHandler(operation);
    match (Model::of(old.unwrap_or(resource)), old) {
        (Model::Holdfast, _) => return custom::provision(operation, resource, old).await,
        (Model::Database(_) | Model::Opaque, None) => create_database(native, resource).await,
        (Model::Database(_) | Model::Opaque, Some(old)) => update_database(native, resource, old).await,
        (Model::Supporting(kind), _) => supporting::provision(native, kind, resource, old),
        (Model::Nested, _) => nested::provision(operation, resource).await,
        (Model::Placeholder, _) => {
            resource.physical_id = resource.physical_id.take().or_else(|| Some(placeholder::id(native, resource)));
            Ok(())
        }
    }
    .into()
}

async fn create_database(native: NativeHandler<'_>, resource: &mut StackResource) -> Result<(), String> {
    let is_standalone =
        resource.resource_type == INSTANCE && standalone::is_simulated(&native.0.world.cloud().account, resource);
    match Model::of(resource) {
        Model::Opaque if is_standalone => databases::create(native, databases::Kind::Standalone, resource).await,
        Model::Database(kind) => databases::create(native, kind, resource).await,
        _ => opaque::create(native, resource).await,
    }
}

/// A rollback replaces nothing, because it has already put the original back.
async fn update_database(
    native: NativeHandler<'_>,
    resource: &mut StackResource,
    old: &StackResource,
) -> Result<(), String> {
    let causes = replacement::causes(old, resource);
    if !causes.is_empty() && !native.is_rolling_back() {
        let result = replace_database(native, resource, old, &causes.join(" and ")).await;
        if result.is_err() {
            resource.properties = old.properties.clone();
        }
        return result;
    }
    let id = old.physical_id.as_deref().unwrap_or_default();
    match Model::of_created(native.0, old) {
        Model::Database(kind) => databases::update(native, kind, resource, old, id).await,
        _ => opaque::update(native, resource, id).await,
    }
}

async fn replace_database(
    native: NativeHandler<'_>,
    resource: &mut StackResource,
    old: &StackResource,
    causes: &str,
) -> Result<(), String> {
    let need = format!("The change of {causes} needs a replacement");
    if let Some(name) = resource.declared_name().filter(|name| old.physical_id.as_ref() == Some(name)) {
        return Err(format!("{need}, which CloudFormation cannot make under the same name, {name}."));
    }
    if native.0.stack(|stack| stack.on_failure == OnFailure::DoNothing) {
        return Err(format!("{need}, which CloudFormation does not make while rollback is disabled."));
    }
    let reason = format!("{need}, so CloudFormation creates a new one.");
    native.0.report(resource, ResourceStatus::UpdateInProgress, Some(reason), true);
    create_database(native, resource).await
}

pub(super) async fn delete(operation: &Operation, resource: &StackResource, removal: Removal) -> Outcome {
    match (Model::of_created(operation, resource), &resource.physical_id) {
        (_, None) | (Model::Placeholder, _) => Ok(()).into(),
        (Model::Nested, Some(id)) => nested::delete(operation, id, removal).await.into(),
        (Model::Holdfast, _) => custom::delete(operation, resource).await,
        (Model::Database(kind), Some(id)) => {
            databases::delete(NativeHandler(operation), kind, id, resource.deletion_policy).await.into()
        }
        (Model::Opaque, Some(id)) => opaque::delete(NativeHandler(operation), resource, id).await.into(),
        (Model::Supporting(kind), Some(id)) => supporting::delete(NativeHandler(operation), kind, id).into(),
    }
}

/// A custom resource whose Create gave no id still gets a Delete, with an id that CloudFormation makes up.
pub(super) fn assign_missing_id(operation: &Operation, resource: &mut StackResource) {
    if Model::of(resource) == Model::Holdfast && resource.physical_id.is_none() {
        resource.physical_id = Some(NativeHandler(operation).generated_name(resource));
    }
}

/// What `Fn::GetAtt` gives.
pub(super) fn attribute(resource: &StackResource, name: &str) -> Option<String> {
    let made_up = || {
        (!matches!(Model::of(resource), Model::Holdfast | Model::Nested))
            .then(|| placeholder::attribute(resource, name))
    };
    resource.attributes.get(name).cloned().or_else(made_up)
}
