//! Turns the planner's answer into a verdict.
//! The planner treats an unknown value like any other, so an answer that depends on one becomes the verdict `unknown`.

use std::collections::BTreeSet;

use holdfast_core::forecast::DeclaredDatabase;
use holdfast_core::path;
use holdfast_core::property::{Change as Mutability, Property, Shape};
use holdfast_core::{Action, Intent, Next, Plan, Refusal, Request, WaitReason, domain, rds};
use holdfast_template::Value;

use super::changes::PropertyChange;
use super::edit::Edit;
use super::held_green::{self, holds_its_green};
use super::presence::Presence;
use super::uncertainty::Uncertainty;
use super::update::Update;
use super::{Change, Entry, Step, Survivor, Verdict, surroundings};
use crate::resources::native::{CLUSTER_GROUP_TYPE, MEMBER_GROUP_TYPE, OPTION_GROUP_TYPE};
use crate::resources::spec::is_opaque;

/// These may name the backups of a database that is gone, and the planner does not look them up.
const BACKUP_SOURCES: [&str; 3] =
    ["SourceDbClusterResourceId", "SourceDbiResourceId", "SourceDBInstanceAutomatedBackupsArn"];

pub(super) fn conclude(
    edit: &Edit<'_>,
    update: &Update<'_>,
    mut entry: Entry,
    (request, sketch): (&Request, Option<&DeclaredDatabase>),
    plan: Plan,
) -> Entry {
    let was_unknown = entry.verdict == Verdict::Unknown;
    let actions = match &plan.next {
        Next::Act(actions) => actions.as_slice(),
        Next::Wait(waiting) => &waiting.then,
        _ => &[],
    };
    entry.steps = actions.iter().map(|action| step(action, request)).collect();
    entry.notes.extend(plan.notes.iter().cloned());
    // RDS does not show how much of a volume is in use.
    entry.assumed_size = actions.iter().find_map(Action::shrinks_to);
    entry.assumptions.extend(entry.assumed_size.map(|size| format!("the data fits in {size} GiB, with room to spare")));
    let mut unknown_properties = BTreeSet::new();
    match request.intent {
        Intent::Create => {
            entry.verdict = Verdict::Create;
            if request.spec.has_origin() && !request.spec.adopts() {
                let follow_up = "Once restored, it is upgraded and modified wherever it differs from the template.";
                entry.notes.push(follow_up.into());
                let source = BACKUP_SOURCES.into_iter().find(|name| request.spec.settings.has(name));
                entry.assumptions.extend(source.map(|name| format!("RDS still has the backups that {name} names")));
                entry.assumptions.push("the KMS key of its source, if that has one, is enabled".into());
            }
        }
        Intent::Delete(_) => conclude_delete(actions, &mut entry),
        _ => unknown_properties = conclude_update(edit, update, request, actions, &mut entry),
    }
    if edit.stack.is_some() {
        list_drift(update, request, (&plan, actions), &mut entry);
    }
    if was_unknown {
        entry.verdict = Verdict::Unknown;
    }
    match &plan.next {
        Next::Refuse(refusals) => {
            refusals
                .iter()
                .for_each(|it| apply_refusal(edit, update, (request, sketch), it, &mut unknown_properties, &mut entry));
        }
        Next::Fail(reason) => entry.refuse(reason),
        Next::Wait(waiting) if matches!(waiting.cause, WaitReason::Window(_)) => {
            entry.notes.push(format!("It interrupts service, and so waits: {}.", waiting.reason));
        }
        Next::Wait(waiting) if waiting.is_optional => entry.notes.push(format!("It waits while {}.", waiting.reason)),
        Next::Wait(waiting) => {
            entry.mark_unknown(format!(
                "It is checked only at rest, and {}. Plan again once that is over.",
                waiting.reason
            ));
        }
        Next::Act(_) | Next::Done => {}
    }
    if matches!(plan.next, Next::Refuse(_) | Next::Fail(_)) {
        entry.notes.retain(|note| update.condition.remark.as_ref() == Some(note));
        entry.assumptions.clear();
    } else {
        plan.risks.iter().for_each(|risk| entry.mark_unknown(risk));
    }
    entry
}

fn step(action: &Action, request: &Request) -> Step {
    // A snapshot's name ends in a hash of the request's id, which only the deployment knows. Show `<id>` instead.
    let placeholder = rds::Purpose::Final.snapshot_name("", request);
    let hash = placeholder.rsplit('-').next().unwrap_or_default();
    Step { action: action.to_string().replace(hash, "<id>"), interrupts: action.interrupts() }
}

fn conclude_delete(actions: &[Action], entry: &mut Entry) {
    let deletion = actions.iter().find(|action| action.deletes_the_database());
    let removal = deletion.map(|it| if it.leaves_a_final_snapshot() { Survivor::Snapshot } else { Survivor::Nothing });
    entry.survivor = removal.or(Some(Survivor::Database));
    entry.verdict = if removal.is_some() { Verdict::Delete } else { Verdict::Retain };
    if let Some(survivor) = removal {
        let remains = if survivor == Survivor::Snapshot { "only a final snapshot" } else { "no copy of its data" };
        entry.mark_unsafe(format!("It is deleted, as OnDelete says, and {remains} remains."));
    }
}

/// Sets the verdict of an update. Returns the properties whose change it reported as unknown.
fn conclude_update(
    edit: &Edit<'_>,
    update: &Update<'_>,
    request: &Request,
    actions: &[Action],
    entry: &mut Entry,
) -> BTreeSet<String> {
    let mut unknown_properties = BTreeSet::new();
    let resource_type = request.spec.resource_type;
    let unseen: Vec<_> = update.changes.iter().filter(|change| holds_opaque(edit, &change.new)).collect();
    entry.verdict = if actions.is_empty() && unseen.is_empty() { Verdict::Unchanged } else { Verdict::InPlace };
    if edit.stack.is_none() {
        held_green::allow_for(request, &mut unknown_properties, entry);
    }
    // Offline, the old template is all that is known of the live database.
    let lacks_origin = |change: &&PropertyChange| {
        let is_identity = [resource_type.version_property(), resource_type.name_property()].contains(&&*change.path);
        edit.stack.is_none() && (holds_opaque(edit, &change.old) || (is_identity && change.old.is_absent()))
    };
    for change in &update.changes {
        let is_unseen = holds_opaque(edit, &change.new) || (lacks_origin(&change) && !change.new.is_absent());
        if is_unseen && !is_always_accepted(&resource_type.properties, &change.path) {
            unknown_properties.insert(change.property().to_owned());
            let outcome = format!("What the change to {} does cannot be told", change.path);
            entry.mark_unknown(match change.old.is_absent() && change.new.is_known() {
                true => format!("{outcome}, since the old template does not say what is live. Plan with --stack."),
                false => Uncertainty::new(outcome, [&change.old, &change.new]).explain(edit),
            });
        }
    }
    if entry.verdict == Verdict::Unchanged {
        entry.notes.push("Its declaration changes, but nothing is written to the database.".into());
    }
    let has_new_token = update.changes.iter().any(|change| change.path == "RebootToken");
    if has_new_token && edit.stack.is_some() && !actions.is_empty() {
        entry.assumptions.push("any edit to a parameter group needs a reboot; otherwise none is made for it".into());
    }
    warn_of_upgrade(edit, update, actions, entry);
    unknown_properties
}

/// Whether part of the value is withheld from the planner, as unknown or secret.
fn holds_opaque(edit: &Edit<'_>, value: &Value) -> bool {
    let named = surroundings::with_placeholders(edit, value);
    named.json(&|leaf| (!is_opaque(leaf)).then_some(serde_json::Value::Null)).is_none()
}

/// Whether any valid value at this path leaves the verdict as it is.
fn is_always_accepted(properties: &[Property], path: &str) -> bool {
    let (name, rest) = (path::top(path), path::below_top(path));
    let Some(property) = properties.iter().find(|property| property.name == name) else { return true };
    let inner = match &property.shape {
        Shape::Set(item) => item,
        shape => shape,
    };
    match (inner, rest) {
        _ if name == "Tags" => true,
        // Storage cannot shrink in place, nor grow by a little.
        _ if name == "AllocatedStorage" => false,
        (Shape::Object(inner), Some(rest)) => is_always_accepted(inner, rest),
        (Shape::Object(inner), None) if inner.iter().any(|it| !is_always_accepted(inner, it.name)) => false,
        _ => matches!(
            property.change,
            Mutability::InPlace | Mutability::WriteOnly | Mutability::CallOption | Mutability::Instruction
        ),
    }
}

/// Adds notes on what makes an upgrade risky, such as parameter groups that change in the same deployment.
fn warn_of_upgrade(edit: &Edit<'_>, update: &Update<'_>, actions: &[Action], entry: &mut Entry) {
    if actions.iter().any(|action| matches!(action, Action::Domain(domain::Action::Upgrade { .. }))) {
        entry.notes.push("Holdfast takes no snapshot of a domain, and an upgrade cannot be undone.".into());
    }
    let Some(after) = update.after.as_ref().filter(|_| actions.iter().any(Action::is_major_upgrade)) else { return };
    for group in edit.new.dependencies(after.resource).into_iter().filter_map(|it| edit.update(it.logical_id())) {
        let is_new = matches!(group.condition.presence, Presence::Arrives) || group.replacement.is_certain();
        if is_new && [CLUSTER_GROUP_TYPE, MEMBER_GROUP_TYPE, OPTION_GROUP_TYPE].contains(&group.type_name()) {
            entry.notes.push(format!(
                "{} is made in the deployment that upgrades. A rollback could not remove it, and the stack would \
                 forget it. Add it in a deployment of its own first.",
                group.logical_id
            ));
        }
    }
    for member in edit.native_members(update.logical_id) {
        if member.changes.iter().any(|change| change.path == "DBParameterGroupName") {
            entry.notes.push(format!(
                "{} changes its parameter group in the deployment that upgrades. A rollback could not put the old \
                 one back, and would fail. Change it in the next deployment.",
                member.logical_id
            ));
        }
    }
}

/// Lists drift among the changes, since an update also undoes whatever was changed outside the stack.
/// What a held green already has is no drift: it is listed as a plain change, once the deployment switches over.
fn list_drift(update: &Update<'_>, request: &Request, (plan, actions): (&Plan, &[Action]), entry: &mut Entry) {
    let version = request.spec.resource_type.version_property();
    let has_green = matches!(&request.intent, Intent::Update { previous } if holds_its_green(previous))
        && plan.differences.iter().any(|difference| difference.path == version);
    let switches = actions.iter().any(Action::switches_over);
    let is_edited = |path: &str| update.changes.iter().any(|change| change.property() == path::top(path));
    for difference in plan.differences.iter().filter(|it| update.before.is_some() && !is_edited(&it.path)) {
        let is_group = ["ParameterGroupName", "OptionGroupName"].iter().any(|it| difference.path.ends_with(it));
        let comes_with_green = has_green && (difference.path == version || is_group);
        if comes_with_green && !switches {
            continue;
        }
        entry.changes.push(Change {
            property: difference.path.clone(),
            old: difference.live.as_ref().map_or_else(|| Value::ABSENT.to_string(), ToString::to_string),
            new: difference.wanted.to_string(),
            is_certain: true,
            replaces: false,
            is_drift: !comes_with_green,
        });
    }
}

/// Adds one of the planner's refusals to the entry. The verdict is `unknown` instead of `refused` if the refusal
/// depends on a property that is unknown, or that may not change at all.
/// `unknown_properties` are those already reported as unknown, so that none is reported twice.
fn apply_refusal(
    edit: &Edit<'_>,
    update: &Update<'_>,
    (request, sketch): (&Request, Option<&DeclaredDatabase>),
    refusal: &Refusal,
    unknown_properties: &mut BTreeSet<String>,
    entry: &mut Entry,
) {
    let decides = |property: &&Property| refusal.properties.iter().any(|name| name == property.name);
    let specs = [Some(&request.spec), sketch.map(|sketch| &sketch.spec).filter(|_| edit.stack.is_none())];
    let is_uncertain = |property: &&Property| {
        let mut changes = update.changes.iter().filter(|change| change.property() == property.name).peekable();
        let is_unknown =
            specs.iter().flatten().any(|it| it.settings.get(property.key).is_some_and(|it| it.holds_unknown()));
        unknown_properties.contains(property.name)
            || if changes.peek().is_some() { changes.all(|change| !change.is_certain) } else { is_unknown }
    };
    let is_fault = request.spec.problems.contains(refusal);
    match request.spec.resource_type.properties.iter().filter(|_| !is_fault).filter(decides).find(is_uncertain) {
        None => entry.refuse(refusal.to_string()),
        Some(property) if !unknown_properties.insert(property.name.into()) => {}
        Some(property) => {
            let values = update.before.iter().chain(&update.after).map(|declaration| declaration.at(property.name));
            entry.mark_unknown(
                Uncertainty::new(format!("It may be refused, depending on {}", property.name), values).explain(edit),
            );
        }
    }
}
