//! RDS never reboots an instance for a new parameter group by itself. A request reboots whatever waits because of it.

use super::{Member, RdsKind};
use crate::planning::{Context, Draft};

/// This request changes the cluster's group; with `:<id>`, that instance's own.
pub(crate) const REGROUPED: &str = "regrouped";

/// Whether an instance waits for a reboot that this request owes it.
///
/// `is_regrouped` says that the request changes the instance's own group. An edit counts by itself, since an earlier
/// deployment may have attached the group and run out of time.
pub(crate) fn is_owed<K: RdsKind>(
    context: &Context<'_, K>,
    member: &Member,
    is_regrouped: bool,
    draft: &mut Draft,
) -> bool {
    let mark = format!("{REGROUPED}:{}", member.id);
    if is_regrouped {
        draft.mark(&mark);
    }
    (member.cluster_group_needs_reboot && context.has_mark(REGROUPED, draft))
        || (member.own_group_needs_reboot && context.has_mark(&mark, draft))
}
