//! What is deployed, as a whole: a stack with its parameters, its resources and the template that it returns.

pub mod deployed;
pub(crate) mod lost_text;
