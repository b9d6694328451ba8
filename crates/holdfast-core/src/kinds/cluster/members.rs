//! The call that adds a member.

use super::{Action, Context, DeclaredMember, member_properties};
use crate::kinds::rds::properties::MEMBER_GROUP;
use crate::planning::ownership::{Origin, tags_for};
use crate::properties::declared_tags;

/// Without its group, the member starts on the default one.
pub(super) fn addition(context: &Context<'_>, declared: &DeclaredMember<'_>, with_group: bool) -> Action {
    let mut settings = declared.settings.clone().without_idle(member_properties());
    if !with_group {
        settings.remove(MEMBER_GROUP);
    }
    let tags = tags_for(context.request, &declared.id, Origin::Created, &declared_tags(declared.settings));
    let (cluster, engine) = (context.name.into(), context.engine().into());
    Action::AddMember { cluster, member: declared.id.clone(), engine, settings, tags }
}
