//! The edits that make each of the two templates.

use holdfast_template::{Child, Draft, Error, Template};

use super::twin::{Twin, properties_of};
use super::{Moved, NameParameter};
use crate::resources::policies;

pub(super) fn write(
    template: &Template,
    mut draft: Draft,
    twins: &[Twin],
    parameters: &[NameParameter],
) -> Result<[Template; 2], Error> {
    if twins.is_empty() {
        return Ok([template.clone(), template.clone()]);
    }
    declare(&mut draft, parameters);
    for key in twins.iter().flat_map(|twin| &twin.moved.keys) {
        retain(&mut draft, key);
    }
    Ok([template.rewrite(&first(draft.clone(), twins))?, template.rewrite(&second(draft, twins))?])
}

/// Retains the native resources and adds the twins. The rest of the template still refers to the native resources, so
/// the rollback of a refused twin has nothing else to undo.
fn first(mut draft: Draft, twins: &[Twin]) -> Draft {
    for Twin { entry, moved, kept_members, .. } in twins {
        let members = moved.members.iter().chain(kept_members.iter().map(|member| &member.logical_id));
        for logical_id in members.chain([&moved.logical_id]) {
            retain(&mut draft, logical_id);
        }
        let mut entry = entry.clone();
        entry.set_apart();
        redirect(entry.value_mut(), twins);
        properties_of(&mut entry).set_after("ServiceToken", "Adopt", Draft::bool(true));
        // The twin goes after the resources that it copies, because only the first copy of a YAML anchor is kept.
        let resources = draft.get_or_insert("Resources");
        let is_copied = |key: &&str| twin_of(twins, key).is_some_and(|other| other.twin == moved.twin);
        let last_copied = resources.children().map(Child::key).filter(is_copied).last().unwrap_or_default().to_owned();
        resources.insert_after(&last_copied, entry);
    }
    draft
}

fn second(mut draft: Draft, twins: &[Twin]) -> Draft {
    let resources = draft.get_or_insert("Resources");
    for Twin { entry, moved, .. } in twins {
        resources.insert_after(&moved.logical_id, entry.clone());
    }
    resources.take_where(|resource| twin_of(twins, resource.key()).is_some());
    redirect(&mut draft, twins);
    draft
}

/// The twin that takes the place of a native database or member.
fn twin_of<'a>(twins: &'a [Twin], logical_id: &str) -> Option<&'a Moved> {
    let mut all = twins.iter().map(|twin| &twin.moved);
    all.find(|moved| moved.logical_id == logical_id || moved.members.iter().any(|member| member == logical_id))
}

/// Points each reference to a native database or member at the same value of its twin.
fn redirect(draft: &mut Draft, twins: &[Twin]) {
    draft.redirect(&|logical_id, attribute| {
        let moved = twin_of(twins, logical_id)?;
        let of_member = moved.member_list().filter(|_| moved.logical_id != logical_id);
        let of_member = of_member.map(|list| format!("{}.{logical_id}.{}", list.property, attribute.unwrap_or("Id")));
        Some((moved.twin.clone(), of_member.or(attribute.map(str::to_owned))))
    });
}

pub(super) fn declare(draft: &mut Draft, parameters: &[NameParameter]) {
    /// The sections that conventionally follow `Parameters`.
    const LATER_SECTIONS: [&str; 4] = ["Rules", "Mappings", "Conditions", "Resources"];
    if !parameters.is_empty() && draft.get("Parameters").is_none() {
        let next =
            draft.children().map(Child::key).find(|key| LATER_SECTIONS.contains(key)).unwrap_or_default().to_owned();
        draft.insert_before(&next, Child::entry("Parameters", Draft::map([])));
    }
    for NameParameter { name, logical_id, .. } in parameters {
        let description = Draft::text(format!("The physical id that {logical_id} had before it moved to Holdfast"));
        let declaration =
            Draft::map([Child::entry("Type", Draft::text("String")), Child::entry("Description", description)]);
        draft.get_or_insert("Parameters").push(Child::entry(name, declaration));
    }
}

fn retain(draft: &mut Draft, logical_id: &str) {
    // A member that a loop makes has no text of its own. It stays in the stack, so it needs no policy.
    let Some(resource) = draft.get_or_insert("Resources").get_mut(logical_id) else { return };
    if !resource.get("DeletionPolicy").and_then(Draft::as_text).is_some_and(policies::retains) {
        resource.set_after("Type", "DeletionPolicy", Draft::text("Retain"));
    }
}
