//! The values that `Fn::GetAtt` reads, of the instance and of each replica.

use super::{Context, Live};
use crate::kinds::rds::{self, declared_members};
use crate::model::{Attributes, Refusal};
use crate::planning::Draft;
use crate::properties::Spec;

const ADDRESS: &str = "Endpoint.Address";

pub(super) const NAMES: &[&str] = &[
    "CertificateDetails.CAIdentifier",
    "CertificateDetails.ValidTill",
    "DBInstanceArn",
    "DbiResourceId",
    ADDRESS,
    "Endpoint.HostedZoneId",
    "Endpoint.Port",
    "EngineVersion",
    "GreenEndpoint.Address",
    "GreenStatus",
    "MasterUserSecret.SecretArn",
    "Notes",
    "Operation",
];
pub(super) const OF_A_REPLICA: &[&str] = &["Id", "DbiResourceId", ADDRESS, "Endpoint.Port"];

/// A reply to CloudFormation has 4,096 bytes, of which its envelope and the instance's own attributes take up to 1,500.
const ROOM_FOR_REPLICAS: usize = 2600;
/// The bytes of a replica's four attributes, apart from its name, which stands four times, and its id, which stands twice.
const BYTES_OF_A_REPLICA: usize = 185;

pub(super) fn of(spec: &Spec, name: &str, live: Option<&Live>) -> Attributes {
    let secret = spec.settings.is_on("ManageMasterUserPassword").then_some("MasterUserSecret.SecretArn");
    let essential: Vec<_> = secret.into_iter().chain([ADDRESS]).collect();
    let mut attributes = Attributes::new(NAMES, &essential, live.map(|live| &live.rds.database));
    rds::await_port(spec, &mut attributes);
    attributes.values.extend(live.into_iter().flat_map(|live| live.rds.green_attributes()));
    for declared in declared_members(spec, name) {
        let shown = |attribute: &str| live?.replicas.get(&declared.id)?.attributes.get(attribute).cloned();
        attributes.are_complete &= shown(ADDRESS).is_some();
        for &attribute in OF_A_REPLICA {
            let value = if attribute == "Id" { declared.id.clone() } else { shown(attribute).unwrap_or_default() };
            attributes.values.insert(format!("Replicas.{}.{attribute}", declared.name), value);
        }
    }
    attributes
}

/// CloudFormation would reject the reply, after all the work was done.
pub(super) fn refuse_overflow(context: &Context<'_>, draft: &mut Draft) {
    let replicas = declared_members(context.spec, context.name);
    let bytes: usize = replicas.iter().map(|it| BYTES_OF_A_REPLICA + 4 * it.name.len() + 2 * it.id.len()).sum();
    if bytes > ROOM_FOR_REPLICAS {
        let predicate = "has more attributes than fit into CloudFormation's reply of 4,096 bytes";
        draft.refuse(Refusal::of("Replicas", predicate, "Declare fewer, or give them shorter names and ids."));
    }
}
