//! The planner's rules, tried on hand-made observations.

mod adoption;
mod delete;
mod domains;
mod laws;
mod members;
mod parsing;
mod reference;
mod rollback;
mod scene;
mod settings;
mod stored_formats;
mod versions;
