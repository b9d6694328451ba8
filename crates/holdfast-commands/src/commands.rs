//! One module for each command. No command imports another: what two of them need belongs in a lower layer.

pub mod adopt;
pub mod check;
pub mod eject;
pub mod fleet;
pub mod install;
pub mod plan;
pub mod rehearse;
pub mod status;
pub mod watch;
