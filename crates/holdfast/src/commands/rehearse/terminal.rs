//! The person at the terminal: their consent, their Ctrl-C, and what they see meanwhile.

use std::io::{self, BufRead, IsTerminal};

use anyhow::{Context, ensure};
use futures_util::{Stream, stream};
use holdfast_aws::Aws;
use holdfast_commands::rehearse::Progress;

use super::render;
use crate::output::{self, Plain, style};

/// Succeeds only on a yes that somebody typed.
pub(super) fn confirm() -> anyhow::Result<()> {
    ensure!(io::stdin().is_terminal(), "cannot ask, since standard input is not a terminal\nPass --yes to go ahead.");
    output::progress("Go ahead? [y/N]");
    let mut answer = String::new();
    io::stdin().lock().read_line(&mut answer).context("cannot read the answer")?;
    ensure!(
        ["y", "yes"].contains(&answer.trim().to_lowercase().as_str()),
        "the answer was not yes, so nothing was done"
    );
    Ok(())
}

/// Each Ctrl-C from now on, and each `SIGTERM`, with which a CI job is cancelled.
#[cfg(unix)]
pub(super) fn interruptions() -> anyhow::Result<impl Stream<Item = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let each = |kind| {
        let mut signal = signal(kind).context("cannot listen for Ctrl-C")?;
        anyhow::Ok(stream::poll_fn(move |context| signal.poll_recv(context)))
    };
    Ok(stream::select(each(SignalKind::interrupt())?, each(SignalKind::terminate())?))
}

/// Each Ctrl-C from now on.
#[cfg(windows)]
pub(super) fn interruptions() -> anyhow::Result<impl Stream<Item = ()>> {
    let mut signal = tokio::signal::windows::ctrl_c().context("cannot listen for Ctrl-C")?;
    Ok(stream::poll_fn(move |context| signal.poll_recv(context)))
}

/// Shows each piece of progress with the time since now.
pub(super) fn progress(aws: &Aws) -> impl FnMut(Progress) {
    let began = aws.now();
    move |progress| {
        let line = match progress {
            Progress::Doing(action) => Plain(action).to_string(),
            Progress::Waiting(reason) => style::paint(style::FAINT, format_args!("waiting: {}", Plain(reason))),
            Progress::HopEnded(hop) => render::hop(&hop),
            Progress::Interrupted => style::paint(style::WARNING, "interrupted; a second Ctrl-C ends this at once"),
            Progress::Removing => "removing the clone".into(),
        };
        let seconds = aws.now().duration_since(began).unsigned_abs().as_secs();
        let time = style::paint(style::FAINT, format_args!("{:>4}:{:02}", seconds / 60, seconds % 60));
        output::progress(format_args!("{time}  {line}"));
    }
}
