//! The `holdfast` binary as a user runs it, and the provider on simulated AWS.

mod adopt;
mod properties;
mod rehearse;
mod run;
mod simulate;
