//! References to an SSM SecureString, in the spelling that their resource does not take.

use holdfast_template::Node;

use super::branches::{children, sides};
use super::{Context, Diagnostic, Rule};
use crate::resources::secure_parameters::{NATIVE, OWN, REJECTED, USE_OWN, occurs_in};

const UNRESOLVED: &str = "only Holdfast resolves {{holdfast:ssm-secure:...}}, so AWS would get this very text";
const USE_NATIVE: &str = "Write {{resolve:ssm-secure:NAME[:VERSION]}}.";

pub(super) fn check(context: &Context<'_>) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for (resource, class) in context.resources() {
        let (spelling, message, fix) =
            if class.is_custom() { (NATIVE, REJECTED, USE_OWN) } else { (OWN, UNRESOLVED, USE_NATIVE) };
        let values = resource.properties().map(values_in).unwrap_or_default().into_iter();
        let misspelled = values.filter(|node| context.value(Some(node)).is_some_and(|it| occurs_in(&it, spelling)));
        diagnostics.extend(
            misspelled.map(|node| Diagnostic::error(Rule::Reference, node.span(), message, fix).about(resource)),
        );
    }
    diagnostics
}

/// The scalars and the calls of functions, on both sides of every `Fn::If`.
fn values_in(node: &Node) -> Vec<&Node> {
    let of_side = |side| match Node::as_function(side).is_some() || side.as_scalar().is_some() {
        true => vec![side],
        false => children(side).flat_map(values_in).collect(),
    };
    sides(node).into_iter().flat_map(of_side).collect()
}
