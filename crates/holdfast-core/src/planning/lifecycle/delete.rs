//! A Delete: remove, keep or hand back.

use super::rollback::unseen_writes;
use super::{adoption, keys};
use crate::model::{AlertKind, Unanswered, WaitReason};
use crate::planning::action::DELETE;
use crate::planning::ownership::{Origin, Ownership};
use crate::planning::{Departure, Draft, Kind, Mode, Request, Situation};
use crate::properties::OnDelete;

pub(super) fn plan<K: Kind>(
    situation: &Situation<'_, K>,
    departure: Departure,
    live: Option<&K::Live>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let (request, spec) = (situation.request, &situation.request.spec);
    let context = situation.meeting(spec, spec, Mode::Update);
    let is_rollback = departure == Departure::CreateRolledBack;
    let subject = format!("The {} {}", K::NOUN, situation.name);

    let found = live.map(|live| (live, K::database(live).tagged().ownership(request)));
    let Some((live, Ownership::Ours { origin, is_new })) = found else {
        if is_rollback && spec.problems.is_empty() && situation.may_miss_what_it_undoes() {
            draft.wait(unseen_writes(situation));
        }
        // This request has seen the database, and AWS has accepted no call to delete it. A read may be older than it.
        if live.is_none() && situation.journal.has_tried(DELETE) && !situation.journal.has_written(DELETE) {
            let not_listed = WaitReason::DatabaseNotListed { database: situation.name.into() };
            situation.waits_for_a_write_to_show(not_listed, draft);
        }
        match live {
            None => {
                K::confirm_deletion(&context, draft)?;
                keys::warn_if_exposed(&context, None, draft)?;
            }
            Some(_) if situation.journal.has_attempted() => {
                draft.alert(AlertKind::RetainedDatabase, format!("{subject} was handed back, and is kept."))
            }
            Some(_) => {
                draft.note(format!("{subject} does not belong to {}, and was left alone.", request.owner.logical_id))
            }
        }
        return Ok(());
    };

    let kept_because = if !spec.problems.is_empty() {
        "its properties cannot be read"
    } else if is_rollback && !is_new {
        let claimed = K::parts(live).into_iter().filter(|part| part.ownership(request).is_newly(Origin::Adopted));
        draft.retag(claimed.filter_map(|part| part.hand_back()));
        K::remove_new_parts(&context, live, draft);
        "it is older than the Create that is rolling back, whose changes to its settings stay"
    } else if request.follows_a_refused_create() && !is_new {
        "the Create that would have picked it up again was refused"
    } else if origin == Origin::Adopted
        && (spec.adopts() || is_rollback || adoption::is_reverted(&context, live, departure)?)
    {
        K::delete(&context, live, OnDelete::Retain, draft);
        hand_back::<K>(request, live, draft);
        "it goes back to whoever had it"
    } else {
        let how =
            if spec.adopts() { OnDelete::Retain } else { spec.on_delete().unwrap_or(K::default_on_delete(departure)) };
        K::delete(&context, live, how, draft);
        match (how, spec.on_delete()) {
            (OnDelete::Snapshot, _) if draft.actions.first().is_some_and(|action| action.key() == DELETE) => {
                return keys::warn_if_exposed(&context, Some(live), draft);
            }
            (OnDelete::Snapshot | OnDelete::Delete, _) => return Ok(()),
            _ if spec.adopts() => "Adopt is true",
            (_, Some(_)) => "OnDelete is Retain",
            (_, None) => "OnDelete does not say to remove it",
        }
    };
    let kept = format!("{subject} is kept, since {kept_because}. It costs money until you delete it.");
    draft.alert(AlertKind::RetainedDatabase, kept);
    keys::warn_if_exposed(&context, Some(live), draft)
}

/// The database goes last, so that a retry still finds it ours and finishes its parts.
pub(super) fn hand_back<K: Kind>(request: &Request, live: &K::Live, draft: &mut Draft) {
    let all = K::parts(live).into_iter().chain([K::database(live).tagged()]);
    draft.retag(all.filter(|each| each.ownership(request).is_ours()).filter_map(|each| each.hand_back()));
}
