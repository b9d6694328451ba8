//! `Fn::FindInMap`.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use super::invalid;
use super::scope::Scope;
use crate::{Cause, Error, Node, Unknown, Value};

/// The names of a mapping and its two keys, as far as they are known.
type Pattern = [Option<String>; 3];

/// For each pattern, an unknown that stands for the entries that match it.
/// It is cached because many resources read the same mapping.
#[derive(Debug, Default)]
pub(super) struct Candidates(Mutex<HashMap<Pattern, Value>>);

impl Scope<'_> {
    pub(super) fn find_in_map(&self, call: &Node, argument: &Node) -> Result<Value, Error> {
        let usage =
            || invalid(call, "Fn::FindInMap takes a list of a mapping's name, two keys, and perhaps a DefaultValue");
        let (keys, default) = match argument.as_list().and_then(<[Node]>::split_first_chunk::<3>) {
            Some((keys, [])) => (keys, None),
            Some((keys, [options])) => (keys, Some(options.get("DefaultValue").ok_or_else(usage)?)),
            _ => return Err(usage()),
        };
        let keys = [self.value(&keys[0])?, self.value(&keys[1])?, self.value(&keys[2])?];
        if keys.iter().any(|key| key.as_text().is_none() && key.as_unknown().is_none()) {
            return Err(usage());
        }
        let is_secret = keys.iter().any(Value::is_secret);
        let mappings = self.evaluator.template.root().get("Mappings");

        // Follows the keys while they are known, and stops at a macro, which may supply the rest.
        let mut level = mappings;
        for key in &keys {
            let Some(node) = level else { break };
            level = key.as_text().and_then(|key| node.get(key));
            let from_macro = level.is_none() && node.get("Fn::Transform").is_some();
            if from_macro || key.as_unknown().is_some() {
                let mut arguments = keys.to_vec();
                arguments.push(self.evaluator.candidates.matching(mappings, &keys));
                arguments.extend(default.map(|default| self.value(default)).transpose()?);
                let cause = from_macro.then(|| Cause::Unevaluated("Fn::Transform".to_owned()));
                let mut unknown = Value::from(Unknown::abridged_call("Fn::FindInMap", &arguments, keys.len(), cause));
                if let Some(default) = arguments.get(keys.len() + 1).filter(|default| default.may_be_absent()) {
                    unknown = unless_missing(unknown, default);
                }
                return Ok(unknown.secret_if(is_secret));
            }
        }
        match (level, default) {
            (Some(entry), _) => Ok(Value::from(&entry.to_json()).secret_if(is_secret)),
            (None, Some(default)) => self.value(default),
            (None, None) => Err(invalid(call, format!("Mappings has no entry {}", Value::list(keys)))),
        }
    }
}

/// Wraps an unknown lookup in a choice with its default, so that callers can see that it may end in `AWS::NoValue`.
fn unless_missing(found: Value, default: &Value) -> Value {
    let is_mapped = Unknown::call("IsMapped", std::slice::from_ref(&found), None);
    Unknown::choice("mapped", &is_mapped, [found, default.clone()]).into()
}

impl Candidates {
    /// An unknown that stands for every entry which the lookup may reach.
    /// It changes when one of those entries is edited, and only then.
    fn matching(&self, mappings: Option<&Node>, keys: &[Value; 3]) -> Value {
        let pattern = keys.each_ref().map(|key| key.as_text().map(str::to_owned));
        let mut cache = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let digest = |pattern: &Pattern| {
            let entries = mappings.map_or(Value::ABSENT, |mappings| narrow(mappings, pattern));
            Unknown::abridged_call("Mappings", &[entries], 0, None).into()
        };
        cache.entry(pattern).or_insert_with_key(digest).clone()
    }
}

fn narrow(node: &Node, pattern: &[Option<String>]) -> Value {
    match pattern {
        _ if node.get("Fn::Transform").is_some() => Value::from(&node.to_json()),
        [] => Value::from(&node.to_json()),
        [Some(key), rest @ ..] => node.get(key).map_or(Value::ABSENT, |inner| narrow(inner, rest)),
        [None, rest @ ..] => {
            Value::map(node.entries().map(|entry| (entry.key().to_owned(), narrow(entry.value(), rest))))
        }
    }
}
