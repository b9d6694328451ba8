//! Why an application cannot be read.

use std::path::PathBuf;

use holdfast_template::{MAX_BYTES, MAX_DEPTH};

/// The most stacks read: twice the 2,500 resources that CloudFormation deploys under one root.
pub(super) const MAX_STACKS: usize = 5_000;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}", file.display())]
    File { file: PathBuf, source: std::io::Error },
    /// `name` is the template's file, or else its stack.
    #[error("cannot read {name}")]
    Template { name: String, source: holdfast_template::Error },
    #[error("{} is a source file of Rain, not a template\nRun `rain pkg` on it, and pass the result.", .0.display())]
    Rain(PathBuf),
    #[error("{} is a directory without a manifest.json\nPass a template, or what `cdk synth` wrote.", .0.display())]
    NoManifest(PathBuf),
    #[error("{} is damaged: {cause}\nRun `cdk synth` again.", file.display())]
    Manifest { file: PathBuf, cause: String },
    /// The templates in the circle, of which the last is the first again.
    #[error("these templates nest each other in a circle: {}", .0.join(" -> "))]
    Circle(Vec<String>),
    #[error("stacks are nested more than {MAX_DEPTH} levels deep")]
    TooDeep,
    #[error("the application has more than {MAX_STACKS} stacks, a million nodes or {} MB", MAX_BYTES >> 20)]
    TooLarge,
}
