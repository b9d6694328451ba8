//! Matches the declared members with the live ones: who is added, claimed, changed or removed.

use super::member_properties::{ALL, CLASS, MEMBER_GROUP};
use super::{Action, Cluster, Context, Live, Member, action, inheritance, queue};
use crate::lifecycle::check_native_holders;
use crate::ownership::{Origin, tags_for};
use crate::property::{Changes, Comparison, Difference, Settings};
use crate::{Draft, Kind, Mode, Refusal, Retag, Spec, Unanswered, WaitReason, tags};

const NATIVE_TYPE: &str = "AWS::RDS::DBInstance";
static NOTHING: Settings = Settings::new();

/// An entry of `Instances`.
#[derive(Clone, Debug)]
pub struct DeclaredMember<'a> {
    pub name: &'a str,
    pub id: String,
    pub settings: &'a Settings,
    /// Where it stands in the template, such as `Instances[0]`.
    pub path: String,
}

/// A live member, and what is to become of it.
pub(super) struct Seat<'a> {
    pub member: &'a Member,
    pub declared: Option<DeclaredMember<'a>>,
    pub changes: Changes,
    pub needs_reboot: bool,
    pub is_leaving: bool,
}

#[derive(Default)]
pub(super) struct Roster<'a> {
    pub seats: Vec<Seat<'a>>,
    pub additions: Vec<DeclaredMember<'a>>,
    /// A member that has been asked for, and is not listed yet.
    pub unlisted: Option<String>,
    /// Changes of ownership, which come before anything else.
    pub claims: Vec<Retag>,
    pub retags: Vec<Retag>,
}

pub fn declared_members<'a>(spec: &'a Spec, cluster: &str) -> Vec<DeclaredMember<'a>> {
    let entries = spec.settings.list("Instances").unwrap_or_default().iter().enumerate();
    let read = entries.filter_map(|(index, entry)| {
        let settings = entry.as_object()?;
        let name = settings.text("Name")?;
        let derived = || format!("{cluster}-{}", name.to_ascii_lowercase());
        let id = settings.text("DBInstanceIdentifier").map_or_else(derived, str::to_owned);
        Some(DeclaredMember { name, id, settings, path: format!("Instances[{index}]") })
    });
    read.collect()
}

fn declaration_in<'a>(spec: &'a Spec, cluster: &str, id: &str) -> Option<DeclaredMember<'a>> {
    declared_members(spec, cluster).into_iter().find(|declared| declared.id == id)
}

fn has_left_the_spec(context: &Context<'_>, member: &Member) -> bool {
    let is_declared_in = |spec| declaration_in(spec, context.name, &member.id).is_some();
    is_declared_in(context.previous) && !is_declared_in(context.spec)
}

pub(super) fn has_missing_members(context: &Context<'_>, live: &Live) -> bool {
    let is_missing = |declared: &DeclaredMember<'_>| live.members.iter().all(|member| member.id != declared.id);
    declared_members(context.spec, context.name).iter().any(is_missing)
}

/// An update removes a member that is ours and has left `Instances`. A rollback removes only what that update made.
pub(super) fn is_leaving(context: &Context<'_>, member: &Member) -> bool {
    let ownership = member.tagged().ownership(context.request);
    has_left_the_spec(context, member)
        && match context.mode {
            Mode::Update => ownership.is_ours() && context.spec.settings.has("Instances"),
            Mode::Rollback => ownership.is_newly(Origin::Created),
            Mode::Create | Mode::Claim => false,
        }
}

impl<'a> Roster<'a> {
    pub(super) fn draw_up(context: &Context<'a>, live: &'a Live, draft: &mut Draft) -> Result<Self, Unanswered> {
        let mut roster = Self::default();
        for member in &live.members {
            let seat = roster.seat(context, live, member, draft)?;
            roster.seats.push(seat);
        }
        roster.find_additions(context, Some(live), draft)?;
        if roster.additions.is_empty() {
            roster.wait_for_new_members(draft);
        }
        Ok(roster)
    }

    /// The roster of a cluster that does not exist yet.
    pub(super) fn of_new_cluster(context: &Context<'a>, draft: &mut Draft) -> Result<Self, Unanswered> {
        let mut roster = Self::default();
        roster.find_additions(context, None, draft)?;
        Ok(roster)
    }

    fn seat(
        &mut self,
        context: &Context<'a>,
        live: &Live,
        member: &'a Member,
        draft: &mut Draft,
    ) -> Result<Seat<'a>, Unanswered> {
        let (request, tagged) = (context.request, member.tagged());
        let ownership = tagged.ownership(request);
        let is_leaving = is_leaving(context, member);
        let mut seat = Seat { member, declared: None, changes: Changes::default(), needs_reboot: false, is_leaving };

        if context.mode == Mode::Rollback && ownership.is_newly(Origin::Adopted) {
            self.claims.extend(tagged.hand_back());
            return Ok(seat);
        }
        let Some(declared) = declaration_in(context.spec, context.name, &member.id) else { return Ok(seat) };
        let previous = declaration_in(context.previous, context.name, &member.id).map_or(&NOTHING, |it| it.settings);
        let declared_tags = tags::declared_in(declared.settings);
        if ownership.is_ours() {
            self.retags.extend(context.retag(tagged, &declared_tags, &tags::declared_in(previous)));
        } else if context.mode == Mode::Rollback {
            return Ok(seat);
        } else {
            check_native_holders(context, tagged, |type_name| type_name == NATIVE_TYPE, draft)?;
            self.claims.extend(tagged.claim(request, &declared_tags));
        }
        let wanted = inheritance::effective_settings(context, Some(live), &declared, draft);
        let comparison = context.comparison(&ALL, &wanted, previous, &member.settings);
        seat.changes = Comparison { prefix: declared.path.clone(), ..comparison }.run(draft)?;
        queue::spare_member(context, live, &declared, &mut seat.changes, draft);
        seat.declared = Some(declared);
        Ok(seat)
    }

    fn find_additions(
        &mut self,
        context: &Context<'a>,
        live: Option<&Live>,
        draft: &mut Draft,
    ) -> Result<(), Unanswered> {
        for declared in declared_members(context.spec, context.name) {
            let (id, path) = (&declared.id, &declared.path);
            // A member that both specs declare was not removed by the failed update.
            let is_drift =
                context.mode == Mode::Rollback && declaration_in(context.previous, context.name, id).is_some();
            if is_drift || self.seats.iter().any(|seat| seat.member.id == *id) {
                continue;
            }
            draft.differences.push(Difference::new(path, None, id.as_str()));
            let obstacle = match Cluster::NAMES.check(id) {
                Err(rule) => Some(format!("which must be {rule}")),
                Ok(()) if self.additions.iter().any(|other| other.id == *id) => Some("as another member has".into()),
                Ok(()) if is_on_its_way(context, id)? => {
                    self.unlisted.get_or_insert(declared.id);
                    continue;
                }
                Ok(()) => (context.kind_facts.instances.ask(id)?.as_ref())
                    .map(|_| "which an instance outside this cluster has taken".into()),
            };
            inheritance::effective_settings(context, live, &declared, draft);
            match obstacle {
                Some(obstacle) => {
                    let way_forward = "Give it another Name or DBInstanceIdentifier.";
                    draft.refuse(
                        Refusal::of(path, format!("would have the id {id}, {obstacle}"), way_forward)
                            .decided_by(["DBClusterIdentifier"]),
                    );
                }
                None => self.additions.push(declared),
            }
        }
        Ok(())
    }

    /// Holds everything back while a member is being built, unless the next action adds another.
    pub(super) fn wait_for_new_members(&self, draft: &mut Draft) {
        if draft.actions.first().is_some_and(crate::Action::adds_a_part) {
            return;
        }
        if let Some(Seat { member, .. }) = self.seats.iter().find(|seat| seat.member.status.is_creating()) {
            draft.wait_while(format!("the member {} is {}", member.id, member.status));
        } else if let Some(member) = self.unlisted.clone() {
            draft.wait(WaitReason::MemberNotListed { member });
        }
    }

    /// Every declared member, live or not.
    pub(super) fn declared(&self) -> impl Iterator<Item = &DeclaredMember<'a>> {
        self.seats.iter().filter_map(|seat| seat.declared.as_ref()).chain(&self.additions)
    }
}

fn is_on_its_way(context: &Context<'_>, id: &String) -> Result<bool, Unanswered> {
    Ok(context.has_just_written(&action::addition_key(id))
        || context.kind_facts.instances.ask(id)?.as_ref().is_some_and(|it| it.as_deref() == Some(context.name)))
}

impl DeclaredMember<'_> {
    pub(super) fn class(&self) -> Option<&str> {
        self.settings.text(CLASS)
    }

    pub fn group(&self) -> Option<&str> {
        self.settings.text(MEMBER_GROUP)
    }

    /// Without its group, the member starts on the default one.
    pub(super) fn addition(&self, context: &Context<'_>, with_group: bool) -> Action {
        let mut settings = self.settings.clone().without_idle(&ALL);
        if !with_group {
            settings.remove(MEMBER_GROUP);
        }
        let tags = tags_for(context.request, &self.id, Origin::Created, &tags::declared_in(self.settings));
        let (cluster, engine) = (context.name.into(), context.engine().into());
        Action::AddMember { cluster, member: self.id.clone(), engine, settings, tags }
    }
}
