//! Seeded pairs of applications, which hold `plan` to what a deployment does.
//!
//! A seed gives an application and an edited copy. `plan` compares their files. The simulator deploys one after the
//! other, and shows what became of the data.

mod declarations;
mod design;
mod edits;
mod outcome;
mod packaging;
mod tally;
mod templates;

use std::io;
use std::path::Path;

use holdfast_commands::application::{Application, Sources};
use holdfast_commands::plan;
use holdfast_sim::Record;
use holdfast_template::Inputs;

use self::design::Design;
pub use self::outcome::Outcome;
pub use self::tally::Tally;
use self::templates::Templates;
use crate::dice::Dice;
use crate::timeline;

/// An edit of an application, as `plan` judged it and as it turned out.
pub struct Pair {
    pub edits: Vec<&'static str>,
    /// Whether `plan` was told the values of the parameters.
    pub has_values: bool,
    /// An error is what `plan` would print as it exits with 2.
    pub plan: Result<plan::Report, String>,
    pub outcome: Outcome,
    record: Record,
}

impl Pair {
    /// Leaves the two applications in `old` and `new` under `directory`.
    pub fn play(seed: u64, directory: &Path) -> io::Result<Self> {
        let mut dice = Dice::new(seed);
        // Some designs cannot be deployed at all, such as one with a key that Holdfast refuses.
        loop {
            let before = Design::new(&mut dice);
            let mut after = before.clone();
            let edits = edits::apply(&mut after, &mut dice);
            let (old, new) = (Templates::new(&before), Templates::new(&after));
            let Some((outcome, record)) = Outcome::of(seed, &old, &new) else { continue };
            let read = |templates: &Templates<'_>, side| {
                let inputs = Inputs::new(if before.tells_values { templates.parameters.clone() } else { [].into() });
                templates.save(&directory.join(side)).map(|path| Application::read(&path, &inputs, &Sources::default()))
            };
            let (old, new) = (read(&old, "old")?, read(&new, "new")?);
            let plan = old.and_then(|old| Ok(plan::between(&old, &new?))).map_err(|error| error.to_string());
            return Ok(Self { edits, has_values: before.tells_values, plan, outcome, record });
        }
    }

    /// Whether `plan` exits with 0.
    pub fn is_called_safe(&self) -> bool {
        self.plan.as_ref().is_ok_and(|report| report.is_safe)
    }

    pub fn timeline(&self) -> String {
        timeline::of_record(&self.record)
    }
}
