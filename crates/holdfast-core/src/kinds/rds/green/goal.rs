//! What a green is for: a newer version, another key, less storage, or several of these.

use crate::kinds::rds::encryption::{self, KEY};
use crate::kinds::rds::properties::SIZE;
use crate::kinds::rds::{Deployment, Live, RdsKind};
use crate::model::{Rebuild, Unanswered, Version};
use crate::planning::Context;
use crate::properties::VERSION;

pub(crate) struct Goal {
    /// Green's version, which is blue's unless this is an upgrade.
    pub version: Version,
    pub is_upgrade: bool,
    pub is_major: bool,
    pub rebuild: Rebuild,
}

impl Goal {
    /// What the spec looks forward to, whether or not a green exists.
    pub(super) fn of<K: RdsKind>(context: &Context<'_, K>, live: &Live) -> Result<Option<Self>, Unanswered> {
        let ahead = context.spec.version().filter(|wanted| live.database.version.against(wanted).is_lt());
        Self::with_version(context, live, ahead)
    }

    /// The goal of a green that this request must build. `upgrade` is the end of its route.
    pub(crate) fn of_new_green<K: RdsKind>(
        context: &Context<'_, K>,
        live: &Live,
        upgrade: Option<&Version>,
    ) -> Result<Option<Self>, Unanswered> {
        if super::may_build(context) { Self::with_version(context, live, upgrade) } else { Ok(None) }
    }

    fn with_version<K: RdsKind>(
        context: &Context<'_, K>,
        live: &Live,
        upgrade: Option<&Version>,
    ) -> Result<Option<Self>, Unanswered> {
        let blue = &live.database.version;
        let rebuild =
            Rebuild { key: encryption::key_for_green(context, live)?, size: K::size_for_green(context, live) };
        Ok((upgrade.is_some() || !rebuild.is_empty()).then(|| Self {
            version: upgrade.unwrap_or(blue).clone(),
            is_upgrade: upgrade.is_some(),
            is_major: upgrade.is_some_and(|to| K::is_major_upgrade(context.engine(), blue, to)),
            rebuild,
        }))
    }

    /// The properties in which it differs from what the deployment was made for.
    pub(super) fn departures_from(&self, live: &Live, deployment: &Deployment) -> Vec<&'static str> {
        let built = &live.pending.green;
        let departures = [
            (VERSION, deployment.version.as_ref().is_some_and(|version| !version.satisfies(&self.version))),
            (KEY, built.key != self.rebuild.key),
            (SIZE, built.size != self.rebuild.size),
        ];
        departures.into_iter().filter_map(|(property, differs)| differs.then_some(property)).collect()
    }

    pub(super) fn how_to_remove(&self) -> String {
        let asked = [
            self.is_upgrade.then_some("EngineVersion and the parameter groups"),
            self.rebuild.key.as_ref().map(|_| "StorageEncrypted and KmsKeyId"),
            self.rebuild.size.map(|_| "the storage settings"),
        ];
        let asked: Vec<_> = asked.into_iter().flatten().collect();
        format!("To remove green, set {} back to their live values.", asked.join(", and "))
    }
}
