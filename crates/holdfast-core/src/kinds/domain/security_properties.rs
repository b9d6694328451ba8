//! A domain's properties for encryption and access.

use crate::properties::{Change, Property, Shape};

const NO_WAY_BACK: &str = "To turn it off, restore a snapshot into a second domain.";

pub(super) fn all() -> Vec<Property> {
    let at_rest = [
        for_good(),
        governed(Property::new("KmsKeyId", Shape::Key).change(Change::SetOnce)),
        governed(
            Property::choice("EncryptionMode", &["DISK", "NATIVE"])
                .default("DISK")
                .change(Change::OneWay("NATIVE".into())),
        ),
    ];
    let cognito = [
        Property::flag("Enabled"),
        governed(Property::text("UserPoolId")),
        governed(Property::text("IdentityPoolId")),
        governed(Property::text("RoleArn")),
    ];
    let identity_center = [
        Property::flag("EnabledAPIAccess"),
        Property::text("IdentityCenterInstanceARN").only_while("EnabledAPIAccess"),
        Property::choice("SubjectKey", &["UserName", "UserId", "Email"]).only_while("EnabledAPIAccess"),
        Property::choice("RolesKey", &["GroupName", "GroupId"]).only_while("EnabledAPIAccess"),
    ];
    vec![
        Property::new("AccessPolicies", Shape::Policy),
        Property::object("EncryptionAtRestOptions", at_rest),
        Property::object("NodeToNodeEncryptionOptions", [for_good()]),
        Property::object("AdvancedSecurityOptions", access_control()),
        Property::object("CognitoOptions", cognito),
        Property::object("IdentityCenterOptions", identity_center),
    ]
}

/// A switch that cannot be turned off again.
fn for_good() -> Property {
    Property::flag("Enabled").change(Change::OneWay(true.into())).remark(NO_WAY_BACK)
}

fn governed(property: Property) -> Property {
    property.only_while("Enabled")
}

fn access_control() -> Vec<Property> {
    let hidden = |property: Property| governed(property.change(Change::WriteOnly));
    let master_user = [
        Property::text("MasterUserARN"),
        Property::new("MasterUserName", Shape::UserName),
        Property::new("MasterUserPassword", Shape::Password),
    ];
    let sign_in = |name, more: Vec<Property>| {
        let keys = ["SubjectKey", "RolesKey"].map(|key| governed(Property::text(key)));
        Property::object(name, [vec![Property::flag("Enabled")], keys.into(), more].concat())
    };
    let provider = [Property::text("EntityId").required(), Property::text("MetadataContent").required()];
    let saml = vec![
        governed(Property::object("Idp", provider)),
        hidden(Property::new("MasterUserName", Shape::UserName)),
        hidden(Property::text("MasterBackendRole")),
        governed(Property::integer("SessionTimeoutMinutes", 1..=1440).default(60)),
    ];
    vec![
        for_good(),
        governed(Property::flag("InternalUserDatabaseEnabled")),
        hidden(Property::flag("AnonymousAuthEnabled")).remark("AWS turns it off after 30 days, which is no drift."),
        hidden(Property::object("MasterUserOptions", master_user)),
        sign_in("SAMLOptions", saml),
        sign_in("JWTOptions", vec![hidden(Property::text("PublicKey"))]),
        sign_in("IAMFederationOptions", Vec::new()),
    ]
}
