//! Finds the parameter and option groups that CloudFormation has forgotten.
//!
//! A new family replaces a group, as in every major upgrade of a CDK app. If the group that should go is still in use,
//! after a rollback or a switchover, CloudFormation gives up and drops it from the stack. All groups that it made for
//! one resource have the same name, up to a random last word.

use holdfast_aws::{Aws, Error, groups};
use holdfast_core::cluster::Level;
use holdfast_core::stack::Listed;
use holdfast_template::Template;

use super::{Leftover, LeftoverKind, Withheld};
use crate::application::deployed::Deployed;
use crate::resources::native::{CLUSTER_GROUP_TYPE, MEMBER_GROUP_TYPE, OPTION_GROUP_TYPE};

struct Sort {
    type_name: &'static str,
    level: Level,
    name_property: &'static str,
    /// As the AWS CLI spells it, in commands and options.
    noun: &'static str,
}

const SORTS: [Sort; 3] = [
    Sort {
        type_name: CLUSTER_GROUP_TYPE,
        level: Level::Cluster,
        name_property: "DBClusterParameterGroupName",
        noun: "db-cluster-parameter-group",
    },
    Sort {
        type_name: MEMBER_GROUP_TYPE,
        level: Level::Member,
        name_property: "DBParameterGroupName",
        noun: "db-parameter-group",
    },
    Sort { type_name: OPTION_GROUP_TYPE, level: Level::Option, name_property: "OptionGroupName", noun: "option-group" },
];

/// The groups that the stacks hold.
#[derive(Default)]
pub(super) struct Groups {
    held: Vec<Listed>,
    /// Those whose names CloudFormation chose.
    generated: Vec<Listed>,
}

impl Groups {
    pub(super) fn add(&mut self, deployed: &Deployed, template: &Template) {
        for listed in &deployed.resources {
            let Some(sort) = SORTS.iter().find(|sort| sort.type_name == listed.type_name) else { continue };
            self.held.push(listed.clone());
            if template.resource(&listed.logical_id).is_some_and(|it| it.property(sort.name_property).is_none()) {
                self.generated.push(listed.clone());
            }
        }
    }

    /// The forgotten groups that nothing uses, and the others. Ask only while no operation runs.
    pub(super) async fn forgotten(&self, aws: &Aws) -> Result<(Vec<Leftover>, Vec<Withheld>), Error> {
        let region = aws.config().region().map(ToString::to_string).unwrap_or_default();
        let (mut leftovers, mut withheld) = (Vec::new(), Vec::new());
        for sort in SORTS.iter().filter(|sort| self.generated.iter().any(|it| it.type_name == sort.type_name)) {
            let names = groups::names(aws, sort.level).await?;
            let found: Vec<_> =
                names.into_iter().filter_map(|name| Some((self.made_for(sort, &name)?, name))).collect();
            if found.is_empty() {
                continue;
            }
            let users = groups::users(aws, sort.level).await?;
            for (logical_id, name) in found {
                let description = format!("a group that CloudFormation made for {logical_id}, and no longer holds");
                if let Some(user) = users.get(&name) {
                    withheld.push(Withheld { name, description, reason: format!("{user} uses it") });
                } else {
                    let removal = vec![format!("aws rds delete-{0} --{0}-name {name} --region {region}", sort.noun)];
                    let kind = LeftoverKind::Group;
                    leftovers.push(Leftover { kind, name, description, is_of_this_stack: true, removal });
                }
            }
        }
        Ok((leftovers, withheld))
    }

    /// The logical id of the resource for which a group was made that no stack holds.
    fn made_for(&self, sort: &Sort, name: &str) -> Option<&str> {
        let stem = |name: &str| name.rsplit_once('-').map(|(stem, _)| stem.to_lowercase());
        let is_held = self.held.iter().any(|it| it.physical_id.eq_ignore_ascii_case(name));
        let own = stem(name).filter(|_| !is_held)?;
        let mut siblings = self.generated.iter().filter(|it| it.type_name == sort.type_name);
        siblings.find(|it| stem(&it.physical_id).as_ref() == Some(&own)).map(|it| it.logical_id.as_str())
    }
}
