//! The `holdfast` command line: arguments, wiring and output. It holds no rule about databases.

pub mod arguments;
pub mod commands;
pub mod exit;
pub mod output;
pub mod simulation;
