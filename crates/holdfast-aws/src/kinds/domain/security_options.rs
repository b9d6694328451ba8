//! A domain's settings for encryption and access, as the API takes them. Each function takes one nested object.

use aws_sdk_opensearch::error::BuildError;
use aws_sdk_opensearch::types as api;
use holdfast_core::property::Settings;

use super::properties;

/// What the three ways of signing in all take.
macro_rules! sign_in {
    ($options:ty, $settings:expr) => {
        <$options>::builder()
            .set_enabled($settings.boolean("Enabled"))
            .set_roles_key($settings.exposed("RolesKey"))
            .set_subject_key($settings.exposed("SubjectKey"))
    };
}

pub(super) fn at_rest(settings: &Settings) -> api::EncryptionAtRestOptions {
    properties::at_rest!(send settings, api::EncryptionAtRestOptions::builder()).build()
}

pub(super) fn node_to_node(settings: &Settings) -> api::NodeToNodeEncryptionOptions {
    api::NodeToNodeEncryptionOptions::builder().set_enabled(settings.boolean("Enabled")).build()
}

pub(super) fn cognito(settings: &Settings) -> api::CognitoOptions {
    properties::cognito!(send settings, api::CognitoOptions::builder()).build()
}

pub(super) fn identity_center(settings: &Settings) -> api::IdentityCenterOptionsInput {
    properties::identity_center!(send settings, api::IdentityCenterOptionsInput::builder()).build()
}

pub(super) fn access_control(settings: &Settings) -> Result<api::AdvancedSecurityOptionsInput, BuildError> {
    let master_user = settings.object("MasterUserOptions").map(|user| {
        api::MasterUserOptions::builder()
            .set_master_user_arn(user.exposed("MasterUserARN"))
            .set_master_user_name(user.exposed("MasterUserName"))
            .set_master_user_password(user.exposed("MasterUserPassword"))
            .build()
    });
    let jwt = settings
        .object("JWTOptions")
        .map(|it| sign_in!(api::JwtOptionsInput, it).set_public_key(it.exposed("PublicKey")).build());
    let federation =
        settings.object("IAMFederationOptions").map(|it| sign_in!(api::IamFederationOptionsInput, it).build());
    Ok(api::AdvancedSecurityOptionsInput::builder()
        .set_anonymous_auth_enabled(settings.boolean("AnonymousAuthEnabled"))
        .set_enabled(settings.boolean("Enabled"))
        .set_iam_federation_options(federation)
        .set_internal_user_database_enabled(settings.boolean("InternalUserDatabaseEnabled"))
        .set_jwt_options(jwt)
        .set_master_user_options(master_user)
        .set_saml_options(settings.object("SAMLOptions").map(saml).transpose()?)
        .build())
}

fn saml(settings: &Settings) -> Result<api::SamlOptionsInput, BuildError> {
    let provider = settings.object("Idp").map(|idp| {
        api::SamlIdp::builder()
            .set_entity_id(idp.exposed("EntityId"))
            .set_metadata_content(idp.exposed("MetadataContent"))
            .build()
    });
    Ok(sign_in!(api::SamlOptionsInput, settings)
        .set_idp(provider.transpose()?)
        .set_master_backend_role(settings.exposed("MasterBackendRole"))
        .set_master_user_name(settings.exposed("MasterUserName"))
        .set_session_timeout_minutes(settings.integer("SessionTimeoutMinutes"))
        .build())
}
