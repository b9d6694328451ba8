//! What is done to standalone instances and their replicas.

use holdfast_sim::{Cloud, Replication, Service, Standalone, Status};
use serde_json::{Value, json};

use crate::dice::Dice;
use crate::engine::Engine;

fn any(cloud: &Cloud, dice: &mut Dice, fits: impl Fn(&Standalone) -> bool) -> Option<Standalone> {
    let idle =
        cloud.account.rds.standalones().filter(|it| it.instance.is_idle() && !it.instance.id.contains("-green-"));
    dice.pick(idle.filter(|it| fits(it))).cloned()
}

fn is_replica(instance: &Standalone) -> bool {
    instance.replication.is_some()
}

fn call_on(cloud: &mut Cloud, id: &str, action: &str, mut parameters: Value) -> Option<String> {
    parameters["DBInstanceIdentifier"] = id.into();
    cloud.call(Service::Rds, action, parameters).ok().map(|_| id.into())
}

fn call_on_any(cloud: &mut Cloud, dice: &mut Dice, action: &str, parameters: Value) -> Option<String> {
    let id = any(cloud, dice, |_| true)?.instance.id;
    call_on(cloud, &id, action, parameters)
}

pub(super) fn create_replica(cloud: &mut Cloud, source: &str, name: &str) -> Option<String> {
    let replica = json!({ "SourceDBInstanceIdentifier": source });
    call_on(cloud, &format!("{source}-{name}"), "CreateDBInstanceReadReplica", replica)
}

pub(super) fn add_tag(cloud: &mut Cloud, dice: &mut Dice) -> Option<String> {
    let instance = any(cloud, dice, |_| true)?.instance;
    let tag = json!({ "ResourceName": instance.arn(), "Tags": [{ "Key": "audit", "Value": "yes" }] });
    cloud.call(Service::Rds, "AddTagsToResource", tag).ok().map(|_| instance.id)
}

pub(super) fn take_snapshot(cloud: &mut Cloud, dice: &mut Dice) -> Option<String> {
    let snapshot = json!({ "DBSnapshotIdentifier": format!("by-hand-{}", dice.word()) });
    call_on_any(cloud, dice, "CreateDBSnapshot", snapshot)
}

pub(super) fn queue_change(cloud: &mut Cloud, dice: &mut Dice) -> Option<String> {
    let (name, value) =
        dice.one_of([("DBInstanceClass", "db.r6g.4xlarge"), ("EnableIAMDatabaseAuthentication", "true")]);
    call_on_any(cloud, dice, "ModifyDBInstance", json!({ name: value }))
}

pub(super) fn change(cloud: &mut Cloud, dice: &mut Dice) -> Option<String> {
    call_on_any(cloud, dice, "ModifyDBInstance", json!({ "BackupRetentionPeriod": "35", "ApplyImmediately": "true" }))
}

/// As an automatic minor upgrade does.
pub(super) fn upgrade(cloud: &mut Cloud, dice: &mut Dice) -> Option<String> {
    let Standalone { instance, version, .. } = any(cloud, dice, |_| true)?;
    let engine = Engine::OF_RDS.into_iter().find(|engine| engine.name() == version.engine.name())?;
    let newest = engine.versions().iter().rfind(|it| engine.family(it) == engine.family(version.name()))?;
    call_on(cloud, &instance.id, "ModifyDBInstance", json!({ "EngineVersion": newest, "ApplyImmediately": "true" }))
}

pub(super) fn fill_storage(cloud: &mut Cloud, dice: &mut Dice) -> Option<String> {
    let id = any(cloud, dice, |_| true)?.instance.id;
    cloud.fill_storage(&id);
    Some(id)
}

/// Sometimes under the name that the template's next replica will want.
pub(super) fn add_replica(cloud: &mut Cloud, dice: &mut Dice) -> Option<String> {
    let source = any(cloud, dice, |_| true)?.instance.id;
    create_replica(cloud, &source, dice.one_of(["a", "b", "extra"])).map(|_| source)
}

pub(super) fn promote(cloud: &mut Cloud, dice: &mut Dice) -> Option<String> {
    let id = any(cloud, dice, is_replica)?.instance.id;
    call_on(cloud, &id, "PromoteReadReplica", json!({}))
}

pub(super) fn break_replication(cloud: &mut Cloud, dice: &mut Dice) -> Option<String> {
    let id = any(cloud, dice, is_replica)?.instance.id;
    cloud.account.rds.standalone_mut(&id)?.replication.as_mut()?.status = Replication::TERMINATED;
    Some(id)
}

pub(super) fn protect(cloud: &mut Cloud, dice: &mut Dice) -> Option<String> {
    call_on_any(cloud, dice, "ModifyDBInstance", json!({ "DeletionProtection": "true" }))
}

pub(super) fn stop(cloud: &mut Cloud, dice: &mut Dice) -> Option<String> {
    let id = any(cloud, dice, |_| true)?.instance.id;
    cloud.account.rds.standalone_mut(&id)?.instance.status = Status::STOPPED;
    Some(id)
}
