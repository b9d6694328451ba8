//! `GetTemplate` turns each character outside ASCII into `?`. That can make valid YAML invalid, and equal values differ.

use std::ops::RangeInclusive;

use holdfast_template::{Error, Inputs, MASK, Template};
use serde_json::Value as Json;

/// Stands for a character that may have been lost. Unlike `?`, it means nothing to YAML.
const LOST: char = char::REPLACEMENT_CHARACTER;
/// Characters that Unicode gives no meaning.
const PRIVATE_USE: RangeInclusive<char> = '\u{f0000}'..='\u{ffffd}';

/// Reads a template as `GetTemplate` returns it. Each `?` becomes U+FFFD, since it may have been any character.
pub fn parse_returned(text: &str) -> Result<Template, Error> {
    // Keys that differed only outside ASCII have become duplicates, until each lost character has a stand-in of its own.
    let distinct = || {
        let mut stand_ins = PRIVATE_USE.cycle();
        text.chars().map(|it| if it == '?' { stand_ins.next().unwrap_or(LOST) } else { it }).collect::<String>()
    };
    Template::parse(&text.replace('?', &LOST.to_string()))
        .or_else(|_| Template::parse(&distinct()))
        .or_else(|_| Template::parse(text))
}

fn is_doubtful(text: &str) -> bool {
    !text.is_ascii() || text.contains('?')
}

/// Makes each parameter unknown whose value cannot be compared with what is left of the template's text.
pub fn without_doubtful_parameters(inputs: &Inputs) -> Inputs {
    let mut known = inputs.clone();
    for (name, _) in inputs.parameters.iter().chain(&inputs.resolved).filter(|(_, value)| is_doubtful(value)) {
        known.resolved.remove(name);
        known.parameters.insert(name.clone(), MASK.to_owned());
        known.secrets.insert(name.clone());
    }
    known
}

/// Puts null, which stands for unknown, wherever a character may have been lost.
pub(super) fn without_doubtful_text(value: Json) -> Json {
    match value {
        Json::String(text) if is_doubtful(&text) => Json::Null,
        Json::Object(fields) if fields.keys().any(|key| is_doubtful(key)) => Json::Null,
        Json::Object(fields) => fields.into_iter().map(|(key, field)| (key, without_doubtful_text(field))).collect(),
        Json::Array(items) => items.into_iter().map(without_doubtful_text).collect(),
        certain => certain,
    }
}

#[cfg(test)]
mod tests {
    use holdfast_core::stack::Declared;
    use serde_json::json;

    use super::*;
    use crate::stacks::declared_in;

    const RETURNED: &str = "
Description: ? ? database
Parameters: { Stage: { Type: String } }
Mappings: { Sizes: { ??: { Class: large }, ??: { Class: small } } }
Conditions: { IsLive: !Equals [!Ref Stage, ??] }
Resources:
  Database:
    Type: Custom::RdsCluster
    Condition: IsLive
    Properties: { Engine: aurora-mysql, DatabaseName: caf?, Options: { ?: a } }
";

    fn database(stage: &str) -> Option<Declared> {
        let declarations = declared_in(&parse_returned(RETURNED).unwrap(), &Inputs::new([("Stage", stage)]));
        declarations.get("Database").unwrap().cloned()
    }

    #[test]
    fn a_condition_on_lost_text_is_undecided() {
        assert!(database("本番").unwrap().may_be_absent);
        assert!(database("??").unwrap().may_be_absent);
        assert!(database("test").is_none());
    }

    #[test]
    fn lost_text_is_no_literal() {
        let literals = json!({ "Engine": "aurora-mysql", "DatabaseName": null, "Options": null });
        assert_eq!(database("本番").unwrap().literals, literals);
    }
}
