//! From bytes to text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::limits;
use crate::span::Locator;
use crate::{Error, ErrorKind};

/// The text of a file in UTF-8 or UTF-16, without its byte order mark.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    limits::check_length(bytes.len())?;
    let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or((unmarked_encoding(bytes), 0));
    let content = &bytes[mark_length..];
    encoding.decode_without_bom_handling_and_without_replacement(content).ok_or_else(|| malformed(encoding, content))
}

/// UTF-16 without a byte order mark must stay readable, and `encoding_rs` does not recognise it.
/// YAML's own rule does: a document starts with an ASCII character, of which one byte is zero in UTF-16.
fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [1..=0x7F, 0, ..] => UTF_16LE,
        [0, 1..=0x7F, ..] => UTF_16BE,
        _ => UTF_8,
    }
}

/// Decodes up to the first malformed byte, so that the error can name its line.
fn malformed(encoding: &'static Encoding, content: &[u8]) -> Error {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let capacity = decoder.max_utf8_buffer_length_without_replacement(content.len());
    let mut valid = String::with_capacity(capacity.unwrap_or_default());
    let _malformed = decoder.decode_to_string_without_replacement(content, &mut valid, true);
    let span = Locator::new(&valid).span(valid.len()..valid.len());
    ErrorKind::Encoding.at(span, "the file is neither UTF-8 nor UTF-16; save it as UTF-8")
}
