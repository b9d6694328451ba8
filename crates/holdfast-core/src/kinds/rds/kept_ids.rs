//! An adopted member keeps its id when that leaves the template, so that nobody has to look up a generated name.
//!
//! A tag on the member records the `Name` that it goes by. The specs are completed from those tags before any rule
//! reads them, so every other rule sees a declared id.

use std::borrow::Cow;

use super::{DeclaredMember, Live, Member, RdsKind, declared_members};
use crate::model::{Settings, Value};
use crate::planning::ownership::{MEMBER, Origin, Ownership};
use crate::planning::{Intent, Request};
use crate::properties::Spec;

const ID: &str = "DBInstanceIdentifier";

/// The request, with an id in each entry that stands for an adopted member.
pub(crate) fn complete<'a, K: RdsKind>(request: &'a Request, live: &Live) -> Cow<'a, Request> {
    let is_adopted = |member: &&Member| {
        matches!(member.tagged().ownership(request), Ownership::Ours { origin: Origin::Adopted, .. })
    };
    let adopted: Vec<_> = live.members.iter().filter(is_adopted).collect();
    if adopted.is_empty() {
        return Cow::Borrowed(request);
    }
    let mut completed = request.clone();
    let specs = [Some(&request.spec), request.other_spec()];
    let declared: Vec<_> =
        specs.into_iter().flatten().flat_map(|it| declared_members(it, &live.database.name)).collect();
    // The other spec of an update tells of a member that has no tag yet.
    let goes_by = |member: &Member, name: &str| {
        member.tags.get(MEMBER).is_some_and(|tag| tag == name)
            || declared.iter().any(|it| it.name == name && it.id == member.id && it.settings.has(ID))
    };
    let id_of = |name: &str| Some(adopted.iter().find(|member| goes_by(member, name))?.id.clone());
    fill_in::<K>(&mut completed.spec, &live.database.name, id_of);
    if let Intent::Update { previous: other } | Intent::Rollback { failed: other } = &mut completed.intent {
        fill_in::<K>(other, &live.database.name, id_of);
    }
    Cow::Owned(completed)
}

fn fill_in<K: RdsKind>(spec: &mut Spec, database: &str, id_of: impl Fn(&str) -> Option<String>) {
    let taken: Vec<_> = declared_members(spec, database).into_iter().map(|declared| declared.id).collect();
    let Some(entries) = spec.settings.list(K::MEMBERS.property) else { return };
    let completed = |entry: &Value| {
        let settings = entry.as_object().filter(|settings| !settings.has(ID))?;
        let name = settings.text("Name")?;
        let id = id_of(name).filter(|id| !taken.contains(id))?;
        let tag = Value::from(Settings::from_iter([("Key", MEMBER), ("Value", name)]));
        let tags: Value = settings.list("Tags").unwrap_or_default().iter().cloned().chain([tag]).collect();
        Some(settings.clone().with(ID, Some(id)).with("Tags", Some(tags)).into())
    };
    let entries: Value = entries.iter().map(|entry| completed(entry).unwrap_or_else(|| entry.clone())).collect();
    spec.settings.insert(K::MEMBERS.property, entries);
}

/// The tag for a member that is being adopted under an id of its own.
pub(super) fn tag(declared: &DeclaredMember<'_>) -> Option<(String, String)> {
    declared.settings.has(ID).then(|| (MEMBER.into(), declared.name.into()))
}
