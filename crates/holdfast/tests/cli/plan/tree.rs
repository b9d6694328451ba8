//! An application as files, which a test edits and plans.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use crate::run::holdfast;

/// A file's name, a text in it, and the text to put there.
pub(super) type Edit<'a> = (&'a str, &'a str, &'a str);

/// Files by name. The first is what `plan` is given.
#[derive(Clone)]
pub(super) struct Tree {
    pub top: &'static str,
    pub files: BTreeMap<&'static str, String>,
}

impl Tree {
    pub(super) fn of(files: &[(&'static str, &str)]) -> Self {
        Self { top: files[0].0, files: files.iter().map(|(name, text)| (*name, (*text).to_owned())).collect() }
    }

    #[track_caller]
    pub(super) fn edited(&self, edits: &[Edit<'_>]) -> Self {
        let mut tree = self.clone();
        for (file, from, to) in edits {
            let text = tree.files.get_mut(*file).unwrap();
            assert!(text.contains(from), "{from}");
            *text = text.replace(from, to);
        }
        tree
    }

    /// The directory, and the path to give to `plan`.
    pub(super) fn write(&self) -> (TempDir, String) {
        let directory = tempfile::tempdir().unwrap();
        self.files.iter().for_each(|(name, text)| std::fs::write(directory.path().join(name), text).unwrap());
        let top = directory.path().join(self.top).to_str().unwrap().to_owned();
        (directory, top)
    }

    #[track_caller]
    pub(super) fn plan(&self, edits: &[Edit<'_>]) -> Plan {
        self.plan_with(edits, &["--format", "json"])
    }

    #[track_caller]
    pub(super) fn plan_with(&self, edits: &[Edit<'_>], more: &[&str]) -> Plan {
        let ((_old, old), (_new, new)) = (self.write(), self.edited(edits).write());
        let run = holdfast(&[&["plan", &new, "--from", &old], more].concat());
        Plan::of(run.status, &run.stdout, &run.stderr)
    }
}

pub(super) struct Plan {
    status: Option<i32>,
    pub json: Value,
}

impl Plan {
    #[track_caller]
    pub(super) fn of(status: Option<i32>, stdout: &str, stderr: &str) -> Self {
        assert_eq!(stderr, "");
        Self { status, json: serde_json::from_str(stdout).unwrap() }
    }

    #[track_caller]
    pub(super) fn exits(&self, status: i32) -> &Self {
        assert_eq!(self.status, Some(status), "{:#}", self.json);
        self
    }

    /// Checks the verdict of the entry at `path`, and that the entry has `phrase` somewhere.
    #[track_caller]
    pub(super) fn has(&self, path: &str, verdict: &str, phrase: &str) -> &Self {
        let path_of = |it: &Value| Path::new(it["stack"].as_str().unwrap()).join(it["logicalId"].as_str().unwrap());
        let entry = self.json["resources"].as_array().unwrap().iter().find(|it| path_of(it) == Path::new(path));
        let is_so = entry.is_some_and(|entry| entry["verdict"] == verdict && entry.to_string().contains(phrase));
        assert!(is_so, "{path} is not {verdict} with {phrase:?}: {:#}", self.json);
        self
    }

    #[track_caller]
    pub(super) fn assumes(&self, phrase: &str) -> &Self {
        assert!(self.json["assumptions"].to_string().contains(phrase), "{phrase}: {:#}", self.json);
        self
    }
}
