//! Reads, evaluates, compares and rewrites CloudFormation templates.
