//! Where the new templates go.
//!
//! The top-level stack's two are all that lies in the directory itself. Those of nested stacks lie in `nested`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use holdfast_template::Template;

use crate::conventions::step_files::file_name;

/// Numbered, so that the names sort in the order of deployment.
const STEPS: [&str; 2] = ["1-adopt", "2-finish"];

pub(super) struct Placement<'a> {
    directory: &'a Path,
    /// The texts of both steps, by the file of the first.
    taken: HashMap<PathBuf, [String; 2]>,
}

impl<'a> Placement<'a> {
    pub(super) fn new(directory: &'a Path) -> Self {
        Self { directory, taken: HashMap::new() }
    }

    pub(super) fn directory(&self, is_nested: bool) -> PathBuf {
        if is_nested { self.directory.join("nested") } else { self.directory.into() }
    }

    /// The files for the steps of `original`. Stacks that shared a template still do, as long as their steps agree.
    pub(super) fn claim(&mut self, original: &Path, is_nested: bool, steps: &[Template; 2]) -> [PathBuf; 2] {
        let texts = steps.each_ref().map(|step| step.source().to_owned());
        let mut number = 1;
        loop {
            let files = STEPS.map(|step| self.directory(is_nested).join(file_name(original, number, step)));
            if *self.taken.entry(files[0].clone()).or_insert_with(|| texts.clone()) == texts {
                return files;
            }
            number += 1;
        }
    }
}

/// The location that a template in `directory` writes for `file`.
pub(super) fn location(file: &Path, directory: &Path) -> String {
    let file = real(file.parent().unwrap_or(file)).join(file.file_name().unwrap_or_default());
    let relative = pathdiff::diff_paths(&file, real(directory)).unwrap_or(file);
    relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// An absolute path without links, since `..` leads out of a link's target. Its end need not exist yet.
fn real(directory: &Path) -> PathBuf {
    directory.components().fold(std::env::current_dir().unwrap_or_default(), |mut path, component| {
        match component {
            std::path::Component::ParentDir => drop(path.pop()),
            _ => path.push(component),
        }
        path.canonicalize().unwrap_or(path)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_location_leads_from_a_directory_that_does_not_exist_yet() {
        assert_eq!(location(Path::new("db.yaml"), Path::new("./new/x/../nested")), "../../db.yaml");
    }
}
