//! The names that one command writes and another must recognise.
//! They outlive a release, in templates and in AWS, so none of them may change.

pub(crate) mod clones;
pub(crate) mod export;
pub(crate) mod step_files;
pub(crate) mod twins;
