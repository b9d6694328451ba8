//! Results go to stdout, progress and errors to stderr.
//!
//! Write styles freely: they reach only a terminal, and `NO_COLOR` turns them off. Pass anything that a user or AWS
//! wrote through [`Plain`] or [`Markdown`].

mod escape;
pub mod files;
pub mod sarif;
pub mod sections;
pub mod shell;
pub mod style;

use std::fmt::Display;
use std::io::{ErrorKind, Write};

use anyhow::Context;
pub use escape::{Markdown, Plain};

/// Writes a result to stdout, ending it with one newline.
///
/// A reader that has gone, as in `holdfast … | head`, is no error, so the exit status still tells the outcome.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    match write_line(anstream::stdout(), text) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Writes a result to stdout as JSON.
pub fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    print(escape::json(&serde_json::to_string_pretty(value)?))
}

/// Writes a line to stderr. Work goes on if nobody is listening.
pub fn progress(text: impl Display) {
    let _ = write_line(anstream::stderr(), text);
}

fn write_line(mut stream: impl Write, text: impl Display) -> std::io::Result<()> {
    writeln!(stream, "{}", text.to_string().trim_end_matches('\n'))?;
    stream.flush()
}
