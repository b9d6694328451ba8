//! The IAM roles with which a database reaches other services.

use serde_json::{Value, json};

use super::errors::not_found;
use super::snapshots::SnapshotSource;
use crate::api::{Answer, ApiError, Input};
use crate::cloud::Cloud;

/// The error codes of one kind of database.
pub(super) struct RoleErrors {
    pub already_exists: &'static str,
    pub not_found: &'static str,
}

fn roles<'a, D: SnapshotSource>(cloud: &'a mut Cloud, input: Input<'_>) -> Result<&'a mut Vec<Value>, ApiError> {
    let database = D::find(&cloud.account.rds, input.required(D::NAMES.source_id)?)?;
    database.check_idle()?;
    let database = cloud.account.rds.database_mut(database.serial());
    let roles = database.and_then(|database| database.fields_mut().get_mut("AssociatedRoles"));
    roles.and_then(Value::as_array_mut).ok_or_else(ApiError::internal)
}

pub(super) fn add<D: SnapshotSource>(cloud: &mut Cloud, input: Input<'_>, errors: &RoleErrors) -> Answer {
    let (arn, feature) = (input.required("RoleArn")?, input.text("FeatureName"));
    let status = if cloud.account.rds.unusable_roles.contains(arn) { "INVALID" } else { "ACTIVE" };
    let roles = roles::<D>(cloud, input)?;
    if roles.iter().any(|role| role["RoleArn"] == arn || feature.is_some_and(|feature| role["FeatureName"] == feature))
    {
        let message = format!("Role ARN {arn} or its feature is already associated.");
        return Err(ApiError::new(errors.already_exists, message));
    }
    roles.push(json!({ "RoleArn": arn, "FeatureName": feature, "Status": status }));
    Ok(json!({}))
}

pub(super) fn remove<D: SnapshotSource>(cloud: &mut Cloud, input: Input<'_>, errors: &RoleErrors) -> Answer {
    let (arn, feature) = (input.required("RoleArn")?, input.text("FeatureName"));
    let roles = roles::<D>(cloud, input)?;
    let position = roles.iter().position(|role| role["RoleArn"] == arn && role["FeatureName"].as_str() == feature);
    roles.remove(position.ok_or_else(|| not_found(errors.not_found, "Role ARN", arn))?);
    Ok(json!({}))
}
