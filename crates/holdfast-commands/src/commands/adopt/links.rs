//! The edits that tie a new template to the files around it: its nested stacks, and its includes.

use std::path::{Path, PathBuf};

use holdfast_template::{Child, Draft, Error, Template};

use super::{NameParameter, placement, steps};
use crate::application::{self, Application, Stack, location_property};
use crate::resources::authorship::{computes_keys, is_synthesised, maker, written};

/// A nested stack that has new templates.
pub(super) struct Link {
    pub(super) logical_id: String,
    pub(super) files: [PathBuf; 2],
    /// Each of its new parameters, and the parent's own that is passed to it.
    pub(super) parameters: Vec<(String, NameParameter)>,
}

/// Why the stacks above this one cannot be pointed at new templates for it.
pub(super) fn obstacle(application: &Application, stack: &Stack) -> Option<String> {
    let (parent, logical_id) = application.parent(stack).zip(stack.path.logical_id())?;
    if is_synthesised(&stack.template) {
        return Some(format!("the CDK wrote the template of {}", stack.path));
    }
    let parameters = written(&parent.template, logical_id).and_then(|it| it.get("Properties")?.get("Parameters"));
    let computed = parameters.is_some_and(computes_keys).then_some("a function gives the parameters of");
    let maker = maker(&parent.template, parent.template.resource(logical_id)?).or(computed);
    maker.map(|maker| format!("{maker} the nested stack {}", stack.path)).or_else(|| obstacle(application, parent))
}

/// The steps of `stack` as they must read in `directory`.
pub(super) fn tie(
    stack: &Stack,
    steps: &[Template; 2],
    links: &[Link],
    directory: &Path,
) -> Result<[Template; 2], Error> {
    let parameters: Vec<_> = links.iter().flat_map(|link| &link.parameters).map(|(_, own)| own.clone()).collect();
    let tie = |step: usize| {
        let mut draft = steps[step].draft();
        keep_local_files(&mut draft, stack.file.as_deref(), directory);
        steps::declare(&mut draft, &parameters);
        for link in links {
            let resource = draft.get_or_insert("Resources").get_or_insert(&link.logical_id);
            if let Some(location) = location_mut(resource) {
                location.replace(Draft::text(placement::location(&link.files[step], directory)));
            }
            for (name, own) in &link.parameters {
                let passed = Child::entry(name, Draft::call("Ref", Draft::text(&own.name)));
                resource.get_or_insert("Properties").get_or_insert("Parameters").push(passed);
            }
        }
        steps[step].rewrite(&draft)
    };
    Ok([tie(0)?, tie(1)?])
}

/// Makes each relative location lead from `directory` to the file that it led to from `original`.
fn keep_local_files(draft: &mut Draft, original: Option<&Path>, directory: &Path) {
    if let Some(location) = location_mut(draft)
        && let Some(text) = location.as_text().filter(|text| Path::new(text).is_relative())
        && let Ok(file) = application::locate(original, text)
    {
        location.replace(Draft::text(placement::location(&file, directory)));
    }
    draft.children_mut().for_each(|child| keep_local_files(child.value_mut(), original, directory));
}

/// The location in a nested stack's declaration, or in a call of `AWS::Include`.
fn location_mut(draft: &mut Draft) -> Option<&mut Draft> {
    let text = |key| draft.get(key).and_then(Draft::as_text);
    let (section, key) = match text("Name") {
        Some("AWS::Include") => ("Parameters", "Location"),
        _ => ("Properties", location_property(text("Type")?)?),
    };
    draft.get_mut(section)?.get_mut(key)
}
