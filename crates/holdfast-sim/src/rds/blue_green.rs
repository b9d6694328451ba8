//! Blue/green deployments: a copy that is upgraded aside, and then takes the original's names.

use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::create_cluster::new_resource_id;
use super::describe::{filter_allows, listing};
use super::errors::{LONGEST_IDENTIFIER, bad_combination, bad_value, identifier, not_found};
use super::upgrade::Upgrade;
use super::{Cluster, Engine, GroupKind, Instance, Rds, Serial, Status, credentials};
use crate::account::{Account, Tags};
use crate::api::{Answer, ApiError, Input, tags, time};
use crate::cloud::Cloud;
use crate::record::OutageCause;

const PROVISIONING: Status = Status("PROVISIONING");
const AVAILABLE: Status = Status("AVAILABLE");
const INVALID_CONFIGURATION: Status = Status("INVALID_CONFIGURATION");
const SWITCHING: Status = Status("SWITCHOVER_IN_PROGRESS");
const SWITCHED: Status = Status("SWITCHOVER_COMPLETED");
const SWITCHOVER_FAILED: Status = Status("SWITCHOVER_FAILED");
const DELETING: Status = Status("DELETING");

/// The limit on a deployment's name.
const LONGEST_NAME: usize = 60;

/// A blue/green deployment.
#[derive(Clone, Debug)]
pub struct BlueGreen {
    pub id: String,
    pub name: String,
    pub status: Status,
    pub tags: Tags,
    details: Option<String>,
    created: SystemTime,
    blue: Serial,
    green: Serial,
    /// Each member of blue, with its counterpart.
    pairs: Vec<(Serial, Serial)>,
}

impl Rds {
    pub(super) fn is_in_open_blue_green(&self, cluster: Serial) -> bool {
        self.blue_greens()
            .any(|it| ![SWITCHED, DELETING].contains(&it.status) && [it.blue, it.green].contains(&cluster))
    }

    pub(crate) fn green_of(&self, deployment: &str) -> Option<&Cluster> {
        self.clusters.get(&self.blue_greens.get(deployment)?.green)
    }

    fn find_blue_green(&self, id: &str) -> Result<&BlueGreen, ApiError> {
        self.blue_greens.get(id).ok_or_else(|| not_found("BlueGreenDeploymentNotFoundFault", "BlueGreenDeployment", id))
    }

    /// The ARNs follow the clusters, so after a switchover the source is the one with `-old1`.
    fn show_blue_green(&self, it: &BlueGreen) -> Value {
        let cluster = |serial| self.clusters.get(&serial).map(Cluster::arn);
        let instance = |serial| self.instances.get(&serial).map(Instance::arn);
        let members = it.pairs.iter().map(|(blue, green)| (instance(*blue), instance(*green)));
        let members = [(cluster(it.blue), cluster(it.green))].into_iter().chain(members);
        let detail = |(blue, green)| json!({ "SourceMember": blue, "TargetMember": green, "Status": it.status.0 });
        json!({
            "BlueGreenDeploymentIdentifier": it.id,
            "BlueGreenDeploymentName": it.name,
            "CreateTime": time::iso(it.created),
            "Source": cluster(it.blue),
            "Target": cluster(it.green),
            "Status": it.status.0,
            "StatusDetails": it.details,
            "SwitchoverDetails": members.map(detail).collect::<Value>(),
            "TagList": tags::show(&it.tags),
        })
    }

    fn blue_green_answer(&self, id: &str) -> Answer {
        Ok(json!({ "BlueGreenDeployment": self.show_blue_green(self.find_blue_green(id)?) }))
    }

    fn move_blue_green(&mut self, id: &str, from: Status, to: Status, details: Option<String>) {
        if let Some(it) = self.blue_greens.get_mut(id).filter(|it| it.status == from) {
            (it.status, it.details) = (to, details);
        }
    }

    fn check_blue(&self, blue: &Cluster) -> Result<(), ApiError> {
        let unsupported =
            |why: &str| Err(ApiError::new("SourceClusterNotSupportedFault", format!("Blue/green deployments {why}.")));
        let group = self.find_group(GroupKind::Cluster, &blue.parameter_group)?;
        let parameter = |name: &str| group.parameters.get(name).map(|value| value.to_uppercase());
        if blue.fields.contains_key(credentials::SECRET) {
            return unsupported("don't support a master user password that RDS manages");
        }
        if blue.writer.is_none() {
            return unsupported("require a writer instance");
        }
        if blue.version.engine == Engine::MySql && parameter("binlog_format").is_none_or(|format| format == "OFF") {
            return unsupported("require a DB cluster with binlog enabled");
        }
        if blue.version.engine == Engine::PostgreSql && parameter("rds.logical_replication").is_none_or(|on| on != "1")
        {
            return unsupported("require a DB cluster with logical replication enabled");
        }
        if self.writer(blue).is_some_and(|writer| writer.awaits_reboot_for_cluster_group) {
            return unsupported("require the writer instance to be in sync with its DB cluster parameter group");
        }
        Ok(())
    }
}

fn wrong_state(it: &BlueGreen) -> ApiError {
    ApiError::new("InvalidBlueGreenDeploymentStateFault", format!("Deployment {} is {}.", it.id, it.status.0))
}

fn suffixed(id: &str, suffix: &str) -> String {
    format!("{}-{suffix}", id[..id.len().min(LONGEST_IDENTIFIER - 1 - suffix.len())].trim_end_matches('-'))
}

pub(super) fn create(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let name = identifier(input, "BlueGreenDeploymentName", LONGEST_NAME)?;
    let (rds, source) = (&cloud.account.rds, input.required("Source")?);
    if !source.starts_with("arn:") {
        return Err(bad_value("Source must be an ARN."));
    }
    let blue = rds.find_cluster(source)?.clone();
    if rds.blue_greens().any(|it| it.name == name) || rds.is_in_open_blue_green(blue.serial) {
        return Err(ApiError::new(
            "BlueGreenDeploymentAlreadyExistsFault",
            "The name or the source already has a deployment.",
        ));
    }
    rds.check_blue(blue.idle()?)?;
    if input.has("TargetDBInstanceClass") {
        return Err(bad_combination("TargetDBInstanceClass isn't supported for Aurora DB clusters."));
    }
    let tags = tags::merged(&Tags::new(), tags::read(input, "Tags"), "InvalidParameterValue")?;
    let groups = [input.text("TargetDBClusterParameterGroupName"), input.text("TargetDBParameterGroupName")];
    let target = input.text("TargetEngineVersion").filter(|target| *target != blue.version.name());
    let mut upgrade = target.map(|target| Upgrade::checked(cloud, &blue, target, groups)).transpose()?;

    let (green, pairs) = copy(cloud, &blue);
    let id = format!("bgd-{}", cloud.random_name(16));
    let (created, blue) = (cloud.account.now, blue.serial);
    let deployment =
        BlueGreen { id: id.clone(), name, status: PROVISIONING, tags, details: None, created, blue, green, pairs };
    cloud.account.rds.blue_greens.insert(id.clone(), deployment);
    upgrade.iter_mut().for_each(|upgrade| upgrade.cluster = green);
    let answer = cloud.account.rds.blue_green_answer(&id);
    let duration = cloud.settings.durations.create_green
        + upgrade.as_ref().map_or(Duration::ZERO, |upgrade| upgrade.duration(cloud));
    let failure = cloud.script.next_upgrade().map(|failure| failure.reason().to_owned());
    cloud.after(duration, move |cloud| finish_green(cloud, &id, green, upgrade, failure));
    answer
}

/// Green gets blue's tags and settings, deletion protection included, but not its roles or Backtrack.
fn copy(cloud: &mut Cloud, blue: &Cluster) -> (Serial, Vec<(Serial, Serial)>) {
    let mut green = Cluster {
        id: suffixed(&blue.id, &format!("green-{}", cloud.random_name(6))),
        resource_id: new_resource_id(cloud, "cluster"),
        serial: Serial(cloud.next_serial()),
        status: Status::CREATING,
        tags: tags::copy(&blue.tags),
        created: cloud.account.now,
        ..blue.clone()
    };
    green.fields.insert("AssociatedRoles".to_owned(), json!([]));
    green.fields.remove("BacktrackWindow");
    let mut pairs = Vec::new();
    for member in cloud.account.rds.members(blue).cloned().collect::<Vec<_>>() {
        let serial = Serial(cloud.next_serial());
        pairs.push((member.serial, serial));
        if blue.writer == Some(member.serial) {
            green.writer = Some(serial);
        }
        let twin = Instance {
            id: suffixed(&member.id, &format!("green-{}", cloud.random_name(6))),
            resource_id: new_resource_id(cloud, "db"),
            serial,
            cluster: green.serial,
            status: Status::CREATING,
            tags: tags::copy(&member.tags),
            ..member
        };
        cloud.account.rds.instances.insert(serial, twin);
    }
    (cloud.account.rds.clusters.entry(green.serial).or_insert(green).serial, pairs)
}

fn finish_green(cloud: &mut Cloud, id: &str, green: Serial, upgrade: Option<Upgrade>, failure: Option<String>) {
    let rds = &mut cloud.account.rds;
    if let Some(upgrade) = upgrade.filter(|_| failure.is_none()) {
        upgrade.apply(rds);
    }
    for member in rds.members_mut(green) {
        member.status.pass(Status::CREATING, Status::AVAILABLE);
        (member.awaits_reboot_for_cluster_group, member.awaits_reboot_for_own_group) = (false, false);
    }
    let Some(cluster) = rds.clusters.get_mut(&green).filter(|cluster| cluster.status == Status::CREATING) else {
        return;
    };
    cluster.status = Status::AVAILABLE;
    let (name, version) = (cluster.id.clone(), cluster.version.clone());
    let message = if failure.is_some() { "failed its upgrade".to_owned() } else { format!("is ready on {version}") };
    rds.move_blue_green(id, PROVISIONING, if failure.is_some() { INVALID_CONFIGURATION } else { AVAILABLE }, failure);
    cloud.announce(&name, message);
}

pub(super) fn describe(account: &Account, input: Input<'_>) -> Answer {
    let rds = &account.rds;
    let named = input.text("BlueGreenDeploymentIdentifier").map(|id| rds.find_blue_green(id)).transpose()?;
    let is = |serial, name: &str| rds.clusters.get(&serial).is_some_and(|cluster| cluster.is_named(name));
    let found = rds.blue_greens().filter(|it| {
        named.is_none_or(|named| named.id == it.id)
            && filter_allows(input, "blue-green-deployment-identifier", |id| id == it.id)
            && filter_allows(input, "blue-green-deployment-name", |name| name.eq_ignore_ascii_case(&it.name))
            && filter_allows(input, "source", |name| is(it.blue, name))
            && filter_allows(input, "target", |name| is(it.green, name))
    });
    listing(account, input, "BlueGreenDeployments", found, |it| rds.show_blue_green(it))
}

pub(super) fn switch_over(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let it = cloud.account.rds.find_blue_green(input.required("BlueGreenDeploymentIdentifier")?)?.clone();
    let is_idle = |serial| cloud.account.rds.clusters.get(&serial).is_some_and(Cluster::is_idle);
    if ![AVAILABLE, SWITCHOVER_FAILED].contains(&it.status) || !is_idle(it.blue) || !is_idle(it.green) {
        return Err(wrong_state(&it));
    }
    let rds = &cloud.account.rds;
    let green_group = rds.groups.get(&(GroupKind::Cluster, rds.clusters[&it.green].parameter_group.clone()));
    if green_group.and_then(|group| group.parameters.get("event_scheduler")).is_some_and(|value| value == "ON") {
        let message = "The event scheduler must be off in the green environment.";
        return Err(ApiError::new("InvalidBlueGreenDeploymentStateFault", message));
    }
    cloud.account.rds.move_blue_green(&it.id, it.status, SWITCHING, None);
    let answer = cloud.account.rds.blue_green_answer(&it.id);
    let (duration, failure) = (cloud.settings.durations.switchover, cloud.script.failed_switchovers.pop_front());
    cloud.change_cluster(it.green, Status::AVAILABLE, duration, |_| {});
    cloud.change_cluster(it.blue, Status::AVAILABLE, duration, move |cloud| {
        cloud.writer_was_away(it.blue, duration, OutageCause::Switchover);
        if failure.is_none() {
            exchange_names(cloud, &it);
        }
        cloud.account.rds.move_blue_green(
            &it.id,
            SWITCHING,
            if failure.is_some() { SWITCHOVER_FAILED } else { SWITCHED },
            failure,
        );
    });
    answer
}

fn exchange_names(cloud: &mut Cloud, it: &BlueGreen) {
    let retired = |id: &str, is_taken: &dyn Fn(&str) -> bool| {
        (1..).map(|n| suffixed(id, &format!("old{n}"))).find(|name| !is_taken(name)).unwrap_or_default()
    };
    for &(blue, green) in &it.pairs {
        let Some(id) = cloud.account.rds.instances.get(&blue).map(|member| member.id.clone()) else { continue };
        let old = retired(&id, &|name| cloud.account.rds.instance(name).is_some());
        cloud.edit_instance(blue, |member| member.id = old);
        cloud.edit_instance(green, |member| member.id = id);
    }
    let Some(id) = cloud.account.rds.clusters.get(&it.blue).map(|cluster| cluster.id.clone()) else { return };
    let old = retired(&id, &|name| cloud.account.rds.cluster(name).is_some());
    cloud.announce(&id, format!("is now the green cluster; blue is kept as {old}"));
    cloud.edit_cluster(it.blue, |cluster| cluster.id = old);
    cloud.edit_cluster(it.green, |cluster| cluster.id = id);
}

pub(super) fn delete(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let it = cloud.account.rds.find_blue_green(input.required("BlueGreenDeploymentIdentifier")?)?.clone();
    let with_green = input.is_on("DeleteTarget");
    if [SWITCHING, DELETING].contains(&it.status) || with_green && it.status == SWITCHED {
        return Err(wrong_state(&it));
    }
    if with_green {
        if cloud.account.rds.clusters.get(&it.green).is_some_and(|green| green.field("DeletionProtection") == "true") {
            return Err(bad_combination("Cannot delete the green environment while its deletion protection is on."));
        }
        cloud.remove_cluster(it.green, Duration::ZERO);
    }
    cloud.account.rds.move_blue_green(&it.id, it.status, DELETING, None);
    let answer = cloud.account.rds.blue_green_answer(&it.id);
    let duration = if with_green { cloud.settings.durations.delete } else { cloud.settings.durations.status_lag };
    cloud.after(duration, move |cloud| drop(cloud.account.rds.blue_greens.remove(&it.id)));
    answer
}
