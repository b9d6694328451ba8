//! What `eject` prints.

use holdfast_commands::eject::{Ejected, Ejection, Error, Note};
use serde::Serialize;

use super::script::Script;
use crate::output::sections::Section;
use crate::output::style;

/// The result of `eject`. Its JSON has the same fields whether or not anything moves.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Report {
    /// Why nothing was written.
    pub refusal: Option<String>,
    templates: Vec<String>,
    import_file: Option<String>,
    moved: Vec<Ejected>,
    kept: Vec<Note>,
    notes: Vec<Note>,
    problems: Vec<Note>,
    commands: Vec<String>,
}

impl Report {
    pub(super) fn of_ejection(
        Ejection { imports, moved, kept, notes, problems, .. }: Ejection,
        script: &Script<'_>,
    ) -> Self {
        let templates = script.templates.iter().map(|path| path.display().to_string()).collect();
        let (import_file, commands) =
            (Some(script.import_file.display().to_string()), script.commands(!imports.is_empty()));
        Self { refusal: None, templates, import_file, moved, kept, notes, problems, commands }
    }

    pub(super) fn of_refusal(error: Error) -> Self {
        let refusal = format!("Nothing was written: {error}.");
        match error {
            Error::NothingToMove { kept } => Self { refusal: Some(refusal), kept, ..Self::default() },
            _ => Self { refusal: Some(format!("{refusal} See docs/eject.md.")), ..Self::default() },
        }
    }

    /// Whether every database moves, with templates that can be used as they are.
    pub(super) fn is_ready(&self) -> bool {
        self.refusal.is_none() && self.kept.is_empty() && self.problems.is_empty()
    }

    pub(super) fn sections(&self) -> [Section; 5] {
        let notes = |notes: &[Note]| notes.iter().map(|note| format!("{}: {}", note.subject, note.message)).collect();
        [
            ("Moves to AWS's own types", style::STRONG, self.moved.iter().map(describe).collect()),
            ("Stays with Holdfast", style::BAD, notes(&self.kept)),
            ("Notes", style::WARNING, notes(&self.notes)),
            ("The last deployment would fail; mend this in the third template", style::BAD, notes(&self.problems)),
            ("Run in this order, each to success; then keep the third template", style::STRONG, self.commands.clone()),
        ]
    }
}

fn describe(Ejected { logical_id, native, native_type, members, .. }: &Ejected) -> String {
    let members = members.values().map(String::as_str).collect::<Vec<_>>().join(", ");
    let with = if members.is_empty() { "" } else { ", with " };
    format!("{logical_id} becomes {native} ({native_type}){with}{members}")
}
