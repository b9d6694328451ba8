//! From text to a tree of nodes.

mod encoding;
mod json;
pub(crate) mod limits;
mod yaml;
pub(crate) mod yaml_extent;

pub use encoding::decode;
pub use limits::{MAX_BYTES, MAX_DEPTH, MAX_NODES, Size};

use crate::syntax::node::Entries;
use crate::{Entry, Error, ErrorKind, Node};

/// The language that a template is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// YAML, with or without short forms.
    Yaml,
    /// JSON.
    Json,
}

impl Format {
    /// The format that a document's first characters suggest.
    /// Faulty JSON, such as with a trailing comma, must be an error and not pass as YAML.
    fn of(text: &str) -> Self {
        match text.trim_start().strip_prefix('{') {
            Some(rest) if rest.trim_start().starts_with(['"', '}']) => Self::Json,
            _ => Self::Yaml,
        }
    }
}

/// The text without its byte order mark.
/// Line numbers count line feeds, so a file with only carriage returns is converted.
pub(crate) fn normalised(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}');
    if text.contains('\n') { text.to_owned() } else { text.replace('\r', "\n") }
}

pub(crate) fn document(text: &str) -> Result<(Node, Format), Error> {
    limits::check_length(text.len())?;
    if Format::of(text) == Format::Json {
        match json::read(text) {
            Err(error) if stops_at_yaml(text, &error) => {}
            read => return Ok((read?, Format::Json)),
        }
    }
    Ok((yaml::read(text)?, Format::Yaml))
}

/// Whether the JSON reader stopped at YAML syntax.
/// YAML in flow style looks like JSON until its first short form, anchor, alias or comment.
fn stops_at_yaml(text: &str, error: &Error) -> bool {
    let rest = error.span.and_then(|span| text.get(span.range().start..));
    error.kind == ErrorKind::Syntax && rest.is_some_and(|rest| rest.starts_with(['!', '&', '*', '#']))
}

pub(crate) fn insert_unique(entries: &mut Entries, entry: Entry) -> Result<(), Error> {
    let span = entry.key_span;
    entries.insert(entry.key.clone(), entry).map_or(Ok(()), |first| {
        let message = format!("duplicate key {:?}, first used on line {}", first.key, first.key_span.line);
        Err(ErrorKind::DuplicateKey.at(span, message))
    })
}
