//! Native databases of RDS that the simulated service does not run, such as Oracle instances and Multi-AZ clusters.
//!
//! No API shows them. The account keeps just enough to tell what a deployment does to their data.

use serde_json::json;

use super::native::NativeHandler;
use crate::api::{Input, Service};
use crate::cloud::{Account, Data};
use crate::cloudformation::StackResource;
use crate::cloudformation::stack::Policy;

/// A native database of which only the life cycle is simulated.
#[derive(Clone, Debug)]
pub struct OpaqueDatabase {
    pub name: String,
    pub is_cluster: bool,
    /// As declared.
    pub version: Option<String>,
    pub data: Data,
    pub key: Option<String>,
    pub is_replica: bool,
    pub is_deleted: bool,
    pub final_snapshot: Option<String>,
}

fn is_cluster(resource: &StackResource) -> bool {
    resource.resource_type == "AWS::RDS::DBCluster"
}

fn find<'a>(account: &'a mut Account, resource: &StackResource, name: &str) -> Option<&'a mut OpaqueDatabase> {
    let mut live = account.opaque_databases.iter_mut().filter(|it| !it.is_deleted);
    live.find(|it| it.is_cluster == is_cluster(resource) && it.name == name)
}

pub(super) async fn create(native: NativeHandler<'_>, resource: &mut StackResource) -> Result<(), String> {
    let properties = native.properties(resource)?;
    let given = |name: &str| Input(&properties).text(name).filter(|text| !text.is_empty());
    let name = resource.declared_name().unwrap_or_else(|| native.generated_name(resource));
    let duration = {
        let mut cloud = native.0.world.cloud();
        if find(&mut cloud.account, resource, &name).is_some() {
            return Err(format!("{name} already exists."));
        }
        let source = given("SourceDBInstanceIdentifier");
        let snapshot = given("DBSnapshotIdentifier").or(given("SnapshotIdentifier"));
        let origin = cloud.account.opaque_databases.iter().rfind(|it| {
            source == Some(&it.name) && !it.is_deleted || snapshot.is_some() && snapshot == it.final_snapshot.as_deref()
        });
        let data = origin.map(|origin| origin.data).unwrap_or_else(|| cloud.new_data());
        let key = given("KmsKeyId").and_then(|key| cloud.account.kms.resolve(key));
        cloud.account.opaque_databases.push(OpaqueDatabase {
            name: name.clone(),
            is_cluster: is_cluster(resource),
            version: given("EngineVersion").map(str::to_owned),
            data,
            key,
            is_replica: source.is_some(),
            is_deleted: false,
            final_snapshot: None,
        });
        cloud.settings.durations.create_instance
    };
    native.assign_id(resource, name);
    native.0.world.wait(duration).await;
    Ok(())
}

/// A rollback leaves the version alone, as AWS's handlers do.
pub(super) async fn update(native: NativeHandler<'_>, resource: &StackResource, name: &str) -> Result<(), String> {
    let properties = Input(&resource.properties);
    let Some(mut database) = find(&mut native.0.world.cloud().account, resource, name).cloned() else {
        return Err(format!("{name} does not exist."));
    };
    if let Some(to) = properties.text("EngineVersion").filter(|_| !native.is_rolling_back()) {
        if let Some(from) = database.version.as_deref().filter(|from| *from != to) {
            check_upgrade(native, resource, from, to)?;
        }
        database.version = Some(to.to_owned());
    }
    database.is_replica &= properties.has("SourceDBInstanceIdentifier");
    let duration = native.0.world.cloud().settings.durations.modify;
    if let Some(live) = find(&mut native.0.world.cloud().account, resource, name) {
        *live = database;
    }
    native.0.world.wait(duration).await;
    Ok(())
}

/// An upgrade passes unchecked unless RDS's catalogue has both versions.
fn check_upgrade(native: NativeHandler<'_>, resource: &StackResource, from: &str, to: &str) -> Result<(), String> {
    let properties = Input(&resource.properties);
    let engine = properties.text("Engine").unwrap_or_default().to_lowercase();
    let described = |version: &str| {
        let query = json!({ "Engine": engine, "EngineVersion": version, "IncludeAll": true });
        let found =
            native.call(Service::Rds, "DescribeDBEngineVersions", query).ok()?["DBEngineVersions"].get(0).cloned();
        found.filter(|found| found["EngineVersion"] == version)
    };
    let Some((source, _)) = described(from).zip(described(to)) else { return Ok(()) };
    let target = Input(&source).items("ValidUpgradeTarget").find(|it| it.text("EngineVersion") == Some(to));
    let target = target.ok_or_else(|| format!("Cannot upgrade {engine} from {from} to {to}"))?;
    if target.is_on("IsMajorVersionUpgrade") && !is_cluster(resource) && !properties.is_on("AllowMajorVersionUpgrade") {
        return Err("The AllowMajorVersionUpgrade flag must be present when upgrading to a new major version.".into());
    }
    Ok(())
}

pub(super) async fn delete(native: NativeHandler<'_>, resource: &StackResource, name: &str) -> Result<(), String> {
    if Input(&resource.properties).is_on("DeletionProtection") {
        return Err(format!("Cannot delete {name}, please disable deletion protection and try again."));
    }
    let duration = native.0.world.cloud().settings.durations.delete;
    native.0.world.wait(duration).await;
    let snapshot = Policy::takes_snapshot(resource.deletion_policy).then(|| native.final_snapshot_name(name));
    let mut cloud = native.0.world.cloud();
    if let Some(database) = find(&mut cloud.account, resource, name) {
        database.is_deleted = true;
        database.final_snapshot = snapshot.filter(|_| !database.is_replica);
        cloud.announce(name, "is deleted");
    }
    Ok(())
}
