//! The attribute by which a template reads the id of a member of Holdfast's cluster: `Instances.<Name>.Id`.

/// How every attribute of a member begins.
pub(crate) const ATTRIBUTE_PREFIX: &str = "Instances.";
const ID_SUFFIX: &str = ".Id";

/// The attribute that gives the id of the member with this `Name`.
pub(crate) fn id_attribute(member: &str) -> String {
    format!("{ATTRIBUTE_PREFIX}{member}{ID_SUFFIX}")
}

/// The `Name` of the member whose id this attribute gives.
pub(crate) fn member_in(attribute: &str) -> Option<&str> {
    attribute.strip_prefix(ATTRIBUTE_PREFIX)?.strip_suffix(ID_SUFFIX)
}
