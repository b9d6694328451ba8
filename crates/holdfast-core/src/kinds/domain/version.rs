//! A domain's versions: `Elasticsearch_7.10`, then `OpenSearch_1.3`. Every OpenSearch is newer than any Elasticsearch.

use crate::model::Version;

/// In order. An engine's position is the first of a version's three numbers.
const ENGINES: [&str; 2] = ["Elasticsearch_", "OpenSearch_"];

pub(super) fn read(text: &str) -> Result<Version, String> {
    let mut engines = (0..).zip(ENGINES);
    let version = engines.find_map(|(position, engine)| {
        let number =
            text.get(..engine.len()).filter(|it| it.eq_ignore_ascii_case(engine)).map(|it| &text[it.len()..])?;
        let numbers = Version::numbers_in(number).filter(|numbers| numbers.len() == 2)?;
        Some(Version::new(format!("{engine}{number}"), [vec![position], numbers].concat()))
    });
    version.ok_or_else(|| "a version such as OpenSearch_2.19 or Elasticsearch_7.10".into())
}

/// `ElasticsearchVersion` may leave out the engine.
pub(super) fn read_legacy(text: &str) -> Result<Version, String> {
    read(text)
        .or_else(|_| read(&format!("{}{text}", ENGINES[0])))
        .map_err(|_| "a version such as \"7.10\" or OpenSearch_1.3".into())
}

/// A version that AWS shows, in which no notation is an error.
pub fn live_version(text: &str) -> Version {
    read_legacy(text).unwrap_or_else(|_| Version::new(text, Vec::new()))
}

pub(super) fn is_major_upgrade(from: &Version, to: &Version) -> bool {
    from.numbers().get(..2) != to.numbers().get(..2)
}
