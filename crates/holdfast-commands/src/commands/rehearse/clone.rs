//! The clone's identity, and the requests and reads for it. Every rehearsal of one cluster has the same identity.

use aws_sdk_rds::types::Tag;
use holdfast_aws::{Aws, Service};
use holdfast_core::Arn;
use holdfast_core::cluster::{Cluster, Live};
use holdfast_core::ownership::{Owner, REHEARSAL, REHEARSAL_OF};
use holdfast_core::stack::OperationStamp;
use holdfast_core::{Intent, Request, Spec, Tags};
use jiff::Timestamp;

use super::{Error, Location, specs};
use crate::conventions::clones::{ENDED_TAG, name_of_clone, owner_of_clone};

/// The `Name` of the clone's one member.
pub(super) const MEMBER: &str = "writer";

#[derive(Clone, Debug)]
pub(super) struct Identity {
    name: String,
    owner: Owner,
    source: String,
}

impl Identity {
    pub(super) fn of_clone(resource: &Owner, source: &str) -> Self {
        let owner = owner_of_clone(resource);
        Self { name: name_of_clone(&owner, source), owner, source: source.into() }
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn source(&self) -> &str {
        &self.source
    }

    /// The account and the Region, as the stack's ARN gives them.
    pub(super) fn location(&self) -> Location {
        let (account, region) =
            Arn::parse(self.owner.stack.as_str()).map(|it| (it.account, it.region)).unwrap_or_default();
        Location { account: account.into(), region: region.into() }
    }

    pub(super) fn member(&self) -> String {
        format!("{}-{MEMBER}", self.name)
    }

    /// Tags that show people and `status` what the clone is. No write is ever allowed on the strength of them.
    pub(super) fn labels(&self) -> Tags {
        Tags::from([(REHEARSAL.into(), self.source.clone()), (REHEARSAL_OF.into(), self.owner.stack.as_str().into())])
    }

    /// A request for the clone. All requests of one run pass the same `began`, and so count as one operation.
    pub(super) fn request(&self, intent: Intent, spec: Spec, began: Timestamp) -> Request {
        request(&self.owner, &self.name, intent, spec, began)
    }

    /// The clone, if there is one.
    pub(super) async fn observe(&self, aws: &Aws) -> Result<Option<Live>, Error> {
        match observe(aws, &self.owner, &self.name).await? {
            Some(live) if live.database.tagged().owner().as_ref() != Some(&self.owner) => {
                Err(Error::NameTaken(self.name.clone()))
            }
            found => Ok(found),
        }
    }

    /// Records on the clone that no rehearsal uses it any more.
    pub(super) async fn mark_ended(&self, aws: &Aws) -> Result<(), Error> {
        let Some(live) = self.observe(aws).await? else { return Ok(()) };
        let tag = Tag::builder().key(ENDED_TAG).value(aws.now().strftime("%FT%TZ").to_string()).build();
        let call = aws.rds().add_tags_to_resource().resource_name(live.database.arn).tags(tag);
        call.send().await.map_err(holdfast_aws::Error::from)?;
        Ok(())
    }
}

pub(super) fn request(owner: &Owner, cluster: &str, intent: Intent, spec: Spec, began: Timestamp) -> Request {
    Request {
        id: format!("{cluster}/{began}"),
        owner: owner.clone(),
        operation: OperationStamp(began.as_millisecond()),
        stack_tags: Tags::new(),
        physical_id: Some(cluster.into()),
        intent,
        spec,
    }
}

pub(super) async fn observe(aws: &Aws, owner: &Owner, cluster: &str) -> Result<Option<Live>, holdfast_aws::Error> {
    let request = request(owner, cluster, Intent::Create, specs::disposable(cluster), aws.now());
    Cluster::observe(aws, &request, cluster).await
}
