//! Random documents, written in the many ways that YAML and JSON allow.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

/// The names that generated references point at.
pub(crate) const NAMES: [&str; 3] = ["Old", "Member", "Stage"];

/// A tree of data and intrinsic functions, not all of them called correctly.
pub(crate) fn tree() -> impl Strategy<Value = Value> {
    let texts =
        ["", "a b", "16.10", "no", "x: y", "# not", "it's", "日本語", "a,b]", "one\ntwo\n", "gap\n\n", "${Old}", "0"];
    let leaf = prop_oneof![
        4 => select(texts.to_vec()).prop_map(Value::from),
        1 => select(vec![json!(null), json!(true), json!(1), json!(2.5)]),
        1 => select(NAMES.to_vec()).prop_map(|name| json!({"Ref": name})),
        1 => Just(json!({"Fn::GetAtt": ["Old", "Endpoint.Address"]})),
        1 => select(vec!["${Old}-${Member}", "${!Old} ${Old.Arn}\n${Stage}\n"]).prop_map(|text| json!({"Fn::Sub": text})),
    ];
    leaf.prop_recursive(4, 32, 4, |inner| {
        let functions = ["Join", "Select", "Split", "Sub", "FindInMap", "Cidr", "Equals", "And", "Base64", "Length"];
        let list = || prop::collection::vec(inner.clone(), 0..4);
        prop_oneof![
            2 => list().prop_map(Value::from),
            4 => prop::collection::btree_map("[a-e]", inner.clone(), 0..4).prop_map(Value::from_iter),
            1 => (inner.clone(), inner.clone()).prop_map(|(yes, no)| json!({"Fn::If": ["IsProd", yes, no]})),
            1 => (select(functions.to_vec()), list()).prop_map(|(name, items)| json!({format!("Fn::{name}"): items})),
        ]
    })
}

/// A template that has `data` under `Data`.
pub(crate) fn template_around(data: Value) -> Value {
    json!({
        "Conditions": {"IsProd": {"Fn::Equals": [{"Ref": "Stage"}, "prod"]}},
        "Data": data,
        "Parameters": {"Stage": {"Type": "String"}},
        "Resources": {"Old": {"Type": "A"}, "Member": {"Type": "B"}},
    })
}

/// The choices that decide how a document is written.
pub(crate) fn style() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(any::<u8>(), 64)
}

pub(crate) fn write(document: &Value, style: &[u8]) -> String {
    let mut writer = Writer { choices: style.iter().copied().cycle(), anchors: Vec::new(), comments: 0 };
    let text = match writer.pick(8) {
        0 => document.to_string(),
        1 => format!("{document:#}\n").replace("  ", "\t"),
        _ => format!("{}{}{}", ["# top", "---"][writer.pick(2)], writer.block(document, 0), ["\n", ""][writer.pick(2)]),
    };
    if writer.pick(4) == 0 { text.replace('\n', "\r\n") } else { text }
}

struct Writer<I> {
    choices: I,
    anchors: Vec<Value>,
    comments: usize,
}

impl<I: Iterator<Item = u8>> Writer<I> {
    fn pick(&mut self, options: usize) -> usize {
        usize::from(self.choices.next().unwrap()) % options
    }

    fn comment(&mut self, before: &str) -> String {
        self.comments += 1;
        if self.pick(4) == 0 { format!("{before}# メモ{}.", self.comments) } else { String::new() }
    }

    fn block(&mut self, collection: &Value, indent: usize) -> String {
        let children: Vec<_> = match collection {
            Value::Object(entries) => entries.iter().map(|(key, value)| (format!("{key}:"), value)).collect(),
            _ => collection.as_array().unwrap().iter().map(|item| ("-".to_owned(), item)).collect(),
        };
        let line = format!("\n{}", " ".repeat(indent));
        let child = |(head, value): (String, &Value)| {
            let (gap, comment) = (["", "", "\n"][self.pick(3)], self.comment(&line));
            format!("{gap}{comment}{line}{head}{}", self.value(value, indent, head == "-"))
        };
        children.into_iter().map(child).collect()
    }

    fn value(&mut self, value: &Value, indent: usize, is_item: bool) -> String {
        if let Some(index) = self.anchors.iter().position(|anchored| anchored == value) {
            return format!(" *a{index}{}", self.comment(" "));
        }
        let is_anchored = self.pick(5) == 0;
        let (tag, content) = match short_form(value).filter(|_| self.pick(3) > 0) {
            Some((tag, argument)) => (format!(" {tag}"), argument),
            None => (String::new(), value.clone()),
        };
        let is_collection = content.as_array().is_some_and(|items| !items.is_empty())
            || content.as_object().is_some_and(|entries| !entries.is_empty());
        let text = match (&content, self.pick(4)) {
            (Value::Null, 0) => self.comment(" "),
            (Value::String(text), 0 | 1) if text.ends_with('\n') && !text.ends_with("\n\n") => {
                text.lines().fold(" |".to_owned(), |block, line| format!("{block}\n{}{line}", " ".repeat(indent + 2)))
            }
            (Value::Array(_), 0) if is_collection && !is_item => self.comment(" ") + &self.block(&content, indent),
            (_, 1) if is_collection && is_item && tag.is_empty() && !is_anchored => {
                let block = self.block(&content, indent + 2);
                if block.trim_start().starts_with('#') { block } else { format!(" {}", block.trim_start()) }
            }
            (_, 0..=2) if is_collection => self.comment(" ") + &self.block(&content, indent + 3),
            _ => format!(" {}{}", self.flow(&content, indent), self.comment("  ")),
        };
        if !is_anchored {
            return tag + &text;
        }
        self.anchors.push(value.clone());
        format!(" &a{}{tag}{text}", self.anchors.len() - 1)
    }

    /// In brackets, a mapping of one entry needs no braces.
    fn item(&mut self, value: &Value, indent: usize) -> String {
        match value.as_object().filter(|entries| entries.len() == 1).and_then(|entries| entries.iter().next()) {
            Some((key, value)) if self.pick(2) == 0 => format!("{key}: {}", self.flow(value, indent)),
            _ => self.flow(value, indent),
        }
    }

    fn flow(&mut self, value: &Value, indent: usize) -> String {
        let separator =
            [", ".to_owned(), " ,".to_owned(), format!(",\n{}", " ".repeat(indent + 2))][self.pick(3)].clone();
        match (value, short_form(value)) {
            (_, Some((tag, argument))) if self.pick(2) == 0 => format!("{tag} {}", self.flow(&argument, indent)),
            (Value::Array(items), _) => {
                format!("[{}]", items.iter().map(|item| self.item(item, indent)).collect::<Vec<_>>().join(&separator))
            }
            (Value::Object(entries), _) => {
                let entries = entries.iter().map(|(key, value)| format!("{key}: {}", self.flow(value, indent)));
                format!("{{ {} }}", entries.collect::<Vec<_>>().join(&separator))
            }
            (Value::String(text), _) if NAMES.iter().any(|name| text.starts_with(name)) || text == "日本語" => {
                text.clone()
            }
            (Value::String(text), _) if !text.contains('\n') && self.pick(2) == 0 => {
                format!("'{}'", text.replace('\'', "''"))
            }
            _ => value.to_string(),
        }
    }
}

fn short_form(value: &Value) -> Option<(String, Value)> {
    let (name, argument) = value.as_object()?.iter().next()?;
    match name.strip_prefix("Fn::").or((name == "Ref").then_some("Ref"))? {
        "GetAtt" => Some(("!GetAtt".to_owned(), format!("{}.{}", argument[0].as_str()?, argument[1].as_str()?).into())),
        short => Some((format!("!{short}"), argument.clone())),
    }
}
