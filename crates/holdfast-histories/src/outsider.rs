//! What people and AWS do to databases behind the stack's back.

mod instances;

use holdfast_sim::{Cloud, Cluster, Service, Simulation, Status, Tags};
use serde_json::{Value, json};

use crate::blueprint::Database;
use crate::dice::Dice;
use crate::engine::Engine;

#[derive(Clone, Copy)]
pub(crate) struct OutsideChange {
    pub(crate) name: &'static str,
    /// Gives the name of what it was done to, or `None` if there is nothing to do it to, or AWS refuses.
    pub(crate) apply: fn(&mut Cloud, &mut Dice) -> Option<String>,
}

/// These changes touch nothing that a template declares, so they may come in the middle of a deployment.
pub(crate) const HARMLESS: [OutsideChange; 7] = [
    OutsideChange { name: "add a tag", apply: add_tag },
    OutsideChange { name: "take a snapshot", apply: take_snapshot },
    OutsideChange { name: "fail over", apply: fail_over },
    OutsideChange { name: "add an autoscaled reader", apply: add_autoscaled_reader },
    OutsideChange { name: "clone a cluster with its tags", apply: clone_with_tags },
    OutsideChange { name: "tag an instance", apply: instances::add_tag },
    OutsideChange { name: "take an instance's snapshot", apply: instances::take_snapshot },
];

pub(crate) const DISRUPTIVE: [OutsideChange; 19] = [
    OutsideChange { name: "queue a cluster's change for the maintenance window", apply: queue_cluster_change },
    OutsideChange { name: "queue a resize for the maintenance window", apply: queue_resize },
    OutsideChange { name: "change a cluster's setting", apply: change_cluster },
    OutsideChange { name: "change a domain's setting", apply: change_domain },
    OutsideChange { name: "upgrade a cluster", apply: upgrade_cluster },
    OutsideChange { name: "add a member", apply: add_member },
    OutsideChange { name: "protect a cluster", apply: protect },
    OutsideChange { name: "stop a cluster", apply: stop },
    OutsideChange { name: "delete a domain", apply: delete_domain },
    OutsideChange { name: "restore a cluster under its old name", apply: restore_in_place },
    OutsideChange { name: "queue an instance's change for the maintenance window", apply: instances::queue_change },
    OutsideChange { name: "change an instance's setting", apply: instances::change },
    OutsideChange { name: "upgrade an instance", apply: instances::upgrade },
    OutsideChange { name: "fill an instance's storage", apply: instances::fill_storage },
    OutsideChange { name: "add a replica", apply: instances::add_replica },
    OutsideChange { name: "promote a replica", apply: instances::promote },
    OutsideChange { name: "break a replica's replication", apply: instances::break_replication },
    OutsideChange { name: "protect an instance", apply: instances::protect },
    OutsideChange { name: "stop an instance", apply: instances::stop },
];

/// Makes the database that `declared` describes, and waits for it.
pub(crate) fn create(simulation: &mut Simulation, declared: &Database) -> Option<()> {
    let name = declared.name()?;
    if declared.engine.is_aurora() {
        let mut cloud = simulation.cloud();
        cloud.call(Service::Rds, "CreateDBCluster", declared.properties.clone()).ok()?;
        let cluster = cloud.account.rds.cluster(name)?.clone();
        for member in declared.members() {
            create_member(&mut cloud, &cluster, &format!("{name}-{}", member["Name"].as_str()?), json!([]))?;
        }
    } else if declared.engine.is_standalone() {
        simulation.cloud().call(Service::Rds, "CreateDBInstance", declared.properties.clone()).ok()?;
        for replica in declared.members() {
            simulation.settle();
            instances::create_replica(&mut simulation.cloud(), name, replica["Name"].as_str()?)?;
        }
    } else {
        let prefix = if declared.engine == Engine::Elasticsearch { "Elasticsearch_" } else { "" };
        let domain = json!({ "DomainName": name, "EngineVersion": format!("{prefix}{}", declared.version()) });
        simulation.cloud().call(Service::OpenSearch, "CreateDomain", domain).ok()?;
    }
    simulation.settle();
    Some(())
}

fn any_cluster(cloud: &Cloud, dice: &mut Dice) -> Option<Cluster> {
    dice.pick(cloud.account.rds.clusters().filter(|it| it.is_idle() && !it.id.contains("-green-"))).cloned()
}

fn any_domain(cloud: &Cloud, dice: &mut Dice) -> Option<String> {
    dice.pick(cloud.account.domains.keys()).cloned()
}

fn call_on(cloud: &mut Cloud, cluster: &Cluster, action: &str, mut parameters: Value) -> Option<String> {
    parameters["DBClusterIdentifier"] = cluster.id.as_str().into();
    cloud.call(Service::Rds, action, parameters).ok().map(|_| cluster.id.clone())
}

fn call_on_any(cloud: &mut Cloud, dice: &mut Dice, action: &str, parameters: Value) -> Option<String> {
    let cluster = any_cluster(cloud, dice)?;
    call_on(cloud, &cluster, action, parameters)
}

fn create_member(cloud: &mut Cloud, cluster: &Cluster, id: &str, tags: Value) -> Option<String> {
    let engine = cluster.version.engine.name();
    let mut member = json!({ "DBInstanceIdentifier": id, "DBInstanceClass": "db.r6g.large", "Engine": engine });
    member["Tags"] = tags;
    call_on(cloud, cluster, "CreateDBInstance", member)
}

fn tag_list(tags: &Tags) -> Value {
    let copied = tags.iter().filter(|(key, _)| !key.starts_with("aws:"));
    copied.map(|(key, value)| json!({ "Key": key, "Value": value })).collect()
}

fn add_tag(cloud: &mut Cloud, dice: &mut Dice) -> Option<String> {
    let cluster = any_cluster(cloud, dice)?;
    let tag = json!({ "ResourceName": cluster.arn(), "Tags": [{ "Key": "audit", "Value": "yes" }] });
    cloud.call(Service::Rds, "AddTagsToResource", tag).ok().map(|_| cluster.id)
}

fn take_snapshot(cloud: &mut Cloud, dice: &mut Dice) -> Option<String> {
    let snapshot = json!({ "DBClusterSnapshotIdentifier": format!("by-hand-{}", dice.word()) });
    call_on_any(cloud, dice, "CreateDBClusterSnapshot", snapshot)
}

fn fail_over(cloud: &mut Cloud, dice: &mut Dice) -> Option<String> {
    call_on_any(cloud, dice, "FailoverDBCluster", json!({}))
}

fn add_autoscaled_reader(cloud: &mut Cloud, dice: &mut Dice) -> Option<String> {
    let cluster = any_cluster(cloud, dice)?;
    let tags = json!([{ "Key": "application-autoscaling:resourceId", "Value": format!("cluster:{}", cluster.id) }]);
    create_member(cloud, &cluster, &format!("application-autoscaling-{}", dice.word()), tags)
}

fn clone_with_tags(cloud: &mut Cloud, dice: &mut Dice) -> Option<String> {
    let source = any_cluster(cloud, dice)?;
    let clone = json!({
        "DBClusterIdentifier": format!("clone-{}", dice.word()),
        "SourceDBClusterIdentifier": source.id,
        "Tags": tag_list(&source.tags),
        "UseLatestRestorableTime": "true",
    });
    cloud.call(Service::Rds, "RestoreDBClusterToPointInTime", clone).ok().map(|_| source.id)
}

fn change_cluster(cloud: &mut Cloud, dice: &mut Dice) -> Option<String> {
    call_on_any(cloud, dice, "ModifyDBCluster", json!({ "BackupRetentionPeriod": "35", "ApplyImmediately": "true" }))
}

fn queue_cluster_change(cloud: &mut Cloud, dice: &mut Dice) -> Option<String> {
    call_on_any(cloud, dice, "ModifyDBCluster", json!({ "EnableIAMDatabaseAuthentication": "true" }))
}

fn queue_resize(cloud: &mut Cloud, dice: &mut Dice) -> Option<String> {
    let cluster = any_cluster(cloud, dice)?;
    let member = dice.pick(cloud.account.rds.members(&cluster))?.id.clone();
    let resize = json!({ "DBInstanceIdentifier": member, "DBInstanceClass": "db.r6g.4xlarge" });
    cloud.call(Service::Rds, "ModifyDBInstance", resize).ok().map(|_| member)
}

fn change_domain(cloud: &mut Cloud, dice: &mut Dice) -> Option<String> {
    let name = any_domain(cloud, dice)?;
    let change = json!({ "DomainName": name, "EBSOptions": { "VolumeSize": 100 } });
    cloud.call(Service::OpenSearch, "UpdateDomainConfig", change).ok().map(|_| name)
}

/// As an automatic minor upgrade does.
fn upgrade_cluster(cloud: &mut Cloud, dice: &mut Dice) -> Option<String> {
    let cluster = any_cluster(cloud, dice)?;
    let line = format!("{}.", cluster.version.major_name());
    let mut versions = Engine::MySql.versions().iter().chain(Engine::PostgreSql.versions());
    let newest = versions.rfind(|version| version.starts_with(&line))?;
    call_on(cloud, &cluster, "ModifyDBCluster", json!({ "EngineVersion": newest, "ApplyImmediately": "true" }))
}

/// Sometimes under the name that the template's next member will want.
fn add_member(cloud: &mut Cloud, dice: &mut Dice) -> Option<String> {
    let cluster = any_cluster(cloud, dice)?;
    create_member(cloud, &cluster, &format!("{}-{}", cluster.id, dice.one_of(["b", "c", "extra"])), json!([]))
}

fn protect(cloud: &mut Cloud, dice: &mut Dice) -> Option<String> {
    call_on_any(cloud, dice, "ModifyDBCluster", json!({ "DeletionProtection": "true" }))
}

fn stop(cloud: &mut Cloud, dice: &mut Dice) -> Option<String> {
    let id = any_cluster(cloud, dice)?.id;
    cloud.account.rds.cluster_mut(&id)?.status = Status::STOPPED;
    Some(id)
}

fn delete_domain(cloud: &mut Cloud, dice: &mut Dice) -> Option<String> {
    let name = any_domain(cloud, dice)?;
    cloud.call(Service::OpenSearch, "DeleteDomain", json!({ "DomainName": name })).ok().map(|_| name)
}

/// Replaces a cluster with a restored copy of the same name. The copy has none of the original's tags.
fn restore_in_place(cloud: &mut Cloud, dice: &mut Dice) -> Option<String> {
    let (cluster, snapshot) = (any_cluster(cloud, dice)?, format!("by-hand-{}", dice.word()));
    let deletion = json!({ "FinalDBSnapshotIdentifier": snapshot, "DeleteDBInstances": "true" });
    let name = call_on(cloud, &cluster, "DeleteDBCluster", deletion)?;
    let durations = cloud.settings.durations;
    cloud.after(durations.snapshot + durations.delete, move |cloud| {
        let (engine, version) = (cluster.version.engine.name(), cluster.version.name());
        let mut restore = json!({ "SnapshotIdentifier": snapshot, "Engine": engine, "EngineVersion": version });
        restore["Tags"] = json!([{ "Key": "restored", "Value": "yes" }]);
        call_on(cloud, &cluster, "RestoreDBClusterFromSnapshot", restore);
    });
    Some(name)
}
