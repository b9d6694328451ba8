//! A report that is a few titled lists. An empty list is left out.

use anstyle::Style;

use super::{Markdown, Plain, style};

/// A title, its style, and the lines under it.
pub type Section = (&'static str, Style, Vec<String>);

pub fn text(lead: Option<&str>, sections: impl IntoIterator<Item = Section>) -> String {
    join(lead, sections, |(title, style, lines)| {
        let lines: String = lines.iter().map(|line| format!("\n  {}", Plain(line))).collect();
        style::paint(style, title) + &lines
    })
}

pub fn markdown(lead: Option<&str>, sections: impl IntoIterator<Item = Section>) -> String {
    join(lead, sections, |(title, _, lines)| {
        let lines: String = lines.iter().map(|line| format!("\n- {}", Markdown(line))).collect();
        format!("### {title}\n{lines}")
    })
}

fn join(lead: Option<&str>, sections: impl IntoIterator<Item = Section>, render: fn(Section) -> String) -> String {
    let sections = sections.into_iter().filter(|(.., lines)| !lines.is_empty()).map(render);
    lead.map(str::to_owned).into_iter().chain(sections).collect::<Vec<_>>().join("\n\n")
}
