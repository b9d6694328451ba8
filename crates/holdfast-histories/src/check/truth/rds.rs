//! How a cluster or an instance differs from its template.

use holdfast_sim::{Cluster, Instance, Replication, Standalone, Status};
use serde_json::Value;

use super::{BUSY, Claim, differs};
use crate::check::asked::{declared_members, members_in, size_in};
use crate::check::live::Live;
use crate::check::version::Version;

/// Properties that RDS shows under their own names.
const SETTINGS: [&str; 6] = [
    "BackupRetentionPeriod",
    "CopyTagsToSnapshot",
    "DeletionProtection",
    "MultiAZ",
    "PreferredMaintenanceWindow",
    "StorageEncrypted",
];

impl Claim<'_, '_> {
    pub(super) fn of_cluster(&self, cluster: &Cluster) -> Vec<String> {
        let (live, declared) = (Live::Cluster(cluster), &self.asked.properties()["DBClusterParameterGroupName"]);
        let mut mismatches = self.of_database(live, cluster.password.as_deref());
        mismatches.extend(self.wrong_group(live, declared, &cluster.parameter_group));
        mismatches
    }

    pub(super) fn of_instance(&self, source: &Standalone) -> Vec<String> {
        let (live, properties, id) = (Live::Instance(source), self.asked.properties(), &source.instance.id);
        let mut mismatches = self.of_database(live, source.password.as_deref());
        mismatches.extend(self.of_any_instance(live, &source.instance, properties));
        let options = source.option_group.as_deref().unwrap_or("the default");
        mismatches.extend(self.wrong_group(live, &properties["OptionGroupName"], options));
        // A held green that is smaller has the declared type too, until the switchover.
        let is_shrinking =
            properties["Switchover"] == "Hold" && size_in(properties) < live.size() && self.has_green(id);
        let kind = differs(&format!("the storage of {id}"), &properties["StorageType"], source.storage.kind);
        mismatches.extend(kind.filter(|_| !is_shrinking));
        mismatches.extend((size_in(properties) > live.size()).then(|| format!("{id} has too little storage")));
        let declared = declared_members(properties, id);
        for replica in declared.iter().filter_map(|(id, _)| self.account.rds.standalone(id)) {
            let flaws = [
                (replica.replication.is_none_or(|it| it.status != Replication::REPLICATING), "does not replicate"),
                (replica.version < source.version, "is behind its source"),
                (replica.key() != source.key(), "lacks its source's key"),
            ];
            let flaws = flaws.into_iter().filter(|(is_so, _)| *is_so);
            mismatches.extend(flaws.map(|(_, flaw)| format!("{} {flaw}", replica.instance.id)));
        }
        mismatches
    }

    fn of_database(&self, live: Live<'_>, password: Option<&str>) -> Vec<String> {
        let properties = self.asked.properties();
        let setting = |name| differs(&format!("{name} of {}", live.name()), &properties[name], live.field(name)?);
        let is_managed = password.is_none().to_string();
        let management = differs("ManageMasterUserPassword", &properties["ManageMasterUserPassword"], &is_managed);
        let password = self.wrong_password("/MasterUserPassword", password);
        SETTINGS
            .into_iter()
            .filter_map(setting)
            .chain(password)
            .chain(management)
            .chain(self.of_members(live))
            .collect()
    }

    /// A database that is a major version ahead of its template cannot take the template's groups.
    fn wrong_group(&self, live: Live<'_>, declared: &Value, attached: &str) -> Option<String> {
        let fits = Version::declared(self.asked.properties())?.has_the_major_of(&live.version());
        differs(&format!("a group of {}", live.name()), declared, attached).filter(|_| fits)
    }

    fn of_members(&self, database: Live<'_>) -> Vec<String> {
        let (declared, members) =
            (declared_members(self.asked.properties(), database.name()), database.members(self.account));
        let live = |id: &str| members.iter().find(|member| member.id == id);
        let mut mismatches = Vec::new();
        for (id, declaration) in &declared {
            let Some(member) = live(id) else {
                mismatches.push(format!("{id} does not exist"));
                continue;
            };
            mismatches.extend((member.status != Status::AVAILABLE).then(|| format!("{id} {BUSY}")));
            mismatches.extend(self.of_any_instance(database, member, declaration));
        }
        // Dropping the whole list removes no member.
        let has_list = members_in(self.asked.properties()).is_some();
        let former = declared_members(self.asked.old_properties(), database.name()).into_iter().map(|(id, _)| id);
        let dropped = former.filter(|id| has_list && declared.iter().all(|(kept, _)| kept != id));
        let is_left = |id: &String| live(id).is_some_and(|it| self.asked.is_named_in(&it.tags));
        mismatches.extend(dropped.filter(is_left).map(|id| format!("{id} is still there")));
        mismatches
    }

    /// What holds for a member, a replica and a source alike.
    fn of_any_instance(&self, database: Live<'_>, instance: &Instance, declared: &Value) -> Vec<String> {
        let id = &instance.id;
        // An upgrade that failed halfway leaves a replica ahead of its source.
        let database = self.account.rds.standalone(id).map_or(database, Live::Instance);
        let has_new_token = self.asked.edits("RebootToken") && self.asked.properties()["RebootToken"].is_string();
        let awaits_reboot = instance.awaits_reboot_for_own_group || instance.awaits_reboot_for_cluster_group;
        let mismatches = [
            differs(&format!("the class of {id}"), &declared["DBInstanceClass"], &instance.class),
            self.wrong_group(database, &declared["DBParameterGroupName"], &instance.parameter_group),
            (has_new_token && awaits_reboot).then(|| format!("{id} still waits for a reboot")),
        ];
        mismatches.into_iter().flatten().collect()
    }
}
