//! Progress on stderr: a picture that is redrawn on a terminal, and a line for each change anywhere else.

use std::collections::BTreeSet;

use anstream::{AutoStream, ColorChoice};
use holdfast_commands::watch::{Progress, Report, State};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use jiff::{SignedDuration, Timestamp};

use super::render;
use crate::output::{self, Plain, style};

/// CI services end a job that prints nothing for ten minutes.
const LONGEST_QUIET: SignedDuration = SignedDuration::from_mins(5);

pub(super) struct Live {
    stack: String,
    /// Hidden unless stderr is a terminal. It clears itself when it is dropped.
    picture: ProgressBar,
    log: Log,
}

impl Live {
    pub(super) fn new(stack: &str) -> Self {
        let only_text = ProgressStyle::with_template("{msg}").expect("the template is well formed");
        let picture = ProgressBar::no_length().with_style(only_text).with_finish(ProgressFinish::AndClear);
        Self { stack: stack.into(), picture, log: Log::default() }
    }

    pub(super) fn show(&mut self, progress: &Progress<'_>) {
        let stack = Plain(&self.stack);
        let notice = match progress {
            Progress::Following(report) if self.picture.is_hidden() => {
                return self.log.news(report).into_iter().for_each(output::progress);
            }
            Progress::Following(report) => return self.draw(&render::picture(report)),
            Progress::Waiting { status: Some(status) } => format!("Waiting for a deployment of {stack} ({status})"),
            Progress::Waiting { status: None } => format!("Waiting for a stack named {stack}"),
            Progress::Interrupted(error) => {
                style::paint(style::WARNING, format_args!("Trying again: {}", Plain(error)))
            }
        };
        if !self.picture.is_hidden() {
            self.draw(&notice);
        } else if self.log.notice.replace(notice.clone()).as_ref() != Some(&notice) {
            output::progress(notice);
        }
    }

    fn draw(&self, text: &str) {
        self.picture.set_message(match AutoStream::choice(&std::io::stderr()) {
            ColorChoice::Never => anstream::adapter::strip_str(text).to_string(),
            _ => text.to_owned(),
        });
    }
}

/// What has been printed, so that nothing is said twice.
#[derive(Default)]
struct Log {
    notice: Option<String>,
    /// Each line of the previous report, with the operation that it is about.
    said: BTreeSet<(String, String)>,
    last_line: Timestamp,
}

impl Log {
    fn news(&mut self, report: &Report) -> Vec<String> {
        // A deployment that was over before the first look has only its final report.
        if self.said.is_empty() && report.is_success.is_some() {
            return Vec::new();
        }
        let is_overdue = report.observed.duration_since(self.last_line) >= LONGEST_QUIET;
        let is_idle = report.work.iter().all(|work| work.state != State::Running);
        let mut lines: Vec<_> = (report.work.iter())
            .map(|work| (work.operation.clone(), render::line(work), work.state == State::Running))
            .collect();
        // The stack's status comes before the work that it starts, and after the work that ends it.
        let at = lines.iter().position(|(_, _, is_running)| *is_running).unwrap_or(lines.len());
        lines.insert(at, (String::new(), render::headline(report), is_idle));

        let said = std::mem::take(&mut self.said);
        let time = style::paint(style::FAINT, format_args!("{:>8}", render::time_so_far(report)));
        let mut news = Vec::new();
        for (operation, line, is_current) in lines {
            let entry = (operation, line);
            if !said.contains(&entry) || (is_overdue && is_current) {
                news.push(format!("{time}  {}", entry.1));
                self.last_line = report.observed;
            }
            self.said.insert(entry);
        }
        self.notice = None;
        news
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_says_each_change_once_and_is_never_quiet_for_long() {
        let (mut log, mut report) = (Log::default(), render::tests::upgrading());
        let mut after = |minutes, report: &mut Report| {
            report.observed += SignedDuration::from_mins(minutes);
            anstream::adapter::strip_str(&log.news(report).join("\n")).to_string()
        };
        let first = after(0, &mut report);
        assert_eq!(after(4, &mut report), "");
        let repeated = after(1, &mut report);
        report.work[1].text = "orders is rebooting".into();
        insta::assert_snapshot!([first, repeated, after(1, &mut report)].join("\n"));
    }
}
