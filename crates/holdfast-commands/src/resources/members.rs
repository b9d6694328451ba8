//! The attributes of a member or a replica of Holdfast's, such as `Instances.<Name>.Id`.

use holdfast_core::KindId;

/// The `Name` of the member that this attribute is about, and the attribute of a native instance that gives the same
/// value. For the id that is none, as in a `Ref`.
pub(crate) fn member_in(attribute: &str) -> Option<(&str, Option<&str>)> {
    let (list, rest) = attribute.split_once('.')?;
    let (name, own) = rest.split_once('.')?;
    let mut lists = KindId::ALL.into_iter().filter_map(|kind| kind.info().members.as_ref());
    let is_known = lists.any(|members| members.property == list && members.attributes.contains(&own));
    is_known.then_some((name, Some(own).filter(|own| *own != "Id")))
}
