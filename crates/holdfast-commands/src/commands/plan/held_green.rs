//! Under `Switchover: Hold`, the old template may describe a green that waits, while the live database is still as it
//! was. Offline, there is no telling.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use holdfast_core::rds::GreenStep;
use holdfast_core::{Intent, Request, Spec};

use super::{Entry, Step, Verdict};

const ENCRYPTION: [&str; 2] = ["StorageEncrypted", "KmsKeyId"];

pub(super) fn holds_its_green(spec: &Spec) -> bool {
    spec.settings.text("Switchover") == Some("Hold")
}

/// Corrects an offline plan, which took the old template for the live database.
pub(super) fn allow_for(request: &Request, unknown_properties: &mut BTreeSet<String>, entry: &mut Entry) {
    let Intent::Update { previous } = &request.intent else { return };
    if !holds_its_green(previous) {
        return;
    }
    let (spec, noun) = (&request.spec, request.spec.resource_type.info.noun);
    let undone: &[&str] = match spec.version().cmp(&previous.version()) {
        Ordering::Less => &["EngineVersion"],
        _ if is_encrypted(previous) && spec.settings.boolean(ENCRYPTION[0]) == Some(false) => &ENCRYPTION,
        _ => &[],
    };
    if let Some(property) = undone.first() {
        unknown_properties.extend(undone.iter().map(ToString::to_string));
        entry.mark_unknown(format!(
            "The change to {property} removes the green if one waits, and is refused otherwise. Plan with --stack."
        ));
    } else if !entry.steps.is_empty() {
        entry.assumptions.push(format!("no green {noun} waits; while one does, this is refused or removes it"));
    } else if !holds_its_green(spec) && spec.version() == previous.version() {
        let action = GreenStep::SwitchOver { deployment: String::new() }.to_string();
        (entry.verdict, entry.steps) = (Verdict::InPlace, vec![Step { action, interrupts: true }]);
        entry.assumptions.push(format!("a green {noun} waits; otherwise nothing is written"));
    }
}

fn is_encrypted(spec: &Spec) -> bool {
    spec.settings.is_on(ENCRYPTION[0]) || spec.settings.has(ENCRYPTION[1])
}
