//! The names of the templates that `adopt` and `eject` write.

use std::path::{Path, PathBuf};

/// The name of one step of `original`. A `number` above 1 tells apart originals of the same name.
pub(crate) fn file_name(original: &Path, number: usize, step: &str) -> PathBuf {
    let mut name = original.file_stem().unwrap_or_default().to_owned();
    if number > 1 {
        name.push(format!("-{number}"));
    }
    match original.extension() {
        Some(extension) => name.extend([format!(".{step}.").as_ref(), extension]),
        None => name.push(format!("-{step}")),
    }
    name.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_keep_the_extension_or_the_lack_of_one() {
        assert_eq!(file_name(Path::new("a/db.cfn.yml"), 1, "1-adopt"), Path::new("db.cfn.1-adopt.yml"));
        assert_eq!(file_name(Path::new("db"), 2, "2-finish"), Path::new("db-2-2-finish"));
    }
}
