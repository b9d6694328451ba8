//! Positions in a template's text.

use std::ops::Range;

/// Where something stands in [`Template::source`](crate::Template::source).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The offset of the first byte.
    pub start: usize,
    /// The offset after the last byte.
    pub end: usize,
    /// The line of the first byte, from 1.
    pub line: usize,
    /// The column of the first byte, in characters, from 1.
    pub column: usize,
}

impl Span {
    /// The bytes covered.
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

/// Gives byte ranges their line and column.
pub(crate) struct Locator<'a> {
    text: &'a str,
    line_starts: Vec<usize>,
    /// Columns are counted from the last answer, or a template on one line would take quadratic time.
    last: Span,
}

impl<'a> Locator<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { text, line_starts, last: Span { start: 0, end: 0, line: 1, column: 1 } }
    }

    pub(crate) fn span(&mut self, Range { start, end }: Range<usize>) -> Span {
        let line = self.line_starts.partition_point(|&line_start| line_start <= start);
        let width = |range: Range<usize>| self.text[range].chars().count();
        let column = if line != self.last.line {
            1 + width(self.line_starts[line - 1]..start)
        } else if start >= self.last.start {
            self.last.column + width(self.last.start..start)
        } else {
            self.last.column - width(start..self.last.start)
        };
        self.last = Span { start, end: end.max(start), line, column };
        self.last
    }
}
