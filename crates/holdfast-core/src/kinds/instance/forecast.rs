//! The instance that a template stands for.

use std::collections::BTreeMap;

use super::{Instance, Live, Replica};
use crate::kinds::rds::properties::{MEMBER_GROUP, OPTION_GROUP, SIZE};
use crate::kinds::rds::{Facts, Group, Member, forecast, live_version, reboots};
use crate::planning::forecast::{DeclaredDatabase, DeclaredGroup, Foreseeable, Premises};
use crate::properties::VERSION;

impl Foreseeable for Instance {
    fn anticipate(groups: &BTreeMap<Group, DeclaredGroup>) -> Facts {
        forecast::anticipate::<Self>(groups)
    }

    fn assumed_live(premises: &mut Premises<'_>, old: &DeclaredDatabase) -> Live {
        let mut rds = forecast::assumed_live(premises, old);
        let database = &rds.database;
        let mut replicas = BTreeMap::new();
        for Member { id, settings, .. } in &mut rds.members {
            // A replica starts with these of its source.
            for key in [MEMBER_GROUP, OPTION_GROUP, SIZE] {
                if !settings.has(key) {
                    settings.copy_from(&database.settings, key);
                }
            }
            // A native replica may have been upgraded ahead of its source.
            let own = settings.text(VERSION).map(live_version);
            let version = own.into_iter().fold(database.version.clone(), Ord::max);
            replicas.insert(
                id.clone(),
                Replica { version, replication: None, replicas: Vec::new(), attributes: BTreeMap::new() },
            );
        }
        if old.spec.settings.has("MaxAllocatedStorage")
            && old.spec.settings.get(SIZE) != premises.request.spec.settings.get(SIZE)
        {
            premises.assume("autoscaling has not grown the storage");
        }
        let source = Member {
            is_writer: true,
            own_group_needs_reboot: reboots::has_new_token(premises.request),
            ..forecast::member(&database.name, &database.settings, database.tags.clone())
        };
        Live { rds, source, replicas, remote_replicas: Vec::new() }
    }

    fn suppose(premises: &mut Premises<'_>, facts: &mut Facts) -> bool {
        forecast::suppose::<Self>(premises, facts)
    }
}
