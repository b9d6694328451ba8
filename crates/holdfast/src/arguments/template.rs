//! A template that is named by its path.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::Context;
use holdfast_template::{MAX_BYTES, Template};

/// Reads a template. It stops just past the largest size allowed, so that a huge file is refused at once.
pub fn read_template(path: &Path) -> anyhow::Result<Template> {
    let read = || {
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        anyhow::Ok(Template::from_bytes(&bytes)?)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}
