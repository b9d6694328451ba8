//! From a template's nodes and text to a draft that holds both.

use super::layout::{Anchor, ChildLayout, Form, Frame, Layout};
use super::{Body, Child, Draft, Role};
use crate::read::yaml_extent::{property_end, skip_trivia};
use crate::syntax::node::{Content, Style};
use crate::{Entry, Node, Template};

pub(super) fn document(template: &Template) -> Draft {
    let mut capture = Capture { text: template.source(), at: 0 };
    let mut root = capture.value(template.written(), None);
    if let Some(Layout { form: Form::Collection(frame), .. }) = &mut root.layout {
        frame.closing += &capture.take_to(template.source().len());
    }
    root
}

/// `A.B` for the list `[A, B]`.
pub(super) fn dotted(path: &Node) -> Option<String> {
    let [resource, attribute] = path.as_list()? else { return None };
    Some(format!("{}.{}", resource.as_text()?, attribute.as_text()?))
}

/// The argument of `!GetAtt A.B`, which is one token although it reads as a list.
fn dotted_token(path: &Node) -> Option<String> {
    dotted(path).filter(|_| path.children().all(|part| part.span == path.span))
}

/// Walks the text from start to end, handing each byte to exactly one layout.
struct Capture<'t> {
    text: &'t str,
    at: usize,
}

impl Capture<'_> {
    fn take_to(&mut self, end: usize) -> String {
        let taken = self.text.get(self.at..end).unwrap_or_default();
        self.at += taken.len();
        taken.to_owned()
    }

    /// `outer` is the indentation of the collection that holds `node`.
    fn value(&mut self, node: &Node, outer: Option<&str>) -> Draft {
        let (anchor, properties_end) = self.properties(node);
        let content_start =
            properties_end.map_or(node.span.start, |end| skip_trivia(self.text, end).min(node.span.end));
        let (opening, body, form) = match node.style {
            Style::Alias => {
                let opening = self.take_to(node.span.start);
                (opening, meaning(node).body, Form::Alias(self.take_to(node.span.end).split_off(1)))
            }
            Style::Tag => {
                let opening = self.take_to(properties_end.unwrap_or(self.at));
                let arguments =
                    node.entries().map(|entry| Child { value: self.argument(entry, outer), ..blank(entry.key()) });
                (opening, Body::Map(arguments.collect()), Form::Tag)
            }
            Style::Pair => {
                let opening = self.take_to(node.span.start);
                let (indent, closing) = (outer.unwrap_or_default().to_owned(), String::new());
                let frame = Frame { is_flow: true, indent, inline_lead: Some(String::new()), closing };
                (opening, self.body(node, &frame), Form::Pair(frame))
            }
            Style::Flow | Style::Block if node.children().next().is_none() && node.merge.is_none() => {
                (self.take_to(content_start), meaning(node).body, Form::Token(self.take_to(node.span.end)))
            }
            Style::Flow | Style::Block => {
                let (opening, body, frame) = self.collection(node, properties_end, content_start, outer);
                (opening, body, Form::Collection(frame))
            }
        };
        Draft { body, layout: Some(Layout { opening, anchor, form }) }
    }

    fn argument(&mut self, entry: &Entry, outer: Option<&str>) -> Draft {
        let argument = entry.value();
        match dotted_token(argument) {
            Some(path) => {
                let opening = self.take_to(argument.span.start);
                let form = Form::Token(self.take_to(argument.span.end));
                Draft { layout: Some(Layout { opening, anchor: None, form }), ..Draft::text(path) }
            }
            None => self.value(argument, outer),
        }
    }

    /// The node's anchor, and where its tag and anchor end.
    fn properties(&self, node: &Node) -> (Option<Anchor>, Option<usize>) {
        // Stop at a mapping's first key: an anchor on that key would otherwise be taken for the mapping's own.
        let first_key =
            written_entries(node).first().filter(|_| node.style != Style::Tag).map(|entry| entry.key_span.start);
        let limit = first_key.unwrap_or(node.span.end).min(node.span.end);
        let (mut anchor, mut end, mut at) = (None, None, node.span.start);
        while at < limit && self.text[at..].starts_with(['&', '!']) {
            let after = property_end(self.text, at);
            anchor = self.text[at..after]
                .strip_prefix('&')
                .map(|name| Anchor { name: name.to_owned(), offset: at })
                .or(anchor);
            (end, at) = (Some(after), skip_trivia(self.text, after));
        }
        (anchor, end)
    }

    fn collection(
        &mut self,
        node: &Node,
        properties_end: Option<usize>,
        start: usize,
        outer: Option<&str>,
    ) -> (String, Body, Frame) {
        let is_flow = node.style == Style::Flow;
        let opening_end = match outer {
            _ if is_flow => start + 1,
            // Whatever stands above a document's first key is about the whole document.
            None => start,
            Some(_) => {
                Some(self.line_end(properties_end.unwrap_or(self.at))).filter(|end| *end < start).unwrap_or(self.at)
            }
        };
        let opening = self.take_to(opening_end);
        let first = skip_trivia(self.text, self.at);
        let inline_lead = Some(&self.text[self.at..first]).filter(|lead| !lead.contains('\n')).map(str::to_owned);
        let before_first = || self.text[..first].rsplit('\n').next().unwrap_or_default();
        let indent = match (&inline_lead, is_flow) {
            (Some(_), true) => outer.unwrap_or_default().to_owned(),
            (Some(_), false) => " ".repeat(before_first().chars().count()),
            (None, _) => before_first().to_owned(),
        };
        let mut frame = Frame { is_flow, indent, inline_lead, closing: String::new() };

        let body = self.body(node, &frame);
        frame.closing = match outer {
            _ if is_flow => self.take_to(node.span.end),
            Some(outer) if frame.indent.len() > outer.len() => self.take_to(self.end_of_comments(&frame.indent)),
            _ => String::new(),
        };
        (opening, body, frame)
    }

    fn body(&mut self, node: &Node, frame: &Frame) -> Body {
        let entries = written_entries(node);
        let values: Vec<_> = match node.as_list() {
            Some(items) => items.iter().map(|item| (None, item)).collect(),
            None => entries.iter().map(|entry| (Some(*entry), entry.value())).collect(),
        };
        let mut children = Vec::with_capacity(values.len());
        for (index, &(entry, value)) in values.iter().enumerate() {
            let mut child = self.child(entry, value, frame, index + 1 == values.len());
            if node.merge.as_deref().zip(entry).is_some_and(|(merge, entry)| std::ptr::eq(merge, entry)) {
                child.role = Role::Merge;
            }
            children.push(child);
        }
        let merged = node.entries().filter(|entry| is_merged(node, entry));
        children.extend(
            merged.map(|entry| Child { role: Role::Merged, ..Child::entry(entry.key(), meaning(entry.value())) }),
        );
        if node.is_map() { Body::Map(children) } else { Body::List(children) }
    }

    fn child(&mut self, entry: Option<&Entry>, value: &Node, frame: &Frame, is_last: bool) -> Child {
        let lead = self.take_to(skip_trivia(self.text, self.at));
        let head = self.take_to(match entry {
            Some(entry) => self.after(entry.key_span.end, ':').unwrap_or(entry.key_span.end),
            None if frame.is_flow => self.at,
            None => self.after(self.at, '-').unwrap_or(self.at),
        });
        let value = self.value(value, Some(&frame.indent));
        let tail = match self.after(self.at, ',') {
            _ if !frame.is_flow => self.take_to(self.line_end(self.at)),
            Some(end) if !is_last => self.take_to(end).trim_end_matches(',').to_owned(),
            _ => String::new(),
        };
        let layout = ChildLayout { lead, head, tail, is_flow: frame.is_flow, indent: frame.indent.clone() };
        Child { value, layout: Some(layout), ..blank(entry.map_or("", Entry::key)) }
    }

    /// The offset after `mark`, if that is the next token from `at`.
    fn after(&self, at: usize, mark: char) -> Option<usize> {
        let next = skip_trivia(self.text, at);
        self.text[next..].starts_with(mark).then_some(next + 1)
    }

    fn line_end(&self, at: usize) -> usize {
        self.text[at..].find(['\r', '\n']).map_or(self.text.len(), |length| at + length)
    }

    /// The end of the comment lines that follow and are indented by at least `indent`.
    fn end_of_comments(&self, indent: &str) -> usize {
        let mut end = self.at;
        loop {
            let rest = self.text[end..].trim_ascii_start();
            let next = self.text.len() - rest.len();
            if !rest.starts_with('#') || !self.text[end..next].ends_with(indent) {
                return end;
            }
            end = self.line_end(next);
        }
    }
}

fn blank(key: &str) -> Child {
    Child::entry(key, Draft::new(Body::Null))
}

/// Whether `<<` supplied this entry, so that its text is in another mapping.
fn is_merged(node: &Node, entry: &Entry) -> bool {
    let supplies = |source: &Node| source.entry(entry.key()).is_some_and(|theirs| theirs.key_span == entry.key_span);
    node.merge.as_ref().is_some_and(|merge| merge.value().one_or_many().iter().any(supplies))
}

/// The entries that stand in a mapping's own text, `<<` among them.
fn written_entries(node: &Node) -> Vec<&Entry> {
    let mut entries: Vec<_> =
        node.entries().filter(|entry| !is_merged(node, entry)).chain(node.merge.as_deref()).collect();
    entries.sort_by_key(|entry| entry.key_span.start);
    entries
}

/// A draft of what `node` says, without its layout.
fn meaning(node: &Node) -> Draft {
    match &node.content {
        Content::Null => Draft::new(Body::Null),
        Content::Scalar(scalar) => Draft::new(Body::Scalar(scalar.text().to_owned(), scalar.kind())),
        Content::List(_) if let Some(path) = dotted_token(node) => Draft::text(path),
        Content::List(items) => Draft::list(items.iter().map(|item| Child::item(meaning(item)))),
        Content::Map(entries) => {
            Draft::map(entries.values().map(|entry| Child::entry(entry.key(), meaning(entry.value()))))
        }
    }
}
