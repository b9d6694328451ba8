//! The KMS keys that must outlive a database, since its snapshots die with them.

use holdfast_core::{Kind, KindId, cluster, domain};
use holdfast_template::{Node, Resource};

use super::{Movable, Source};

use crate::sort::{ALIAS_TYPE, KEY_TYPES};

/// The logical ids of the template's keys that may encrypt the database, on either side of any condition.
pub(super) fn of(source: &Source<'_>, database: Movable<'_>) -> Vec<String> {
    let path = match database.resource_type.kind {
        KindId::Cluster => cluster::Cluster::STORAGE_KEY,
        KindId::Domain => domain::Domain::STORAGE_KEY,
    };
    let property = path.split('.').next().unwrap_or(path);
    let mut mentioned = mentioned_in(database.native.property(property));

    // An alias may be given by its name, with no reference to its resource.
    let written = source.value(database.native, property);
    let key_ids: Vec<_> = written
        .alternatives()
        .into_iter()
        .flat_map(|side| side.get("KmsKeyId").unwrap_or(side).alternatives())
        .collect();
    let is_used = |alias: &Resource<'_>| {
        mentioned.contains(&alias.logical_id()) || key_ids.contains(&&source.value(*alias, "AliasName"))
    };
    let aliases: Vec<_> =
        source.template.resources().filter(|resource| resource.type_name() == ALIAS_TYPE).filter(is_used).collect();
    mentioned.extend(aliases.into_iter().flat_map(|alias| mentioned_in(alias.property("TargetKeyId"))));

    let keys = source.template.resources().filter(|resource| KEY_TYPES.contains(&resource.type_name()));
    keys.map(Resource::logical_id).filter(|key| mentioned.contains(key)).map(str::to_owned).collect()
}

fn mentioned_in(node: Option<&Node>) -> Vec<&str> {
    node.into_iter().flat_map(Node::references).map(|reference| reference.target).collect()
}
