//! The export of the provider's stack. `install` creates it, `adopt` imports it, and `check` looks for the import.

/// The name under which templates import the function's ARN.
pub const EXPORT: &str = "HoldfastServiceToken";
