//! The `holdfast` command line: arguments, wiring and output. It holds no rule about databases.
//!
//! `commands` is the top layer. It imports the other modules, and none of them imports it.

pub mod arguments;
pub mod commands;
pub mod exit;
pub mod output;
pub mod simulation;
