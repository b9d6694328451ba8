//! The two files that `adopt` writes.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use holdfast_template::Template;

/// Numbered, so that the names sort in the order of deployment.
const STEPS: [&str; 2] = ["1-adopt", "2-finish"];

/// Writes nothing if either file would replace one with other content, which may hold someone's edits.
pub(super) fn write(original: &Path, directory: &Path, steps: &[Template; 2]) -> anyhow::Result<[PathBuf; 2]> {
    let paths = STEPS.map(|step| directory.join(file_name(original, step)));
    std::fs::create_dir_all(directory).with_context(|| format!("cannot create {}", directory.display()))?;
    for (path, template) in paths.iter().zip(steps) {
        match std::fs::read(path) {
            Ok(content) if content == template.source().as_bytes() => {}
            Ok(_) => bail!("{} exists and has other content\nRemove it, or pass another --out.", path.display()),
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(error).with_context(|| format!("cannot write {}", path.display())),
        }
    }
    for (path, template) in paths.iter().zip(steps) {
        std::fs::write(path, template.source()).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(paths)
}

fn file_name(original: &Path, step: &str) -> OsString {
    let mut name = original.file_stem().unwrap_or_default().to_owned();
    match original.extension() {
        Some(extension) => name.extend([format!(".{step}.").as_ref(), extension]),
        None => name.push(format!("-{step}")),
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps() -> [Template; 2] {
        ["Resources: {} # first", "Resources: {} # second"].map(|text| Template::parse(text).unwrap())
    }

    #[test]
    fn names_keep_the_extension_or_the_lack_of_one() {
        assert_eq!(file_name(Path::new("a/db.cfn.yml"), STEPS[0]), "db.cfn.1-adopt.yml");
        assert_eq!(file_name(Path::new("db"), STEPS[1]), "db-2-finish");
    }

    #[test]
    fn a_second_run_succeeds_but_an_edited_file_is_never_replaced() {
        let directory = tempfile::tempdir().unwrap();
        let run = || write(Path::new("db.yaml"), &directory.path().join("new/out"), &steps());
        let [first, second] = run().unwrap();
        run().unwrap();

        std::fs::remove_file(&first).unwrap();
        std::fs::write(&second, "mine").unwrap();
        assert!(run().unwrap_err().to_string().contains("exists and has other content"));
        assert!(!first.exists());
        assert_eq!(std::fs::read_to_string(second).unwrap(), "mine");
    }
}
