//! The intrinsic functions whose result depends on their arguments alone.

use base64::Engine;

use super::{cidr, text};
use crate::{Data, ScalarKind, Unknown, Value};

pub(super) fn join(argument: &Value) -> Result<Value, String> {
    match argument.as_list() {
        Some([delimiter, list]) if let Some(items) = fixed_items(list) => {
            let mut text = text::Builder::default();
            let mut pieces = items.iter().flat_map(|item| [delimiter, item]).skip(1);
            pieces.try_for_each(|piece| text.push(piece)).map_err(|message| format!("Fn::Join {message}"))?;
            Ok(text.finish())
        }
        _ => unknown_or("Fn::Join", argument, "takes a list of a delimiter and a list"),
    }
}

pub(super) fn split(argument: &Value) -> Result<Value, String> {
    match texts(argument).as_deref() {
        Some([delimiter, text]) if !delimiter.is_empty() => {
            Ok(Value::list(text.split(delimiter).map(Value::from)).secret_if(argument.is_secret()))
        }
        _ => unknown_or("Fn::Split", argument, "takes a list of a delimiter and a string"),
    }
}

pub(super) fn select(argument: &Value) -> Result<Value, String> {
    match argument.as_list() {
        Some([index, list]) if let (Some(text), Some(items)) = (index.as_text(), fixed_items(list)) => {
            let item = text.trim().parse().ok().and_then(|index: usize| items.get(index));
            let item =
                item.ok_or_else(|| format!("Fn::Select cannot take item {index} from a list of {}", items.len()))?;
            Ok(item.clone().secret_if(index.is_secret()))
        }
        _ => unknown_or("Fn::Select", argument, "takes a list of an index and a list"),
    }
}

pub(super) fn base64(argument: &Value) -> Result<Value, String> {
    match argument.as_text() {
        Some(text) => derived_text("Fn::Base64", base64::engine::general_purpose::STANDARD.encode(text), argument),
        None => unknown_or("Fn::Base64", argument, "takes a string"),
    }
}

pub(super) fn cidr(argument: &Value) -> Result<Value, String> {
    match texts(argument).as_deref() {
        Some([block, count, host_bits]) => {
            let subnets =
                cidr::subnets(block, count, host_bits).map_err(|cause| format!("Fn::Cidr of {argument}: {cause}"))?;
            Ok(Value::list(subnets.into_iter().map(Value::from)).secret_if(argument.is_secret()))
        }
        _ => unknown_or("Fn::Cidr", argument, "takes a list of an address block, a count and a number of bits"),
    }
}

pub(super) fn length(argument: &Value) -> Result<Value, String> {
    match fixed_items(argument) {
        Some(items) => Ok(Data::Scalar(items.len().to_string().into(), ScalarKind::Number).into()),
        None => unknown_or("Fn::Length", argument, "takes a list"),
    }
}

pub(super) fn to_json_string(argument: &Value) -> Result<Value, String> {
    match argument.to_json() {
        Some(json) if json.is_object() || json.is_array() => {
            derived_text("Fn::ToJsonString", json.to_string(), argument)
        }
        _ => unknown_or("Fn::ToJsonString", argument, "takes a mapping or a list"),
    }
}

/// The items of a list whose length does not depend on an unknown.
fn fixed_items(list: &Value) -> Option<&[Value]> {
    list.as_list().filter(|items| !items.iter().any(Value::may_be_absent))
}

fn texts(list: &Value) -> Option<Vec<&str>> {
    list.as_list()?.iter().map(Value::as_text).collect()
}

fn derived_text(function: &str, text: String, argument: &Value) -> Result<Value, String> {
    text::check_length(text.len()).map_err(|message| format!("{function} {message}"))?;
    Ok(Value::from(text).secret_if(argument.is_secret()))
}

/// The result of a function that cannot use its argument: unknown if part of the argument is, and otherwise an error
/// that gives the `usage`.
fn unknown_or(function: &str, argument: &Value, usage: &str) -> Result<Value, String> {
    if argument.is_known() {
        return Err(format!("{function} {usage}"));
    }
    let arguments = argument.as_list().unwrap_or(std::slice::from_ref(argument));
    Ok(Value::from(Unknown::call(function, arguments, None)).secret_if(argument.is_secret()))
}
