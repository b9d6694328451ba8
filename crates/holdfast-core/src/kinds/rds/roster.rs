//! Matches the declared members with the live ones: who is added, claimed, changed or removed.

use super::properties::{CLASS, MEMBER_GROUP};
use super::{Live, Member, RdsKind, kept_ids, queue};
use crate::model::{Refusal, Retag, Settings, Unanswered, WaitReason};
use crate::planning::ownership::Origin;
use crate::planning::{Action, Comparison, Context, Draft, Mode, action, check_native_holders};
use crate::properties::{Changes, Difference, Spec, declared_tags};

static NOTHING: Settings = Settings::new();

/// An entry of the list of members.
#[derive(Clone, Debug)]
pub struct DeclaredMember<'a> {
    pub name: &'a str,
    pub id: String,
    pub settings: &'a Settings,
    /// Where it stands in the template, such as `Instances[0]`.
    pub path: String,
}

/// A live member, and what is to become of it.
pub(crate) struct MemberPlan<'a> {
    pub member: &'a Member,
    pub declared: Option<DeclaredMember<'a>>,
    pub changes: Changes,
    pub needs_reboot: bool,
    pub is_leaving: bool,
}

#[derive(Default)]
pub(crate) struct Roster<'a> {
    pub members: Vec<MemberPlan<'a>>,
    pub additions: Vec<DeclaredMember<'a>>,
    /// A member that has been asked for, and is not listed yet.
    pub unlisted: Option<String>,
    /// Changes of ownership, which come before anything else.
    pub claims: Vec<Retag>,
    pub retags: Vec<Retag>,
}

pub fn declared_members<'a>(spec: &'a Spec, database: &str) -> Vec<DeclaredMember<'a>> {
    let Some(list) = spec.resource_type.info.members.as_ref().map(|members| members.property) else {
        return Vec::new();
    };
    let entries = spec.settings.list(list).unwrap_or_default().iter().enumerate();
    let read = entries.filter_map(|(index, entry)| {
        let settings = entry.as_object()?;
        let name = settings.text("Name")?;
        let derived = || format!("{database}-{}", name.to_ascii_lowercase());
        let id = settings.text("DBInstanceIdentifier").map_or_else(derived, str::to_owned);
        Some(DeclaredMember { name, id, settings, path: format!("{list}[{index}]") })
    });
    read.collect()
}

pub(crate) fn declaration_in<'a>(spec: &'a Spec, database: &str, id: &str) -> Option<DeclaredMember<'a>> {
    declared_members(spec, database).into_iter().find(|declared| declared.id == id)
}

fn has_left_the_spec<K: RdsKind>(context: &Context<'_, K>, member: &Member) -> bool {
    let is_declared_in = |spec| declaration_in(spec, context.name, &member.id).is_some();
    is_declared_in(context.previous) && !is_declared_in(context.spec)
}

pub(crate) fn has_missing_members<K: RdsKind>(context: &Context<'_, K>, live: &Live) -> bool {
    let is_missing = |declared: &DeclaredMember<'_>| live.members.iter().all(|member| member.id != declared.id);
    declared_members(context.spec, context.name).iter().any(is_missing)
}

/// An update removes a member that is ours and has left the list. A rollback removes only what that update made.
pub(crate) fn is_leaving<K: RdsKind>(context: &Context<'_, K>, member: &Member) -> bool {
    let ownership = member.tagged().ownership(context.request);
    has_left_the_spec(context, member)
        && match context.mode {
            Mode::Update => ownership.is_ours() && context.spec.settings.has(K::MEMBERS.property),
            Mode::Rollback => ownership.is_newly(Origin::Created),
            Mode::Create | Mode::Claim => false,
        }
}

impl<'a> Roster<'a> {
    pub(crate) fn of<K: RdsKind>(
        context: &Context<'a, K>,
        live: &'a Live,
        draft: &mut Draft,
    ) -> Result<Self, Unanswered> {
        let mut roster = Self::default();
        for member in &live.members {
            let plan = roster.plan_for(context, live, member, draft)?;
            roster.members.push(plan);
        }
        roster.find_additions(context, Some(live), draft)?;
        if roster.additions.is_empty() {
            roster.wait_for_new_members::<K>(draft);
        }
        Ok(roster)
    }

    /// The roster of a database that does not exist yet.
    pub(crate) fn of_new_database<K: RdsKind>(context: &Context<'a, K>, draft: &mut Draft) -> Result<Self, Unanswered> {
        let mut roster = Self::default();
        roster.find_additions(context, None, draft)?;
        Ok(roster)
    }

    fn plan_for<K: RdsKind>(
        &mut self,
        context: &Context<'a, K>,
        live: &Live,
        member: &'a Member,
        draft: &mut Draft,
    ) -> Result<MemberPlan<'a>, Unanswered> {
        let (request, tagged) = (context.request, member.tagged());
        let ownership = tagged.ownership(request);
        let is_leaving = is_leaving(context, member);
        let mut plan =
            MemberPlan { member, declared: None, changes: Changes::default(), needs_reboot: false, is_leaving };

        if context.mode == Mode::Rollback && ownership.is_newly(Origin::Adopted) {
            self.claims.extend(tagged.hand_back());
            return Ok(plan);
        }
        let Some(declared) = declaration_in(context.spec, context.name, &member.id) else { return Ok(plan) };
        let previous = declaration_in(context.previous, context.name, &member.id).map_or(&NOTHING, |it| it.settings);
        let wanted_tags = declared_tags(declared.settings);
        if ownership.is_ours() {
            self.retags.extend(context.retag(tagged, &wanted_tags, &declared_tags(previous)));
        } else if context.mode == Mode::Rollback {
            return Ok(plan);
        } else {
            check_native_holders(context, tagged, |type_name| type_name == K::MEMBERS.native, draft)?;
            self.claims
                .extend(tagged.claim(request, &wanted_tags.into_iter().chain(kept_ids::tag(&declared)).collect()));
        }
        let wanted = K::effective_settings(context, Some(live), &declared, draft);
        let comparison = context.comparison(K::member_properties(), &wanted, previous, &member.settings);
        let hidden_values_are_settled = context.journal.has_written(&action::member_change_key(&member.id));
        plan.changes =
            Comparison { prefix: declared.path.clone(), hidden_values_are_settled, ..comparison }.run(draft)?;
        queue::spare_member(context, live, &declared, &mut plan.changes, draft);
        plan.declared = Some(declared);
        Ok(plan)
    }

    fn find_additions<K: RdsKind>(
        &mut self,
        context: &Context<'a, K>,
        live: Option<&Live>,
        draft: &mut Draft,
    ) -> Result<(), Unanswered> {
        for declared in declared_members(context.spec, context.name) {
            let (id, path) = (&declared.id, &declared.path);
            // A member that both specs declare was not removed by the failed update.
            let is_drift =
                context.mode == Mode::Rollback && declaration_in(context.previous, context.name, id).is_some();
            if is_drift || self.members.iter().any(|plan| plan.member.id == *id) {
                continue;
            }
            draft.differences.push(Difference::new(path, None, id.as_str()));
            let obstacle = match K::NAMES.check(id) {
                Err(rule) => Some(format!("which must be {rule}")),
                Ok(()) if self.additions.iter().any(|other| other.id == *id) => {
                    Some(format!("as another {} has", K::MEMBERS.noun))
                }
                Ok(()) if is_on_its_way(context, id)? => {
                    self.unlisted.get_or_insert(declared.id);
                    continue;
                }
                Ok(()) => (context.kind_facts.instances.ask(id)?.as_ref())
                    .map(|_| format!("which an instance outside this {} has taken", K::NOUN)),
            };
            K::effective_settings(context, live, &declared, draft);
            match obstacle {
                Some(obstacle) => {
                    let way_forward = "Give it another Name or DBInstanceIdentifier.";
                    draft.refuse(
                        Refusal::of(path, format!("would have the id {id}, {obstacle}"), way_forward)
                            .decided_by([context.spec.resource_type.name_property()]),
                    );
                }
                None => self.additions.push(declared),
            }
        }
        Ok(())
    }

    /// Holds everything back while a member is being built, unless the next action adds another.
    pub(crate) fn wait_for_new_members<K: RdsKind>(&self, draft: &mut Draft) {
        if draft.actions.first().is_some_and(Action::adds_a_part) {
            return;
        }
        if let Some(MemberPlan { member, .. }) = self.members.iter().find(|plan| plan.member.status.is_creating()) {
            draft.wait_while(format!("the {} {} is {}", K::MEMBERS.noun, member.id, member.status));
        } else if let Some(member) = self.unlisted.clone() {
            draft.wait(WaitReason::MemberNotListed { member });
        }
    }

    /// Every declared member, live or not.
    pub(crate) fn declared(&self) -> impl Iterator<Item = &DeclaredMember<'a>> {
        self.members.iter().filter_map(|plan| plan.declared.as_ref()).chain(&self.additions)
    }
}

fn is_on_its_way<K: RdsKind>(context: &Context<'_, K>, id: &String) -> Result<bool, Unanswered> {
    Ok(context.has_just_written(&action::addition_key(id))
        || context.kind_facts.instances.ask(id)?.as_ref().is_some_and(|it| it.as_deref() == Some(context.name)))
}

impl DeclaredMember<'_> {
    pub(crate) fn class(&self) -> Option<&str> {
        self.settings.text(CLASS)
    }

    pub fn group(&self) -> Option<&str> {
        self.settings.text(MEMBER_GROUP)
    }
}
