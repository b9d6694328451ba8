//! `holdfast check`.

mod render;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::bail;
use holdfast_commands::application::{Application, Sources};
use holdfast_commands::check::{self, Finding, Severity};
use holdfast_template::Inputs;
use serde::Serialize;

use crate::arguments::{ParameterArguments, ReviewFormat, ReviewFormatArguments};
use crate::exit::{self, Outcome};
use crate::output;

/// Validate Holdfast resources, and name the traps in native databases
#[derive(Debug, clap::Args)]
pub(super) struct Arguments {
    /// The templates, or directories such as cdk.out
    #[arg(required = true, value_name = "TEMPLATE")]
    templates: Vec<PathBuf>,
    #[command(flatten)]
    parameters: ParameterArguments,
    #[command(flatten)]
    format: ReviewFormatArguments,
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
#[serde(rename_all = "camelCase")]
struct Located {
    file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    stack: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    construct_path: Option<String>,
    #[serde(flatten)]
    finding: Finding,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<Outcome> {
    let inputs = Inputs::new(arguments.parameters.load()?);
    let mut undeclared: Vec<_> = inputs.parameters.keys().collect();
    let (mut report, mut failures) = (Report::default(), Vec::new());
    let mut applications = Vec::new();
    for path in &arguments.templates {
        match Application::read(path, &inputs, &Sources::default()) {
            Ok(application) => {
                undeclared.retain(|name| application.roots().all(|root| root.template.parameter(name).is_none()));
                applications.push(application);
            }
            Err(error) => {
                report.unreadable.push(path.display().to_string());
                failures.push(anyhow::Error::from(error));
            }
        }
    }
    if let (Some(name), []) = (undeclared.first(), failures.as_slice()) {
        bail!("no template declares the parameter {name}");
    }
    report.add(&applications);

    match arguments.format.format {
        ReviewFormat::Sarif => output::print_json(&render::sarif(&report, &failures))?,
        _ if report.templates == 0 => {}
        ReviewFormat::Text => output::print(render::text(&report))?,
        ReviewFormat::Json => output::print_json(&report)?,
        ReviewFormat::Markdown => output::print(render::markdown(&report))?,
    }
    let last_failure = failures.pop();
    failures.iter().for_each(exit::report);
    last_failure.map_or(Ok(if report.errors == 0 { Outcome::Success } else { Outcome::Failure }), Err)
}

impl Report {
    /// Several stacks may share a file, and `check *.yaml` names it beside its parent. A fault in it is reported once.
    fn add(&mut self, applications: &[Application]) {
        let files = applications.iter().flat_map(Application::stacks).filter_map(|stack| stack.file.as_deref());
        self.templates = files.map(identity).collect::<HashSet<_>>().len();
        let mut seen = HashSet::new();
        for (stack, finding) in applications.iter().flat_map(check::check_application) {
            let file = stack.file.clone().unwrap_or_default();
            if !seen.insert((identity(&file), finding.clone())) {
                continue;
            }
            match finding.severity {
                Severity::Error => self.errors += 1,
                Severity::Warning => self.warnings += 1,
            }
            self.findings.push(Located {
                file: file.display().to_string(),
                stack: (!stack.path.is_empty()).then(|| stack.path.to_string()),
                construct_path: finding.logical_id.as_ref().and_then(|id| stack.construct_path(id)).map(Into::into),
                finding,
            });
        }
    }
}

/// The same for every way to spell a file's path.
fn identity(file: &Path) -> PathBuf {
    file.canonicalize().unwrap_or_else(|_| file.into())
}

impl Located {
    /// The resource as its author knows it: by its construct path, or else by its stack and its logical id.
    fn resource(&self) -> Option<String> {
        let logical_id = self.finding.logical_id.as_ref()?;
        let in_stack = || self.stack.as_ref().map_or_else(|| logical_id.clone(), |it| format!("{it}/{logical_id}"));
        Some(self.construct_path.clone().unwrap_or_else(in_stack))
    }
}
