//! Keeps text from templates and from AWS as text, wherever it is shown.

use std::fmt::{self, Display, Write};

/// Shows a value on one line of a terminal, with control characters spelled out. Width and alignment apply.
#[derive(Clone, Copy, Debug)]
pub struct Plain<T>(pub T);

/// Shows a value on one line of Markdown, table cells included, where it can form no markup, link or mention.
#[derive(Clone, Copy, Debug)]
pub struct Markdown<T>(pub T);

impl<T: Display> Display for Plain<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown = String::new();
        for character in self.0.to_string().chars() {
            if steers_the_display(character) {
                shown.extend(character.escape_default());
            } else {
                shown.push(character);
            }
        }
        formatter.pad(&shown)
    }
}

impl<T: Display> Display for Markdown<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // GitHub finds mentions and addresses after it has undone escapes, so only a break in the text stops it.
        const BREAK: &str = "<!-- -->";
        let plain = Plain(&self.0).to_string();
        let text = plain.trim_start();
        for (at, character) in text.char_indices() {
            let (before, rest) = text.split_at(at);
            let opens_a_block = match character {
                '-' | '+' | '=' => before.is_empty(),
                '.' | ')' => before.bytes().all(|byte| byte.is_ascii_digit()) && rest[1..].starts_with(' '),
                _ => false,
            };
            if opens_a_block || r"\`*_~[]<>&|#$".contains(character) {
                formatter.write_char('\\')?;
            }
            formatter.write_char(character)?;
            if character == '@' || rest.starts_with("://") || (rest.starts_with("w.") && before.ends_with("ww")) {
                formatter.write_str(BREAK)?;
            }
        }
        Ok(())
    }
}

/// Escapes the control characters that JSON allows in a string. The value is unchanged.
pub(super) fn json(document: &str) -> String {
    let mut escaped = String::with_capacity(document.len());
    for character in document.chars() {
        if character != '\n' && steers_the_display(character) {
            let _ = write!(escaped, "\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Control characters, and Unicode's line separators and marks that reorder text.
fn steers_the_display(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out_and_other_text_is_kept() {
        assert_eq!(Plain("a\u{1b}[31m\r\n\u{202e}é\"").to_string(), r#"a\u{1b}[31m\r\n\u{202e}é""#);
        assert_eq!(format!("{:<4}|", Plain("ab")), "ab  |");
    }

    #[test]
    fn markdown_forms_no_markup() {
        for (text, shown) in [
            ("a|b\n<img> [x](y) `z`", r"a\|b\\n\<img\> \[x\](y) \`z\`"),
            ("    - item", r"\- item"),
            ("1. item", r"1\. item"),
            ("@team https://a www.b", "@<!-- -->team https:<!-- -->//a www<!-- -->.b"),
            ("8.0.mysql_aurora.3.10.0 db-1", r"8.0.mysql\_aurora.3.10.0 db-1"),
        ] {
            assert_eq!(Markdown(text).to_string(), shown);
        }
    }

    #[test]
    fn json_keeps_its_value() {
        let value = serde_json::json!({ "name": "a\u{7f}\u{9b}\u{202e}\n" });
        let escaped = json(&format!("{value:#}"));
        assert!(escaped.is_ascii());
        assert_eq!(serde_json::from_str::<serde_json::Value>(&escaped).unwrap(), value);
    }
}
