//! From bytes to text.

use std::borrow::Cow;

use super::limits;
use crate::span::Locator;
use crate::{Error, ErrorKind};

/// The text of a file in UTF-8 or UTF-16, without its byte order mark.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    limits::check_length(bytes.len())?;
    match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] => utf8(rest),
        // YAML and JSON start with an ASCII character, half of which is zero in UTF-16.
        [1..=0x7F, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=0x7F, ..] => utf16(bytes, u16::from_be_bytes),
        _ => utf8(bytes),
    }
}

fn utf8(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    str::from_utf8(bytes)
        .map(Cow::from)
        .map_err(|error| invalid_after(&String::from_utf8_lossy(&bytes[..error.valid_up_to()])))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>, Error> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(character.map_err(|_| invalid_after(&text))?);
    }
    if odd_byte.is_empty() { Ok(text.into()) } else { Err(invalid_after(&text)) }
}

fn invalid_after(valid: &str) -> Error {
    let span = Locator::new(valid).span(valid.len()..valid.len());
    ErrorKind::Encoding.at(span, "the file is neither UTF-8 nor UTF-16; save it as UTF-8")
}
