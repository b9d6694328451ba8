//! The files in which the CDK describes a cloud assembly, as far as they are needed here.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::application::{Error, files};

/// `manifest.json`.
#[derive(Deserialize)]
pub(super) struct Manifest {
    /// Required, because it tells a cloud assembly from any other `manifest.json`.
    #[serde(rename = "version")]
    _version: String,
    #[serde(default)]
    pub(super) artifacts: BTreeMap<String, Entry>,
    /// The lookups that the app could not make. Its templates hold dummy values in their place.
    #[serde(default)]
    pub(super) missing: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entry {
    #[serde(rename = "type")]
    pub(super) kind: Kind,
    pub(super) environment: Option<String>,
    pub(super) display_name: Option<String>,
    #[serde(default)]
    pub(super) properties: Properties,
    #[serde(default)]
    pub(super) dependencies: Vec<String>,
    #[serde(default)]
    pub(super) metadata: Metadata,
    pub(super) additional_metadata_file: Option<PathBuf>,
}

#[derive(Deserialize, PartialEq)]
pub(super) enum Kind {
    #[serde(rename = "aws:cloudformation:stack")]
    Stack,
    #[serde(rename = "cdk:cloud-assembly")]
    Stage,
    #[serde(rename = "cdk:asset-manifest")]
    Assets,
    #[serde(other)]
    Other,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Properties {
    pub(super) template_file: Option<PathBuf>,
    pub(super) stack_name: Option<String>,
    #[serde(default)]
    pub(super) parameters: BTreeMap<String, String>,
    pub(super) directory_name: Option<PathBuf>,
    pub(super) file: Option<PathBuf>,
}

/// Notes by construct path.
pub(super) type Metadata = BTreeMap<String, Vec<Note>>;

#[derive(Deserialize)]
pub(super) struct Note {
    #[serde(rename = "type")]
    kind: String,
    #[serde(default)]
    data: serde_json::Value,
}

impl Note {
    pub(super) fn logical_id(&self) -> Option<&str> {
        self.data.as_str().filter(|_| self.kind == "aws:cdk:logicalId")
    }
}

/// `*.assets.json`.
#[derive(Deserialize)]
pub(super) struct Assets {
    /// By the hash of their content.
    #[serde(default)]
    pub(super) files: BTreeMap<String, Asset>,
}

#[derive(Deserialize)]
pub(super) struct Asset {
    pub(super) source: AssetSource,
    #[serde(default)]
    pub(super) destinations: BTreeMap<String, Destination>,
}

#[derive(Deserialize)]
pub(super) struct AssetSource {
    pub(super) path: Option<PathBuf>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Destination {
    pub(super) object_key: String,
}

pub(super) fn read<T: DeserializeOwned>(file: &Path) -> Result<T, Error> {
    let bytes = files::read(file)?;
    let text = holdfast_template::decode(&bytes).map_err(|error| damaged(file, error))?;
    serde_json::from_str(&text).map_err(|error| damaged(file, error))
}

pub(super) fn damaged(file: &Path, cause: impl ToString) -> Error {
    Error::Manifest { file: file.into(), cause: cause.to_string() }
}
