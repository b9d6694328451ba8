//! Whether two values mean the same.

use super::{Property, Shape, policy};
use crate::model::{Value, key};

impl Shape {
    /// Whether `live` is what `wanted` asks for. An object asks only for what it declares and does not switch off.
    ///
    /// `arn` is the resource's own, which a policy may leave unsaid.
    pub(crate) fn is_met(&self, wanted: &Value, live: &Value, arn: &str) -> bool {
        match (self, wanted, live) {
            (Self::Choice(_), Value::Text(a), Value::Text(b)) => a.eq_ignore_ascii_case(b),
            (Self::Formatted(format), Value::Text(a), Value::Text(b)) => a == b || format(b).is_ok_and(|b| *a == b),
            (Self::Key, Value::Text(a), Value::Text(b)) => a == b || key::id_in(b) == a,
            (Self::Policy, Value::Text(a), Value::Text(b)) => policy::same(a, b, arn),
            (Self::Set(item) | Self::OpenSet(item), Value::List(wanted), Value::List(live)) => {
                let has_all = wanted.iter().all(|a| live.iter().any(|b| item.is_met(a, b, arn)));
                let has_no_more = || live.iter().all(|b| wanted.iter().any(|a| item.is_met(a, b, arn)));
                has_all && (matches!(self, Self::OpenSet(_)) || has_no_more())
            }
            (Self::Object(properties), Value::Object(wanted), Value::Object(live)) => {
                let is_off = |switch| wanted.boolean(switch) == Some(false);
                properties.iter().filter(|property| !property.switch.is_some_and(is_off)).all(|property| {
                    wanted.entry(property.key).is_none_or(|value| property.is_met(value, live.entry(property.key), arn))
                })
            }
            _ => wanted == live,
        }
    }
}

impl Property {
    pub(crate) fn is_met(&self, wanted: &Value, live: Option<&Value>, arn: &str) -> bool {
        live.or(self.default.as_ref()).is_some_and(|live| self.shape.is_met(wanted, live, arn))
    }

    /// Whether two declarations ask for the same. Leaving a property out is not the same as declaring its default.
    pub(crate) fn is_declared_alike(&self, a: Option<&Value>, b: Option<&Value>) -> bool {
        match (a, b) {
            (Some(a), Some(b)) => self.shape.is_met(a, b, "") && self.shape.is_met(b, a, ""),
            (None, None) => true,
            _ => false,
        }
    }
}
