//! The commands. Each module has an `Arguments` and a `run`, and none imports another.

mod adopt;
mod check;
mod completions;
mod eject;
mod fleet;
mod install;
mod plan;
mod rehearse;
mod simulate;
mod status;
mod watch;

use clap::{CommandFactory, Parser, Subcommand};

use crate::exit::Outcome;

/// In-place upgrades for RDS, Aurora and OpenSearch from CloudFormation.
#[derive(Debug, Parser)]
#[command(name = "holdfast", version, after_help = crate::exit::HELP)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    Simulate(simulate::Arguments),
    Fleet(fleet::Arguments),
    Install(install::Arguments),
    Check(check::Arguments),
    Plan(plan::Arguments),
    Adopt(adopt::Arguments),
    Watch(watch::Arguments),
    Status(status::Arguments),
    Rehearse(rehearse::Arguments),
    Eject(eject::Arguments),
    Completions(completions::Arguments),
}

impl Cli {
    /// Runs the chosen command. An error means that it could not run.
    pub async fn run(self) -> anyhow::Result<Outcome> {
        match self.command {
            Command::Simulate(arguments) => simulate::run(&arguments),
            Command::Fleet(arguments) => fleet::run(arguments).await,
            Command::Install(arguments) => install::run(arguments).await,
            Command::Check(arguments) => check::run(&arguments),
            Command::Plan(arguments) => plan::run(arguments).await,
            Command::Adopt(arguments) => adopt::run(arguments).await,
            Command::Watch(arguments) => watch::run(arguments).await,
            Command::Status(arguments) => status::run(arguments).await,
            Command::Rehearse(arguments) => rehearse::run(arguments).await,
            Command::Eject(arguments) => eject::run(arguments).await,
            Command::Completions(arguments) => completions::run(&arguments, Self::command()),
        }
    }
}
