//! The names of the intrinsic functions that this crate evaluates.

#[derive(Clone, Copy, Debug)]
pub(crate) enum Intrinsic {
    And,
    Base64,
    Cidr,
    Equals,
    FindInMap,
    GetAtt,
    GetAzs,
    If,
    ImportValue,
    Join,
    Length,
    Not,
    Or,
    Ref,
    Select,
    Split,
    Sub,
    ToJsonString,
}

impl Intrinsic {
    /// The function with this long name, such as `Fn::If`.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "Fn::And" => Self::And,
            "Fn::Base64" => Self::Base64,
            "Fn::Cidr" => Self::Cidr,
            "Fn::Equals" => Self::Equals,
            "Fn::FindInMap" => Self::FindInMap,
            "Fn::GetAtt" => Self::GetAtt,
            "Fn::GetAZs" => Self::GetAzs,
            "Fn::If" => Self::If,
            "Fn::ImportValue" => Self::ImportValue,
            "Fn::Join" => Self::Join,
            "Fn::Length" => Self::Length,
            "Fn::Not" => Self::Not,
            "Fn::Or" => Self::Or,
            "Ref" => Self::Ref,
            "Fn::Select" => Self::Select,
            "Fn::Split" => Self::Split,
            "Fn::Sub" => Self::Sub,
            "Fn::ToJsonString" => Self::ToJsonString,
            _ => return None,
        })
    }
}

/// Whether `key` calls a macro, a loop, or a function that only CloudFormation can evaluate.
pub(crate) fn is_foreign_function(key: &str) -> bool {
    key.starts_with("Fn::") && Intrinsic::named(key).is_none()
}
