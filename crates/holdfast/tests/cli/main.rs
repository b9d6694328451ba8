//! The `holdfast` binary as a user runs it, and the provider on simulated AWS.

mod adopt;
mod check;
mod mishaps;
mod properties;
mod protocol;
mod rehearse;
mod relays;
mod run;
mod simulate;
