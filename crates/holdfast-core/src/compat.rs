//! Names that an earlier release exported. New code uses none of them.

#[deprecated = "renamed to `DeclaredDatabase`"]
#[doc(hidden)]
pub type Sketch = crate::planning::forecast::DeclaredDatabase;
