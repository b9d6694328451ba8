//! The line that a finding points at, with its secrets masked.

use std::fmt;
use std::ops::Range;

use holdfast_template::{MASK, Span};
use serde::{Serialize, Serializer};

/// The most bytes in each part of an excerpt. A template may be one line of many megabytes.
const LONGEST_PART: usize = 80;
const ELLIPSIS: &str = "...";

/// One line of a template, in three parts. It displays and serialises as the whole line.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub struct Excerpt {
    pub before: String,
    /// What the finding is about.
    pub marked: String,
    pub after: String,
}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.before, self.marked, self.after)
    }
}

impl Serialize for Excerpt {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

pub(super) struct MaskedSource<'t> {
    text: &'t str,
    /// The byte ranges to mask. They are sorted and do not overlap.
    hidden: Vec<Range<usize>>,
}

impl<'t> MaskedSource<'t> {
    pub(super) fn new(text: &'t str, hidden: impl Iterator<Item = Span>) -> Self {
        let mut hidden: Vec<_> = hidden.map(|span| span.start..with_comment(text, span.end)).collect();
        hidden.sort_by_key(|range| range.start);
        hidden.dedup_by(|next, kept| {
            let overlaps = next.start <= kept.end;
            if overlaps {
                kept.end = kept.end.max(next.end);
            }
            overlaps
        });
        Self { text, hidden }
    }

    pub(super) fn excerpt(&self, span: Span) -> Excerpt {
        let reach = self.text.floor_char_boundary(span.start.saturating_sub(LONGEST_PART));
        let line_start = self.text[reach..span.start].rfind('\n').map(|at| reach + at + 1);
        let lead = if line_start.is_none() && reach > 0 { ELLIPSIS } else { "" };
        let marked_end = self.end_of_part(span.start).min(span.end);
        let end = self.end_of_part(marked_end);
        let tail = if self.text[end..].starts_with(|next| !is_line_break(next)) { ELLIPSIS } else { "" };
        // A secret that spans two parts is masked once, in the part where it begins.
        let start = line_start.unwrap_or(reach);
        Excerpt {
            before: format!("{lead}{}", self.shown(start..span.start, start)),
            marked: self.shown(span.start..marked_end, start),
            after: format!("{}{tail}", self.shown(marked_end..end, start)),
        }
    }

    fn end_of_part(&self, start: usize) -> usize {
        let reach = self.text.floor_char_boundary(start + LONGEST_PART);
        self.text[start..reach].find(is_line_break).map_or(reach, |at| start + at)
    }

    fn shown(&self, Range { mut start, end }: Range<usize>, excerpt_start: usize) -> String {
        let mut shown = String::new();
        let first = self.hidden.partition_point(|hidden| hidden.end <= start);
        for hidden in self.hidden[first..].iter().take_while(|hidden| hidden.start < end) {
            if start < end && (hidden.start >= start || start == excerpt_start) {
                shown.extend([&self.text[start..hidden.start.max(start)], MASK]);
            }
            start = hidden.end.min(end);
        }
        shown + &self.text[start..end]
    }
}

fn is_line_break(character: char) -> bool {
    matches!(character, '\r' | '\n')
}

/// Extends a hidden range over the comment that follows it. A comment beside a password may hold the previous password.
fn with_comment(text: &str, end: usize) -> usize {
    let rest = &text[end..];
    let has_comment = rest.trim_start_matches([' ', '\t', ',']).starts_with('#');
    if has_comment { end + rest.find(is_line_break).unwrap_or(rest.len()) } else { end }
}
