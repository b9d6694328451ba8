//! What a member and its cluster must agree on.

use super::super::Entry;
use super::super::declaration::Declaration;
use super::super::edit::Edit;
use super::super::update::Update;
use super::upgrade::engine;
use crate::resources::dynamic_references;
use crate::resources::native::ENGINE_SUCCESSORS;

const CLASS: &str = "DBInstanceClass";
const SERVERLESS: &str = "db.serverless";
pub(super) const SCALING: &str = "ServerlessV2ScalingConfiguration";

/// Checks an instance that is created, replaced or changed, if it is a member of one of the template's clusters.
pub(super) fn check_member(edit: &Edit<'_>, update: &Update<'_>, entry: &mut Entry) {
    let Some(member) = update.deployed().filter(|after| after.is_member()) else { return };
    let Some(cluster) = edit.cluster_of(member).and_then(Update::deployed) else { return };
    let is_made = !update.was_deployed() || update.replacement.is_certain();
    if is_made {
        check_engine(member, cluster, entry);
    }
    let gets_class = is_made || update.changes.iter().any(|change| change.path == CLASS);
    if gets_class && member.at(CLASS).as_text() == Some(SERVERLESS) && cluster.at(SCALING).is_absent() {
        entry.refuse(format!("RDS refuses {SERVERLESS} in a cluster without {SCALING}. Declare that on the cluster."));
    }
}

fn check_engine(member: &Declaration<'_>, cluster: &Declaration<'_>, entry: &mut Entry) {
    let [own, wanted] = [member, cluster].map(engine);
    let is_renamed = ENGINE_SUCCESSORS.contains(&(&own, &wanted)) || ENGINE_SUCCESSORS.contains(&(&wanted, &own));
    let is_plain = |engine: &str| !engine.is_empty() && !dynamic_references::has_any(engine);
    if is_plain(&own) && is_plain(&wanted) && own != wanted && !is_renamed {
        let [own, wanted] = [member, cluster].map(|it| it.at("Engine"));
        entry.refuse(format!("Its Engine is {own}, and RDS refuses that in a cluster of {wanted}. Make them agree."));
    }
}
