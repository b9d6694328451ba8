//! Secrets and SSM parameters, and the dynamic references that read them.

use holdfast_core::{Arn, Fragment, Reference, Secret};

pub(crate) const SECRET_TYPE: &str = "AWS::SecretsManager::Secret";
/// It ties a secret to a database, and its `Ref` gives the secret's ARN.
pub(crate) const ATTACHMENT_TYPE: &str = "AWS::SecretsManager::SecretTargetAttachment";
pub(crate) const ATTACHMENT_TARGET: &str = "TargetId";
/// The property that names a secret or a parameter.
pub(crate) const NAME: &str = "Name";
pub(crate) const PARAMETER_TYPE: &str = "AWS::SSM::Parameter";
/// Secrets Manager ends a secret's ARN with a hyphen and this many random characters.
const ARN_SUFFIX_LENGTH: usize = 6;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Service {
    SecretsManager,
    ParameterStore,
}

impl Service {
    /// The service that keeps a resource of this type, if a dynamic reference can read it.
    pub(crate) fn of(type_name: &str) -> Option<Self> {
        match type_name {
            SECRET_TYPE => Some(Self::SecretsManager),
            PARAMETER_TYPE => Some(Self::ParameterStore),
            _ => None,
        }
    }
}

/// What one dynamic reference reads.
#[derive(Debug)]
pub(crate) struct Address {
    pub service: Service,
    /// The names and ARNs that the store may have.
    pub names: Vec<String>,
    pub json_key: Option<String>,
    /// It names one version, which a later one does not change.
    pub is_pinned: bool,
}

/// The dynamic references in a text. SecureStrings are left out, since a template cannot declare one.
pub(crate) fn addresses(text: &str) -> Vec<Address> {
    let secrets = Secret::new(text).fragments().into_iter().flatten().filter_map(|fragment| match fragment {
        Fragment::Reference(Reference::SecretsManager { id, json_key, version, .. }) => Some(Address {
            service: Service::SecretsManager,
            names: names_of_secret(id),
            json_key,
            is_pinned: version.is_some(),
        }),
        _ => None,
    });
    let parameters = super::dynamic_references::plain_parameters(text).map(|(name, version)| Address {
        service: Service::ParameterStore,
        names: vec![name.into()],
        json_key: None,
        is_pinned: version.is_some(),
    });
    secrets.chain(parameters).collect()
}

/// A reference may give a secret's name, its whole ARN, or the ARN without its random end.
fn names_of_secret(id: String) -> Vec<String> {
    let in_arn = Arn::parse(&id).and_then(|arn| arn.resource.strip_prefix("secret:"));
    let shortened = in_arn.and_then(|name| name.rsplit_once('-')).filter(|(_, end)| end.len() == ARN_SUFFIX_LENGTH);
    let mut names: Vec<_> = in_arn.into_iter().chain(shortened.map(|(name, _)| name)).map(String::from).collect();
    names.push(id);
    names
}
