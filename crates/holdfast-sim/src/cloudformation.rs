//! CloudFormation: the engine that deploys stacks, and the API that reads them.

mod cleanup;
mod converge;
mod deployment;
mod dynamic_references;
mod evaluation;
mod imports;
mod operation;
mod read;
mod resource_import;
mod resources;
mod stack;
mod status;

pub use deployment::{Deployment, OnFailure, Rejection};
pub(crate) use deployment::{delete, deploy};
pub(crate) use resource_import::import;
pub(crate) use resources::custom::receive_reply;
pub use resources::opaque::OpaqueDatabase;
pub use stack::{Stack, StackResource};
pub use status::{ResourceStatus, StackStatus};

use crate::cloud::Handler;

pub(crate) fn handler(action: &str) -> Option<Handler> {
    Some(match action {
        "CancelUpdateStack" => Handler::Write(deployment::cancel),
        "DescribeStackEvents" => Handler::Read(read::events),
        "DescribeStackResource" => Handler::Read(read::resource),
        "DescribeStackResources" => Handler::Read(read::resources),
        "DescribeStacks" => Handler::Read(read::stacks),
        "GetTemplate" => Handler::Read(read::template),
        "ListExports" => Handler::Read(read::exports),
        "ListImports" => Handler::Read(imports::list),
        "ListStackResources" => Handler::Read(read::list_resources),
        _ => return None,
    })
}
