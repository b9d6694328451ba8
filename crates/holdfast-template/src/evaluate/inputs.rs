//! The values of parameters and pseudo parameters.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::value::Unknown;
use crate::{Cause, Error, ErrorKind, MASK, Node, Parameter, Template, Value};

/// What a deployment gives a template. Whatever is left out is unknown.
#[derive(Clone, Default)]
pub struct Inputs {
    /// Parameter values by name. A `NoEcho` parameter given as `****`, as `DescribeStacks` reports it, is unknown.
    pub parameters: BTreeMap<String, String>,
    /// For parameters of a Parameter Store type, by the parameter's name: what the store holds (`ResolvedValue`).
    pub resolved: BTreeMap<String, String>,
    /// Pseudo parameters by their full name, such as `AWS::Region`. `AWS::NotificationARNs` is comma-separated.
    pub pseudo_parameters: BTreeMap<String, String>,
    /// The parameters to treat as `NoEcho`, beside those that are.
    pub secrets: BTreeSet<String>,
    /// What a parent passes to its nested stack, by the name of the parameter or pseudo parameter. Unlike the texts
    /// above, which win over these, they may be unknown or secret.
    pub passed: BTreeMap<String, Value>,
    /// What another stack puts in the store, by the name of the parameter that reads it. It wins over `resolved`.
    pub stored: BTreeMap<String, Value>,
}

impl Inputs {
    /// Inputs with these parameter values.
    pub fn new(parameters: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) -> Self {
        Self {
            parameters: parameters.into_iter().map(|(name, value)| (name.into(), value.into())).collect(),
            ..Self::default()
        }
    }

    /// Sets one parameter.
    #[must_use]
    pub fn with_parameter(mut self, name: &str, value: &str) -> Self {
        self.parameters.insert(name.to_owned(), value.to_owned());
        self
    }

    /// Sets one pseudo parameter.
    #[must_use]
    pub fn with_pseudo_parameter(mut self, name: &str, value: &str) -> Self {
        self.pseudo_parameters.insert(name.to_owned(), value.to_owned());
        self
    }

    /// Sets the pseudo parameters that a stack's ARN reveals: its id, name, account, region, partition and URL suffix.
    #[must_use]
    pub fn with_stack_id(self, stack_id: &str) -> Self {
        let inputs = self.with_pseudo_parameter("AWS::StackId", stack_id);
        let fields: Vec<_> = stack_id.split([':', '/']).collect();
        let ["arn", partition, _, region, account, "stack", name, ..] = fields[..] else { return inputs };
        let inputs = inputs
            .with_pseudo_parameter("AWS::Partition", partition)
            .with_pseudo_parameter("AWS::Region", region)
            .with_pseudo_parameter("AWS::AccountId", account)
            .with_pseudo_parameter("AWS::StackName", name);
        match partition {
            "aws" | "aws-us-gov" => inputs.with_pseudo_parameter("AWS::URLSuffix", "amazonaws.com"),
            "aws-cn" => inputs.with_pseudo_parameter("AWS::URLSuffix", "amazonaws.com.cn"),
            _ => inputs,
        }
    }

    /// The template's parameters that have neither a value nor a default.
    pub fn missing<'t>(&self, template: &'t Template) -> Vec<Parameter<'t>> {
        template.parameters().filter(|parameter| self.given(*parameter).is_none()).collect()
    }

    /// The names given that the template does not declare.
    pub fn undeclared(&self, template: &Template) -> Vec<&str> {
        self.parameters.keys().map(String::as_str).filter(|name| template.parameter(name).is_none()).collect()
    }

    /// An error for each value that is outside its parameter's `AllowedValues`.
    pub fn disallowed(&self, template: &Template) -> Vec<Error> {
        let check = |parameter: Parameter<'_>| {
            let allowed: Vec<_> = parameter.allowed_values().iter().filter_map(Node::as_scalar).collect();
            let is_allowed = |value: &Value| {
                allowed.iter().any(|one| [one.text(), one.written()].map(Some).contains(&value.as_text()))
            };
            let value = self.value_of(parameter);
            let items = value.as_list().unwrap_or(std::slice::from_ref(&value));
            if allowed.is_empty() || parameter.is_ssm() || !value.is_known() || items.iter().all(is_allowed) {
                return None;
            }
            let allowed = Value::list(allowed.into_iter().map(Value::from)).secret_if(parameter.no_echo());
            let message = format!("parameter {} is {value}, but must be one of {allowed}", parameter.name());
            Some(ErrorKind::Evaluation.at(parameter.span(), message))
        };
        template.parameters().filter_map(check).collect()
    }

    /// What a `Ref` to the parameter gives.
    pub(super) fn value_of(&self, parameter: Parameter<'_>) -> Value {
        let name = parameter.name();
        let given = self.given(parameter);
        let is_secret =
            parameter.no_echo() || self.secrets.contains(name) || given.as_ref().is_some_and(Value::is_secret);
        let given = given.filter(|value| !(is_secret && value.as_text() == Some(MASK)));
        let given = given.unwrap_or_else(|| Value::unknown(Cause::Parameter(name.to_owned())));
        let typed = |value: Value| match value.as_text() {
            Some(text) if parameter.is_list() => comma_separated(text),
            None if parameter.is_list() => split_unknown(&value).unwrap_or(value),
            _ => value,
        };
        let value = match self.resolved.get(name) {
            _ if !parameter.is_ssm() => typed(given),
            _ if let Some(stored) = self.stored.get(name) => typed(stored.clone()),
            Some(resolved) => typed(resolved.as_str().into()),
            None => Unknown::call("ParameterStore", &[given], Some(Cause::SsmParameter(name.to_owned()))).into(),
        };
        value.secret_if(is_secret)
    }

    /// The value that the parameter is given, or else its default.
    fn given(&self, parameter: Parameter<'_>) -> Option<Value> {
        let text = self.parameters.get(parameter.name()).map(|text| text.as_str().into());
        text.or_else(|| self.passed.get(parameter.name()).cloned()).or_else(|| {
            let items: Option<Vec<_>> = parameter.default()?.one_or_many().iter().map(Node::as_text).collect();
            Some(items?.join(",").into())
        })
    }
}

/// The list that a parent joined from resources' ids, such as its subnets', to pass it down.
/// Any other unknown may hold commas of its own, so the items cannot be told apart.
fn split_unknown(joined: &Value) -> Option<Value> {
    let is_id = |part: &Value| {
        matches!(part.as_unknown().and_then(Unknown::as_cause), Some(Cause::Resource { attribute: None, .. }))
    };
    let items = joined.parts().split(|part| part.as_text().map(str::trim) == Some(","));
    let ids = items.map(|item| item.first().filter(|first| item.len() == 1 && is_id(first)).cloned());
    ids.collect::<Option<Vec<_>>>().map(Value::list)
}

/// CloudFormation trims each item of a list parameter.
pub(super) fn comma_separated(text: &str) -> Value {
    Value::list(text.split(',').map(|item| item.trim().into()))
}

/// Shows no parameter's value, since any may be a password.
impl fmt::Debug for Inputs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inputs")
            .field("parameters", &self.parameters.keys())
            .field("pseudo_parameters", &self.pseudo_parameters)
            .finish_non_exhaustive()
    }
}
