//! `Fn::ForEach`.

use super::names;
use crate::read::insert_unique;
use crate::read::limits::Size;
use crate::syntax::node::{Content, Entries};
use crate::{Entry, Error, ErrorKind, Evaluator, Node, Scalar};

const USAGE: &str = "Fn::ForEach takes a list of an identifier, a collection and a mapping";

/// Copies a tree, unrolling its loops.
pub(super) struct Expander<'a> {
    evaluator: &'a Evaluator<'a>,
    /// The identifier and the current item of each loop around the node, outermost first.
    bindings: Vec<(String, String)>,
    /// How much has been made. Nested loops multiply, so it is counted as it grows.
    size: Size,
}

impl<'a> Expander<'a> {
    pub(super) fn new(evaluator: &'a Evaluator<'a>) -> Self {
        Self { evaluator, bindings: Vec::new(), size: Size::default() }
    }

    pub(super) fn node(&mut self, node: &Node) -> Result<Node, Error> {
        self.size.grow(Size::node(node.as_text().map_or(0, str::len)), node.span)?;
        let content = match &node.content {
            Content::Null | Content::Scalar(_) => return Ok(node.clone()),
            Content::List(items) => Content::List(items.iter().map(|item| self.node(item)).collect::<Result<_, _>>()?),
            Content::Map(_) => {
                let mut entries = Entries::new();
                self.add_entries(node, &mut entries)?;
                Content::Map(entries.into())
            }
        };
        let copy = node.with(content);
        let item = copy.as_function().filter(|(name, _)| *name == "Ref").and_then(|(_, it)| self.item(it.as_text()?));
        Ok(item.map_or(copy, |item| node.with(Content::Scalar(Scalar::string(item, true)))))
    }

    fn add_entries(&mut self, mapping: &Node, entries: &mut Entries) -> Result<(), Error> {
        for entry in mapping.entries() {
            if entry.key().starts_with("Fn::ForEach::") && self.unroll(entry, entries)? {
                continue;
            }
            let mut key = self.substituted(entry.key(), entry.value())?;
            // Each round of an outer loop leaves its own copy of an inner loop that cannot be unrolled.
            if key.starts_with("Fn::ForEach::") {
                key.extend(self.bindings.iter().map(|(_, item)| format!("::{item}")));
            }
            let value = self.node(entry.value())?;
            let value = self.with_items_in_text(&key, value)?;
            let value = names::spell_out(self.evaluator, &key, value);
            insert_unique(entries, Entry { key: key.into(), key_span: entry.key_span, value })?;
        }
        Ok(())
    }

    /// Adds the loop's entries for each item. Returns false if the items are not known.
    fn unroll(&mut self, call: &Entry, entries: &mut Entries) -> Result<bool, Error> {
        let usage = || ErrorKind::Evaluation.at(call.key_span, USAGE);
        let Some([identifier, collection, body]) = call.value().as_list() else { return Err(usage()) };
        let identifier = identifier.as_text().filter(|_| body.is_map()).ok_or_else(usage)?;
        let collection = self.evaluator.evaluate(&self.node(collection)?)?;
        // Items become logical ids, which every output shows.
        if !collection.is_known() || collection.is_secret() {
            return Ok(false);
        }
        for item in collection.as_list().ok_or_else(usage)? {
            self.size.grow(Size::node(0), call.key_span)?;
            self.bindings.push((identifier.to_owned(), item.as_text().ok_or_else(usage)?.to_owned()));
            self.add_entries(body, entries)?;
            self.bindings.pop();
        }
        Ok(true)
    }

    /// Puts the items into the text of a `Fn::Sub`, and into names. Any other text stays as it is.
    fn with_items_in_text(&mut self, key: &str, value: Node) -> Result<Node, Error> {
        let count = if key == "Fn::Sub" { 1 } else { names::count_under(key) };
        if self.bindings.is_empty() || count == 0 {
            return Ok(value);
        }
        names::map_first(&value, count, |node| match node.as_text() {
            Some(text) => Ok(node.with(Content::Scalar(Scalar::string(&self.substituted(text, node)?, true)))),
            None => Ok(node.clone()),
        })
    }

    /// The text with an item for each `${Identifier}`, and its letters and digits for each `&{Identifier}`.
    fn substituted(&mut self, text: &str, place: &Node) -> Result<String, Error> {
        let mut result = String::new();
        for piece in text.split_inclusive('}') {
            let variable = piece.strip_suffix('}').and_then(|it| it.rsplit_once('{'));
            let before = result.len();
            match variable.and_then(|(lead, name)| Some((lead, self.item(name)?))) {
                Some((lead, item)) if let Some(lead) = lead.strip_suffix('$') => result.extend([lead, item]),
                Some((lead, item)) if let Some(lead) = lead.strip_suffix('&') => {
                    result.extend(lead.chars().chain(item.chars().filter(char::is_ascii_alphanumeric)));
                }
                _ => result.push_str(piece),
            }
            self.size.grow(Size::text(result.len() - before), place.span)?;
        }
        Ok(result)
    }

    fn item(&self, identifier: &str) -> Option<&str> {
        self.bindings.iter().rev().find(|(name, _)| name == identifier).map(|(_, item)| item.as_str())
    }
}
