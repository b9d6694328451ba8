//! Scalars, typed by the rules of YAML 1.1, which CloudFormation follows.

use std::sync::Arc;

/// A string, number or boolean, both as written and as CloudFormation understands it.
#[derive(Clone, Debug)]
pub struct Scalar {
    written: Arc<str>,
    text: Arc<str>,
    kind: ScalarKind,
    quoted: bool,
}

/// The type of a [`Scalar`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarKind {
    /// A string.
    Text,
    /// An integer or a decimal number.
    Number,
    /// `true` or `false`; in YAML also `yes`, `no`, `on` and `off`.
    Bool,
}

impl Scalar {
    pub(crate) fn string(text: &str, quoted: bool) -> Self {
        let text = Arc::<str>::from(text);
        Self { written: Arc::clone(&text), text, kind: ScalarKind::Text, quoted }
    }

    /// An unquoted YAML scalar, or `None` for null.
    pub(crate) fn plain(written: &str) -> Option<Self> {
        let typed = |text: &str, kind| Self { written: written.into(), text: text.into(), kind, quoted: false };
        Some(match written {
            "" | "~" | "null" | "Null" | "NULL" => return None,
            "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => typed("true", ScalarKind::Bool),
            "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => {
                typed("false", ScalarKind::Bool)
            }
            _ => yaml_number(written)
                .map_or_else(|| Self::string(written, false), |text| typed(&text, ScalarKind::Number)),
        })
    }

    /// A JSON number, or `None` if `written` is not one.
    pub(crate) fn json_number(written: &str) -> Option<Self> {
        written.parse::<serde_json::Number>().ok()?;
        let text = if written.contains(['.', 'e', 'E']) { decimal(written)? } else { written.to_owned() };
        Some(Self { written: written.into(), text: text.into(), kind: ScalarKind::Number, quoted: false })
    }

    /// The text that CloudFormation passes on: `16.1` for an unquoted `16.10`, `true` for `yes`.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text in the file, without its quotes and with escapes resolved.
    pub fn written(&self) -> &str {
        &self.written
    }

    /// The scalar's type.
    pub fn kind(&self) -> ScalarKind {
        self.kind
    }

    /// Whether it is in quotes, or a YAML block scalar.
    pub fn is_quoted(&self) -> bool {
        self.quoted
    }

    /// Whether the lack of quotes changes its text, as with `16.10`.
    pub fn is_altered(&self) -> bool {
        self.written != self.text
    }

    pub(crate) fn shared_text(&self) -> Arc<str> {
        Arc::clone(&self.text)
    }
}

fn yaml_number(written: &str) -> Option<String> {
    let unsigned = written.strip_prefix(['-', '+']).unwrap_or(written);
    if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return None;
    }
    let sign = if written.starts_with('-') { "-" } else { "" };
    let digits = unsigned.replace('_', "");
    let integer = |digits: &str, radix| {
        let magnitude = u128::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
        Some(format!("{sign}{magnitude}"))
    };
    match digits.as_bytes() {
        [b'0', b'x', ..] => integer(&digits[2..], 16),
        [b'0', b'b', ..] => integer(&digits[2..], 2),
        // YAML 1.1 wants a sign in an exponent, so `1.5e3` is a string.
        _ if digits.split_once(['e', 'E']).is_some_and(|(_, exponent)| !exponent.starts_with(['-', '+'])) => None,
        _ if digits.contains('.') => decimal(&format!("{sign}{digits}")),
        [b'0', _, ..] => integer(&digits, 8),
        _ => integer(&digits, 10),
    }
}

/// The shortest text of the same number. It keeps the `.0` of `8.0`.
fn decimal(written: &str) -> Option<String> {
    written.parse::<f64>().ok().filter(|number| number.is_finite()).map(|number| format!("{number:?}"))
}

impl ScalarKind {
    pub(crate) fn to_json(self, text: &str) -> serde_json::Value {
        match self {
            Self::Text => text.into(),
            Self::Bool => (text == "true").into(),
            // An integer of more than 64 bits would lose digits as a number.
            Self::Number => match text.parse::<serde_json::Number>() {
                Ok(number) if !number.is_f64() || text.contains(['.', 'e']) => number.into(),
                _ => text.into(),
            },
        }
    }
}
