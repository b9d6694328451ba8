//! The clone's identity, and the requests and reads for it. Every rehearsal of one database has the same identity.

use aws_sdk_rds::types::Tag;
use holdfast_aws::Aws;
use holdfast_core::ownership::{Owner, REHEARSAL, REHEARSAL_OF};
use holdfast_core::stack::OperationStamp;
use holdfast_core::{Arn, Intent, KindId, Request, ResourceType, Spec, Tags};
use jiff::Timestamp;

use super::live::Live;
use super::source::Source;
use super::{Error, Location, Method, specs};
use crate::conventions::clones::{ENDED_TAG, name_of_clone, owner_of_clone};

/// The `Name` of the one member of a cluster's clone.
pub(super) const MEMBER: &str = "writer";

#[derive(Clone, Debug)]
pub(super) struct Identity {
    name: String,
    owner: Owner,
    source: String,
    resource_type: &'static ResourceType,
}

impl Identity {
    pub(super) fn of_clone(source: &Source) -> Self {
        let (owner, resource_type) = (owner_of_clone(&source.owner), source.resource_type);
        Self { name: name_of_clone(&owner, &source.name), owner, source: source.name.clone(), resource_type }
    }

    pub(super) fn method(&self) -> Method {
        if self.resource_type.kind == KindId::Instance { Method::Restore } else { Method::Clone }
    }

    /// The spec of a clone that has only a name, and leaves nothing behind when it is deleted.
    pub(super) fn disposable(&self) -> Spec {
        specs::disposable(self.resource_type, &self.name)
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

    /// The id of the clone's one DB instance.
    pub(super) fn writer(&self) -> String {
        match self.method() {
            Method::Clone => format!("{}-{MEMBER}", self.name),
            Method::Restore => self.name.clone(),
        }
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
        let request = self.request(Intent::Create, self.disposable(), aws.now());
        match Live::observe(aws, &request, &self.name).await? {
            Some(live) if live.rds.database.tagged().owner().as_ref() != Some(&self.owner) => {
                Err(Error::NameTaken(self.name.clone()))
            }
            found => Ok(found),
        }
    }

    /// Records on the clone that no rehearsal uses it any more.
    pub(super) async fn mark_ended(&self, aws: &Aws) -> Result<(), Error> {
        let Some(live) = self.observe(aws).await? else { return Ok(()) };
        let tag = Tag::builder().key(ENDED_TAG).value(aws.now().strftime("%FT%TZ").to_string()).build();
        let call = aws.rds().add_tags_to_resource().resource_name(live.rds.database.arn).tags(tag);
        call.send().await.map_err(holdfast_aws::Error::from)?;
        Ok(())
    }
}

pub(super) fn request(owner: &Owner, database: &str, intent: Intent, spec: Spec, began: Timestamp) -> Request {
    Request {
        id: format!("{database}/{began}"),
        owner: owner.clone(),
        operation: OperationStamp(began.as_millisecond()),
        stack_tags: Tags::new(),
        physical_id: Some(database.into()),
        intent,
        spec,
    }
}
