//! The spelling of new scalars.

use std::fmt::Write;

use crate::{Format, Scalar, ScalarKind};

/// Whether `text` reads as itself without quotes, anywhere in YAML and in any parser.
pub(super) fn is_plain(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || " -./:_".contains(c))
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !matches!(text, "y" | "Y" | "n" | "N")
        && Scalar::plain(text).is_some_and(|scalar| scalar.kind() == ScalarKind::Text)
}

pub(super) fn spell(text: &str, kind: ScalarKind, format: Format) -> String {
    let is_bare = match (kind, format) {
        (ScalarKind::Text, Format::Json) => false,
        (ScalarKind::Text, Format::Yaml) => is_plain(text),
        _ => true,
    };
    if is_bare { text.to_owned() } else { quote(text) }
}

/// The token for `new`, in the quotes of `token`, which spells `old`.
pub(super) fn respell(token: &str, old: &str, new: &str) -> Option<String> {
    let quote = ["\"", "'", ""].into_iter().find(|quote| token == format!("{quote}{old}{quote}"))?;
    (is_plain(new) && !token.is_empty()).then(|| format!("{quote}{new}{quote}"))
}

/// A string in double quotes, valid in both JSON and YAML.
fn quote(text: &str) -> String {
    let mut quoted = String::new();
    for character in serde_json::Value::from(text).to_string().chars() {
        // JSON allows these as they are, but YAML refuses them or takes them for line breaks.
        if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
        {
            let _infallible = write!(quoted, "\\u{:04x}", u32::from(character));
        } else {
            quoted.push(character);
        }
    }
    quoted
}
