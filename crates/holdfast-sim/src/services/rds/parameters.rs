//! The parameters of a group, with the defaults that the user did not set.

use std::collections::BTreeMap;

use serde_json::json;

use super::GroupKind;
use super::listing::{filter_allows, listing};
use crate::api::{Answer, Input};
use crate::cloud::Account;

/// A real group has hundreds of parameters. This many fillers push the ones that matter off the first page.
const FILLER_PARAMETERS: usize = 30;

pub(super) fn describe(account: &Account, input: Input<'_>, kind: GroupKind) -> Answer {
    let group = account.rds.find_group(kind, input.required(&kind.name_field())?)?;
    let replication = match kind {
        _ if group.family.contains("postgres") => ("rds.logical_replication", "0"),
        GroupKind::Cluster => ("binlog_format", "OFF"),
        GroupKind::Instance => ("binlog_format", "MIXED"),
    };
    let mut parameters: BTreeMap<_, _> =
        (1..=FILLER_PARAMETERS).map(|n| (format!("a_stand_in_{n}"), (None, "engine-default"))).collect();
    parameters.insert(replication.0.to_owned(), (Some(replication.1), "system"));
    parameters.extend(group.parameters.iter().map(|(name, value)| (name.clone(), (Some(value.as_str()), "user"))));
    let found = parameters.into_iter().filter(|(name, (_, source))| {
        input.text("Source").is_none_or(|wanted| wanted == *source)
            && filter_allows(input, "parameter-name", |wanted| wanted == name)
    });
    listing(
        account,
        input,
        "Parameters",
        found,
        |(name, (value, source))| json!({ "ParameterName": name, "ParameterValue": value, "Source": source, "ApplyType": "static" }),
    )
}
