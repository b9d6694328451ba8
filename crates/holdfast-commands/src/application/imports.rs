//! Which exports a stack imports.

use std::collections::{BTreeSet, HashMap};

use holdfast_template::{Evaluator, Node, Truth};

use super::{Application, Stack, order, parameter_store};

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
    /// The top-level stacks, each after those whose exports and Parameter Store entries it reads.
    /// A manifest lists only the dependencies that were declared.
    pub(crate) fn roots_after_their_suppliers(&self) -> Vec<&Stack> {
        let roots: Vec<_> = self.roots().collect();
        if roots.len() == 1 {
            return roots;
        }
        let indices: HashMap<_, _> = roots.iter().map(|root| &root.path).zip(0..).collect();
        let mut writers = HashMap::new();
        for stack in self.stacks() {
            let entries = parameter_store::entries(&stack.evaluator());
            writers.extend(entries.into_iter().map(|(key, _)| ((&stack.environment, key), stack)));
        }
        let mut needs = vec![Vec::new(); roots.len()];
        for stack in self.stacks() {
            let exporters = imports(&stack.evaluator()).into_iter().filter_map(|it| Some(self.export(stack, &it)?.0));
            let keys = stack.template.parameters().filter_map(|it| parameter_store::key_of(stack, it));
            let writers = keys.filter_map(|key| writers.get(&(&stack.environment, key.into())).copied());
            needs[indices[&stack.path.top()]].extend(exporters.chain(writers).map(|it| indices[&it.path.top()]));
        }
        order::dependencies_first(&needs).into_iter().map(|index| roots[index]).collect()
    }
}
