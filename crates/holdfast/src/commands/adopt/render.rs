//! What `adopt` prints.

use std::collections::BTreeSet;

use holdfast_commands::adopt::{Adoption, Error, Kept, Moved, NameParameter, Note, Rewritten};
use serde::Serialize;

use crate::output::sections::{self, Section};
use crate::output::style;

const CDK_ADVICE: &str = "Make the move in the CDK app instead, with the package holdfast-cdk, as docs/cdk.md shows.";

/// The result of `adopt`. Its JSON has the same fields whether or not anything moves.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Report {
    /// Why no template was written.
    refusal: Option<String>,
    /// The two to deploy.
    templates: Vec<String>,
    nested_templates: BTreeSet<String>,
    moved: Vec<Moved>,
    kept: Vec<Kept>,
    parameters: Vec<NameParameter>,
    notes: Vec<Note>,
    problems: Vec<Note>,
    /// Why the live databases would refuse the first deployment.
    differences: Vec<Note>,
}

impl Report {
    pub(super) fn of_adoption(
        Adoption { moved, kept, parameters, notes, problems, .. }: Adoption,
        rewritten: &[Rewritten<'_>],
        differences: Vec<Note>,
    ) -> Self {
        let files = |is_top_level| {
            let stacks = rewritten.iter().filter(move |it| it.stack.path.is_empty() == is_top_level);
            stacks.flat_map(|it| &it.files).map(|file| file.display().to_string())
        };
        let (templates, nested_templates) = (files(true).collect(), files(false).collect());
        Self { refusal: None, templates, nested_templates, moved, kept, parameters, notes, problems, differences }
    }

    pub(super) fn of_refusal(error: Error) -> Self {
        let refusal = format!("Nothing was written: {error}.");
        match error {
            Error::NothingToMove { kept } => Self { refusal: Some(refusal), kept, ..Self::default() },
            _ => Self { refusal: Some(format!("{refusal} {CDK_ADVICE}")), ..Self::default() },
        }
    }

    /// Whether there are templates that can be deployed as they are.
    pub(super) fn is_ready(&self) -> bool {
        self.refusal.is_none() && self.problems.is_empty()
    }

    pub(super) fn text(&self) -> String {
        sections::text(self.refusal.as_deref(), self.sections())
    }

    pub(super) fn markdown(&self) -> String {
        sections::markdown(self.refusal.as_deref(), self.sections())
    }

    fn sections(&self) -> [Section; 8] {
        let notes = |notes: &[Note]| notes.iter().map(|note| format!("{}: {}", note.subject, note.message)).collect();
        let kept =
            |kept: &Kept| format!("{} ({}): {}", within(&kept.stack, &kept.logical_id), kept.type_name, kept.reason);
        let parameter =
            |it: &NameParameter| format!("{}: the physical id of {}", it.name, within(&it.stack, &it.logical_id));
        let purposes =
            ["retains the native resources, and adopts the databases", "removes the native resources; keep this one"];
        let steps = self.templates.iter().zip(purposes).map(|(path, purpose)| format!("{path} {purpose}"));
        [
            ("Moves to Holdfast", style::STRONG, self.moved.iter().map(describe).collect()),
            ("Stays native", style::STRONG, self.kept.iter().map(kept).collect()),
            ("Notes", style::WARNING, notes(&self.notes)),
            (
                "New parameters, for both deployments (with --stack, none is needed)",
                style::STRONG,
                self.parameters.iter().map(parameter).collect(),
            ),
            ("A deployment would fail; mend this in both templates", style::BAD, notes(&self.problems)),
            (
                "Warning: as the account is now, the first deployment would fail",
                style::WARNING,
                notes(&self.differences),
            ),
            ("Written for nested stacks", style::STRONG, self.nested_templates.iter().cloned().collect()),
            ("Deploy in this order, each to completion", style::STRONG, steps.collect::<Vec<_>>()),
        ]
    }
}

fn within(stack: &Option<String>, logical_id: &str) -> String {
    stack.as_ref().map_or_else(|| logical_id.into(), |stack| format!("{stack}/{logical_id}"))
}

fn describe(moved: &Moved) -> String {
    let Moved { stack, logical_id, twin, twin_type, members, keys, .. } = moved;
    let noun = moved.member_list().map_or("member", |list| list.noun);
    let list = |lead: &str, names: &[String]| {
        if names.is_empty() { String::new() } else { format!("{lead} {}", names.join(", ")) }
    };
    format!(
        "{} becomes {twin} ({twin_type}){}{}",
        within(stack, logical_id),
        list(&format!(", with the {noun}s"), members),
        list("; the stack now retains its key", keys)
    )
}
