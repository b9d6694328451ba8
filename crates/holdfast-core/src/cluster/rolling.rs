//! Changes members one at a time: new ones, the readers, one failover, the former writer, and last those that leave.

use super::groups::Families;
use super::member_properties::CLASS;
use super::roster::{Roster, Seat};
use super::{Action, Context, action, events};
use crate::{Draft, Unanswered};

/// Plans all the work that the roster holds. `families` tells which groups a new member can start on.
pub(super) fn plan(
    context: &Context<'_>,
    roster: &mut Roster<'_>,
    families: &Families<'_>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let mut newcomers = Vec::new();
    for declared in std::mem::take(&mut roster.additions) {
        draft.act(declared.addition(context, families.suits_member(&declared)?));
        newcomers.push(declared.id);
    }
    change(context, &roster.seats, &newcomers, draft)
}

/// Plans the changes, reboots and removals of live members. `newcomers` will exist by then, and can take over.
pub(super) fn change(
    context: &Context<'_>,
    seats: &[Seat<'_>],
    newcomers: &[String],
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let (writers, readers): (Vec<_>, Vec<_>) = seats.iter().partition(|seat| seat.member.is_writer);
    for reader in readers.iter().filter(|seat| !seat.is_leaving) {
        work_on(context, reader, false, draft)?;
    }
    let mut stays_writer = true;
    for writer in &writers {
        if writer.is_leaving || writer.needs_reboot || writer.changes.interrupts() {
            match successor(&readers).or(newcomers.first()) {
                Some(successor) => {
                    draft.act(Action::Failover { cluster: context.name.into(), to: successor.clone() });
                    stays_writer = false;
                }
                None if writer.is_leaving => draft.note(format!("{} is left without a writer.", context.name)),
                None => draft.note(format!(
                    "{} has no reader to fail over to, so it is down while {} restarts. A second member, added in \
                     this deployment or an earlier one, cuts that to one failover.",
                    context.name, writer.member.id
                )),
            }
        }
        if !writer.is_leaving {
            work_on(context, writer, stays_writer, draft)?;
        }
    }
    for seat in readers.iter().chain(&writers).filter(|seat| seat.is_leaving) {
        draft.act(Action::RemoveMember {
            member: seat.member.id.clone(),
            is_writer: seat.member.is_writer && stays_writer,
        });
    }
    Ok(())
}

fn work_on(context: &Context<'_>, seat: &Seat<'_>, is_writer: bool, draft: &mut Draft) -> Result<(), Unanswered> {
    let member = || seat.member.id.clone();
    // Each try of a resize restarts the member, so one that failed is not tried again.
    if let Some(sent) = context.journal.horizon_of(&action::member_change_key(&seat.member.id))
        && let Some(class) = seat.changes.payload.text(CLASS)
        && let Some(words) = events::failed_resize(context.kind_facts.member_events.ask(&(member(), sent))?)
    {
        draft.fail(format!("The resize of {} to {class} failed. AWS says: {words}", seat.member.id));
        // A rollback goes on after a failure, and must not fail over to a member that is not as it should be.
        draft.halt();
    }
    if !seat.changes.is_empty() {
        draft.act(Action::ModifyMember { member: member(), changes: seat.changes.clone(), is_writer });
    }
    if seat.needs_reboot {
        draft.act(Action::Reboot { member: member(), is_writer });
    }
    Ok(())
}

/// A declared reader if there is one, and among those the one that Aurora itself would promote.
fn successor<'a>(readers: &[&Seat<'a>]) -> Option<&'a String> {
    let staying = readers.iter().filter(|seat| !seat.is_leaving && !seat.member.is_autoscaled());
    let rank = |seat: &&&Seat<'a>| {
        let settings =
            seat.declared.as_ref().map(|declared| declared.settings).into_iter().chain([&seat.member.settings]);
        let tier = settings.filter_map(|settings| settings.integer::<u8>("PromotionTier")).next();
        (seat.declared.is_none(), tier, &seat.member.id)
    };
    staying.min_by_key(rank).map(|seat| &seat.member.id)
}
