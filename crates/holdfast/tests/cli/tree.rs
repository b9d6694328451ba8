//! Templates in a directory of their own, as a project keeps them.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::run::{Run, holdfast};

pub(crate) struct Tree(TempDir);

impl Tree {
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let tree = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| tree.write(name, text));
        tree
    }

    pub(crate) fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        let file = self.0.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }

    /// Runs a command line. In it and in the output, `@/` stands for the directory.
    pub(crate) fn run(&self, line: &str) -> Run {
        let directory = self.path("");
        let arguments = Vec::from_iter(line.split(' ').map(|it| it.replace("@/", &directory)));
        let Run { status, stdout, stderr } = holdfast(&Vec::from_iter(arguments.iter().map(String::as_str)));
        Run { status, stdout: stdout.replace(&directory, "@/"), stderr: stderr.replace(&directory, "@/") }
    }

    pub(crate) fn json(&self, line: &str) -> (Option<i32>, Value) {
        let run = self.run(&format!("{line} --format json"));
        (run.status, serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{}", run.stderr)))
    }
}

/// These fields of each item, as one line.
pub(crate) fn lines(items: &Value, fields: &[&str]) -> Vec<String> {
    let line = |item: &Value| Vec::from_iter(fields.iter().filter_map(|field| item[field].as_str())).join(" ");
    items.as_array().unwrap().iter().map(line).collect()
}
