//! Keeps the values of `NoEcho` parameters out of the report.
//!
//! They reach it through AWS and the provider, which do not know that they are secret. So they are found by their text.

use std::collections::BTreeSet;

use holdfast_template::{MASK, Node, Template};

/// A shorter part would match inside ordinary words, and the gaps in those words would reveal it. It is hidden only
/// where it stands alone as a value.
const SHORTEST_WITHIN_TEXT: usize = 4;

/// Whatever can cut a value into parts: a list's comma, and the delimiter of each `Fn::Split`.
pub(super) fn delimiters<'a>(templates: impl Iterator<Item = &'a Template>) -> BTreeSet<String> {
    let mut found = BTreeSet::from([",".to_owned()]);
    let mut nodes = Vec::from_iter(templates.map(Template::root));
    while let Some(node) = nodes.pop() {
        let delimiter = node.get("Fn::Split").and_then(|split| split.as_list()?.first()).and_then(Node::as_text);
        found.extend(delimiter.filter(|it| !it.is_empty()).map(str::to_owned));
        nodes.extend(node.as_list().into_iter().flatten().chain(node.entries().map(|entry| entry.value())));
    }
    found
}

/// The texts to hide, in lower case, because AWS stores many names that way.
pub(super) struct Mask(BTreeSet<String>);

impl Mask {
    pub(super) fn new(values: impl Iterator<Item = String>, delimiters: &BTreeSet<String>) -> Self {
        let mut parts = BTreeSet::from_iter(values.filter(|value| value != MASK));
        for delimiter in delimiters {
            let pieces = Vec::from_iter(parts.iter().flat_map(|part| part.split(delimiter)).map(str::to_owned));
            parts.extend(pieces);
        }
        // A message may quote a value with escapes, and the timeline cuts a message into lines.
        let spellings = parts.iter().flat_map(|part| {
            let in_json = serde_json::Value::from(part.as_str()).to_string();
            let escaped = [in_json, format!("{part:?}")].map(|quoted| quoted[1..quoted.len() - 1].to_owned());
            part.lines().map(str::to_owned).chain(escaped)
        });
        Self(spellings.map(|it| it.trim().to_ascii_lowercase()).filter(|it| !it.is_empty()).collect())
    }

    pub(super) fn hide(&self, text: &str) -> String {
        let folded = text.to_ascii_lowercase();
        let mut is_hidden = vec![false; text.len()];
        for part in &self.0 {
            for (start, _) in folded.match_indices(part) {
                let end = start + part.len();
                if part.len() >= SHORTEST_WITHIN_TEXT || stands_alone(&text[..start], &text[end..]) {
                    is_hidden[start..end].fill(true);
                }
            }
        }
        let mut shown = String::new();
        for (at, letter) in text.char_indices() {
            if !is_hidden[at] {
                shown.push(letter);
            } else if at == 0 || !is_hidden[at - 1] {
                shown.push_str(MASK);
            }
        }
        shown
    }

    pub(super) fn hide_all<'a>(&self, texts: impl IntoIterator<Item = &'a mut String>) {
        texts.into_iter().for_each(|text| *text = self.hide(text));
    }
}

/// Whether what lies between the two is a whole value: in quotes, after a name, or in a list.
fn stands_alone(before: &str, after: &str) -> bool {
    (before.is_empty() || ["\"", "[", ": ", ", "].iter().any(|opening| before.ends_with(opening)))
        && (after.is_empty() || after.starts_with(['"', ']', '}', ',']))
}
