//! Imports point one way inside a crate, as the architecture page says.

use std::fs;
use std::path::{Path, PathBuf};

#[test]
fn the_core_imports_only_downwards() {
    assert_layered("holdfast-core", &["model", "properties", "planning", "kinds", "registry"]);
    assert_independent("holdfast-core", "kinds", &["rds"]);
}

#[test]
fn the_commands_import_only_downwards() {
    assert_layered("holdfast-commands", &["conventions", "resources", "application", "commands"]);
    assert_independent("holdfast-commands", "commands", &[]);
}

/// A name at the crate's root hides its layer, so each path must begin with one.
fn assert_layered(package: &str, layers: &[&str]) {
    for (index, layer) in layers.iter().enumerate() {
        for (file, imported) in imports(&source(package).join(layer), "crate::") {
            assert!(layers[..=index].contains(&imported.as_str()), "{} imports {imported}", file.display());
        }
    }
}

fn assert_independent(package: &str, layer: &str, shared: &[&str]) {
    let folder = source(package).join(layer);
    for (file, imported) in imports(&folder, &format!("crate::{layer}::")) {
        let own = file.strip_prefix(&folder).unwrap().iter().next().map(Path::new).and_then(Path::file_stem).unwrap();
        assert!(*own == *imported || shared.contains(&imported.as_str()), "{} imports {imported}", file.display());
    }
}

fn source(package: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(package).join("src")
}

/// The name that follows each `prefix` in the files under `path`, tests and macros aside.
fn imports(path: &Path, prefix: &str) -> Vec<(PathBuf, String)> {
    if path.file_stem().is_some_and(|name| name == "tests") {
        return Vec::new();
    }
    if path.is_dir() {
        return fs::read_dir(path).unwrap().flat_map(|entry| imports(&entry.unwrap().path(), prefix)).collect();
    }
    let text = fs::read_to_string(path).unwrap().replace("$crate::", "");
    let name = |rest: &str| rest.chars().take_while(|it| it.is_alphanumeric() || *it == '_').collect();
    text.split(prefix).skip(1).map(|rest| (path.to_owned(), name(rest))).collect()
}
