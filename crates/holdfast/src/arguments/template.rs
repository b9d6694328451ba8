//! A template that is named by its path.

use std::path::Path;

use holdfast_commands::application;
use holdfast_template::Template;

/// Reads one template, as it is written.
pub fn read_template(path: &Path) -> anyhow::Result<Template> {
    Ok(application::read_template(path)?)
}
