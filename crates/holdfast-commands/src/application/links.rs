//! What one stack sees of the others.

use holdfast_template::{Cause, Environment, Value};

use super::{Application, Stack, StackPath, output_name};

/// Answers with nested stacks' outputs, and with exports.
pub(super) struct Links<'a> {
    application: &'a Application,
    path: &'a StackPath,
    environment: Option<&'a str>,
    /// Whether the values go to another stack, so that resources need qualified ids.
    is_outbound: bool,
}

impl<'a> Links<'a> {
    pub(super) fn within(application: &'a Application, stack: &'a Stack) -> Self {
        Self { is_outbound: false, ..Self::outbound(application, &stack.path, stack.environment.as_deref()) }
    }

    pub(super) fn outbound(application: &'a Application, path: &'a StackPath, environment: Option<&'a str>) -> Self {
        Self { application, path, environment, is_outbound: true }
    }

    fn output(&self, logical_id: &str, attribute: Option<&str>) -> Option<Value> {
        let name = output_name(attribute?)?;
        self.application.stack(&self.path.child(logical_id))?.outputs.get(name).cloned()
    }
}

impl Environment for Links<'_> {
    fn resource(&self, logical_id: &str, attribute: Option<&str>) -> Result<Option<Value>, String> {
        let qualified = || {
            let (logical_id, attribute) = (self.path.qualify(logical_id), attribute.map(Into::into));
            Value::unknown(Cause::Resource { logical_id, attribute })
        };
        Ok(self.output(logical_id, attribute).or_else(|| self.is_outbound.then(qualified)))
    }

    fn import(&self, name: &str) -> Result<Option<Value>, String> {
        Ok(self.application.export_in(self.environment, name).map(|(_, export)| export.value.clone()))
    }
}
