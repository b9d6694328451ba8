//! Parameter groups, of clusters and of instances.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::errors::{bad_combination, bad_value, identifier, not_found};
use super::listing::listing;
use super::{Instance, Rds, Version};
use crate::api::{Answer, ApiError, Input, arn};
use crate::cloud::{Account, Cloud};

/// The limit on a group's name.
const LONGEST_NAME: usize = 255;

/// What a group is attached to.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum GroupKind {
    Cluster,
    Instance,
}

impl GroupKind {
    /// As in the names of actions and fields.
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Cluster => "DBClusterParameterGroup",
            Self::Instance => "DBParameterGroup",
        }
    }

    pub(super) fn name_field(self) -> String {
        format!("{}Name", self.noun())
    }
}

/// A parameter group.
#[derive(Clone, Debug)]
pub struct ParameterGroup {
    pub kind: GroupKind,
    pub name: String,
    pub family: String,
    /// The parameters that the user has set.
    pub parameters: BTreeMap<String, String>,
}

impl ParameterGroup {
    fn show(&self) -> Value {
        let kind = if self.kind == GroupKind::Cluster { "cluster-pg" } else { "pg" };
        json!({
            self.kind.name_field(): self.name,
            "DBParameterGroupFamily": self.family,
            format!("{}Arn", self.kind.noun()): arn::rds(kind, &self.name),
        })
    }
}

pub(super) fn is_default(name: &str) -> bool {
    name.starts_with("default.")
}

impl Rds {
    /// The custom groups.
    pub fn parameter_groups(&self) -> impl Iterator<Item = &ParameterGroup> {
        self.groups.values()
    }

    /// The name of the group of this kind that applies to the instance.
    fn attached_group<'a>(&'a self, instance: &'a Instance, kind: GroupKind) -> Option<&'a str> {
        match kind {
            GroupKind::Cluster => self.database_of(instance).cluster_group(),
            GroupKind::Instance => Some(&instance.parameter_group),
        }
    }

    /// The value, in upper case, that the user has set in the group of this kind that applies to the instance.
    pub(super) fn parameter(&self, instance: &Instance, kind: GroupKind, name: &str) -> Option<String> {
        let group = self.groups.get(&(kind, self.attached_group(instance, kind)?.to_owned()))?;
        group.parameters.get(name).map(|value| value.to_uppercase())
    }

    pub(super) fn find_group(&self, kind: GroupKind, name: &str) -> Result<ParameterGroup, ApiError> {
        let name = name.to_lowercase();
        match name.strip_prefix("default.") {
            Some(family) if self.catalogue.all().any(|version| version.family() == family) => {
                Ok(ParameterGroup { kind, family: family.to_owned(), name, parameters: BTreeMap::new() })
            }
            // The actions on parameter groups use this code for both kinds of group.
            _ => (self.groups.get(&(kind, name.clone())).cloned())
                .ok_or_else(|| not_found("DBParameterGroupNotFound", kind.noun(), &name)),
        }
    }

    /// The name of the group to attach at `version`, which is the default group if `name` is `None`. A group of another
    /// family is an error.
    pub(super) fn fitting_group(
        &self,
        kind: GroupKind,
        name: Option<&str>,
        version: &Version,
    ) -> Result<String, ApiError> {
        let Some(name) = name else { return Ok(version.default_group()) };
        let group = self.find_group(kind, name).map_err(|error| match kind {
            GroupKind::Cluster => ApiError { code: "DBClusterParameterGroupNotFound", ..error },
            GroupKind::Instance => error,
        })?;
        if group.family != version.family() {
            return Err(bad_combination(format!(
                "The parameter group {} with DBParameterGroupFamily {} can't be used for this instance. Use a \
                 parameter group with DBParameterGroupFamily {}.",
                group.name,
                group.family,
                version.family()
            )));
        }
        Ok(group.name)
    }

    fn is_in_use(&self, group: &ParameterGroup) -> bool {
        let attached = match group.kind {
            GroupKind::Cluster => self.databases().any(|database| database.cluster_group() == Some(&group.name)),
            GroupKind::Instance => self.instances().any(|instance| instance.parameter_group == group.name),
        };
        attached || self.held_groups.values().flatten().any(|(kind, name)| *kind == group.kind && *name == group.name)
    }
}

pub(super) fn create(cloud: &mut Cloud, input: Input<'_>, kind: GroupKind) -> Answer {
    let name = identifier(input, &kind.name_field(), LONGEST_NAME)?;
    let family = input.required("DBParameterGroupFamily")?.to_lowercase();
    if cloud.account.rds.find_group(kind, &name).is_ok() {
        return Err(ApiError::new("DBParameterGroupAlreadyExists", format!("Parameter group {name} already exists")));
    }
    let group = ParameterGroup { kind, name: name.clone(), family, parameters: BTreeMap::new() };
    Ok(json!({ kind.noun(): cloud.account.rds.groups.entry((kind, name)).or_insert(group).show() }))
}

/// A changed parameter makes the group's instances wait for a reboot, unless its `ApplyMethod` is `immediate`.
pub(super) fn modify(cloud: &mut Cloud, input: Input<'_>, kind: GroupKind) -> Answer {
    let rds = &mut cloud.account.rds;
    let mut group = rds.find_group(kind, input.required(&kind.name_field())?)?;
    if is_default(&group.name) {
        return Err(bad_value("Default parameter groups cannot be modified."));
    }
    let mut needs_reboot = false;
    for parameter in input.items("Parameters") {
        let (name, value) = (parameter.required("ParameterName")?.to_owned(), parameter.text("ParameterValue"));
        let old = match value {
            Some(value) => group.parameters.insert(name, value.to_owned()),
            None => group.parameters.remove(&name),
        };
        needs_reboot |= old.as_deref() != value && parameter.text("ApplyMethod") != Some("immediate");
    }
    let users =
        rds.instances().filter(|instance| needs_reboot && rds.attached_group(instance, kind) == Some(&group.name));
    for serial in Vec::from_iter(users.map(|instance| instance.serial)) {
        rds.instances_mut().filter(|it| it.serial == serial).for_each(|instance| match kind {
            GroupKind::Cluster => instance.awaits_reboot_for_cluster_group = true,
            GroupKind::Instance => instance.awaits_reboot_for_own_group = true,
        });
    }
    let answer = json!({ kind.name_field(): group.name });
    rds.groups.insert((kind, group.name.clone()), group);
    Ok(answer)
}

pub(super) fn delete(cloud: &mut Cloud, input: Input<'_>, kind: GroupKind) -> Answer {
    let group = cloud.account.rds.find_group(kind, input.required(&kind.name_field())?)?;
    if is_default(&group.name) || cloud.account.rds.is_in_use(&group) {
        let message = format!(
            "One or more databases are still members of parameter group {}, so it cannot be deleted.",
            group.name
        );
        return Err(ApiError::new("InvalidDBParameterGroupState", message));
    }
    cloud.account.rds.groups.remove(&(kind, group.name));
    Ok(json!({}))
}

pub(super) fn describe(account: &Account, input: Input<'_>, kind: GroupKind) -> Answer {
    let groups = match input.text(&kind.name_field()) {
        Some(name) => vec![account.rds.find_group(kind, name)?],
        None => account.rds.parameter_groups().filter(|group| group.kind == kind).cloned().collect(),
    };
    listing(account, input, &format!("{}s", kind.noun()), groups.iter(), ParameterGroup::show)
}
