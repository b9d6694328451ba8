//! The `holdfast` binary as a user runs it, and the provider on simulated AWS.

mod adopt;
mod aurora;
mod check;
mod domains;
mod edits;
mod fleet;
mod layers;
mod mishaps;
mod plan;
mod profiles;
mod properties;
mod protocol;
mod rehearse;
mod relays;
mod role;
mod run;
mod saved_forms;
mod served;
mod shop;
mod simulate;
mod status;
mod tree;
