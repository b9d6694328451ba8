//! What the handlers of CloudFormation's native resource types use: calls to AWS, resolved properties and names.

use serde_json::Value;

use crate::api::{Answer, Service};
use crate::cloud::Caller;
use crate::cloudformation::operation::Operation;
use crate::cloudformation::{ResourceStatus, StackResource, dynamic_references};

#[derive(Clone, Copy)]
pub(super) struct NativeHandler<'a>(pub(super) &'a Operation);

impl NativeHandler<'_> {
    pub(super) fn call(self, service: Service, action: &str, parameters: Value) -> Answer {
        self.0.world.cloud().call_as(Caller::CloudFormation, service, action, parameters)
    }

    /// The resource's properties, with secrets resolved.
    pub(super) fn properties(self, resource: &StackResource) -> Result<Value, String> {
        let mut properties = Value::clone(&resource.properties);
        dynamic_references::resolve(&mut self.0.world.cloud(), &mut properties, dynamic_references::Secrets::Resolve)?;
        Ok(properties)
    }

    pub(super) fn is_rolling_back(self) -> bool {
        self.0.stack(|stack| stack.status.is_rolling_back())
    }

    /// Gives a new database its id at once. The stack must know the id, and what it replaces, even if it abandons the
    /// wait for the database.
    pub(super) fn assign_id(self, resource: &mut StackResource, id: String) {
        resource.physical_id = Some(id);
        self.0.stack(|stack| stack.resources.insert(resource.logical_id.clone(), resource.clone()));
        if let Some(old) = self.0.before.as_ref().and_then(|stack| stack.resources.get(&resource.logical_id))
            && old.status != ResourceStatus::CreateFailed
            && old.status != ResourceStatus::DeleteFailed
        {
            self.0.note_replacement(old, resource);
        }
    }

    pub(super) fn final_snapshot_name(self, database: &str) -> String {
        format!("{database}-snapshot-{}", self.0.world.cloud().random_name(6))
    }

    /// A physical name such as CloudFormation generates, short enough for an identifier in RDS.
    pub(super) fn generated_name(self, resource: &StackResource) -> String {
        let stack = self.0.stack(|stack| stack.name.clone());
        let suffix = self.0.world.cloud().random_name(6);
        format!("{}-{:.28}-{suffix}", format!("{stack:.24}").trim_end_matches('-'), resource.logical_id).to_lowercase()
    }
}
