//! The paging and the filters that all of RDS's describe calls share.

use serde_json::{Value, json};

use super::errors::bad_value;
use crate::api::{Answer, Input, page};
use crate::cloud::Account;

/// One page of `items`, under the field `name`.
pub(super) fn listing<T>(
    account: &Account,
    input: Input<'_>,
    name: &str,
    items: impl Iterator<Item = T>,
    show: impl Fn(T) -> Value,
) -> Answer {
    if input.number("MaxRecords").is_some_and(|records| !(20.0..=100.0).contains(&records)) {
        return Err(bad_value("Invalid value for MaxRecords. Must be between 20 and 100"));
    }
    let (items, marker) = page(items, input, ("Marker", "MaxRecords"), account.page_size)?;
    let mut answer = json!({ "Marker": marker });
    answer[name] = items.into_iter().map(show).collect();
    Ok(answer)
}

/// Whether the filter `name` is absent, or has a value that `matches`.
pub(super) fn filter_allows(input: Input<'_>, name: &str, matches: impl Fn(&str) -> bool) -> bool {
    input
        .items("Filters")
        .filter(|filter| filter.text("Name") == Some(name))
        .all(|filter| filter.texts("Values").any(&matches))
}
