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

/// False if AWS's table of upgrade paths has no single upgrade between the two. Only AWS can tell for certain that it has.
pub fn may_be_one_hop(from: &Version, to: &Version) -> bool {
    match (from.numbers(), to.numbers()) {
        ([0, ..5, _], _) => false,
        ([0, 5, 6], [0, 6, _])
        | ([0, 6, 8], [0, 7, _] | [1, 1, _])
        | ([0, 7, _], [1, 1, _])
        | ([1, 1, 3], [1, 2, _])
        | ([1, 2, 19], [1, 3, _])
        // The table ends at OpenSearch 3.
        | ([1, 3, _], _) => true,
        _ => !is_major_upgrade(from, to),
    }
}
