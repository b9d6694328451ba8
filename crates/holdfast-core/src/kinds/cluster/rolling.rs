//! Changes members one at a time: new ones, the readers, one failover, the former writer, and last those that leave.

use super::{Action, Cluster, Context, DeclaredMember, members};
use crate::kinds::rds::events;
use crate::kinds::rds::groups::Families;
use crate::kinds::rds::roster::{MemberPlan, Roster};
use crate::model::{Settings, Unanswered};
use crate::planning::{Draft, action};

/// The `PromotionTier` that RDS gives a member which declares none.
const DEFAULT_TIER: u8 = 1;

/// Plans all the work that the roster holds. `families` tells which groups a new member can start on.
pub(super) fn plan(
    context: &Context<'_>,
    roster: &mut Roster<'_>,
    families: &Families<'_, Cluster>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let mut newcomers = Vec::new();
    for declared in std::mem::take(&mut roster.additions) {
        draft.act(members::addition(context, &declared, families.suits_member(&declared)?));
        newcomers.push(declared);
    }
    change(context, &roster.members, &newcomers, draft)
}

/// Plans the changes, reboots and removals of live members. `newcomers` will exist by then, and can take over.
pub(super) fn change(
    context: &Context<'_>,
    members: &[MemberPlan<'_>],
    newcomers: &[DeclaredMember<'_>],
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let (writers, readers): (Vec<_>, Vec<_>) = members.iter().partition(|plan| plan.member.is_writer);
    for reader in readers.iter().filter(|plan| !plan.is_leaving) {
        work_on(context, reader, false, draft)?;
    }
    let mut stays_writer = true;
    for writer in &writers {
        if writer.is_leaving || writer.needs_reboot || writer.changes.interrupts() {
            match successor(&readers, newcomers) {
                Some(successor) => {
                    draft.act(Action::Failover { cluster: context.name.into(), to: successor.into() });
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
    for plan in readers.iter().chain(&writers).filter(|plan| plan.is_leaving) {
        draft.act(Action::RemoveMember {
            member: plan.member.id.clone(),
            is_writer: plan.member.is_writer && stays_writer,
        });
    }
    Ok(())
}

fn work_on(context: &Context<'_>, plan: &MemberPlan<'_>, is_writer: bool, draft: &mut Draft) -> Result<(), Unanswered> {
    let member = || plan.member.id.clone();
    events::check_last_resize(
        context,
        (&plan.member.id, &action::member_change_key(&plan.member.id)),
        &plan.changes,
        draft,
    )?;
    if !plan.changes.is_empty() {
        draft.act(Action::ModifyMember { member: member(), changes: plan.changes.clone(), is_writer });
    }
    if plan.needs_reboot {
        draft.act(Action::Reboot { member: member(), is_writer });
    }
    Ok(())
}

/// A declared reader if there is one, and among those the one that Aurora itself would promote.
/// A newcomer ranks as it will once it exists, so that a plan names the member that the deployment then picks.
fn successor<'a>(readers: &[&'a MemberPlan<'_>], newcomers: &'a [DeclaredMember<'_>]) -> Option<&'a str> {
    let tier = |settings: &Settings| settings.integer::<u8>("PromotionTier");
    let staying = readers.iter().filter(|plan| !plan.is_leaving && !plan.member.is_autoscaled()).map(|plan| {
        let declared = plan.declared.as_ref().and_then(|declared| tier(declared.settings));
        (plan.declared.is_none(), declared.or_else(|| tier(&plan.member.settings)), plan.member.id.as_str())
    });
    let arriving = newcomers.iter().map(|declared| (false, tier(declared.settings), declared.id.as_str()));
    let ranked =
        staying.chain(arriving).map(|(is_undeclared, tier, id)| (is_undeclared, tier.unwrap_or(DEFAULT_TIER), id));
    ranked.min().map(|(.., id)| id)
}
