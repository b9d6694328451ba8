//! What an existing stack needs: whatever its template declares, and all that is the stack's while an operation runs.

use std::collections::HashMap;

use holdfast_aws::{Aws, Error, stacks};
use holdfast_core::cluster::Cluster;
use holdfast_core::ownership::Owner;
use holdfast_core::rds::declared_members;
use holdfast_core::stack::Listed;
use holdfast_core::{Arn, Kind, KindId, Version};
use holdfast_template::{Evaluator, Resource};

use crate::application::deployed::Deployed;
use crate::resources::class::ResourceClass;
use crate::resources::spec::spec_of;

/// The properties by which a database or a member names what it is, belongs to, or is restored from.
const NAMING_PROPERTIES: [(&str, Namespace); 9] = [
    ("DBClusterIdentifier", CLUSTERS),
    ("SourceDBClusterIdentifier", CLUSTERS),
    ("DomainName", DOMAINS),
    ("DBInstanceIdentifier", INSTANCES),
    ("SourceDBInstanceIdentifier", INSTANCES),
    ("SourceDbiResourceId", INSTANCES),
    ("SnapshotIdentifier", Namespace::Snapshots(KindId::Cluster)),
    ("DBClusterSnapshotIdentifier", Namespace::Snapshots(KindId::Cluster)),
    ("DBSnapshotIdentifier", Namespace::Snapshots(KindId::Instance)),
];

/// A cluster, an instance, a domain and a snapshot may all have the same name.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub(super) enum Namespace {
    Databases(KindId),
    Snapshots(KindId),
}

const CLUSTERS: Namespace = Namespace::Databases(KindId::Cluster);
/// Members and replicas are among them.
pub(super) const INSTANCES: Namespace = Namespace::Databases(KindId::Instance);
pub(super) const DOMAINS: Namespace = Namespace::Databases(KindId::Domain);

/// The default needs nothing, and stands for a deleted stack.
#[derive(Debug, Default)]
pub(super) struct Needs {
    /// A clause about the stack's running operation, if it has one.
    /// That operation may create, adopt or restore any of the stack's databases.
    pub operation: Option<String>,
    listed: Vec<Listed>,
    /// What the template names, with the logical id that does so.
    named: HashMap<(Namespace, String), String>,
    /// The resources that the template declares, and for which the stack lists no database yet.
    unfinished: Vec<Owner>,
    /// The version that the template declares for each database, where that is known.
    versions: HashMap<(Namespace, String), Version>,
}

impl Needs {
    /// Adds one stack's needs. Stacks that deploy together share theirs, since one may adopt what another left.
    pub(super) async fn add(&mut self, aws: &Aws, deployed: &Deployed, template: &Evaluator<'_>) -> Result<(), Error> {
        let root = match &deployed.stack.root {
            Some(root) => stacks::describe(aws, root.as_str()).await?,
            None => None,
        };
        let running = [&deployed.stack].into_iter().chain(&root).find(|stack| stacks::is_running(&stack.status));
        if let Some(stack) = running {
            self.operation.get_or_insert_with(|| format!("the stack {} is {}", stack.id.name(), stack.status));
        }
        self.listed.extend_from_slice(&deployed.resources);
        let may_exist = |it: &Resource<'_>| template.exists(*it).ok().and_then(|truth| truth.known()) != Some(false);
        let databases =
            template.template().resources().filter(|it| ResourceClass::of_database(it.type_name()).is_some());
        databases.filter(may_exist).for_each(|resource| self.declare(deployed, template, resource));
        Ok(())
    }

    fn declare(&mut self, deployed: &Deployed, template: &Evaluator<'_>, resource: Resource<'_>) {
        let logical_id = resource.logical_id().to_owned();
        for (property, namespace) in NAMING_PROPERTIES {
            let value = resource.property(property).and_then(|node| template.evaluate_in(node, deployed).ok());
            for text in value.iter().flat_map(|it| it.alternatives()).filter_map(|it| it.as_text()) {
                let name = Arn::name_in(text).to_ascii_lowercase();
                self.named.insert((namespace, name), logical_id.clone());
            }
        }
        // A failed Create may leave a physical id that is not a database's name.
        let Some(listed) = deployed.listed(&logical_id).filter(|it| Cluster::NAMES.check(&it.physical_id).is_ok())
        else {
            return self.unfinished.push(Owner { stack: deployed.stack.id.clone(), logical_id });
        };
        if let Some(ResourceClass::Holdfast(resource_type)) = ResourceClass::of(resource.type_name())
            && let Ok(properties) = template.properties(resource, deployed)
        {
            let (spec, name) = (spec_of(resource_type, &properties), &listed.physical_id);
            let key = (Namespace::Databases(resource_type.kind), name.clone());
            self.versions.extend(spec.version().map(|version| (key, version.clone())));
            // A replica that somebody has promoted stands alone, and is still declared.
            let members = declared_members(&spec, name).into_iter();
            self.named.extend(members.map(|member| ((INSTANCES, member.id), logical_id.clone())));
        }
    }

    pub(super) fn lists(&self, namespace: Namespace, name: &str) -> bool {
        lists(&self.listed, namespace, name)
    }

    /// Fails with the reason if a running operation or a resource may need this database or snapshot. A resource does
    /// if its properties name it, or if it is the `owner` and the stack has no physical id for it yet.
    pub(super) fn check_unneeded(&self, namespace: Namespace, name: &str, owner: Option<&Owner>) -> Result<(), String> {
        let unfinished = self.unfinished.iter().find(|it| Some(*it) == owner).map(|it| &it.logical_id);
        let needed_by = self.named.get(&(namespace, name.to_ascii_lowercase())).or(unfinished);
        let declared = needed_by.map(|logical_id| format!("{logical_id} in the template needs it"));
        declared.or_else(|| self.operation.clone()).map_or(Ok(()), Err)
    }

    /// Whether the template surely asks for no later version of this database.
    pub(super) fn wants_no_upgrade(&self, namespace: Namespace, name: &str, live: &Version) -> bool {
        self.versions.get(&(namespace, name.to_owned())).is_some_and(|wanted| live.against(wanted).is_ge())
    }
}

/// Whether a stack's resources include this cluster, instance or domain, as a native resource or as Holdfast's.
pub(super) fn lists(resources: &[Listed], namespace: Namespace, name: &str) -> bool {
    let namespace_of =
        |listed: &Listed| ResourceClass::of_database(&listed.type_name)?.kind().map(Namespace::Databases);
    resources.iter().any(|it| it.physical_id.eq_ignore_ascii_case(name) && namespace_of(it) == Some(namespace))
}
