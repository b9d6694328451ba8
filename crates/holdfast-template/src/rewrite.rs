//! Edits that leave the rest of a template's text as it was.
//!
//! A [`Draft`] is the template's tree together with every byte between its tokens, so printing an unedited draft
//! gives the same text. What an edit adds is laid out like its surroundings.

mod capture;
mod compare;
mod layout;
mod print;
mod retarget;
mod tokens;

pub use retarget::Target;

use self::layout::{ChildLayout, Form, Layout};
use self::print::Printer;
use crate::{Error, ErrorKind, ScalarKind, Template};

/// An editable copy of a node. Drafts are equal when they say the same.
#[derive(Clone, Debug)]
pub struct Draft {
    body: Body,
    /// How it was written. `None` if it is new, or has moved to where that layout does not fit.
    layout: Option<Layout>,
}

#[derive(Clone, Debug)]
enum Body {
    Null,
    Scalar(String, ScalarKind),
    List(Vec<Child>),
    Map(Vec<Child>),
}

/// A mapping's entry or a list's item, with its comments. It keeps its look when it moves to another collection.
#[derive(Clone, Debug)]
pub struct Child {
    /// Empty in a list.
    key: String,
    value: Draft,
    /// Comments to add above it.
    notes: Vec<String>,
    role: Role,
    layout: Option<ChildLayout>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Own,
    /// YAML's `<<`.
    Merge,
    /// An entry that `<<` supplied.
    Merged,
}

impl Template {
    /// An editable copy of the whole document, as it is written.
    pub fn draft(&self) -> Draft {
        capture::document(self)
    }

    /// The template that `draft` describes, in this one's language, indentation and line endings.
    ///
    /// The new text is read back and compared with the draft, so a result never says anything else.
    pub fn rewrite(&self, draft: &Draft) -> Result<Template, Error> {
        let attempt = |text: String| {
            let written = Template::parse(&text)?;
            let differs = || ErrorKind::Rewrite.of_file("the edited text would not read back as intended");
            draft.says(written.root()).then_some(written).ok_or_else(differs)
        };
        attempt(Printer::new(self).document(draft))
            .or_else(|_| attempt(Printer::new(self).quoting_open_ended_scalars().document(draft)))
    }
}

impl Draft {
    /// A string.
    pub fn text(text: impl Into<String>) -> Self {
        Self::new(Body::Scalar(text.into(), ScalarKind::Text))
    }

    /// A boolean.
    pub fn bool(flag: bool) -> Self {
        Self::new(Body::Scalar(flag.to_string(), ScalarKind::Bool))
    }

    /// A list.
    pub fn list(items: impl IntoIterator<Item = Child>) -> Self {
        Self::new(Body::List(items.into_iter().collect()))
    }

    /// A mapping.
    pub fn map(entries: impl IntoIterator<Item = Child>) -> Self {
        Self::new(Body::Map(entries.into_iter().collect()))
    }

    /// A call of an intrinsic function, by its long name. It is written in short form if the template uses those.
    pub fn call(function: &str, argument: Draft) -> Self {
        Self::map([Child::entry(function, argument)])
    }

    fn new(body: Body) -> Self {
        Self { body, layout: None }
    }

    /// The text of a string, number or boolean.
    pub fn as_text(&self) -> Option<&str> {
        match &self.body {
            Body::Scalar(text, _) => Some(text),
            _ => None,
        }
    }

    /// A mapping's entries or a list's items.
    pub fn children(&self) -> impl Iterator<Item = &Child> {
        self.slots().iter().filter(|child| child.role != Role::Merge)
    }

    /// The same, to edit.
    pub fn children_mut(&mut self) -> impl Iterator<Item = &mut Child> {
        self.slots_mut().iter_mut().filter(|child| child.role != Role::Merge)
    }

    /// A mapping's entry for `key`.
    pub fn child(&self, key: &str) -> Option<&Child> {
        self.position(key).map(|index| &self.slots()[index])
    }

    /// The same, to edit.
    pub fn child_mut(&mut self, key: &str) -> Option<&mut Child> {
        self.position(key).map(|index| &mut self.slots_mut()[index])
    }

    /// A mapping's value for `key`.
    pub fn get(&self, key: &str) -> Option<&Draft> {
        self.child(key).map(Child::value)
    }

    /// The same, to edit.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Draft> {
        self.child_mut(key).map(Child::value_mut)
    }

    /// The same, after adding an empty mapping at the end if there is no such key.
    pub fn get_or_insert(&mut self, key: &str) -> &mut Draft {
        let index = self.position(key).unwrap_or_else(|| {
            self.push(Child::entry(key, Draft::map([])));
            self.slots().len() - 1
        });
        &mut self.slots_mut()[index].value
    }

    /// Becomes `other`. A string that replaces a string keeps its quotes.
    pub fn replace(&mut self, other: Draft) {
        match (&self.body, &other.body, &mut self.layout) {
            (
                Body::Scalar(old, ScalarKind::Text),
                Body::Scalar(new, ScalarKind::Text),
                Some(Layout { form: Form::Token(token), .. }),
            ) if let Some(respelled) = tokens::respell(token, old, new) => {
                *token = respelled;
                self.body = other.body;
            }
            _ => *self = Self::new(other.body),
        }
    }

    /// Replaces the value of `key`, or else adds the entry after `anchor`, or at the end if there is no such key.
    pub fn set_after(&mut self, anchor: &str, key: &str, value: Draft) {
        match self.get_mut(key) {
            Some(old) => old.replace(value),
            None => self.insert_after(anchor, Child::entry(key, value)),
        }
    }

    /// Adds an entry after `anchor`, or at the end if there is no such key.
    pub fn insert_after(&mut self, anchor: &str, entry: Child) {
        self.insert(self.position(anchor).map_or(self.slots().len(), |index| index + 1), entry);
    }

    /// Adds an entry before `anchor`, or at the end if there is no such key.
    pub fn insert_before(&mut self, anchor: &str, entry: Child) {
        self.insert(self.position(anchor).unwrap_or(self.slots().len()), entry);
    }

    /// Adds an entry or an item at the start.
    pub fn push_front(&mut self, child: Child) {
        self.insert(0, child);
    }

    /// Adds an entry or an item at the end.
    pub fn push(&mut self, child: Child) {
        self.insert(self.slots().len(), child);
    }

    /// Removes an entry, and its comments with it.
    pub fn take(&mut self, key: &str) -> Option<Child> {
        let index = self.position(key)?;
        self.slots_to_resize().map(|children| children.remove(index))
    }

    /// Removes and returns the entries or items that `select` picks.
    pub fn take_where(&mut self, mut select: impl FnMut(&Child) -> bool) -> Vec<Child> {
        let Some(children) = self.slots_to_resize() else { return Vec::new() };
        children.extract_if(.., |child| child.role != Role::Merge && select(child)).collect()
    }

    /// Adds a child. A null first becomes a mapping, and a scalar becomes the first item of a list.
    fn insert(&mut self, index: usize, child: Child) {
        let child = Child { role: Role::Own, ..child };
        match &mut self.body {
            Body::List(children) | Body::Map(children) => children.insert(index, child),
            Body::Null => *self = Self::map([child]),
            Body::Scalar(..) => *self = Self::list([Child::item(self.clone()), child]),
        }
    }

    fn position(&self, key: &str) -> Option<usize> {
        let Body::Map(children) = &self.body else { return None };
        children.iter().position(|child| child.key == key && child.role != Role::Merge)
    }

    fn slots(&self) -> &[Child] {
        match &self.body {
            Body::List(children) | Body::Map(children) => children,
            _ => &[],
        }
    }

    fn slots_mut(&mut self) -> &mut [Child] {
        self.slots_to_resize().map_or(&mut [], Vec::as_mut_slice)
    }

    fn slots_to_resize(&mut self) -> Option<&mut Vec<Child>> {
        match &mut self.body {
            Body::List(children) | Body::Map(children) => Some(children),
            _ => None,
        }
    }

    /// The long name and the argument, if this is the call of an intrinsic function.
    pub fn as_call(&self) -> Option<(&str, &Draft)> {
        match &self.body {
            Body::Map(children) if let [only] = &children[..] => {
                (only.key == "Ref" || only.key.starts_with("Fn::")).then_some((&only.key, &only.value))
            }
            _ => None,
        }
    }
}

impl Child {
    /// A new entry for a mapping.
    pub fn entry(key: &str, value: Draft) -> Self {
        Self { key: key.to_owned(), value: Draft::new(value.body), notes: Vec::new(), role: Role::Own, layout: None }
    }

    /// A new item for a list.
    pub fn item(value: Draft) -> Self {
        Self::entry("", value)
    }

    /// The key of an entry.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The value.
    pub fn value(&self) -> &Draft {
        &self.value
    }

    /// The same, to edit.
    pub fn value_mut(&mut self) -> &mut Draft {
        &mut self.value
    }

    /// Changes the key of an entry.
    pub fn rename(&mut self, key: &str) {
        match self.layout.as_mut().filter(|layout| layout.head.contains(&self.key) && tokens::is_plain(key)) {
            Some(layout) => layout.head = layout.head.replacen(&self.key, key, 1),
            None => self.layout = None,
        }
        key.clone_into(&mut self.key);
        self.role = Role::Own;
    }
}
