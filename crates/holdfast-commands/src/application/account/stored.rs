//! What the Parameter Store holds for a template's parameters. CloudFormation reads it anew in each deployment.

use std::collections::BTreeMap;

use holdfast_aws::{Aws, stacks};

use crate::application::Stack;
use crate::application::deployed::Deployed;
use crate::application::parameter_store::key_of;

#[derive(Debug, Default)]
pub(crate) struct StoredValues {
    /// By the name of the template's parameter.
    pub resolved: BTreeMap<String, String>,
    /// Why a parameter's entry was not read. The stack's value then stands in for it.
    pub failures: BTreeMap<String, String>,
}

impl StoredValues {
    /// For a stack whose new template is not at hand.
    pub(super) fn as_deployed(deployed: &Deployed) -> Self {
        let resolved = deployed.stack.inputs.resolved.clone();
        let failures = resolved.keys().map(|name| (name.clone(), "the new template was not fetched".into())).collect();
        Self { resolved, failures }
    }

    pub(super) async fn read(aws: &Aws, stack: &Stack, deployed: &Deployed) -> Self {
        let (mut values, had) = (Self::default(), &deployed.stack.inputs);
        for parameter in stack.template.parameters().filter(|it| it.is_ssm()) {
            let name = parameter.name();
            let former_key = had.parameters.get(name).map(String::as_str);
            let Some(key) = key_of(stack, parameter).or(former_key) else { continue };
            let stored = stacks::stored_value(aws, key).await.map_err(|error| error.to_string());
            match stored.and_then(|value| value.ok_or_else(|| "it does not exist".into())) {
                Ok(value) => drop(values.resolved.insert(name.into(), value)),
                Err(cause) => {
                    let kept = had.resolved.get(name).filter(|_| former_key == Some(key));
                    values.resolved.extend(kept.map(|value| (name.into(), value.clone())));
                    values.failures.insert(name.into(), cause);
                }
            }
        }
        values
    }
}
