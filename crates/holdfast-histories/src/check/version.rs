//! Versions of any engine, as lists of numbers.

use std::fmt;

use serde_json::Value;

#[derive(Clone, Debug)]
pub(super) struct Version {
    text: String,
    /// Led by 1 for OpenSearch and 0 for all others, so that OpenSearch follows Elasticsearch.
    numbers: Vec<u32>,
}

impl Version {
    pub(super) fn new(text: &str) -> Self {
        let numbers = text.split(['.', '_']).filter_map(|part| part.parse().ok());
        let numbers = [u32::from(text.starts_with("OpenSearch"))].into_iter().chain(numbers).collect();
        Self { text: text.to_owned(), numbers }
    }

    pub(super) fn declared(properties: &Value) -> Option<Self> {
        properties["EngineVersion"].as_str().or(properties["ElasticsearchVersion"].as_str()).map(Self::new)
    }

    /// A short form such as `15` is neither older nor newer than its releases.
    pub(super) fn is_older_than(&self, other: &Self) -> bool {
        self.numbers.iter().zip(&other.numbers).find(|(ours, theirs)| ours != theirs).is_some_and(|(a, b)| a < b)
    }

    pub(super) fn has_the_major_of(&self, other: &Self) -> bool {
        // MySQL and MariaDB have versions of three numbers or more, of which two are the major version.
        let length = if self.numbers.len() > 3 { 3 } else { 2 };
        self.numbers.iter().take(length).eq(other.numbers.iter().take(length))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}
