//! Runs a range of seeds, or replays one.

use std::io::{self, Write};
use std::num::NonZero;
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser};
use holdfast_histories::{Campaign, History, Pair, Tally, provider};
use serde_json::json;

/// Plays seeded histories of edits and faults against the provider, and checks its promise.
#[derive(Parser)]
enum Command {
    /// Play many seeds, and print what they covered and which of them failed
    Run(Seeds),
    /// Play one seed, and print all that happened
    Replay { seed: u64 },
    /// Plan and deploy many pairs of applications, and print how often `plan` was right
    Pairs(Seeds),
    /// Write one pair's applications to a new directory, and print their deployment and their plan
    Pair { seed: u64, directory: PathBuf },
}

#[derive(Args)]
struct Seeds {
    /// How many seeds
    count: u64,
    /// The first seed
    #[arg(long, default_value_t = 0)]
    from: u64,
    /// How many threads [default: one for each core]
    #[arg(long)]
    threads: Option<NonZero<usize>>,
}

impl Seeds {
    fn range(&self) -> Range<u64> {
        self.from..self.from.saturating_add(self.count)
    }

    fn threads(&self) -> io::Result<NonZero<usize>> {
        self.threads.map_or_else(std::thread::available_parallelism, Ok)
    }
}

fn main() -> io::Result<ExitCode> {
    let mut out = io::stdout();
    let is_kept = match Command::parse() {
        Command::Run(seeds) => {
            let Campaign { coverage, failures } = Campaign::run(seeds.range(), seeds.threads()?);
            writeln!(out, "{coverage}")?;
            failures.iter().try_for_each(|failure| write!(out, "{failure}"))?;
            writeln!(out, "{} of {} histories failed.", failures.len(), seeds.count)?;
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
        Command::Pairs(seeds) => {
            let tally = Tally::run(seeds.range(), seeds.threads()?);
            write!(out, "{tally}")?;
            tally.is_within_bounds()
        }
        Command::Pair { seed, directory } => {
            std::fs::create_dir(&directory)?;
            let pair = Pair::play(seed, &directory)?;
            let plan = pair.plan.as_ref().map_or_else(Clone::clone, |report| format!("{:#}", json!(report)));
            writeln!(out, "{}\n{plan}\n", pair.timeline())?;
            writeln!(out, "Edits: {}\nValues given: {}", pair.edits.join(", "), pair.has_values)?;
            writeln!(out, "Called safe: {}\nOutcome: {}", pair.is_called_safe(), pair.outcome)?;
            !(pair.is_called_safe() && pair.outcome.loses_data())
        }
    };
    Ok(if is_kept { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
