//! From the verdicts on single databases to a report: what they need, and how they bear on each other.

use std::collections::HashMap;

use holdfast_aws::stacks;

use super::edit::Edit;
use super::locator::Stacks;
use super::presence::Presence;
use super::{Entry, Report, Verdict, assumptions, effects, moves, needs, unread};
use crate::resources::class::ResourceClass;

/// `resources` has an entry for each database of each edit, in their order.
pub(super) fn report(edits: &[Edit<'_>], mut resources: Vec<Entry>) -> Report {
    let has_unread = edits.iter().filter_map(|edit| edit.place.new).any(|it| !it.stack.unread.is_empty());
    let disabled_key = has_unread.then(|| edits.iter().find_map(needs::disabled_key)).flatten();
    let (stacks, mut entries) = (Stacks::new(edits), resources.iter_mut());
    for edit in edits {
        let is_stack_off = edit.place.exists.iter().all(|truth| truth.known() == Some(false));
        for ((update, class), entry) in edit.databases().zip(&mut entries) {
            needs::check(stacks.seen_from(edit), update, class, entry);
            unread::check_dependent(edit, update, disabled_key.as_deref(), entry);
            effects::describe(edit, update, class, entry);
            // A condition keeps this resource out of the stack before and after, so it puts nothing at risk.
            entry.is_safe |= update.condition.is_switched_off && (edit.stack.is_some() || is_stack_off);
        }
    }
    flag_duplicate_names(edits, &mut resources);
    moves::flag(edits, &mut resources);

    let mut databases = edits.iter().flat_map(Edit::databases);
    let has_departures = databases.any(|(update, _)| matches!(update.condition.presence, Presence::Leaves));
    resources.extend(edits.iter().flat_map(|edit| unread::entries(edit, has_departures, disabled_key.as_deref())));
    let warnings = edits.iter().flat_map(warnings).collect();
    Report { is_safe: false, resources, warnings, assumptions: assumptions::of(edits) }
}

/// Marks new resources that claim the same database name.
/// CloudFormation starts them in any order, and the second is refused.
fn flag_duplicate_names(edits: &[Edit<'_>], entries: &mut [Entry]) {
    let mut claims: HashMap<_, Vec<&mut Entry>> = HashMap::new();
    let databases = edits.iter().flat_map(|edit| edit.databases().map(|it| (edit.place.environment, it)));
    for (entry, (environment, (update, class))) in entries.iter_mut().zip(databases) {
        // One that is refused is declared all the same, and so keeps the other from adopting its database.
        let arrives = matches!(update.condition.presence, Presence::Arrives);
        let is_new = entry.verdict == Verdict::Create || (entry.verdict == Verdict::Refused && arrives);
        let is_claim = is_new && class.is_custom() && !update.condition.is_switched_off;
        // Resources under unknown conditions are skipped, since their conditions may exclude each other.
        if let Some(name) = entry.name.clone().filter(|_| is_claim && update.condition.remark.is_none()) {
            claims.entry((environment, class.kind(), name)).or_default().push(entry);
        }
    }
    let rivals = claims.into_values().filter(|claimants| claimants.len() > 1).flatten();
    for entry in rivals.filter(|entry| entry.verdict == Verdict::Create) {
        entry
            .mark_unknown("Another new resource has the same name, and one of the two will be refused. Keep only one.");
    }
}

fn warnings(edit: &Edit<'_>) -> Vec<String> {
    let mut warnings = Vec::new();
    if let Some(deployed) = edit.stack.filter(|it| edit.place.is_root() && stacks::is_running(&it.stack.status)) {
        let name = if edit.place.path.is_empty() { String::new() } else { format!(" {}", edit.place.path) };
        warnings.push(format!("The stack{name} is {}, so this plan may soon be out of date.", deployed.stack.status));
    }
    let supporting = edit.updates().filter(|update| ResourceClass::of(update.type_name()).is_none());
    warnings.extend(supporting.filter(|update| edit.keeps_name_through_replacement(update)).map(|update| {
        let resource = edit.place.label(update.logical_id);
        format!("{resource} needs replacement but keeps its name, so CloudFormation fails the deployment.")
    }));
    warnings
}
