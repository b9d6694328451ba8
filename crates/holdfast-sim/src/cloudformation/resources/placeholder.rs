//! Any resource that is not modelled. Its id and attributes are made up, in a shape that passes for the real one.

use super::native::NativeHandler;
use crate::api::{Input, arn};
use crate::cloudformation::StackResource;
use crate::settings::ACCOUNT_ID;

/// `EC2` and `Subnet` for `AWS::EC2::Subnet`.
fn service_and_kind(resource: &StackResource) -> (&str, &str) {
    let mut parts = resource.resource_type.rsplit("::");
    let kind = parts.next().unwrap_or_default();
    (parts.next().unwrap_or_default(), kind)
}

pub(super) fn id(native: NativeHandler<'_>, resource: &StackResource) -> String {
    let prefix = match service_and_kind(resource) {
        ("EC2", "SecurityGroup") => "sg".to_owned(),
        ("EC2", kind) => kind.to_lowercase(),
        (_, kind) => {
            let declared = Input(&resource.properties).text(&format!("{kind}Name"));
            return declared.map_or_else(|| native.generated_name(resource), str::to_owned);
        }
    };
    format!("{prefix}-0{:016x}", native.0.world.cloud().random.u64(..))
}

pub(super) fn attribute(resource: &StackResource, name: &str) -> String {
    let id = resource.physical_id.as_deref().unwrap_or_default();
    let (service, kind) = service_and_kind(resource);
    match (service, name) {
        ("IAM", "Arn") => arn::global(ACCOUNT_ID, "iam", format_args!("{}/{id}", kind.to_lowercase())),
        ("Logs", "Arn") => arn::local("logs", format_args!("log-group:{id}:*")),
        ("RDS" | "Lambda", _) if name.ends_with("Arn") => {
            arn::local(&service.to_lowercase(), format_args!("{}:{id}", kind.to_lowercase()))
        }
        _ if name.ends_with("Arn") && !arn::is_arn(id) => {
            arn::local(&service.to_lowercase(), format_args!("{}/{id}", kind.to_lowercase()))
        }
        _ if ["Arn", "Id", "Name"].iter().any(|ending| name.ends_with(ending)) => id.to_owned(),
        _ => Input(&resource.properties)
            .text(name)
            .map_or_else(|| format!("{id}.{}", name.to_lowercase()), str::to_owned),
    }
}
