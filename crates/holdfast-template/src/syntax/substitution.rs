//! The grammar of a `Fn::Sub` string.

use crate::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Piece<'a> {
    Literal(&'a str),
    /// What stands between `${` and `}`, and where that starts in the string.
    Variable {
        name: &'a str,
        offset: usize,
    },
}

pub(crate) fn pieces(mut text: &str) -> Vec<Piece<'_>> {
    let length = text.len();
    let mut pieces = Vec::new();
    while let Some((before, rest)) = text.split_once("${") {
        if let Some(escaped) = rest.strip_prefix('!') {
            pieces.extend([Piece::Literal(before), Piece::Literal("${")]);
            text = escaped;
        } else if let Some((name, after)) = rest.split_once('}') {
            let offset = length - rest.len() + (name.len() - name.trim_start().len());
            pieces.extend([Piece::Literal(before), Piece::Variable { name: name.trim(), offset }]);
            text = after;
        } else {
            break;
        }
    }
    pieces.push(Piece::Literal(text));
    pieces
}

/// The string of a `Fn::Sub`, and its mapping of variables if it has one.
pub(crate) fn arguments(argument: &Node) -> Option<(&Node, Option<&Node>)> {
    match argument.one_or_many() {
        [text] => Some((text, None)),
        [text, variables] if variables.is_map() => Some((text, Some(variables))),
        _ => None,
    }
}

/// Splits `Database.Endpoint.Address` into the resource and the attribute.
pub(crate) fn target_and_attribute(name: &str) -> (&str, Option<&str>) {
    name.split_once('.').map_or((name, None), |(target, attribute)| (target, Some(attribute)))
}
