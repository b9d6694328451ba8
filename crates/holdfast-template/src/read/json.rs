//! JSON with positions and the source text of numbers, neither of which `serde_json` keeps.

use std::borrow::Cow;

use super::insert_unique;
use super::limits::{self, Size};
use crate::span::Locator;
use crate::syntax::node::{Content, Entries, Style};
use crate::{Entry, Error, ErrorKind, Node, Scalar, Span};

pub(super) fn read(text: &str) -> Result<Node, Error> {
    let mut reader = Reader { text, at: 0, locator: Locator::new(text), size: Size::default() };
    let root = reader.node(1)?;
    match reader.peek() {
        None => Ok(root),
        Some(_) => Err(reader.expected("the end of the file")),
    }
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    locator: Locator<'a>,
    size: Size,
}

impl<'a> Reader<'a> {
    fn node(&mut self, depth: usize) -> Result<Node, Error> {
        let first = self.peek();
        let span = self.here();
        self.size.grow(Size::node(0), span)?;
        let content = match first {
            Some(b'{') => limits::check_depth(depth, span).and_then(|()| self.object(depth))?,
            Some(b'[') => limits::check_depth(depth, span).and_then(|()| self.array(depth))?,
            Some(b'"') => Content::Scalar(Scalar::string(&self.string()?, true)),
            _ => self.word()?,
        };
        Ok(Node::new(Span { end: self.at, ..span }, content, Style::Flow))
    }

    fn object(&mut self, depth: usize) -> Result<Content, Error> {
        let mut entries = Entries::new();
        self.separated(b'}', |reader| {
            if reader.peek() != Some(b'"') {
                return Err(reader.expected("a key in double quotes"));
            }
            let start = reader.here();
            reader.size.grow(Size::node(0), start)?;
            let key = reader.string()?.into();
            let key_span = Span { end: reader.at, ..start };
            if !reader.eat(b':') {
                return Err(reader.expected("':'"));
            }
            insert_unique(&mut entries, Entry { key, key_span, value: reader.node(depth + 1)? })
        })?;
        Ok(Content::Map(entries.into()))
    }

    fn array(&mut self, depth: usize) -> Result<Content, Error> {
        let mut items = Vec::new();
        self.separated(b']', |reader| reader.node(depth + 1).map(|item| items.push(item)))?;
        Ok(Content::List(items.into()))
    }

    /// Reads from an opening bracket to `close`.
    fn separated(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        self.at += 1;
        if self.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if self.eat(close) {
                return Ok(());
            }
            if !self.eat(b',') {
                return Err(self.expected(&format!("',' or '{}'", char::from(close))));
            }
        }
    }

    fn string(&mut self) -> Result<Cow<'a, str>, Error> {
        let rest = &self.text[self.at..];
        let mut end = 1;
        loop {
            match rest.as_bytes().get(end) {
                Some(b'"') => break,
                Some(b'\\') => end += 2,
                Some(b'\n') | None => return Err(self.expected("this string to end on its line")),
                Some(_) => end += 1,
            }
        }
        let text = match &rest[1..end] {
            verbatim if !verbatim.contains('\\') => verbatim.into(),
            _ => serde_json::from_str::<String>(&rest[..=end].replace('\t', "\\t"))
                .map_err(|_| self.expected("valid escapes in this string"))?
                .into(),
        };
        self.at += end + 1;
        Ok(text)
    }

    fn word(&mut self) -> Result<Content, Error> {
        let mut words = self.text[self.at..].split(|c: char| !c.is_ascii_alphanumeric() && !"+-.".contains(c));
        let word = words.next().unwrap_or_default();
        let scalar = match word {
            "null" | "true" | "false" => Scalar::plain(word),
            _ => Some(Scalar::json_number(word).ok_or_else(|| self.expected("a value"))?),
        };
        self.at += word.len();
        Ok(scalar.map_or(Content::Null, Content::Scalar))
    }

    /// Skips white space, and shows the byte after it.
    fn peek(&mut self) -> Option<u8> {
        let rest = self.text[self.at..].trim_ascii_start();
        self.at = self.text.len() - rest.len();
        rest.bytes().next()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn here(&mut self) -> Span {
        self.locator.span(self.at..self.at)
    }

    fn expected(&mut self, what: &str) -> Error {
        let span = self.here();
        ErrorKind::Syntax.at(span, format!("invalid JSON at column {}: expected {what}", span.column))
    }
}
