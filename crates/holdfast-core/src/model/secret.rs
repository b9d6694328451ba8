//! Text that must never be printed, and the dynamic references that stand for such text.

use std::fmt;

const OPENING: &str = "{{resolve:";
/// CloudFormation rejects `{{resolve:ssm-secure:…}}` on a custom resource, and passes this spelling on as plain text.
const OWN_OPENING: &str = "{{holdfast:";
const CLOSING: &str = "}}";
const SECRETS_MANAGER: &str = "secretsmanager:";
const SECURE_PARAMETER: &str = "ssm-secure:";
/// `arn:partition:secretsmanager:region:account:secret:name`
const FIELDS_IN_SECRET_ARN: usize = 7;

/// A password, or a user name that comes from a secret. It has no `Display`, and its `Debug` shows nothing.
#[derive(Clone, Eq, Ord, PartialEq, PartialOrd)]
pub struct Secret(String);

/// A piece of a secret as the template wrote it.
#[derive(Debug, Eq, PartialEq)]
pub enum Fragment {
    Literal(Secret),
    Reference(Reference),
}

/// A dynamic reference that CloudFormation does not resolve for a custom resource.
#[derive(Debug, Eq, PartialEq)]
pub enum Reference {
    SecretsManager {
        id: String,
        json_key: Option<String>,
        stage: Option<String>,
        version: Option<String>,
    },
    /// The parameter's name, with `:version` if one was given.
    SecureParameter(String),
}

impl Secret {
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    /// The text itself, for the call that needs it.
    pub fn expose(&self) -> &str {
        &self.0
    }

    /// Splits the text into what stands for itself and what must be looked up.
    pub fn fragments(&self) -> Result<Vec<Fragment>, &'static str> {
        let mut fragments = Vec::new();
        let mut rest = self.0.as_str();
        while let Some(start) = Reference::position_in(rest) {
            let (literal, reference) = rest.split_at(start);
            let (reference, after) = reference.split_once(CLOSING).ok_or("a reference lacks its closing braces")?;
            let reference = Reference::parse(reference)?;
            fragments.extend([Fragment::Literal(Self::new(literal)), Fragment::Reference(reference)]);
            rest = after;
        }
        fragments.push(Fragment::Literal(Self::new(rest)));
        Ok(fragments)
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}

impl Reference {
    pub fn occurs_in(text: &str) -> bool {
        Self::position_in(text).is_some()
    }

    /// Anything under Holdfast's own opening counts, so that a mistyped reference never becomes the password.
    fn position_in(text: &str) -> Option<usize> {
        let is_secret = |body: &str| body.starts_with(SECRETS_MANAGER) || body.starts_with(SECURE_PARAMETER);
        let mut starts = text.match_indices('{').map(|(start, _)| start);
        starts.find(|&start| {
            text[start..].starts_with(OWN_OPENING) || text[start..].strip_prefix(OPENING).is_some_and(is_secret)
        })
    }

    /// `reference` has its opening, but not its closing braces.
    fn parse(reference: &str) -> Result<Self, &'static str> {
        let body = reference.split_once(':').map_or("", |(_, body)| body);
        let Some(address) = body.strip_prefix(SECRETS_MANAGER).filter(|_| reference.starts_with(OPENING)) else {
            return match body.strip_prefix(SECURE_PARAMETER) {
                Some("") => Err("a reference names no parameter"),
                Some(name) => Ok(Self::SecureParameter(name.into())),
                None => Err("a reference of Holdfast's must read {{holdfast:ssm-secure:NAME[:VERSION]}}"),
            };
        };
        let fields: Vec<&str> = address.split(':').collect();
        let id_length = if fields[0] == "arn" { FIELDS_IN_SECRET_ARN } else { 1 };
        let (id, options) = fields
            .split_at_checked(id_length)
            .filter(|(id, _)| id.last().is_some_and(|name| !name.is_empty()))
            .ok_or("a reference names no secret")?;
        let option = |index: usize| options.get(index).filter(|text| !text.is_empty()).map(ToString::to_string);
        if options.len() > 4 || option(0).is_some_and(|part| part != "SecretString") {
            return Err("a reference must read secret-id:SecretString:json-key:version-stage:version-id");
        }
        Ok(Self::SecretsManager { id: id.join(":"), json_key: option(1), stage: option(2), version: option(3) })
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SecretsManager { id, .. } => write!(f, "the secret {id}"),
            Self::SecureParameter(name) => write!(f, "the parameter {name}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn references(text: &str) -> Result<Vec<Reference>, &'static str> {
        let only_references = |fragment| match fragment {
            Fragment::Reference(reference) => Some(reference),
            Fragment::Literal(_) => None,
        };
        Ok(Secret::new(text).fragments()?.into_iter().filter_map(only_references).collect())
    }

    #[test]
    fn an_arn_keeps_its_colons() {
        let id = "arn:aws:secretsmanager:eu-west-1:123456789012:secret:db-AbCdEf";
        assert_eq!(
            references(&format!("{{{{resolve:secretsmanager:{id}:SecretString:password::v1}}}}")).unwrap(),
            [Reference::SecretsManager {
                id: id.into(),
                json_key: Some("password".into()),
                stage: None,
                version: Some("v1".into())
            }]
        );
    }

    #[test]
    fn references_may_stand_inside_other_text() {
        assert_eq!(references("a{{resolve:ssm-secure:/db:2}}b").unwrap(), [Reference::SecureParameter("/db:2".into())]);
        assert_eq!(references("{{resolve:other}}").unwrap(), []);
    }

    #[test]
    fn a_secure_parameter_has_a_spelling_of_holdfasts_own() {
        let expected = [Reference::SecureParameter("/db:2".into())];
        assert_eq!(references("{{{holdfast:ssm-secure:/db:2}}}").unwrap(), expected);
        for body in ["ssm:/db}}", "secretsmanager:db}}", "ssm-secure:}}", "ssm-secure:/db"] {
            assert!(references(&format!("{OWN_OPENING}{body}")).is_err(), "{body}");
        }
    }

    #[test]
    fn a_malformed_reference_is_an_error() {
        for body in ["secretsmanager:db", "secretsmanager:}}", "secretsmanager:db:password}}", "ssm-secure:}}"] {
            assert!(references(&format!("{OPENING}{body}")).is_err(), "{body}");
        }
    }

    #[test]
    fn debug_output_hides_the_text() {
        assert_eq!(format!("{:?}", Secret::new("hunter2")), "Secret(..)");
    }
}
