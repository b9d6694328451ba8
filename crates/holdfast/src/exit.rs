//! How a command ends: its exit status, and the one place where errors are rendered.

use std::fmt::Write;
use std::process::ExitCode;

use crate::output::{self, Plain, style};

pub(crate) const HELP: &str =
    "Exit status: 0 all is well, 1 something was refused or failed, 2 the command could not run.";

/// The same status that clap gives to a usage error.
const COULD_NOT_RUN: u8 = 2;

/// What a command that ran has found.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Outcome {
    /// All is well, warnings included. Exit status 0.
    Success,
    /// Something was refused, failed, drifted or would lose data. Exit status 1.
    Failure,
}

/// Reports a command's error, if it has one, and gives the exit status.
pub fn conclude(result: anyhow::Result<Outcome>) -> ExitCode {
    match result {
        Ok(Outcome::Success) => ExitCode::SUCCESS,
        Ok(Outcome::Failure) => ExitCode::FAILURE,
        Err(error) => {
            report(&error);
            ExitCode::from(COULD_NOT_RUN)
        }
    }
}

/// Writes an error and its causes to stderr. Lines after a message's first, such as the way forward, are indented.
pub fn report(error: &anyhow::Error) {
    output::progress(render(error));
}

fn render(error: &anyhow::Error) -> String {
    let mut text = style::paint(style::BAD, "error:");
    for (depth, cause) in error.chain().enumerate() {
        let mut lead = if depth == 0 { " " } else { "\n  caused by: " };
        for line in cause.to_string().lines() {
            let _ = write!(text, "{lead}{}", Plain(line));
            lead = "\n  ";
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_shows_its_causes_and_cannot_drive_the_terminal() {
        let error = anyhow::anyhow!("no such file\nCheck the path.").context("cannot read \u{1b}[2Ja.yaml");
        assert_eq!(
            anstream::adapter::strip_str(&render(&error)).to_string(),
            "error: cannot read \\u{1b}[2Ja.yaml\n  caused by: no such file\n  Check the path."
        );
    }
}
