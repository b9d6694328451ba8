//! What `eject` found and did.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use holdfast_template::Template;
use serde::Serialize;

use super::Note;
use crate::conventions::step_files::file_name;

/// The three templates, and what a person should know before using them.
#[derive(Debug)]
pub struct Ejection {
    /// The templates to deploy, to import with, and to deploy, in that order.
    pub steps: [Template; 3],
    pub imports: Vec<Import>,
    pub moved: Vec<Ejected>,
    /// The databases that stay Holdfast's, each with the reason as a clause.
    pub kept: Vec<Note>,
    pub notes: Vec<Note>,
    /// Why the last deployment would fail.
    pub problems: Vec<Note>,
}

/// A database that moves.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Ejected {
    pub logical_id: String,
    #[serde(rename = "type")]
    pub type_name: &'static str,
    /// The logical id that it has from now on.
    pub native: String,
    pub native_type: &'static str,
    /// The logical id of each member or replica, by its `Name`.
    pub members: BTreeMap<String, String>,
}

/// An item of CloudFormation's `ResourcesToImport`.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Import {
    pub logical_resource_id: String,
    pub resource_type: &'static str,
    pub resource_identifier: BTreeMap<&'static str, String>,
}

/// Why there are no templates.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the CDK wrote this template, and the next `cdk deploy` would undo the move")]
    Cdk,
    #[error("the template has no database that can leave Holdfast")]
    NothingToMove { kept: Vec<Note> },
    #[error("cannot rewrite the template")]
    Rewrite(#[from] holdfast_template::Error),
}

impl Ejection {
    /// The file names for the steps of `original`. They sort in the order of use.
    pub fn file_names(original: &Path) -> [PathBuf; 3] {
        ["1-retain", "2-import", "3-finish"].map(|step| file_name(original, 1, step))
    }
}
