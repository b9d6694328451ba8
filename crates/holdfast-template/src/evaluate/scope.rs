//! The walk over a node, and the functions that look names up.

use super::inputs::comma_separated;
use super::{Environment, Evaluator, Truth, functions, invalid, text};
use crate::syntax::intrinsic::{Intrinsic, is_foreign_function};
use crate::syntax::node::Content;
use crate::syntax::substitution::{self, Piece, target_and_attribute};
use crate::{Cause, Error, Node, Unknown, Value};

const PSEUDO_PARAMETERS: [&str; 7] = [
    "AWS::AccountId",
    "AWS::NotificationARNs",
    "AWS::Partition",
    "AWS::Region",
    "AWS::StackId",
    "AWS::StackName",
    "AWS::URLSuffix",
];

pub(super) struct Scope<'a> {
    pub(super) evaluator: &'a Evaluator<'a>,
    pub(super) environment: &'a dyn Environment,
}

impl Scope<'_> {
    pub(super) fn value(&self, node: &Node) -> Result<Value, Error> {
        match &node.content {
            Content::Null => Ok(Value::ABSENT),
            Content::Scalar(scalar) => Ok(scalar.into()),
            Content::List(items) => {
                items.iter().map(|item| self.value(item)).collect::<Result<Vec<_>, _>>().map(Value::list)
            }
            Content::Map(entries) => {
                if let Some((name, argument)) = node.as_function()
                    && let Some(function) = Intrinsic::named(name)
                {
                    return self.call(function, node, argument);
                }
                if let Some(name) = entries.keys().find(|key| is_foreign_function(key)) {
                    return Ok(self.foreign(name, node));
                }
                let values = node.entries().map(|entry| Ok((entry.key().to_owned(), self.value(entry.value())?)));
                values.collect::<Result<Vec<_>, _>>().map(Value::map)
            }
        }
    }

    fn call(&self, function: Intrinsic, call: &Node, argument: &Node) -> Result<Value, Error> {
        match function {
            Intrinsic::Ref => self.reference(call, argument),
            Intrinsic::GetAtt => self.attribute(call, argument),
            Intrinsic::Sub => self.substitute(call, argument),
            Intrinsic::If => self.choose(call, argument),
            Intrinsic::FindInMap => self.find_in_map(call, argument),
            Intrinsic::ImportValue => self.import(call, argument),
            Intrinsic::GetAzs => self.availability_zones(call, argument),
            Intrinsic::And | Intrinsic::Or | Intrinsic::Not | Intrinsic::Equals => {
                self.evaluator.truth(call).map(Value::from)
            }
            Intrinsic::Join => self.apply(call, argument, functions::join),
            Intrinsic::Split => self.apply(call, argument, functions::split),
            Intrinsic::Select => self.apply(call, argument, functions::select),
            Intrinsic::Base64 => self.apply(call, argument, functions::base64),
            Intrinsic::Cidr => self.apply(call, argument, functions::cidr),
            Intrinsic::Length => self.apply(call, argument, functions::length),
            Intrinsic::ToJsonString => self.apply(call, argument, functions::to_json_string),
        }
    }

    /// The unknown result of a macro or a foreign function.
    /// It changes when the call's text changes, or a value that the call refers to.
    fn foreign(&self, name: &str, node: &Node) -> Value {
        let mut inputs = vec![Value::from(&node.to_json())];
        inputs.extend(node.references().iter().filter_map(|one| self.look_up(node, one.target, one.attribute).ok()));
        Unknown::abridged_call(name, &inputs, 0, Some(Cause::Unevaluated(name.to_owned()))).into()
    }

    fn apply(
        &self,
        call: &Node,
        argument: &Node,
        function: fn(&Value) -> Result<Value, String>,
    ) -> Result<Value, Error> {
        function(&self.value(argument)?).map_err(|message| invalid(call, message))
    }

    fn reference(&self, call: &Node, argument: &Node) -> Result<Value, Error> {
        let name = self.value(argument)?;
        match name.as_text() {
            Some(text) if !name.is_secret() => self.look_up(call, text, None),
            _ if !name.is_known() || name.is_secret() => Ok(computed_name("Ref", name)),
            _ => Err(invalid(call, "Ref takes the name of a parameter or a resource")),
        }
    }

    fn attribute(&self, call: &Node, argument: &Node) -> Result<Value, Error> {
        let path = self.value(argument)?;
        if !path.is_known() || path.is_secret() {
            return Ok(computed_name("Fn::GetAtt", path));
        }
        let names: Option<Vec<_>> =
            path.as_list().unwrap_or(std::slice::from_ref(&path)).iter().map(Value::as_text).collect();
        match target_and_attribute(&names.unwrap_or_default().join(".")) {
            (target, attribute @ Some(_)) => self.look_up(call, target, attribute),
            _ => Err(invalid(call, "Fn::GetAtt takes a resource and an attribute")),
        }
    }

    fn look_up(&self, call: &Node, name: &str, attribute: Option<&str>) -> Result<Value, Error> {
        let evaluator = self.evaluator;
        if attribute.is_none()
            && let Some(value) = evaluator.parameter(name).cloned().or_else(|| self.pseudo_parameter(name))
        {
            return Ok(value);
        }
        let unknown =
            || Value::unknown(Cause::Resource { logical_id: name.to_owned(), attribute: attribute.map(str::to_owned) });
        match evaluator.template.resource(name) {
            Some(_) => Ok(self
                .environment
                .resource(name, attribute)
                .map_err(|message| invalid(call, message))?
                .unwrap_or_else(unknown)),
            None if evaluator.is_open => Ok(unknown()),
            None if attribute.is_some() => Err(invalid(call, format!("there is no resource named {name:?}"))),
            None => Err(invalid(call, format!("there is no parameter or resource named {name:?}"))),
        }
    }

    fn pseudo_parameter(&self, name: &str) -> Option<Value> {
        match (name, self.evaluator.pseudo_parameters.get(name).map(String::as_str)) {
            ("AWS::NoValue", _) => Some(Value::ABSENT),
            ("AWS::NotificationARNs", Some("")) => Some(Value::list([])),
            ("AWS::NotificationARNs", Some(arns)) => Some(comma_separated(arns)),
            (_, Some(value)) => Some(value.into()),
            (_, None) => PSEUDO_PARAMETERS.contains(&name).then(|| {
                let passed = self.evaluator.passed.get(name).cloned();
                passed.unwrap_or_else(|| Value::unknown(Cause::PseudoParameter(name.to_owned())))
            }),
        }
    }

    fn substitute(&self, call: &Node, argument: &Node) -> Result<Value, Error> {
        let usage = || invalid(call, "Fn::Sub takes a string, or a list of a string and a mapping");
        let (pattern, variables) = substitution::arguments(argument).ok_or_else(usage)?;
        // Only a transform can turn a function into the string.
        if pattern.is_map() && (self.evaluator.is_open || self.evaluator.template.written().get("Transform").is_some())
        {
            return Ok(self.foreign("Fn::Sub", call));
        }
        let variables =
            variables.into_iter().flat_map(Node::entries).map(|entry| Ok((entry.key(), self.value(entry.value())?)));
        let variables = variables.collect::<Result<std::collections::HashMap<_, _>, Error>>()?;
        let mut text = text::Builder::default();
        for piece in substitution::pieces(pattern.as_text().ok_or_else(usage)?) {
            let value = match piece {
                Piece::Literal(literal) => literal.into(),
                Piece::Variable { name, .. } if let Some(value) = variables.get(name) => value.clone(),
                Piece::Variable { name, .. } => {
                    let (target, attribute) = target_and_attribute(name);
                    self.look_up(call, target, attribute)?
                }
            };
            text.push(&value).map_err(|message| invalid(call, format!("Fn::Sub {message}")))?;
        }
        Ok(text.finish())
    }

    fn choose(&self, call: &Node, argument: &Node) -> Result<Value, Error> {
        let Some([name, if_true, if_false]) = argument.as_list() else {
            return Err(invalid(call, "Fn::If takes a list of a condition's name and two values"));
        };
        let condition = match self.evaluator.named_condition(name)? {
            Truth::True => return self.value(if_true),
            Truth::False => return self.value(if_false),
            Truth::Unknown(condition) => condition,
        };
        // If only one side fails, it becomes unknown: the condition may exist to guard against that very failure.
        let failed = |error: Error| Value::unknown(Cause::Other(error.message));
        let branches = match (self.value(if_true), self.value(if_false)) {
            (Err(error), Err(_)) => return Err(error),
            (Ok(one), Ok(other)) if one == other => return Ok(if other.is_secret() { other } else { one }),
            (if_true, if_false) => [if_true.unwrap_or_else(failed), if_false.unwrap_or_else(failed)],
        };
        Ok(Unknown::choice(name.as_text().unwrap_or_default(), &condition, branches).into())
    }

    fn import(&self, call: &Node, argument: &Node) -> Result<Value, Error> {
        let name = self.value(argument)?;
        let value = match name.as_text() {
            Some(text) => self.environment.import(text).map_err(|message| {
                invalid(call, if name.is_secret() { message.replace(text, crate::MASK) } else { message })
            })?,
            None if name.as_unknown().is_some() => None,
            None => return Err(invalid(call, "Fn::ImportValue takes the name of an export")),
        };
        let cause = Cause::Import(name.to_string());
        Ok(value.unwrap_or_else(|| Unknown::call("Fn::ImportValue", &[name], Some(cause)).into()))
    }

    fn availability_zones(&self, call: &Node, argument: &Node) -> Result<Value, Error> {
        let mut region = self.value(argument)?;
        if region.is_absent() || Some(&region) == self.pseudo_parameter("AWS::Region").as_ref() {
            region = "".into();
        }
        let zones = match region.as_text() {
            Some(region) => self.environment.availability_zones(region).map_err(|message| invalid(call, message))?,
            None if region.as_unknown().is_some() => None,
            None => return Err(invalid(call, "Fn::GetAZs takes the name of a region")),
        };
        Ok(match zones {
            Some(zones) => Value::list(zones.into_iter().map(Value::from)),
            None => Unknown::call("Fn::GetAZs", &[region], Some(Cause::AvailabilityZones)).into(),
        })
    }
}

/// A reference whose target is itself computed, which `AWS::LanguageExtensions` allows.
fn computed_name(function: &str, name: Value) -> Value {
    Unknown::call(function, &[name], Some(Cause::Unevaluated(function.to_owned()))).into()
}
