//! The edits that make each of the three templates.

use std::collections::HashMap;

use holdfast_core::RELAY_TYPE;
use holdfast_template::{Child, Draft, Error, Resource, Template};

use super::{Ejected, Natives};
use crate::resources::members::member_in;

/// By the logical id of each resource that leaves the template, the database that it stands for.
type Leaving<'a> = HashMap<&'a str, &'a Ejected>;

pub(super) fn write(template: &Template, all: &[Natives]) -> Result<[Template; 3], Error> {
    let leaving = leaving(template, all);
    let mut draft = template.draft();
    for Natives { ejected, .. } in all {
        let twin = draft.get_or_insert("Resources").get_or_insert(&ejected.logical_id);
        twin.get_or_insert("Properties").set_after("ServiceToken", "OnDelete", Draft::text("Retain"));
    }
    let first = template.rewrite(&draft)?;

    let mut second = draft.clone();
    add_natives(&mut second, all, &leaving, Child::set_apart);
    // Only here do the natives keep the comments above their twins, whose place they take.
    add_natives(&mut draft, all, &leaving, |_| {});
    draft.get_or_insert("Resources").take_where(|resource| leaving.contains_key(resource.key()));
    redirect(&mut draft, &leaving);
    Ok([first, template.rewrite(&second)?, template.rewrite(&draft)?])
}

fn add_natives(draft: &mut Draft, all: &[Natives], leaving: &Leaving<'_>, lay_out: fn(&mut Child)) {
    for Natives { entries, conditions, ejected, .. } in all {
        conditions.iter().for_each(|condition| draft.get_or_insert("Conditions").push(condition.clone()));
        for mut entry in entries.iter().rev().cloned() {
            lay_out(&mut entry);
            // The natives already refer to each other, so that the last deployment leaves them as they were imported.
            redirect(entry.value_mut(), leaving);
            draft.get_or_insert("Resources").insert_after(&ejected.logical_id, entry);
        }
    }
}

/// The databases that move, and their relays, each of which may follow another.
fn leaving<'a>(template: &'a Template, all: &'a [Natives]) -> Leaving<'a> {
    let mut leaving: Leaving<'_> = all.iter().map(|it| (it.ejected.logical_id.as_str(), &it.ejected)).collect();
    let relays = template.resources().filter(|resource| resource.type_name() == RELAY_TYPE);
    let followed = |relay: Resource<'a>, leaving: &Leaving<'a>| {
        relay.property("Operation")?.references().iter().find_map(|reference| leaving.get(reference.target).copied())
    };
    loop {
        let mut others = relays.clone().filter(|relay| !leaving.contains_key(relay.logical_id()));
        let Some((relay, database)) = others.find_map(|relay| Some((relay, followed(relay, &leaving)?))) else {
            return leaving;
        };
        leaving.insert(relay.logical_id(), database);
    }
}

/// Points each reference to what leaves at the same value of a native resource.
fn redirect(draft: &mut Draft, leaving: &Leaving<'_>) {
    draft.redirect(&|logical_id, attribute| {
        let Ejected { native, members, .. } = leaving.get(logical_id)?;
        let of_member = attribute.and_then(member_in).and_then(|(name, own)| Some((members.get(name)?, own)));
        let (target, attribute) = of_member.unwrap_or((native, attribute));
        Some((target.clone(), attribute.map(str::to_owned)))
    });
}
