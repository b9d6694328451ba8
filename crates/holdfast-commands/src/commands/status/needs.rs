//! What an existing stack needs: whatever its template declares, and all that is the stack's while an operation runs.

use std::collections::HashMap;

use holdfast_aws::{Aws, Error, stacks};
use holdfast_core::cluster::{self, Cluster};
use holdfast_core::ownership::Owner;
use holdfast_core::stack::Listed;
use holdfast_core::{Arn, Kind, KindId, Version};
use holdfast_template::{Evaluator, Resource};

use crate::application::deployed::Deployed;
use crate::resources::class::ResourceClass;
use crate::resources::spec::spec_of;

/// The properties by which a database or a member names what it is, belongs to, or is restored from.
const NAMING_PROPERTIES: [(&str, Namespace); 5] = [
    ("DBClusterIdentifier", CLUSTERS),
    ("SourceDBClusterIdentifier", CLUSTERS),
    ("DomainName", DOMAINS),
    ("SnapshotIdentifier", Namespace::Snapshots),
    ("DBClusterSnapshotIdentifier", Namespace::Snapshots),
];

/// A cluster, an instance, a domain and a snapshot may all have the same name.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub(super) enum Namespace {
    Databases(KindId),
    Instances,
    Snapshots,
}

pub(super) const CLUSTERS: Namespace = Namespace::Databases(KindId::Cluster);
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
    /// The version that the template declares for each cluster, where that is known.
    versions: HashMap<String, Version>,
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
        if resource.type_name() == cluster::resource_type().name
            && let Ok(properties) = template.properties(resource, deployed)
            && let Some(version) = spec_of(cluster::resource_type(), &properties).version()
        {
            self.versions.insert(listed.physical_id.clone(), version.clone());
        }
    }

    pub(super) fn lists(&self, namespace: Namespace, name: &str) -> bool {
        lists(&self.listed, namespace, name)
    }

    /// The logical id of the resource that needs this database or snapshot.
    /// Either its properties name it, or it is the `owner` and the stack has no physical id for it yet.
    pub(super) fn needed_by(&self, namespace: Namespace, name: &str, owner: Option<&Owner>) -> Option<&str> {
        let unfinished = self.unfinished.iter().find(|it| Some(*it) == owner).map(|it| &it.logical_id);
        self.named.get(&(namespace, name.to_owned())).or(unfinished).map(String::as_str)
    }

    /// Whether the template surely asks for no later version of this cluster, and so waits for no green.
    pub(super) fn wants_no_upgrade(&self, cluster: &str, live: &Version) -> bool {
        self.versions.get(cluster).is_some_and(|wanted| live.against(wanted).is_ge())
    }
}

/// Whether a stack's resources include this cluster, instance or domain, as a native resource or as Holdfast's.
pub(super) fn lists(resources: &[Listed], namespace: Namespace, name: &str) -> bool {
    let namespace_of = |listed: &Listed| {
        let kind = ResourceClass::of_database(&listed.type_name)?.kind()?;
        Some(if kind == KindId::Instance { Namespace::Instances } else { Namespace::Databases(kind) })
    };
    resources.iter().any(|it| it.physical_id.eq_ignore_ascii_case(name) && namespace_of(it) == Some(namespace))
}
