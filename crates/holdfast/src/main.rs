//! The `holdfast` binary.

use std::process::ExitCode;

use clap::Parser;
use holdfast::commands::Cli;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    holdfast::exit::conclude(Cli::parse().run().await)
}
