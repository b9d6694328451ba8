//! RDS's errors, and the checks that many calls share.

use crate::api::{ApiError, Input};

/// The limit on the identifier of a cluster, an instance or a snapshot.
pub(super) const LONGEST_IDENTIFIER: usize = 63;

pub(super) fn not_found(code: &'static str, kind: &str, name: &str) -> ApiError {
    ApiError::new(code, format!("{kind} {name} not found.")).with_status(404)
}

pub(super) fn bad_value(message: impl Into<String>) -> ApiError {
    ApiError::new("InvalidParameterValue", message)
}

pub(super) fn bad_combination(message: impl Into<String>) -> ApiError {
    ApiError::new("InvalidParameterCombination", message)
}

pub(super) fn cluster_state(message: impl Into<String>) -> ApiError {
    ApiError::new("InvalidDBClusterStateFault", message)
}

pub(super) fn instance_state(message: impl Into<String>) -> ApiError {
    ApiError::new("InvalidDBInstanceState", message)
}

/// Reads the parameter `name` as an identifier, checks its form, and returns it in lower case as RDS stores it.
pub(super) fn identifier(input: Input<'_>, name: &str, longest: usize) -> Result<String, ApiError> {
    let id = input.required(name)?;
    let is_word = |word: &str| !word.is_empty() && word.chars().all(|letter| letter.is_ascii_alphanumeric());
    if id.len() > longest || !id.starts_with(|first: char| first.is_ascii_alphabetic()) || !id.split('-').all(is_word) {
        return Err(bad_value(format!(
            "The parameter {name} is not a valid identifier. It must be at most {longest} letters, digits and single \
             hyphens, begin with a letter, and not end with a hyphen."
        )));
    }
    Ok(id.to_ascii_lowercase())
}
