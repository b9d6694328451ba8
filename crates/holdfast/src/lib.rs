//! In-place upgrades for Aurora and OpenSearch from CloudFormation.
