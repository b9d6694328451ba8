//! `plan`: what a deployment will do to each cluster, instance and domain.
//!
//! First the two applications are compared as CloudFormation would, following references from stack to stack (`walk`).
//! A native database is then judged by CloudFormation's rules, and one of Holdfast's by the planner that deploys
//! (`judge`). Last come what each database needs, and what could not be read (`review`).

mod adoptions;
mod assumptions;
mod changes;
mod crossing;
mod declaration;
mod directory;
mod edit;
mod effects;
mod exports;
mod held_green;
mod interpret;
mod judge;
mod locator;
mod managed;
mod members;
mod moves;
mod names;
mod native;
mod needs;
mod other_values;
mod place;
mod presence;
mod references;
mod replacement;
mod report;
mod review;
mod stores;
mod surroundings;
#[cfg(test)]
mod tests;
mod uncertainty;
mod unconfirmed;
mod unread;
mod update;
mod walk;

use holdfast_aws::Aws;
use holdfast_template::{Inputs, Template};
use typed_arena::Arena;

use self::other_values::Assignment;
use self::place::Place;
pub use self::report::{Change, Entry, Location, Report, Step, Survivor, Verdict};
use self::walk::Walk;
use crate::application::account::{self, Comparison};
use crate::application::deployed::Deployed;
use crate::application::{Application, Sources, StackPath};

/// A template, and what it is deployed with.
pub type Side<'t> = (&'t Template, Inputs);

/// Plans the way from `old` to `new`, with `old` standing in for the live databases.
pub fn between(old: &Application, new: &Application) -> Report {
    let leaving = old.roots().filter(|root| new.stack(&root.path).is_none());
    let paths: Vec<_> = leaving.chain(new.roots_after_their_suppliers()).map(|root| &root.path).collect();
    let places = || paths.iter().map(|path| Place::root(path, Some(old), new));
    let plan = |assignment: &Assignment<'_>| {
        let roots = places().map(|place| {
            let mut inputs = inputs_of(&place);
            inputs.iter_mut().for_each(|inputs| other_values::assign(assignment, &place, inputs));
            (place, inputs)
        });
        let evaluators = Arena::new();
        let edits = Walk::compare(&evaluators, None, roots);
        let entries = edits
            .iter()
            .flat_map(|edit| edit.databases().map(move |(update, class)| judge::offline(edit, update, class)));
        let mut report = review::report(&edits, entries.collect());
        exports::check_offline(&edits, &mut report);
        report
    };
    let mut report = plan(&Assignment::new());
    other_values::check(places().flat_map(|place| other_values::not_given(&place)).collect(), plan, &mut report);
    report.concluded()
}

/// Plans the way from the deployed stacks to the new application. It only reads, and it reads no secret.
pub async fn against_account(comparison: &Comparison) -> Result<Report, holdfast_aws::Error> {
    let Comparison { new, old, live } = comparison;
    let roots = new.roots_after_their_suppliers().into_iter().filter_map(|root| {
        let (old, live) = (old.get(&root.path)?, live.get(&root.path)?);
        let place = Place { live: Some(live), ..Place::root(&root.path, old.as_ref(), new) };
        let [before, after] = inputs_of(&place);
        Some((place, [before, Inputs { resolved: live.stored.resolved.clone(), ..after }]))
    });
    let evaluators = Arena::new();
    let edits = Walk::compare(&evaluators, Some(live), roots);
    let mut entries = Vec::new();
    for edit in &edits {
        for (update, class) in edit.databases() {
            entries.push(judge::live(edit, update, class).await?);
        }
    }
    let mut report = review::report(&edits, entries);
    exports::check_live(&edits, &mut report).await;
    Ok(report.concluded())
}

/// [`between`] for two templates that are in no file.
pub fn offline(old: Side<'_>, new: Side<'_>) -> Report {
    let read = |(template, inputs): Side<'_>| {
        Application::of_template(StackPath::default(), template.clone(), &inputs, &Sources::default())
    };
    read(old).and_then(|old| Ok(between(&old, &read(new)?))).unwrap_or_else(|error| Report::of_failure(&error))
}

/// [`against_account`] for one stack, whose template is `old`, and a template that is in no file.
pub async fn live(aws: &Aws, stack: &Deployed, old: &Template, new: Side<'_>) -> Result<Report, holdfast_aws::Error> {
    match Comparison::of_templates(aws, stack, old, (new.0, &new.1)).await {
        Ok(comparison) => against_account(&comparison).await,
        Err(account::Error::Aws(source) | account::Error::Stack { source, .. }) => Err(source),
        Err(error) => Ok(Report::of_failure(&error)),
    }
}

/// What a top-level stack is deployed with, before and after.
fn inputs_of(place: &Place<'_>) -> [Inputs; 2] {
    [place.old, place.new].map(|version| version.map(|it| it.stack.inputs.clone()).unwrap_or_default())
}
