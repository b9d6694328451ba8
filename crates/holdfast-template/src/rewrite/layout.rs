//! The text around a draft's tokens: white space, punctuation and comments.

use super::{Child, Draft};

/// How a value is written, from the end of the `:` or `-` before it.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    /// Everything before the token or the first child: spaces, a tag, an anchor, a bracket.
    pub(super) opening: String,
    pub(super) anchor: Option<Anchor>,
    pub(super) form: Form,
}

/// The `&name` in an opening.
#[derive(Clone, Debug)]
pub(super) struct Anchor {
    pub(super) name: String,
    /// Where it was written, which tells a copy from another anchor of the same name.
    pub(super) offset: usize,
}

#[derive(Clone, Debug)]
pub(super) enum Form {
    /// A scalar, null or an empty collection, exactly as written.
    Token(String),
    /// `*name`.
    Alias(String),
    /// A short form. The tag is in `opening`.
    Tag,
    /// `Key: value` as an item in brackets.
    Pair(Frame),
    Collection(Frame),
}

/// What a collection puts around its children.
#[derive(Clone, Debug)]
pub(super) struct Frame {
    pub(super) is_flow: bool,
    /// The white space at the start of a child's line.
    pub(super) indent: String,
    /// What comes before the first child, if that is on the collection's own line.
    pub(super) inline_lead: Option<String>,
    /// Everything after the last child: a bracket, or comments indented like the children.
    pub(super) closing: String,
}

/// The text of an entry or item, apart from its value.
#[derive(Clone, Debug)]
pub(super) struct ChildLayout {
    /// From the end of the sibling before it: line breaks, comments and indentation.
    pub(super) lead: String,
    /// `Key:` or `-`.
    pub(super) head: String,
    /// The rest of the value's last line.
    pub(super) tail: String,
    /// The style and the indentation of the collection that it was written in.
    pub(super) is_flow: bool,
    pub(super) indent: String,
}

impl Child {
    /// Every comment above, beside and inside it, each with its `#`.
    pub fn comments(&self) -> Vec<String> {
        let mut found = self.notes.clone();
        found.extend(self.layout.iter().flat_map(|layout| comments_in(&layout.lead)));
        found.extend(self.value.comments());
        found.extend(self.layout.iter().flat_map(|layout| comments_in(&layout.tail)));
        found
    }

    /// Adds comments, each with its `#`, on lines of their own above it. Only block-style YAML has room for them.
    pub fn annotate(&mut self, comments: impl IntoIterator<Item = String>) {
        self.notes.extend(comments);
    }

    /// Puts one empty line above it, in place of the comments that it was written under.
    pub fn set_apart(&mut self) {
        if let Some(layout) = self.layout.as_mut().filter(|layout| !layout.is_flow) {
            let newline = if layout.lead.contains('\r') { "\r\n" } else { "\n" };
            layout.lead = format!("{newline}{newline}{}", layout.indent);
        }
    }
}

impl Draft {
    fn comments(&self) -> Vec<String> {
        let mut found: Vec<_> = self.layout.iter().flat_map(|layout| comments_in(&layout.opening)).collect();
        found.extend(self.slots().iter().flat_map(Child::comments));
        if let Some(Layout { form: Form::Collection(frame), .. }) = &self.layout {
            found.extend(comments_in(&frame.closing));
        }
        found
    }
}

/// The comments in text that holds no scalar.
fn comments_in(trivia: &str) -> impl Iterator<Item = String> {
    trivia.lines().filter_map(|line| line.find('#').map(|at| line[at..].trim_end().to_owned()))
}

/// Moves every line after the first from one indentation to another.
pub(super) fn shift(text: String, from: &str, to: &str) -> String {
    if from == to {
        return text;
    }
    let mut lines = text.split('\n').peekable();
    let mut shifted = lines.next().unwrap_or_default().to_owned();
    while let Some(line) = lines.next() {
        let is_empty = matches!(line, "" | "\r") && lines.peek().is_some();
        shifted.push('\n');
        match line.strip_prefix(from).filter(|_| !is_empty) {
            Some(rest) => shifted.extend([to, rest]),
            None => shifted.push_str(line),
        }
    }
    shifted
}
