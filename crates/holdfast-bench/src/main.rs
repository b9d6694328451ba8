//! The part of `bench/run` that runs on the simulator. Each command prints what it saw as JSON.

mod crowd;
mod database;
mod delay;
mod fleet;
mod overhead;
mod tape;

use std::io::Write;
use std::path::PathBuf;

use clap::Parser;

#[derive(Parser)]
enum Command {
    /// Deploy many databases at once against throttled APIs
    Crowd {
        #[arg(long, default_value_t = 200)]
        databases: usize,
        /// Multiplies every rate limit
        #[arg(long, default_value_t = 1.0)]
        allowance: f64,
    },
    /// Note when AWS finishes and when the reply goes, for work of many lengths
    Delay,
    /// Time `holdfast fleet` on an account of 500 databases, and count its calls
    Fleet {
        /// The binary to time
        holdfast: PathBuf,
    },
    /// The same for standalone instances, within the hour
    InstanceDelay,
    /// Time a few deployments beside the work that AWS must do for them
    Overhead,
    /// Record the calls of a few requests, to be played to a real process
    Tape,
}

fn main() -> anyhow::Result<()> {
    let seen = match Command::parse() {
        Command::Crowd { databases, allowance } => serde_json::to_string(&crowd::deploy(databases, allowance)?),
        Command::Delay => serde_json::to_string(&delay::sample()?),
        Command::Fleet { holdfast } => serde_json::to_string(&fleet::measure(&holdfast)?),
        Command::InstanceDelay => serde_json::to_string(&delay::sample_instances()?),
        Command::Overhead => serde_json::to_string(&overhead::sample()?),
        Command::Tape => serde_json::to_string(&tape::record()?),
    };
    Ok(writeln!(std::io::stdout(), "{}", seen?)?)
}
