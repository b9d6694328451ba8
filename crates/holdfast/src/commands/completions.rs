//! `holdfast completions`.

use clap_complete::Shell;

use crate::exit::Outcome;
use crate::output;

/// Print a completion script for a shell
#[derive(Debug, clap::Args)]
pub(super) struct Arguments {
    /// The shell that will read the script
    shell: Shell,
}

pub(super) fn run(arguments: &Arguments, mut cli: clap::Command) -> anyhow::Result<Outcome> {
    // The generator panics when a write fails, as on a closed pipe. So it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut cli, "holdfast", &mut script);
    output::print(String::from_utf8_lossy(&script))?;
    Ok(Outcome::Success)
}
