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

/// Turns each reference of one spelling into the other, also in `Fn::Sub` and across the pieces of a `Fn::Join`.
pub(crate) fn respell(draft: &mut Draft, [from, to]: [&str; 2]) {
    if let Some(text) = draft.as_text().filter(|text| text.contains(from)) {
        return draft.replace(Draft::text(text.replace(from, to)));
    }
    draft.children_mut().for_each(|child| respell(child.value_mut(), [from, to]));
    if let Some(arguments) = draft.get_mut("Fn::Join") {
        respell_across_pieces(arguments, [from, to]);
    }
}

/// Handles a reference that `Fn::Join` assembles from pieces, as with `:` for the delimiter.
/// It may be split anywhere after its first word.
fn respell_across_pieces(arguments: &mut Draft, [from, to]: [&str; 2]) -> Option<()> {
    let (old_start, new_start) = (from.split_once(':')?.0, to.split_once(':')?.0);
    let mut arguments = arguments.children_mut().map(|argument| argument.value_mut());
    let (delimiter, pieces) = (arguments.next()?.as_text()?, arguments.next()?);
    let texts: Vec<_> = pieces.children().map(|it| it.value().as_text().unwrap_or_default().to_owned()).collect();
    for (index, piece) in pieces.children_mut().enumerate() {
        if let Some((before, after)) = texts[index].rsplit_once(old_start)
            && texts[index..].join(delimiter)[before.len()..].starts_with(from)
        {
            piece.value_mut().replace(Draft::text(format!("{before}{new_start}{after}")));
        }
    }
    Some(())
}
