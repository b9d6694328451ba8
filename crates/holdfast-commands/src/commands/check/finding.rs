//! What `check` reports.

use holdfast_template::{Error, Resource, Span};
use serde::{Serialize, Serializer};

use super::excerpt::{Excerpt, MaskedSource};

/// One fault or trap. No field holds a password.
#[derive(Clone, Debug, Eq, Hash, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub severity: Severity,
    pub rule: Rule,
    /// The resource that it concerns, if it concerns one.
    pub logical_id: Option<String>,
    pub message: String,
    pub fix: String,
    pub line: usize,
    pub column: usize,
    pub source: Excerpt,
}

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Severity {
    /// Deploying the template fails, or does something other than what it says.
    Error,
    /// It deploys, but a later change can lose data or strand the stack.
    Warning,
}

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Rule {
    Type,
    ServiceToken,
    Property,
    Attribute,
    Policy,
    Relay,
    Evaluation,
    DomainUpgrade,
    UnsavedData,
    DeletedKey,
    UnquotedVersion,
    MemberVersion,
    ClearPassword,
    NotEvaluated,
    Reference,
    NativeReplica,
    EndOfSupport,
}

impl Rule {
    /// The name by which output and `docs/check.md` know it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Type => "type",
            Self::ServiceToken => "service-token",
            Self::Property => "property",
            Self::Attribute => "attribute",
            Self::Policy => "policy",
            Self::Relay => "relay",
            Self::Evaluation => "evaluation",
            Self::DomainUpgrade => "domain-upgrade",
            Self::UnsavedData => "unsaved-data",
            Self::DeletedKey => "deleted-key",
            Self::UnquotedVersion => "unquoted-version",
            Self::MemberVersion => "member-version",
            Self::ClearPassword => "clear-password",
            Self::NotEvaluated => "not-evaluated",
            Self::Reference => "reference",
            Self::NativeReplica => "native-replica",
            Self::EndOfSupport => "end-of-support",
        }
    }
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A finding without its excerpt. Excerpts are cut last, when every rule has said which text must be masked.
pub(super) struct Diagnostic {
    pub(super) severity: Severity,
    pub(super) rule: Rule,
    pub(super) span: Span,
    pub(super) message: String,
    /// Text that may be a misplaced password.
    pub(super) masked: Option<Span>,
    pub(super) logical_id: Option<String>,
    fix: String,
}

impl Diagnostic {
    pub(super) fn error(rule: Rule, span: Span, message: impl Into<String>, fix: impl Into<String>) -> Self {
        let (message, fix) = (message.into(), fix.into());
        Self { severity: Severity::Error, rule, span, message, masked: None, logical_id: None, fix }
    }

    pub(super) fn warning(rule: Rule, span: Span, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::error(rule, span, message, fix).only_warning_if(true)
    }

    pub(super) fn unevaluable(error: &Error) -> Option<Self> {
        let fix = "Correct it, or pass the parameters that the stack is deployed with.";
        Some(Self::error(Rule::Evaluation, error.span?, &error.message, fix))
    }

    pub(super) fn only_warning_if(self, is_uncertain: bool) -> Self {
        if is_uncertain { Self { severity: Severity::Warning, ..self } } else { self }
    }

    pub(super) fn about(self, resource: Resource<'_>) -> Self {
        Self { logical_id: Some(resource.logical_id().into()), ..self }
    }

    pub(super) fn masking(self, masked: Option<Span>) -> Self {
        Self { masked, ..self }
    }

    pub(super) fn into_finding(self, source: &MaskedSource<'_>) -> Finding {
        let Self { severity, rule, span, message, logical_id, fix, .. } = self;
        let (line, column) = (span.line, span.column);
        Finding { severity, rule, logical_id, message, fix, line, column, source: source.excerpt(span) }
    }
}
