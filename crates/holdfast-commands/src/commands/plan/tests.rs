//! Offline plans. Each test edits the text of a template.

mod doomed;
mod effects;
mod instances;
mod managed;
mod native;
mod needs;

use holdfast_template::{Inputs, Template};

use super::{Entry, Report, Verdict, offline};

fn plan_with(old: &str, new: &str, parameters: &[(&str, &str)]) -> Report {
    let [old, new] = [old, new].map(|text| Template::parse(text).unwrap());
    let inputs = Inputs::new(parameters.iter().copied());
    offline((&old, inputs.clone()), (&new, inputs))
}

#[track_caller]
fn edited(template: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(template.to_owned(), |text, (from, to)| {
        assert!(text.contains(from), "{from}");
        text.replace(from, to)
    })
}

#[track_caller]
fn plan(template: &str, edits: &[(&str, &str)]) -> Report {
    plan_with(template, &edited(template, edits), &[])
}

impl Report {
    #[track_caller]
    fn expect(&self, logical_id: &str, verdict: Verdict, is_safe: bool) -> &Entry {
        let entry = self.resources.iter().find(|entry| entry.logical_id == logical_id).unwrap();
        assert_eq!((entry.verdict, entry.is_safe), (verdict, is_safe), "{entry:#?}");
        entry
    }
}

impl Entry {
    #[track_caller]
    fn says(&self, phrase: &str) -> &Self {
        assert!(self.reasons.iter().chain(&self.notes).any(|it| it.contains(phrase)), "{phrase}: {self:#?}");
        self
    }
}
