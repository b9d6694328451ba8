//! The move of a whole tree of stacks. A stack gets new templates if a database moves in it, or anywhere below it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use holdfast_template::{Template, Truth, UnevaluatedKind};

use super::links::{self, Link};
use super::placement::Placement;
use super::{Adoption, Error, Kept, NameParameter, Names, Note, Source, validation};
use crate::application::deployed::Deployed;
use crate::application::{Application, Stack, StackPath};
use crate::resources::authorship::is_synthesised;

/// What `adopt` makes of an application.
#[derive(Debug)]
pub struct Move<'a> {
    /// The steps of the top-level stack, and the findings of every stack.
    pub adoption: Adoption,
    /// Each stack that has new templates, after those that are nested in it.
    pub rewritten: Vec<Rewritten<'a>>,
}

#[derive(Debug)]
pub struct Rewritten<'a> {
    pub stack: &'a Stack,
    pub steps: [Template; 2],
    /// Where the steps must be written, for their links to hold.
    pub files: [PathBuf; 2],
    /// The first step with its includes and loops expanded.
    pub first_expanded: Template,
    /// The logical ids of the twins that it gains.
    pub twins: Vec<String>,
}

/// Makes the templates that move the databases of a template and of its nested stacks, to be written in `directory`.
/// `deployed` is empty without an account.
pub fn adopt_application<'a>(
    application: &'a Application,
    deployed: &HashMap<StackPath, Deployed>,
    directory: &Path,
) -> Result<Move<'a>, Error> {
    let is_cdk = |root: &Stack| root.name.is_some() || is_synthesised(&root.template);
    let Some(root) = application.roots().next().filter(|root| !is_cdk(root)) else { return Err(Error::Cdk) };
    let mut mover = Mover { application, deployed, placement: Placement::new(directory), rewritten: Vec::new() };
    let (Adoption { mut kept, moved, steps, parameters, notes, problems }, _) = mover.stack(root)?;
    if moved.is_empty() {
        kept.extend(unread_stacks(application));
        return Err(Error::NothingToMove { kept });
    }
    Ok(Move { adoption: Adoption { steps, moved, kept, parameters, notes, problems }, rewritten: mover.rewritten })
}

struct Mover<'a, 'b> {
    application: &'a Application,
    deployed: &'b HashMap<StackPath, Deployed>,
    placement: Placement<'b>,
    rewritten: Vec<Rewritten<'a>>,
}

impl<'a> Mover<'a, '_> {
    /// The findings of a stack and of those nested in it, and the files of its steps if it has any.
    fn stack(&mut self, stack: &'a Stack) -> Result<(Adoption, Option<[PathBuf; 2]>), Error> {
        let obstacle = links::obstacle(self.application, stack);
        let source = Source { obstacle, ..Source::new(&stack.template, &stack.inputs) };
        let is_missed = !self.deployed.is_empty() && stack.exists == Truth::True;
        let listed = self.deployed.get(&stack.path).map(|it| &it.resources[..]).or(is_missed.then_some(&[][..]));
        let mut names = Names::new(&source, listed);
        let (mut adoption, twins) = source.rewrite(&mut names)?;
        let expanded = [stack.expand(&adoption.steps[0])?, stack.expand(&adoption.steps[1])?];
        if stack.may_exist() && !twins.is_empty() {
            adoption.problems = validation::problems(&expanded, &stack.inputs, &twins);
        }
        adoption.notes.extend(stack.unread.iter().map(Note::of_unread));
        let is_nested = stack.path.parent().is_some();
        if is_nested {
            adoption.place_in(&stack.path);
        }

        let links = self.children(stack, &mut adoption, &mut names)?;
        if adoption.moved.is_empty() {
            return Ok((adoption, None));
        }
        adoption.steps = links::tie(stack, &adoption.steps, &links, &self.placement.directory(is_nested))?;
        let original = stack.file.as_deref().unwrap_or(Path::new("template"));
        let files = self.placement.claim(original, is_nested, &adoption.steps);
        let ([first_expanded, _], steps) = (expanded, adoption.steps.clone());
        let twins = twins.into_iter().map(|twin| twin.moved.twin).collect();
        self.rewritten.push(Rewritten { stack, steps, files: files.clone(), first_expanded, twins });
        Ok((adoption, Some(files)))
    }

    /// Moves the nested stacks of `parent`, and adds their findings to its own.
    fn children(&mut self, parent: &'a Stack, into: &mut Adoption, names: &mut Names<'_>) -> Result<Vec<Link>, Error> {
        let mut links = Vec::new();
        for logical_id in parent.template.resources().map(|resource| resource.logical_id()) {
            let Some(child) = self.application.child(parent, logical_id) else { continue };
            let (Adoption { moved, kept, parameters, notes, problems, .. }, files) = self.stack(child)?;
            let handed_down = |theirs: NameParameter| {
                let name = names.reserve(&format!("{logical_id}{}", theirs.name));
                (theirs.name.clone(), NameParameter { name, ..theirs })
            };
            let parameters: Vec<_> = parameters.into_iter().map(handed_down).collect();
            into.parameters.extend(parameters.iter().map(|(_, own)| own.clone()));
            into.moved.extend(moved);
            into.kept.extend(kept);
            into.notes.extend(notes);
            into.problems.extend(problems);
            links.extend(files.map(|files| Link { logical_id: logical_id.into(), files, parameters }));
        }
        Ok(links)
    }
}

/// The nested stacks that could not be read, which may be where the databases are.
fn unread_stacks(application: &Application) -> impl Iterator<Item = Kept> {
    let unread = application.unread().filter(|(_, unread)| unread.part.kind == UnevaluatedKind::NestedStack);
    unread.filter_map(|(parent, unread)| {
        let kept = Kept::new(parent.template.resource(&unread.part.name)?, unread.to_string());
        Some(Kept { stack: (!parent.path.is_empty()).then(|| parent.path.to_string()), ..kept })
    })
}
