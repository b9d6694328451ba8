//! What cannot be known, why, and what would settle it.

use std::collections::BTreeSet;

use holdfast_template::{Cause, Value};

use super::edit::Edit;

const TRY_IT: &str = "Try the change on a copy of the stack.";

#[derive(Clone, Debug)]
pub(super) struct Uncertainty {
    /// A clause such as "KmsKeyId may change, which would replace it".
    pub outcome: String,
    causes: BTreeSet<Cause>,
}

impl Uncertainty {
    /// An `outcome` that depends on the unknown parts of `values`.
    pub(super) fn new<'v>(outcome: impl Into<String>, values: impl IntoIterator<Item = &'v Value>) -> Self {
        Self { outcome: outcome.into(), causes: values.into_iter().flat_map(Value::causes).cloned().collect() }
    }

    pub(super) fn explain(&self, edit: &Edit<'_>) -> String {
        let is_hidden = |name: &str| edit.stack.is_some_and(|it| it.stack.inputs.parameters.contains_key(name));
        let is_lossy = |name: &str| edit.stack.is_some_and(|it| it.lossy_parameters().any(|(lossy, _)| lossy == name));
        let explained = self.causes.iter().map(|cause| match cause {
            Cause::Parameter(name) if is_lossy(name) => {
                (format!("the stack may have lost characters of {name}"), format!("Pass --parameter {name}=VALUE."))
            }
            Cause::Parameter(name) if is_hidden(name) => (
                format!("the stack hides the value of {name}"),
                format!("If {name} keeps its value, plan without passing it."),
            ),
            Cause::Parameter(name) => (cause.to_string(), format!("Pass --parameter {name}=VALUE.")),
            Cause::PseudoParameter(name) if name == "AWS::Region" => (cause.to_string(), "Pass --region.".into()),
            Cause::Other(_) | Cause::Unevaluated(_) => (cause.to_string(), TRY_IT.into()),
            _ if edit.stack.is_none() => (cause.to_string(), "Plan with --stack.".into()),
            _ => (cause.to_string(), TRY_IT.into()),
        });
        let (causes, remedies): (Vec<_>, BTreeSet<_>) = explained.unzip();
        match causes.as_slice() {
            [] => format!("{}. {TRY_IT}", self.outcome),
            _ => format!("{}: {}. {}", self.outcome, causes.join(", and "), Vec::from_iter(remedies).join(" ")),
        }
    }
}
