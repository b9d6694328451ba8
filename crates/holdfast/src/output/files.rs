//! The files that `adopt` and `eject` write.

use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, bail};

/// Writes nothing if any file would replace one with other content, which may hold someone's edits.
pub fn write(files: &[(&Path, &str)]) -> anyhow::Result<()> {
    for directory in files.iter().filter_map(|(path, _)| path.parent()) {
        std::fs::create_dir_all(directory).with_context(|| format!("cannot create {}", directory.display()))?;
    }
    for (path, text) in files {
        match std::fs::read(path) {
            Ok(content) if content == text.as_bytes() => {}
            Ok(_) => bail!("{} exists and has other content\nRemove it, or pass another --out.", path.display()),
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(error).with_context(|| format!("cannot write {}", path.display())),
        }
    }
    for (path, text) in files {
        std::fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_run_succeeds_but_an_edited_file_is_never_replaced() {
        let directory = tempfile::tempdir().unwrap();
        let [first, second] = ["1.yaml", "2.yaml"].map(|name| directory.path().join("new/out").join(name));
        let run = || write(&[(&first, "first"), (&second, "second")]);
        run().unwrap();
        run().unwrap();

        std::fs::remove_file(&first).unwrap();
        std::fs::write(&second, "mine").unwrap();
        assert!(run().unwrap_err().to_string().contains("exists and has other content"));
        assert!(!first.exists());
        assert_eq!(std::fs::read_to_string(second).unwrap(), "mine");
    }
}
