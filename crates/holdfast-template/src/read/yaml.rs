//! YAML, from the parser's events: short forms, anchors, aliases and merge keys.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use saphyr_parser::{Event, Parser, ScalarStyle, StrInput, Tag};

use super::insert_unique;
use super::limits::{self, Size};
use super::yaml_extent::{ByteOffsets, property_end, scalar_end, skip_properties, skip_trivia};
use crate::span::Locator;
use crate::syntax::node::{Content, Entries, Style};
use crate::{Entry, Error, ErrorKind, Node, Scalar, Span};

pub(super) fn read(text: &str) -> Result<Node, Error> {
    limits::check_yaml_lookahead(text)?;
    let mut reader = Reader {
        text,
        parser: Parser::new_from_str(text),
        offsets: ByteOffsets::new(text),
        locator: Locator::new(text),
        anchors: HashMap::new(),
        size: Size::default(),
        deepest: 0,
        read_to: 0,
    };
    let mut root = None;
    loop {
        match reader.next()? {
            (Event::StreamEnd, _) => return root.ok_or_else(|| ErrorKind::Structure.of_file("the file is empty")),
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (event, range) => match reader.node(event, range, 1)? {
                empty if empty.is_null() => {}
                second if root.is_some() => {
                    return Err(ErrorKind::Syntax.at(second.span, "a template is one YAML document; this is a second"));
                }
                first => root = Some(first),
            },
        }
    }
}

struct Reader<'a> {
    text: &'a str,
    parser: Parser<'a, StrInput<'a>>,
    offsets: ByteOffsets<'a>,
    locator: Locator<'a>,
    anchors: HashMap<usize, Anchored>,
    size: Size,
    /// The deepest level reached inside the node being read.
    deepest: usize,
    /// The end of the last token read.
    read_to: usize,
}

/// What an alias adds to the template.
struct Anchored {
    node: Node,
    size: Size,
    levels: usize,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Range<usize>), Error> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => {
                Ok((event, self.offsets.of(span.start.index())..self.offsets.of(span.end.index())))
            }
            Some(Err(error)) => {
                let at = self.offsets.of(error.marker().index());
                let span = self.locator.span(at..at);
                Err(match error.info() {
                    // The parser looks ahead through brackets, so it may reach its own limit before ours.
                    "recursion limit exceeded" => limits::too_deep(span),
                    cause => ErrorKind::Syntax.at(span, format!("invalid YAML at column {}: {cause}", span.column)),
                })
            }
            None => Err(ErrorKind::Syntax.of_file("invalid YAML: the file ends too early")),
        }
    }

    fn node(&mut self, event: Event<'a>, range: Range<usize>, depth: usize) -> Result<Node, Error> {
        let (anchor, tag) = match &event {
            Event::Alias(anchor) => return self.alias(*anchor, range, depth),
            Event::Scalar(_, _, anchor, tag) | Event::SequenceStart(anchor, tag) | Event::MappingStart(anchor, tag) => {
                (*anchor, tag.clone())
            }
            _ => return Err(ErrorKind::Syntax.at(self.locator.span(range), "invalid YAML: expected a value")),
        };
        let function = tag.as_deref().and_then(function_name);
        let properties = usize::from(anchor != 0) + usize::from(tag.is_some());
        let whole = self.locator.span(range.clone());
        let start = skip_properties(self.text, range.start, properties);
        let (size_before, deepest_outside) = (self.size, std::mem::replace(&mut self.deepest, depth - 1));
        let inner_depth = depth + usize::from(function.is_some());

        let mut node = match event {
            Event::Scalar(text, ScalarStyle::Plain, ..) if text.is_empty() => {
                self.empty(if properties == 0 { self.after_indicator() } else { range.end }, tag.is_some())?
            }
            Event::Scalar(text, style, ..) => {
                let is_string = function.is_some() || tag.as_deref().is_some_and(|tag| tag.suffix == "str");
                self.scalar(&text, style, is_string, start.min(range.end)..range.end)?
            }
            Event::SequenceStart(..) if properties == 0 && self.style(start, range.end) == Style::Block => {
                self.sequence(self.first_dash(start), Style::Block, inner_depth)?
            }
            Event::SequenceStart(..) => self.sequence(start, self.style(start, range.end), inner_depth)?,
            _ => self.mapping(start, self.style(start, range.end), inner_depth)?,
        };
        if properties > 0 {
            let whole = Span { end: node.span.end.max(whole.start), ..whole };
            node = match function {
                Some(name) => call(name, Span { end: property_end(self.text, whole.start), ..whole }, node, whole),
                None => Node { span: whole, ..node },
            };
        }
        if anchor != 0 {
            let (size, levels) = (self.size.since(size_before), self.deepest.max(inner_depth - 1) + 1 - depth);
            self.anchors.insert(anchor, Anchored { node: node.clone(), size, levels });
        }
        self.deepest = self.deepest.max(inner_depth - 1).max(deepest_outside);
        Ok(node)
    }

    fn alias(&mut self, anchor: usize, range: Range<usize>, depth: usize) -> Result<Node, Error> {
        let span = self.locator.span(range);
        let anchored = self.anchors.get(&anchor);
        let anchored = anchored.ok_or_else(|| ErrorKind::Syntax.at(span, "this alias is inside its own anchor"))?;
        self.size.grow(anchored.size, span)?;
        self.deepest = self.deepest.max(depth - 1 + anchored.levels);
        limits::check_depth(self.deepest, span)?;
        self.read_to = span.end;
        Ok(Node::new(span, anchored.node.content.clone(), Style::Alias))
    }

    /// A value that was left out is null, but a bare `!GetAZs` has the empty string as its argument.
    fn empty(&mut self, at: usize, is_tagged: bool) -> Result<Node, Error> {
        let content = if is_tagged { Content::Scalar(Scalar::string("", false)) } else { Content::Null };
        self.leaf(content, at..at)
    }

    fn scalar(&mut self, text: &str, style: ScalarStyle, is_string: bool, range: Range<usize>) -> Result<Node, Error> {
        let scalar = match style {
            ScalarStyle::Plain if !is_string => Scalar::plain(text),
            _ => Some(Scalar::string(text, style != ScalarStyle::Plain)),
        };
        let end = scalar_end(self.text, range.start, range.end, style);
        self.leaf(scalar.map_or(Content::Null, Content::Scalar), range.start..end)
    }

    fn leaf(&mut self, content: Content, range: Range<usize>) -> Result<Node, Error> {
        let node = Node::new(self.locator.span(range), content, Style::Flow);
        self.size.grow(Size::node(node.as_text().map_or(0, str::len)), node.span)?;
        self.read_to = node.span.end;
        Ok(node)
    }

    fn sequence(&mut self, start: usize, style: Style, depth: usize) -> Result<Node, Error> {
        let span = self.open(start, depth)?;
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, end) => return Ok(self.close(span, end, style, Content::List(items.into()))),
                (event, range) => {
                    let item = self.node(event, range, depth + 1)?;
                    let is_pair = (style, item.style) == (Style::Flow, Style::Block);
                    items.push(if is_pair { Node { style: Style::Pair, ..item } } else { item });
                }
            }
        }
    }

    fn mapping(&mut self, start: usize, style: Style, depth: usize) -> Result<Node, Error> {
        let span = self.open(start, depth)?;
        let mut entries = Entries::new();
        loop {
            let key = match self.next()? {
                (Event::MappingEnd, end) => {
                    let merge = self.merge(&mut entries)?;
                    return Ok(Node { merge, ..self.close(span, end, style, Content::Map(entries.into())) });
                }
                (event, range) => self.node(event, range, depth + 1)?,
            };
            let name = match &key.content {
                Content::Scalar(scalar) => scalar.written(),
                // IAM has a condition operator named `Null`.
                Content::Null => &self.text[key.span.range()],
                _ => {
                    return Err(
                        ErrorKind::Syntax.at(key.span, "a key must be a string; quote text that starts with { or [")
                    );
                }
            };
            let (event, range) = self.next()?;
            let value = self.node(event, range, depth + 1)?;
            insert_unique(&mut entries, Entry { key: name.into(), key_span: key.span, value })?;
        }
    }

    /// Resolves and returns the `<<` entry.
    /// A mapping's own keys win over merged ones, and earlier sources over later ones.
    fn merge(&self, entries: &mut Entries) -> Result<Option<Arc<Entry>>, Error> {
        let is_merge_key = entries.get("<<").is_some_and(|entry| &self.text[entry.key_span.range()] == "<<");
        let Some(merge) = is_merge_key.then(|| entries.shift_remove("<<")).flatten() else { return Ok(None) };
        for source in merge.value.one_or_many() {
            let source = source
                .as_map()
                .ok_or_else(|| ErrorKind::Syntax.at(source.span, "only mappings can be merged with <<"))?;
            for (key, entry) in source {
                entries.entry(key.clone()).or_insert_with(|| entry.clone());
            }
        }
        Ok(Some(merge.into()))
    }

    fn open(&mut self, start: usize, depth: usize) -> Result<Span, Error> {
        let span = self.locator.span(start..start);
        limits::check_depth(depth, span)?;
        self.size.grow(Size::node(0), span)?;
        self.deepest = self.deepest.max(depth);
        self.read_to = start;
        Ok(span)
    }

    fn close(&mut self, span: Span, end: Range<usize>, style: Style, content: Content) -> Node {
        if style == Style::Flow && self.text[end.start..].starts_with([']', '}']) {
            self.read_to = end.start + 1;
        }
        Node::new(Span { end: self.read_to.max(span.start), ..span }, content, style)
    }

    fn style(&self, start: usize, end: usize) -> Style {
        if end > start && self.text[start..].starts_with(['[', '{']) { Style::Flow } else { Style::Block }
    }

    /// The offset of a block list's first dash.
    /// If the list is not indented under its key, the parser reports a start after that dash.
    fn first_dash(&self, reported: usize) -> usize {
        let after_key = skip_trivia(self.text, self.read_to);
        let dash =
            if self.text[after_key..].starts_with(':') { skip_trivia(self.text, after_key + 1) } else { reported };
        dash.min(reported)
    }

    /// The offset after the `:` or `-` that introduces a value that was left out.
    fn after_indicator(&self) -> usize {
        let next = skip_trivia(self.text, self.read_to);
        if self.text[next..].starts_with([':', '-']) { next + 1 } else { self.read_to }
    }
}

fn function_name(tag: &Tag) -> Option<Arc<str>> {
    match (&*tag.handle, &*tag.suffix) {
        ("!", name @ ("Ref" | "Condition")) => Some(name.into()),
        ("!", name) if !name.is_empty() => Some(format!("Fn::{name}").into()),
        _ => None,
    }
}

/// The long form of a short one.
fn call(name: Arc<str>, key_span: Span, mut argument: Node, span: Span) -> Node {
    if &*name == "Fn::GetAtt"
        && let Some((resource, attribute)) = argument.as_text().and_then(|text| text.split_once('.'))
    {
        let part = |text| Node { content: Content::Scalar(Scalar::string(text, false)), ..argument.clone() };
        argument.content = Content::List([part(resource), part(attribute)].into());
    }
    let entries = Entries::from([(name.clone(), Entry { key: name, key_span, value: argument })]);
    Node::new(span, Content::Map(entries.into()), Style::Tag)
}
