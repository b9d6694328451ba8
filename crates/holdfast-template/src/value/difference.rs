//! Whether two values differ, when parts of them may be unknown.

use crate::{Data, Value};

/// How two values compare. The variants are ordered from certainly equal to certainly different.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difference {
    /// They are the same, whatever the unknowns turn out to be.
    None,
    /// It depends on an unknown.
    Possible,
    /// They differ, whatever the unknowns turn out to be.
    Certain,
}

impl Value {
    /// Compares with `other`, given that equal unknowns stand for the same thing in both.
    pub fn difference(&self, other: &Value) -> Difference {
        if self == other {
            return Difference::None;
        }
        let (ours, theirs) = (self.alternatives(), other.alternatives());
        let all_differ = ours.iter().all(|ours| theirs.iter().all(|theirs| surely_differ(ours, theirs)));
        if all_differ { Difference::Certain } else { Difference::Possible }
    }

    /// Whether it may turn out to be `AWS::NoValue`, and so vanish from its list or mapping.
    pub fn may_be_absent(&self) -> bool {
        self.alternatives()
            .iter()
            .any(|value| value.is_absent() || value.as_unknown().is_some_and(|unknown| unknown.is_opaque()))
    }
}

fn surely_differ(ours: &Value, theirs: &Value) -> bool {
    let certain = |ours: &Value, theirs: &Value| ours.difference(theirs) == Difference::Certain;
    match (ours.data(), theirs.data()) {
        (Data::Absent, Data::Unknown(unknown)) | (Data::Unknown(unknown), Data::Absent) => !unknown.is_opaque(),
        (Data::Unknown(_), _) | (_, Data::Unknown(_)) => ours.texts_surely_differ(theirs),
        (Data::List(ours), Data::List(theirs)) => {
            !ours.iter().chain(theirs.iter()).any(Value::may_be_absent)
                && (ours.len() != theirs.len()
                    || ours.iter().zip(theirs.iter()).any(|(ours, theirs)| certain(ours, theirs)))
        }
        (Data::Map(our_entries), Data::Map(their_entries)) => {
            let mut keys = our_entries.keys().chain(their_entries.keys().filter(|key| !our_entries.contains_key(*key)));
            keys.any(|key| certain(ours.get(key).unwrap_or(&Value::ABSENT), theirs.get(key).unwrap_or(&Value::ABSENT)))
        }
        _ => ours != theirs,
    }
}

impl Value {
    /// `a-${X}` and `b-${X}` differ whatever `X` is: past what they share at either end, their known text disagrees.
    fn texts_surely_differ(&self, other: &Value) -> bool {
        let (ours, theirs) = (self.parts(), other.parts());
        let is_text =
            |parts: &[Value]| parts.iter().all(|part| part.as_text().is_some() || part.as_unknown().is_some());
        if !is_text(ours) || !is_text(theirs) {
            return false;
        }
        let (ours, theirs) = (symbols(ours), symbols(theirs));
        let prefix = ours.iter().zip(&theirs).take_while(|(ours, theirs)| ours == theirs).count();
        let (ours, theirs) = (&ours[prefix..], &theirs[prefix..]);
        let suffix = ours.iter().rev().zip(theirs.iter().rev()).take_while(|(ours, theirs)| ours == theirs).count();
        let (ours, theirs) = (&ours[..ours.len() - suffix], &theirs[..theirs.len() - suffix]);
        let is_known = |symbol: Option<&Symbol>| matches!(symbol, Some(Symbol::Byte(_)));
        match (ours, theirs) {
            ([], rest) | (rest, []) => rest.iter().any(|symbol| is_known(Some(symbol))),
            _ => is_known(ours.first()) && is_known(theirs.first()) || is_known(ours.last()) && is_known(theirs.last()),
        }
    }
}

#[derive(PartialEq)]
enum Symbol<'a> {
    Byte(u8),
    Unknown(&'a Value),
}

fn symbols(parts: &[Value]) -> Vec<Symbol<'_>> {
    let mut symbols = Vec::new();
    for part in parts {
        match part.as_text() {
            Some(text) => symbols.extend(text.bytes().map(Symbol::Byte)),
            None => symbols.push(Symbol::Unknown(part)),
        }
    }
    symbols
}
