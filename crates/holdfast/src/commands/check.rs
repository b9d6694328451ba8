//! `holdfast check`.

mod render;

use std::path::PathBuf;

use anyhow::bail;
use holdfast_commands::check::{self, Finding, Severity};
use holdfast_template::Inputs;
use serde::Serialize;

use crate::arguments::{Format, FormatArguments, ParameterArguments, read_template};
use crate::exit::{self, Outcome};
use crate::output;

/// Validate Holdfast resources, and name the traps in native databases
#[derive(Debug, clap::Args)]
pub(super) struct Arguments {
    /// The templates
    #[arg(required = true, value_name = "TEMPLATE")]
    templates: Vec<PathBuf>,
    #[command(flatten)]
    parameters: ParameterArguments,
    #[command(flatten)]
    format: FormatArguments,
}

#[derive(Default, Serialize)]
struct Report {
    /// How many templates were checked.
    templates: usize,
    errors: usize,
    warnings: usize,
    findings: Vec<Located>,
    /// The files that could not be checked. Stderr says why.
    unreadable: Vec<String>,
}

#[derive(Serialize)]
struct Located {
    file: String,
    #[serde(flatten)]
    finding: Finding,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<Outcome> {
    let inputs = Inputs::new(arguments.parameters.load()?);
    let mut undeclared: Vec<_> = inputs.parameters.keys().collect();
    let (mut report, mut failures) = (Report::default(), Vec::new());
    for path in &arguments.templates {
        let file = path.display().to_string();
        match read_template(path) {
            Ok(template) => {
                undeclared.retain(|name| template.parameter(name).is_none());
                report.add(&file, check::check(&template, &inputs));
            }
            Err(error) => {
                report.unreadable.push(file);
                failures.push(error);
            }
        }
    }
    if let (Some(name), []) = (undeclared.first(), failures.as_slice()) {
        bail!("no template declares the parameter {name}");
    }

    match arguments.format.format {
        _ if report.templates == 0 => {}
        Format::Text => output::print(render::text(&report))?,
        Format::Json => output::print_json(&report)?,
        Format::Markdown => output::print(render::markdown(&report))?,
    }
    let last_failure = failures.pop();
    failures.iter().for_each(exit::report);
    last_failure.map_or(Ok(if report.errors == 0 { Outcome::Success } else { Outcome::Failure }), Err)
}

impl Report {
    fn add(&mut self, file: &str, findings: Vec<Finding>) {
        self.templates += 1;
        for finding in findings {
            match finding.severity {
                Severity::Error => self.errors += 1,
                Severity::Warning => self.warnings += 1,
            }
            self.findings.push(Located { file: file.to_owned(), finding });
        }
    }
}
