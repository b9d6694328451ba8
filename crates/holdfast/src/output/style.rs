//! The few styles in use. Output must read as well without them.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

/// Something succeeded.
pub const GOOD: Style = AnsiColor::Green.on_default();
/// Something deserves a look.
pub const WARNING: Style = AnsiColor::Yellow.on_default();
/// Something failed or was refused.
pub const BAD: Style = AnsiColor::Red.on_default().bold();
/// A heading, or the name that a reader is looking for.
pub const STRONG: Style = Style::new().bold();
/// Times and other detail.
pub const FAINT: Style = Style::new().dimmed();

/// `text` in `style`.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}
