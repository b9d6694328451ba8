//! What only a green can change, apart from the version. Its tags, on the deployment, are a stored format.

use std::fmt;

use super::Tags;

const KEY_TAG: &str = "holdfast:key";
const SIZE_TAG: &str = "holdfast:storage";

#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Rebuild {
    /// The KMS key that green is encrypted with, as the template names it.
    pub key: Option<String>,
    /// Green's storage in GiB, which is less than blue's.
    pub size: Option<i32>,
}

impl Rebuild {
    pub fn from_tags(tags: &Tags) -> Self {
        Self { key: tags.get(KEY_TAG).cloned(), size: tags.get(SIZE_TAG).and_then(|size| size.parse().ok()) }
    }

    pub(crate) fn tags(&self) -> Tags {
        let values = [(KEY_TAG, self.key.clone()), (SIZE_TAG, self.size.map(|size| size.to_string()))];
        values.into_iter().filter_map(|(tag, value)| Some((tag.into(), value?))).collect()
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// Continues a phrase about a green: `, encrypted with alias/orders`.
impl fmt::Display for Rebuild {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.key.iter().try_for_each(|key| write!(f, ", encrypted with {key}"))?;
        self.size.iter().try_for_each(|size| write!(f, ", with {size} GiB of storage"))
    }
}
