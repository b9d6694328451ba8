//! Option groups. Each fits one major version of one engine. The options in them are not simulated.

use serde_json::{Value, json};

use crate::api::{Answer, ApiError, Input, arn};
use crate::cloud::{Account, Cloud};
use crate::services::rds::errors::{bad_combination, identifier, not_found};
use crate::services::rds::listing::listing;
use crate::services::rds::{Rds, Version};

const NAME: &str = "OptionGroupName";
/// The limit on a group's name.
const LONGEST_NAME: usize = 255;

/// An option group.
#[derive(Clone, Debug)]
pub struct OptionGroup {
    pub name: String,
    /// As the API spells it. It may be one that is not simulated, such as Oracle.
    pub engine: String,
    /// Such as `8.0` or `16`.
    pub major_version: String,
}

impl OptionGroup {
    fn show(&self) -> Value {
        json!({
            NAME: self.name,
            "OptionGroupArn": arn::rds("og", &self.name),
            "EngineName": self.engine,
            "MajorEngineVersion": self.major_version,
        })
    }
}

pub(super) fn default_name(version: &Version) -> String {
    format!("default:{}-{}", version.engine.name(), version.major_name().replace('.', "-"))
}

impl Rds {
    /// The custom option groups.
    pub fn option_groups(&self) -> impl Iterator<Item = &OptionGroup> {
        self.option_groups.values()
    }

    fn find_option_group(&self, name: &str) -> Result<OptionGroup, ApiError> {
        let name = name.to_lowercase();
        let default = || {
            let version = self.catalogue.all().find(|version| default_name(version) == name)?;
            Some(OptionGroup {
                name: name.clone(),
                engine: version.engine.name().to_owned(),
                major_version: version.major_name(),
            })
        };
        let group = self.option_groups.get(&name).cloned().or_else(default);
        group.ok_or_else(|| not_found("OptionGroupNotFoundFault", "OptionGroup", &name))
    }

    /// The custom group to attach at `version`, or `None` if `name` is the default group.
    pub(super) fn fitting_option_group(&self, name: &str, version: &Version) -> Result<Option<String>, ApiError> {
        let group = self.find_option_group(name)?;
        if group.engine != version.engine.name() || group.major_version != version.major_name() {
            return Err(bad_combination(format!(
                "The option group {} is for {} {}, and your DB instance is {} {}.",
                group.name,
                group.engine,
                group.major_version,
                version.engine.name(),
                version.major_name()
            )));
        }
        Ok(Some(group.name).filter(|name| *name != default_name(version)))
    }
}

pub(super) fn create(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let name = identifier(input, NAME, LONGEST_NAME)?;
    let engine = input.required("EngineName")?.to_lowercase();
    let major_version = input.required("MajorEngineVersion")?.to_owned();
    let groups = &mut cloud.account.rds.option_groups;
    if groups.contains_key(&name) {
        return Err(ApiError::new("OptionGroupAlreadyExistsFault", format!("Option group {name} already exists.")));
    }
    let group = groups.entry(name.clone()).or_insert(OptionGroup { name, engine, major_version });
    Ok(json!({ "OptionGroup": group.show() }))
}

/// A snapshot keeps the group of its instance in use.
pub(super) fn delete(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let rds = &mut cloud.account.rds;
    let name = rds.find_option_group(input.required(NAME)?)?.name;
    let users = rds.standalones().chain(rds.instance_snapshots().map(|snapshot| &snapshot.of));
    let is_in_use =
        users.flat_map(|user| [&user.option_group, &user.next_option_group]).flatten().any(|it| *it == name);
    if is_in_use || rds.option_groups.remove(&name).is_none() {
        let message = format!("The option group '{name}' cannot be deleted because it is in use.");
        return Err(ApiError::new("InvalidOptionGroupStateFault", message));
    }
    Ok(json!({}))
}

pub(super) fn describe(account: &Account, input: Input<'_>) -> Answer {
    let groups = match input.text(NAME) {
        Some(_) if input.has("EngineName") || input.has("MajorEngineVersion") => {
            return Err(bad_combination("OptionGroupName cannot be given with EngineName or MajorEngineVersion."));
        }
        Some(name) => vec![account.rds.find_option_group(name)?],
        None => account.rds.option_groups().cloned().collect(),
    };
    let found = groups.iter().filter(|group| {
        input.text("EngineName").is_none_or(|name| name == group.engine)
            && input.text("MajorEngineVersion").is_none_or(|major| major == group.major_version)
    });
    listing(account, input, "OptionGroupsList", found, OptionGroup::show)
}
