//! Exact ends of YAML tokens. The parser's own spans count characters, and take in trailing comments.

use saphyr_parser::ScalarStyle;

/// Turns offsets in characters into offsets in bytes, in time proportional to the distance from the last one.
pub(super) struct ByteOffsets<'a> {
    text: &'a str,
    characters: usize,
    bytes: usize,
    is_ascii: bool,
}

impl<'a> ByteOffsets<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, characters: 0, bytes: 0, is_ascii: text.is_ascii() }
    }

    pub(super) fn of(&mut self, characters: usize) -> usize {
        if self.is_ascii {
            return characters.min(self.text.len());
        }
        while self.characters < characters && self.bytes < self.text.len() {
            self.bytes = self.text.ceil_char_boundary(self.bytes + 1);
            self.characters += 1;
        }
        while self.characters > characters {
            self.bytes = self.text.floor_char_boundary(self.bytes - 1);
            self.characters -= 1;
        }
        self.bytes
    }
}

/// The first offset from `at` that is neither white space nor a comment.
pub(crate) fn skip_trivia(text: &str, at: usize) -> usize {
    let mut rest = text[at..].trim_ascii_start();
    while rest.starts_with('#') {
        rest = rest.trim_start_matches(|c| c != '\n' && c != '\r').trim_ascii_start();
    }
    text.len() - rest.len()
}

/// The offset after the tag or anchor at `at`.
pub(crate) fn property_end(text: &str, at: usize) -> usize {
    text[at..].find(|c: char| c.is_ascii_whitespace() || "[]{},".contains(c)).map_or(text.len(), |length| at + length)
}

/// The offset of a node's content, after the `count` tags and anchors that start at `at`.
pub(super) fn skip_properties(text: &str, at: usize, count: usize) -> usize {
    (0..count).fold(at, |at, _| skip_trivia(text, property_end(text, at)))
}

/// The offset after the scalar at `start`, which the parser says ends at `end`.
pub(super) fn scalar_end(text: &str, start: usize, end: usize, style: ScalarStyle) -> usize {
    let bytes = text.as_bytes();
    let quote = match style {
        ScalarStyle::SingleQuoted => b'\'',
        ScalarStyle::DoubleQuoted => b'"',
        _ => return start + text[start..end].trim_ascii_end().len(),
    };
    let mut at = start + 1;
    while at < end {
        match (bytes[at], bytes.get(at + 1)) {
            (b'\\', _) if quote == b'"' => at += 2,
            (b'\'', Some(b'\'')) if quote == b'\'' => at += 2,
            (byte, _) if byte == quote => return at + 1,
            _ => at += 1,
        }
    }
    end
}
