//! Which exports a stack imports.

use std::collections::{BTreeSet, HashMap};

use holdfast_template::{Evaluator, Node, Truth};

use super::{Application, Stack, order};

/// The names of the exports that a template may import, as far as they are known.
pub(crate) fn imports(evaluator: &Evaluator<'_>) -> BTreeSet<String> {
    let template = evaluator.template();
    let resources = template.resources().filter(|it| evaluator.exists(*it) != Ok(Truth::False));
    let mut pending: Vec<_> = resources.map(|it| it.node()).chain(template.root().get("Outputs")).collect();
    let mut names = BTreeSet::new();
    while let Some(node) = pending.pop() {
        if let Some(branch) = chosen_branch(evaluator, node) {
            pending.push(branch);
            continue;
        }
        let name = node.get("Fn::ImportValue").and_then(|name| evaluator.evaluate(name).ok());
        names.extend(name.and_then(|name| name.as_text().map(String::from)));
        pending.extend(node.as_list().unwrap_or_default().iter().chain(node.entries().map(|entry| entry.value())));
    }
    names
}

fn chosen_branch<'n>(evaluator: &Evaluator<'_>, node: &'n Node) -> Option<&'n Node> {
    let [condition, if_true, if_false] = node.get("Fn::If")?.as_list()? else { return None };
    Some(if evaluator.condition(condition.as_text()?).ok()?.known()? { if_true } else { if_false })
}

impl Application {
    /// The top-level stacks, each after those that it imports from. A manifest lists only declared dependencies.
    pub(crate) fn roots_after_their_exporters(&self) -> Vec<&Stack> {
        let roots: Vec<_> = self.roots().collect();
        let indices: HashMap<_, _> = roots.iter().map(|root| &root.path).zip(0..).collect();
        let mut needs = vec![Vec::new(); roots.len()];
        for stack in self.stacks().iter().filter(|_| roots.len() > 1) {
            let names = imports(&stack.evaluator());
            let exporters = names.iter().filter_map(|name| self.export(stack, name));
            needs[indices[&stack.path.top()]].extend(exporters.map(|(exporter, _)| indices[&exporter.path.top()]));
        }
        order::dependencies_first(&needs).into_iter().map(|index| roots[index]).collect()
    }
}
