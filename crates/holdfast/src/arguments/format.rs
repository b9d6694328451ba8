//! `--format`.

/// The form of a command's result.
#[derive(Debug, clap::Args)]
pub struct FormatArguments {
    /// The form of the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

/// Who reads a result.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// For a terminal
    #[default]
    Text,
    /// For a program
    Json,
    /// For a pull request or a job summary
    Markdown,
}

/// The form of a result that points at lines of templates.
#[derive(Debug, clap::Args)]
pub struct ReviewFormatArguments {
    /// The form of the result
    #[arg(long, value_enum, default_value_t)]
    pub format: ReviewFormat,
}

/// A [`Format`], or SARIF.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq, clap::ValueEnum)]
pub enum ReviewFormat {
    /// For a terminal
    #[default]
    Text,
    /// For a program
    Json,
    /// For a pull request or a job summary
    Markdown,
    /// For the lines of a pull request, as SARIF 2.1.0
    Sarif,
}
