//! Where a stack is in its application.

use std::fmt;

/// A top-level stack's name, and the logical ids that lead from it to a nested stack.
///
/// It displays as `Shop/Data/Replica`. The default is the root of a lone template, which has no name.
#[derive(Clone, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct StackPath {
    root: String,
    nesting: Vec<String>,
}

impl StackPath {
    /// A top-level stack of this name.
    pub fn root(name: &str) -> Self {
        Self { root: name.into(), nesting: Vec::new() }
    }

    /// The nested stack that this stack's resource makes.
    #[must_use]
    pub fn child(&self, logical_id: &str) -> Self {
        let mut child = self.clone();
        child.nesting.push(logical_id.into());
        child
    }

    /// The top-level stack that it is, or is nested in.
    #[must_use]
    pub fn top(&self) -> Self {
        Self::root(&self.root)
    }

    pub fn parent(&self) -> Option<Self> {
        let (_, nesting) = self.nesting.split_last()?;
        Some(Self { root: self.root.clone(), nesting: nesting.to_vec() })
    }

    /// The logical id that a nested stack has in its parent.
    pub fn logical_id(&self) -> Option<&str> {
        self.nesting.last().map(String::as_str)
    }

    /// The logical ids from the top-level stack down to this one.
    pub fn nesting(&self) -> &[String] {
        &self.nesting
    }

    /// Whether it is the root of a lone template, and so displays as nothing.
    pub fn is_empty(&self) -> bool {
        self.root.is_empty() && self.nesting.is_empty()
    }

    /// Whether it is `other`, or nested in it at any depth.
    pub fn is_within(&self, other: &Self) -> bool {
        self.root == other.root && self.nesting.starts_with(&other.nesting)
    }

    /// A resource's id throughout the application: `Shop/Data/Key`, or `/Data/Key` under a lone template.
    /// Values that cross from one stack to another name resources this way, since logical ids repeat between stacks.
    pub fn qualify(&self, logical_id: &str) -> String {
        let nesting = self.nesting.iter().map(String::as_str);
        Vec::from_iter([self.root.as_str()].into_iter().chain(nesting).chain([logical_id])).join("/")
    }

    /// The stack and the logical id that [`Self::qualify`] was given. `None` for a plain logical id.
    pub fn of_qualified(id: &str) -> Option<(Self, &str)> {
        let (path, logical_id) = id.rsplit_once('/')?;
        let mut names = path.split('/').map(String::from);
        Some((Self { root: names.next()?, nesting: names.collect() }, logical_id))
    }
}

impl fmt::Display for StackPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = [&self.root].into_iter().filter(|root| !root.is_empty()).chain(&self.nesting);
        f.write_str(&Vec::from_iter(names.map(String::as_str)).join("/"))
    }
}
