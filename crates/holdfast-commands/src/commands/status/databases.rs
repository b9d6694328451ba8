//! Compares each database that a stack lists with its declaration in the template.

use holdfast_aws::{Aws, Error, Service, audit, inventory, stacks};
use holdfast_core::ownership::Owner;
use holdfast_core::property::{self, Difference};
use holdfast_core::rds::Status;
use holdfast_core::stack::{Listed, OperationStamp};
use holdfast_core::{Activity, Intent, Request, ResourceType, Tags, with_kind};
use holdfast_template::{Evaluator, Value};

use super::members::Members;
use super::{Database, Drift};
use crate::application::deployed::Deployed;
use crate::application::lost_text::{as_returned, is_lossy, may_be};
use crate::resources::class::ResourceClass;
use crate::resources::spec::spec_of;

const GONE: &str = "It no longer exists.";
const ENCRYPTION: [&str; 2] = ["StorageEncrypted", "KmsKeyId"];
/// What a green with less storage is built with.
const VOLUME: [&str; 4] = ["StorageType", "Iops", "StorageThroughput", "MaxAllocatedStorage"];

pub(super) async fn of(
    aws: &Aws,
    deployed: &Deployed,
    path: &str,
    template: &Evaluator<'_>,
) -> Result<Vec<Database>, Error> {
    let mut databases = Vec::new();
    for listed in &deployed.resources {
        let Some(class) = ResourceClass::of_database(&listed.type_name) else { continue };
        let Listed { logical_id, type_name, physical_id: name } = listed.clone();
        let found = Database { stack: path.into(), logical_id, type_name, name, ..Database::default() };
        let mut inspection = Inspection { aws, deployed, class, found };
        match class.resource_type().filter(|_| !matches!(class, ResourceClass::Instance)) {
            Some(resource_type) => {
                let request = inspection.request(resource_type, template);
                with_kind!(resource_type.kind, K => Box::pin(inspection.inspect::<K>(&request)).await?);
            }
            None => inspection.inspect_instance().await?,
        }
        databases.push(inspection.found);
    }
    Ok(databases)
}

struct Inspection<'a> {
    aws: &'a Aws,
    deployed: &'a Deployed,
    class: ResourceClass,
    found: Database,
}

impl Inspection<'_> {
    /// An update that changes nothing, to audit the database against.
    /// It is empty for a native resource, whose drift CloudFormation detects.
    fn request(&mut self, resource_type: &'static ResourceType, template: &Evaluator<'_>) -> Request {
        let resource = template.template().resource(&self.found.logical_id).filter(|_| self.class.is_custom());
        let properties = resource.map(|resource| template.properties(resource, self.deployed));
        if let Some(Err(fault)) = &properties {
            self.found.problems.push(format!("Its declaration cannot be evaluated, so drift is not known: {fault}."));
        }
        let spec = spec_of(resource_type, &properties.and_then(Result::ok).unwrap_or_else(|| Value::map([])));
        Request {
            id: String::new(),
            owner: Owner { stack: self.deployed.stack.id.clone(), logical_id: self.found.logical_id.clone() },
            operation: OperationStamp(0),
            stack_tags: self.deployed.stack.tags.clone(),
            physical_id: Some(self.found.name.clone()),
            intent: Intent::Update { previous: spec.clone() },
            spec,
        }
    }

    async fn inspect<K: Service>(&mut self, request: &Request) -> Result<(), Error> {
        let found = &mut self.found;
        // A Create that made nothing leaves a physical id that is not a valid database name.
        let is_name = K::NAMES.check(&found.name).is_ok();
        let Some(live) = (if is_name { K::observe(self.aws, request, &found.name).await? } else { None }) else {
            found.problems.push(if is_name { GONE.into() } else { "It was never created.".into() });
            return Ok(());
        };
        let database = K::database(&live);
        found.version = Some(database.version.to_string());
        let audit = audit::<K>(self.aws, request, &live).await?;
        match audit.activity {
            Activity::Stuck(state) | Activity::Leaving(state) => found.problems.push(format!("{state}.")),
            activity => found.running.extend(activity.description().map(Into::into)),
        }
        if !self.class.is_custom() {
            return Ok(());
        }
        if !database.tagged().ownership(request).is_ours() {
            found
                .problems
                .push("Its tags no longer give it to this resource. Set Adopt to true to take it back.".into());
        }
        let is_deploying = stacks::is_running(&self.deployed.stack.status);
        let green = K::in_rds(&live).filter(|_| K::has_copy(&live)).map(|live| &live.pending.green);
        let awaits_green = |path: &str| {
            green.is_some_and(|green| {
                goes_with_the_version(path)
                    || (green.key.is_some() && ENCRYPTION.contains(&path))
                    || (green.size.is_some() && VOLUME.contains(&path))
            })
        };
        let (unconfirmed, differences): (Vec<_>, Vec<_>) =
            audit.differences.into_iter().partition(|it| differs_only_in_lost_text(it, &database.tags));
        if !unconfirmed.is_empty() {
            let paths = Vec::from_iter(unconfirmed.iter().map(|it| as_returned(&it.path))).join(", ");
            found
                .notes
                .push(format!("GetTemplate returns no character outside ASCII, so {paths} may have drifted unseen."));
        }
        for Difference { path, live, wanted, .. } in differences {
            let list = if is_deploying || awaits_green(&path) { &mut found.pending } else { &mut found.drift };
            let template = wanted.as_text().map_or_else(|| wanted.clone(), |text| as_returned(text).into()).to_string();
            list.push(Drift { property: as_returned(&path), live: live.map(|live| live.to_string()), template });
        }
        if can_be_repaired(&found.drift) {
            found.notes.push("To put drift back, give RepairToken a new value and deploy.".into());
        }
        if let Some(rds) = K::in_rds(&live) {
            Members { deployed: self.deployed, spec: &request.spec, live: rds, instance: K::as_instance(&live) }
                .inspect(found);
        }
        Ok(())
    }

    /// A native instance may be a member or a replica, which no kind observes by itself.
    async fn inspect_instance(&mut self) -> Result<(), Error> {
        let found = &mut self.found;
        match inventory::instance(self.aws, &found.name).await? {
            None => found.problems.push(GONE.into()),
            Some(instance) => {
                let is_busy = !Status::new(&instance.status).is_available();
                found.running.extend(is_busy.then(|| format!("{} is {}", found.name, instance.status)));
                found.version = Some(instance.version);
            }
        }
        Ok(())
    }
}

fn goes_with_the_version(path: &str) -> bool {
    ["Version", "ParameterGroupName", "OptionGroupName"].iter().any(|end| path.ends_with(end))
}

/// Whether an update could undo any of it. None undoes an upgrade, the groups that came with one, or encryption.
fn can_be_repaired(drift: &[Drift]) -> bool {
    let paths = || drift.iter().map(|it| it.property.as_str());
    let has_other_version = paths().any(|path| path.ends_with("Version"));
    paths().any(|path| !(ENCRYPTION.contains(&path) || (has_other_version && goes_with_the_version(path))))
}

/// Whether a difference may come only from characters that `GetTemplate` lost.
/// If they were in a tag's key, the audit found no live value, so the live tags are searched too.
fn differs_only_in_lost_text(Difference { path, live, wanted, .. }: &Difference, tags: &Tags) -> bool {
    let text = |value: &property::Value| value.as_text().map_or_else(|| value.to_string(), Into::into);
    let has_lost = [path, &text(wanted)].iter().any(|it| is_lossy(it));
    let is_alike = |live: &str| may_be(&text(wanted), live);
    let is_tag = |(key, value): (&String, &String)| may_be(path, &format!("Tags[{key}]")) && is_alike(value);
    has_lost && (live.as_ref().is_some_and(|live| is_alike(&text(live))) || tags.iter().any(is_tag))
}
