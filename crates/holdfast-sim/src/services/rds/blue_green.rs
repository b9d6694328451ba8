//! Blue/green deployments. RDS copies a database (blue) and upgrades the copy (green). At the switchover, green takes
//! blue's names.

use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::database::Serial;
use super::errors::{bad_combination, bad_value, identifier, not_found};
use super::green::{self, Blue, Green, suffixed};
use super::listing::{filter_allows, listing};
use super::upgrade::{Targets, Upgrade};
use super::{GroupKind, Instance, Rds, Status};
use crate::api::{Answer, ApiError, Input, Tags, arn, tags, time};
use crate::cloud::{Account, Cloud, OutageCause};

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
    pub(super) green: Serial,
    /// Each member or read replica of blue, with its copy in green.
    pairs: Vec<(Serial, Serial)>,
}

impl BlueGreen {
    /// The database of blue and then its other instances, each with its copy in green.
    fn sides(&self) -> impl Iterator<Item = (Serial, Serial)> {
        [(self.blue, self.green)].into_iter().chain(self.pairs.iter().copied())
    }
}

impl Rds {
    /// The blue/green deployments.
    pub fn blue_greens(&self) -> impl Iterator<Item = &BlueGreen> {
        self.blue_greens.values()
    }

    pub(super) fn is_in_open_blue_green(&self, database: Serial) -> bool {
        let open = self.blue_greens().filter(|it| ![SWITCHED, DELETING].contains(&it.status));
        open.flat_map(BlueGreen::sides).any(|(blue, green)| [blue, green].contains(&database))
    }

    fn find_blue_green(&self, id: &str) -> Result<&BlueGreen, ApiError> {
        self.blue_greens.get(id).ok_or_else(|| not_found("BlueGreenDeploymentNotFoundFault", "BlueGreenDeployment", id))
    }

    /// The ARNs follow renames. After a switchover, the source is the database whose name ends in `-old1`.
    fn show_blue_green(&self, it: &BlueGreen) -> Value {
        let database = |serial| self.database(serial).map(|database| database.arn());
        let instance = |serial| self.instance_at(serial).map(Instance::arn);
        let pairs = it.pairs.iter().map(|(blue, green)| (instance(*blue), instance(*green)));
        let pairs = [(database(it.blue), database(it.green))].into_iter().chain(pairs);
        let detail = |(blue, green)| json!({ "SourceMember": blue, "TargetMember": green, "Status": it.status.0 });
        json!({
            "BlueGreenDeploymentIdentifier": it.id,
            "BlueGreenDeploymentName": it.name,
            "CreateTime": time::iso(it.created),
            "Source": database(it.blue),
            "Target": database(it.green),
            "Status": it.status.0,
            "StatusDetails": it.details,
            "SwitchoverDetails": pairs.map(detail).collect::<Value>(),
            "TagList": tags::show(&it.tags),
        })
    }

    fn blue_green_answer(&self, id: &str) -> Answer {
        Ok(json!({ "BlueGreenDeployment": self.show_blue_green(self.find_blue_green(id)?) }))
    }

    fn advance_blue_green(&mut self, id: &str, from: Status, to: Status, details: Option<String>) {
        if let Some(it) = self.blue_greens.get_mut(id).filter(|it| it.status == from) {
            (it.status, it.details) = (to, details);
        }
    }
}

fn wrong_state(it: &BlueGreen) -> ApiError {
    ApiError::new("InvalidBlueGreenDeploymentStateFault", format!("Deployment {} is {}.", it.id, it.status.0))
}

pub(super) fn create<D: Blue>(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let name = identifier(input, "BlueGreenDeploymentName", LONGEST_NAME)?;
    let (rds, source) = (&cloud.account.rds, input.required("Source")?);
    if !arn::is_arn(source) {
        return Err(bad_value("Source must be an ARN."));
    }
    let blue = D::find(rds, source)?.clone();
    if rds.blue_greens().any(|it| it.name == name) || rds.is_in_open_blue_green(blue.serial()) {
        return Err(ApiError::new(
            "BlueGreenDeploymentAlreadyExistsFault",
            "The name or the source already has a deployment.",
        ));
    }
    blue.check_idle()?;
    blue.check_blue(rds)?;
    let tags = tags::merged(&Tags::new(), tags::read(input, "Tags"), "InvalidParameterValue")?;
    let targets = Targets {
        cluster_group: input.text("TargetDBClusterParameterGroupName"),
        instance_group: input.text("TargetDBParameterGroupName"),
        class: input.text("TargetDBInstanceClass"),
    };
    let target = input.text("TargetEngineVersion").filter(|target| *target != blue.version().name());
    let upgrade = target.map(|target| Upgrade::checked(cloud, &blue, target, targets)).transpose()?;
    let mut keys = green::target_keys(&cloud.account, input, &blue)?;
    let groups = upgrade.is_none().then(|| green::target_groups(&cloud.account.rds, targets, &blue)).transpose()?;

    let Green { database: green, pairs } = blue.copy_to_green(cloud, input, upgrade.as_ref())?;
    let id = format!("bgd-{}", cloud.random_name(16));
    let (created, blue) = (cloud.account.now, blue.serial());
    let deployment =
        BlueGreen { id: id.clone(), name, status: PROVISIONING, tags, details: None, created, blue, green, pairs };
    for (blue, green) in deployment.sides() {
        green::configure(&mut cloud.account.rds, green, keys.remove(&blue).flatten(), groups.as_ref());
    }
    cloud.account.rds.blue_greens.insert(id.clone(), deployment);
    let answer = cloud.account.rds.blue_green_answer(&id);
    let duration = cloud.settings.durations.create_green
        + upgrade.as_ref().map_or(Duration::ZERO, |upgrade| upgrade.duration(cloud));
    let failure = cloud.script.next_upgrade().map(|failure| failure.reason().to_owned());
    cloud.after(duration, move |cloud| finish_green(cloud, &id, green, upgrade, failure));
    answer
}

fn finish_green(cloud: &mut Cloud, id: &str, green: Serial, upgrade: Option<Upgrade>, failure: Option<String>) {
    let rds = &mut cloud.account.rds;
    if rds.database_mut(green).is_none_or(|database| *database.status_mut() != Status::CREATING) {
        return;
    }
    for database in rds.with_replicas(green) {
        green::finish(rds, database, upgrade.as_ref().filter(|_| failure.is_none()));
    }
    let Some(database) = rds.database(green) else { return };
    let (name, version) = (database.id().to_owned(), database.version().clone());
    let message = if failure.is_some() { "failed its upgrade".to_owned() } else { format!("is ready on {version}") };
    let status = if failure.is_some() { INVALID_CONFIGURATION } else { AVAILABLE };
    rds.advance_blue_green(id, PROVISIONING, status, failure);
    cloud.announce(&name, message);
}

pub(super) fn describe(account: &Account, input: Input<'_>) -> Answer {
    let rds = &account.rds;
    let named = input.text("BlueGreenDeploymentIdentifier").map(|id| rds.find_blue_green(id)).transpose()?;
    let is = |serial, name: &str| rds.database(serial).is_some_and(|database| database.is_named(name));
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
    let rds = &cloud.account.rds;
    let is_idle =
        |side| rds.with_replicas(side).into_iter().all(|it| rds.database(it).is_some_and(|it| it.check_idle().is_ok()));
    if ![AVAILABLE, SWITCHOVER_FAILED].contains(&it.status) || !is_idle(it.blue) || !is_idle(it.green) {
        return Err(wrong_state(&it));
    }
    let runs_events = |instance, kind| rds.parameter(instance, kind, "event_scheduler").is_some_and(|it| it == "ON");
    if rds.instances_of(it.green).any(|it| runs_events(it, GroupKind::Cluster) || runs_events(it, GroupKind::Instance))
    {
        let message = "The event scheduler must be off in the green environment.";
        return Err(ApiError::new("InvalidBlueGreenDeploymentStateFault", message));
    }
    cloud.account.rds.advance_blue_green(&it.id, it.status, SWITCHING, None);
    let answer = cloud.account.rds.blue_green_answer(&it.id);
    let (duration, failure) = (cloud.settings.durations.switchover, cloud.script.failed_switchovers.pop_front());
    cloud.begin_change(it.green, Status::AVAILABLE, duration, |_| {});
    cloud.begin_change(it.blue, Status::AVAILABLE, duration, move |cloud| {
        cloud.record_outage(it.blue, duration, OutageCause::Switchover);
        if failure.is_none() {
            exchange_names(cloud, &it);
        }
        cloud.account.rds.advance_blue_green(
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
        let Some(id) = cloud.account.rds.instance_at(blue).map(|instance| instance.id.clone()) else { continue };
        let old = retired(&id, &|name| cloud.account.rds.instance(name).is_some());
        cloud.edit_instance(blue, |instance| instance.id = old);
        cloud.edit_instance(green, |instance| instance.id = id);
    }
    let rds = &mut cloud.account.rds;
    rds.database_mut(it.green).into_iter().for_each(|green| green.promote());
    let Some((id, noun)) = rds.database(it.blue).map(|blue| (blue.id().to_owned(), blue.noun())) else { return };
    let old = retired(&id, &|name| rds.databases().any(|database| database.noun() == noun && database.is_named(name)));
    cloud.announce(&id, format!("is now the green {noun}; blue is kept as {old}"));
    cloud.edit_resource(it.blue, |database| database.rename(old));
    cloud.edit_resource(it.green, |database| database.rename(id));
}

pub(super) fn delete(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let it = cloud.account.rds.find_blue_green(input.required("BlueGreenDeploymentIdentifier")?)?.clone();
    let with_green = input.is_on("DeleteTarget");
    if [SWITCHING, DELETING].contains(&it.status) || with_green && it.status == SWITCHED {
        return Err(wrong_state(&it));
    }
    if with_green {
        let rds = &cloud.account.rds;
        let green = rds.with_replicas(it.green);
        if green.iter().filter_map(|it| rds.database(*it)).any(|it| it.field("DeletionProtection") == "true") {
            return Err(bad_combination("Cannot delete the green environment while its deletion protection is on."));
        }
        green.into_iter().for_each(|database| cloud.remove_database(database, Duration::ZERO));
    }
    cloud.account.rds.advance_blue_green(&it.id, it.status, DELETING, None);
    let answer = cloud.account.rds.blue_green_answer(&it.id);
    let duration = if with_green { cloud.settings.durations.delete } else { cloud.settings.durations.status_lag };
    cloud.after(duration, move |cloud| drop(cloud.account.rds.blue_greens.remove(&it.id)));
    answer
}
