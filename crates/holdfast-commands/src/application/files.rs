//! Templates and included snippets in local files.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use holdfast_template::{MAX_BYTES, Node, Span, Template};

use super::{Error, Reason};

/// Reads one template, as it is written.
pub fn read_template(file: &Path) -> Result<Template, Error> {
    let bytes = read(file)?;
    match Template::from_bytes(&bytes) {
        Ok(template) if !is_rain_source(template.root()) => Ok(template),
        // A directive may stand where a template allows no function, as in `Type: !Rain::Module`.
        Err(source) if !Node::from_bytes(&bytes).is_ok_and(|root| is_rain_source(&root)) => Err(invalid(file, source)),
        _ => Err(Error::Rain(file.into())),
    }
}

/// It stops just past the largest size allowed, so that a huge file is refused at once.
pub(super) fn read(file: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let read = File::open(file).and_then(|it| it.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|source| Error::File { file: file.into(), source })
}

/// The file that a location in the template `holder` names. As with `aws cloudformation package`, a relative path
/// starts beside that template.
pub(crate) fn locate(holder: Option<&Path>, location: &str) -> Result<PathBuf, Reason> {
    let holder = holder.filter(|_| !location.contains("://")).ok_or_else(|| Reason::Remote(location.into()))?;
    let file: PathBuf = holder.with_file_name("").join(location).components().collect();
    if file.is_file() { Ok(file) } else { Err(Reason::Missing(file)) }
}

/// The template with its local includes, and why each other include was not read.
pub(super) fn with_includes(
    template: Template,
    holder: Option<&Path>,
    count: &mut impl FnMut(&Node) -> Result<(), Error>,
) -> Result<(Template, HashMap<Span, Reason>), Error> {
    let (mut snippets, mut reasons) = (HashMap::new(), HashMap::new());
    for include in template.includes() {
        match include.location.as_text().map(|location| (location, locate(holder, location))) {
            Some((location, _)) if snippets.contains_key(location) => {}
            Some((location, Ok(file))) => {
                let snippet = Node::from_bytes(&read(&file)?).map_err(|source| invalid(&file, source))?;
                count(&snippet)?;
                snippets.insert(location, snippet);
            }
            Some((_, Err(reason))) => drop(reasons.insert(include.span, reason)),
            None => drop(reasons.insert(include.span, Reason::UnknownValue)),
        }
    }
    let Some(holder) = holder.filter(|_| !snippets.is_empty()) else { return Ok((template, reasons)) };
    let included = template.with_includes(&|location| snippets.get(location).cloned());
    Ok((included.map_err(|source| invalid(holder, source))?, reasons))
}

fn invalid(file: &Path, source: holdfast_template::Error) -> Error {
    Error::Template { name: file.display().to_string(), source }
}

/// Rain's directives are tags such as `!Rain::Module`, and sections that CloudFormation does not have.
fn is_rain_source(root: &Node) -> bool {
    fn has_directive(node: &Node) -> bool {
        let is_directive = |key: &str| key.trim_start_matches("Fn::").starts_with("Rain::");
        node.entries().any(|entry| is_directive(entry.key()) || has_directive(entry.value()))
            || node.as_list().unwrap_or_default().iter().any(has_directive)
    }
    has_directive(root) || ["Rain", "Modules"].iter().any(|section| root.get(section).is_some())
}
