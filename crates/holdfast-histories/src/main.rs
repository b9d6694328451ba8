//! Runs a range of seeds, or replays one.

use std::io::{self, Write};
use std::num::NonZero;
use std::process::ExitCode;

use clap::Parser;
use holdfast_histories::{Campaign, History, provider};

/// Plays seeded histories of edits and faults against the provider, and checks its promise.
#[derive(Parser)]
enum Command {
    /// Play many seeds, and print what they covered and which of them failed
    Run {
        /// How many seeds
        count: u64,
        /// The first seed
        #[arg(long, default_value_t = 0)]
        from: u64,
        /// How many threads [default: one for each core]
        #[arg(long)]
        threads: Option<NonZero<usize>>,
    },
    /// Play one seed, and print all that happened
    Replay { seed: u64 },
}

fn main() -> io::Result<ExitCode> {
    let mut out = io::stdout();
    let is_kept = match Command::parse() {
        Command::Run { count, from, threads } => {
            let threads = threads.map_or_else(std::thread::available_parallelism, Ok)?;
            let Campaign { coverage, failures } = Campaign::run(from..from.saturating_add(count), threads);
            writeln!(out, "{coverage}")?;
            failures.iter().try_for_each(|failure| write!(out, "{failure}"))?;
            writeln!(out, "{} of {count} histories failed.", failures.len())?;
            if let Some(first) = failures.first() {
                writeln!(out, "Replay one with: cargo run -p holdfast-histories -- replay {}", first.seed)?;
            }
            failures.is_empty()
        }
        Command::Replay { seed } => {
            let history = History::play(seed, provider);
            let violations = history.violations();
            writeln!(out, "{}", history.timeline())?;
            violations.iter().try_for_each(|violation| writeln!(out, "{violation}"))?;
            writeln!(out, "{} violations.", violations.len())?;
            violations.is_empty()
        }
    };
    Ok(if is_kept { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
