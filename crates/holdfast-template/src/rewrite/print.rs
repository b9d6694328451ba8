//! From a draft to text.

use std::collections::{HashMap, HashSet};

use super::layout::{Form, Frame, Layout, shift};
use super::{Body, Child, Draft, Role, tokens};
use crate::syntax::node::Style;
use crate::{Format, Node, ScalarKind, Template};

pub(super) struct Printer<'d> {
    format: Format,
    newline: &'static str,
    /// One level of indentation.
    unit: String,
    uses_short_forms: bool,
    quotes_open_ended_scalars: bool,
    /// What each anchor printed so far stands for.
    anchors: HashMap<&'d str, &'d Draft>,
    printed_anchors: HashSet<usize>,
}

/// Where a value is printed.
#[derive(Clone, Copy)]
struct Place<'a> {
    /// The indentation of the collection that holds it.
    indent: &'a str,
    is_flow: bool,
    is_inline: bool,
    /// Whether it is a list's item.
    is_item: bool,
}

impl<'d> Printer<'d> {
    pub(super) fn new(template: &Template) -> Self {
        let source = template.source();
        let indent_of = |node: Option<&Node>| {
            let key = node?.entries().next()?.key_span();
            source[..key.start].rsplit('\n').next().filter(|before| before.trim().is_empty())
        };
        let (outer, inner) = (indent_of(Some(template.written())), indent_of(template.written().get("Resources")));
        let unit = inner.and_then(|inner| inner.strip_prefix(outer?)).filter(|unit| !unit.is_empty());
        let has_short_form = has(template.written(), &|node| node.style == Style::Tag);
        let has_call = has(template.written(), &|node| node.as_function().is_some());
        Self {
            format: template.format(),
            newline: if source.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r')) { "\r\n" } else { "\n" },
            unit: unit.unwrap_or("  ").to_owned(),
            uses_short_forms: template.format() == Format::Yaml && (has_short_form || !has_call),
            quotes_open_ended_scalars: false,
            anchors: HashMap::new(),
            printed_anchors: HashSet::new(),
        }
    }

    /// Prints `|+` scalars, and block scalars that end the file, in quotes.
    /// Their value depends on the lines after them, which an edit may change.
    pub(super) fn quoting_open_ended_scalars(self) -> Self {
        Self { quotes_open_ended_scalars: true, ..self }
    }

    pub(super) fn document(&mut self, root: &'d Draft) -> String {
        let is_flow = self.format == Format::Json;
        self.value(root, Place { indent: "", is_flow, is_inline: false, is_item: false })
    }

    /// A value as it was written, as far as that still says the right thing.
    fn value(&mut self, draft: &'d Draft, place: Place<'_>) -> String {
        let Some(layout) = &draft.layout else { return self.fresh(draft, place) };
        let content = match (&layout.form, draft.slots()) {
            (Form::Token(token), []) if !(self.quotes_open_ended_scalars && is_open_ended(token, draft)) => {
                token.clone()
            }
            (Form::Alias(name), _) if self.anchors.get(name.as_str()) == Some(&draft) => format!("*{name}"),
            (Form::Tag, [call]) => self.value(&call.value, Place { is_item: false, ..place }),
            (Form::Pair(frame), _) if place.is_flow && place.is_item && to_print(draft).len() == 1 => {
                self.children(draft, frame)
            }
            (Form::Collection(frame), _) if draft.children().next().is_some() => self.children(draft, frame),
            _ => return self.fresh(draft, place),
        };
        self.opening(draft, layout) + &content
    }

    /// The text before a value's content.
    /// A copy is printed without its anchor, since some parsers refuse two anchors of one name.
    fn opening(&mut self, draft: &'d Draft, layout: &'d Layout) -> String {
        match &layout.anchor {
            Some(anchor) if !self.printed_anchors.insert(anchor.offset) => {
                let anchor = format!("&{}", anchor.name);
                layout.opening.replacen(&format!(" {anchor}"), "", 1).replacen(&anchor, "", 1)
            }
            Some(anchor) => {
                self.anchors.insert(&anchor.name, draft);
                layout.opening.clone()
            }
            None => layout.opening.clone(),
        }
    }

    /// A value laid out anew. Its children keep their own layout where they can.
    fn fresh(&mut self, draft: &'d Draft, place: Place<'_>) -> String {
        let space = if place.is_flow && place.is_item { "" } else { " " };
        let text = match &draft.body {
            Body::Null => "null".to_owned(),
            Body::Scalar(text, kind) => tokens::spell(text, *kind, self.format),
            Body::List(items) if items.is_empty() => "[]".to_owned(),
            Body::Map(_) if draft.children().next().is_none() => "{}".to_owned(),
            Body::Map(_) if let Some((name, argument)) = self.as_short_form(draft) => {
                let is_flow = place.is_flow || is_shallow(argument);
                let argument = self.fresh(argument, Place { is_flow, is_item: false, ..place });
                format!("!{}{argument}", name.trim_start_matches("Fn::"))
            }
            Body::List(_) | Body::Map(_) if place.is_flow => self.fresh_flow(draft, place),
            Body::List(_) | Body::Map(_) => {
                let (step, inline_lead) =
                    if place.is_item { ("  ", Some(" ".to_owned())) } else { (&*self.unit, None) };
                let indent = format!("{}{step}", place.indent);
                return self.children(draft, &Frame { is_flow: false, indent, inline_lead, closing: String::new() });
            }
        };
        format!("{space}{text}")
    }

    fn fresh_flow(&mut self, draft: &'d Draft, place: Place<'_>) -> String {
        let is_list = matches!(draft.body, Body::List(_));
        let (open, close, padding) = if is_list { ("[", "]", "") } else { ("{", "}", " ") };
        let is_one_line = place.is_inline
            || self.format == Format::Yaml
            || (is_list || draft.as_call().is_some()) && is_shallow(draft);
        let (inline_lead, closing) = match is_one_line {
            true => (Some(padding.to_owned()), format!("{padding}{close}")),
            false => (None, format!("{}{}{close}", self.newline, place.indent)),
        };
        let indent = format!("{}{}", place.indent, self.unit);
        format!("{open}{}", self.children(draft, &Frame { is_flow: true, indent, inline_lead, closing }))
    }

    /// A node has one tag, so a call whose argument is a call stays in long form.
    fn as_short_form(&self, draft: &'d Draft) -> Option<(&'d str, &'d Draft)> {
        let can_be_tagged = |argument: &Draft| match &argument.body {
            Body::Null | Body::Scalar(_, ScalarKind::Bool | ScalarKind::Number) => false,
            _ => argument.as_call().is_none(),
        };
        draft
            .as_call()
            .filter(|(name, argument)| self.uses_short_forms && tokens::is_plain(name) && can_be_tagged(argument))
    }

    fn children(&mut self, draft: &'d Draft, frame: &Frame) -> String {
        let place = Place {
            indent: &frame.indent,
            is_flow: frame.is_flow,
            is_inline: frame.is_flow && frame.inline_lead.is_some(),
            is_item: matches!(draft.body, Body::List(_)),
        };
        let mut text = String::new();
        for (index, child) in to_print(draft).into_iter().enumerate() {
            if index > 0 && frame.is_flow {
                text.push(',');
            }
            text += &self.lead(child, frame, index == 0);
            for note in child.notes.iter().filter(|_| !frame.is_flow) {
                text.extend([note, self.newline, &frame.indent]);
            }
            text += &self.child(child, place);
        }
        text + &frame.closing
    }

    fn lead(&self, child: &Child, frame: &Frame, is_first: bool) -> String {
        let layout = child.layout.as_ref().filter(|layout| layout.is_flow == frame.is_flow);
        let written = layout.map(|layout| shift(layout.lead.clone(), &layout.indent, &frame.indent));
        match (written, &frame.inline_lead) {
            (Some(lead), _) if lead.contains('#') => lead,
            (_, Some(inline)) if is_first && (child.notes.is_empty() || frame.is_flow) => inline.clone(),
            (Some(lead), _) if lead.contains('\n') => lead,
            (Some(lead), _) if frame.is_flow && !is_first => lead,
            (_, Some(_)) if frame.is_flow => " ".to_owned(),
            _ => format!("{}{}", self.newline, frame.indent),
        }
    }

    fn child(&mut self, child: &'d Child, place: Place<'_>) -> String {
        match child.layout.as_ref().filter(|layout| layout.is_flow == place.is_flow) {
            Some(layout) => {
                let value = self.value(&child.value, Place { indent: &layout.indent, ..place });
                shift(format!("{}{value}{}", layout.head, layout.tail), &layout.indent, place.indent)
            }
            None => {
                let head = match (place.is_item, place.is_flow) {
                    (true, true) => String::new(),
                    (true, false) => "-".to_owned(),
                    (false, _) if child.role == Role::Merge => "<<:".to_owned(),
                    (false, _) => tokens::spell(&child.key, ScalarKind::Text, self.format) + ":",
                };
                head + &self.fresh(&child.value, place)
            }
        }
    }
}

/// The children to print.
/// A `<<` is kept while the mapping still has every key that it supplies. Otherwise the merged entries are written out.
fn to_print(draft: &Draft) -> Vec<&Child> {
    let merge = draft.slots().iter().find(|child| child.role == Role::Merge);
    let sources: Vec<_> = match merge.map(|merge| &merge.value) {
        Some(Draft { body: Body::List(sources), .. }) => sources.iter().map(Child::value).collect(),
        source => source.into_iter().collect(),
    };
    if sources.iter().flat_map(|source| source.children()).any(|supplied| draft.child(&supplied.key).is_none()) {
        return draft.children().collect();
    }
    let is_supplied = |child: &Child| sources.iter().find_map(|source| source.get(&child.key)) == Some(&child.value);
    draft.slots().iter().filter(|child| child.role != Role::Merged || !is_supplied(child)).collect()
}

/// Whether it holds only scalars and calls on scalars, and so reads well on one line.
fn is_shallow(draft: &Draft) -> bool {
    let is_leaf = |draft: &Draft| draft.as_call().map_or(draft, |(_, argument)| argument).slots().is_empty();
    let inner = draft.as_call().map_or(draft, |(_, argument)| argument);
    inner.slots().iter().all(|child| is_leaf(&child.value) && child.comments().is_empty())
}

fn is_open_ended(token: &str, draft: &Draft) -> bool {
    let header = token.split_whitespace().next().unwrap_or_default();
    header.starts_with(['|', '>'])
        && (header.contains('+') || !header.contains('-') && !draft.as_text().is_some_and(|text| text.ends_with('\n')))
}

fn has(node: &Node, test: &impl Fn(&Node) -> bool) -> bool {
    test(node) || node.children().any(|child| has(child, test))
}
