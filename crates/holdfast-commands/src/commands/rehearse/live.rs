//! One view of a cluster and of an instance, with what a rehearsal needs of either.

use holdfast_aws::{Aws, Error, Service};
use holdfast_core::cluster::Cluster;
use holdfast_core::instance::Instance;
use holdfast_core::rds::{self, Member};
use holdfast_core::{KindId, Request};

pub(super) struct Live {
    pub rds: rds::Live,
    /// A cluster's writer, or the standalone instance itself.
    pub writer: Option<Member>,
}

impl Live {
    pub(super) async fn observe(aws: &Aws, request: &Request, name: &str) -> Result<Option<Self>, Error> {
        if request.spec.resource_type.kind == KindId::Instance {
            let live = Instance::observe(aws, request, name).await?;
            return Ok(live.map(|live| Self { rds: live.rds, writer: Some(live.source) }));
        }
        let live = Cluster::observe(aws, request, name).await?;
        Ok(live.map(|rds| Self { writer: rds.members.iter().find(|member| member.is_writer).cloned(), rds }))
    }
}
