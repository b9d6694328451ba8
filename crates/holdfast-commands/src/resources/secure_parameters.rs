//! The two spellings of a reference to an SSM SecureString. Native resources take one, and Holdfast's the other.

use holdfast_template::{Draft, Value};

/// CloudFormation's spelling. It rejects a template that has this in a custom resource, before it calls any provider.
pub(crate) const NATIVE: &str = "{{resolve:ssm-secure:";
/// Holdfast's spelling, which only the provider resolves. To a native resource it is plain text.
pub(crate) const OWN: &str = "{{holdfast:ssm-secure:";

pub(crate) const REJECTED: &str = "CloudFormation rejects {{resolve:ssm-secure:...}} on a custom resource";
pub(crate) const USE_OWN: &str = "Write {{holdfast:ssm-secure:NAME[:VERSION]}}, which Holdfast resolves.";

/// Whether any text in the value has this spelling, on either side of an undecided condition.
pub(crate) fn occurs_in(value: &Value, spelling: &str) -> bool {
    value.alternatives().into_iter().flat_map(Value::parts).any(|part| {
        let mut inner =
            part.as_list().into_iter().flatten().chain(part.as_map().into_iter().flat_map(|it| it.values()));
        part.as_text().is_some_and(|text| text.contains(spelling)) || inner.any(|it| occurs_in(it, spelling))
    })
}

/// Turns each native reference into Holdfast's, also in `Fn::Sub` and across the pieces of a `Fn::Join`.
pub(crate) fn respell(draft: &mut Draft) {
    if let Some(text) = draft.as_text().filter(|text| text.contains(NATIVE)) {
        return draft.replace(Draft::text(text.replace(NATIVE, OWN)));
    }
    draft.children_mut().for_each(|child| respell(child.value_mut()));
    if let Some(arguments) = draft.get_mut("Fn::Join") {
        respell_across_pieces(arguments);
    }
}

/// Handles a reference that `Fn::Join` assembles from pieces, as with `:` for the delimiter.
/// It may be split anywhere after `{{resolve`.
fn respell_across_pieces(arguments: &mut Draft) -> Option<()> {
    const NATIVE_START: &str = "{{resolve";
    const OWN_START: &str = "{{holdfast";
    let mut arguments = arguments.children_mut().map(|argument| argument.value_mut());
    let (delimiter, pieces) = (arguments.next()?.as_text()?, arguments.next()?);
    let texts: Vec<_> = pieces.children().map(|it| it.value().as_text().unwrap_or_default().to_owned()).collect();
    for (index, piece) in pieces.children_mut().enumerate() {
        if let Some((before, after)) = texts[index].rsplit_once(NATIVE_START)
            && texts[index..].join(delimiter)[before.len()..].starts_with(NATIVE)
        {
            piece.value_mut().replace(Draft::text(format!("{before}{OWN_START}{after}")));
        }
    }
    Some(())
}
