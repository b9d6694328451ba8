//! The property reference, written from the declarations.

use crate::model::path::join;
use crate::properties::{Change, Property, ResourceType, Shape};

const INTRODUCTION: &str = "# Property reference

<!-- Generated from the declarations in holdfast-core. Run `UPDATE_DOCS=1 cargo test -p holdfast-core` to refresh. -->

Each type takes the property names of its native twin, so AWS's reference says what a property means. This page says
what Holdfast does when one changes. An undeclared property is not managed, and a dropped one keeps its live value
unless its row says otherwise. An empty string counts as undeclared. `Ref` gives the database's name.
";

/// The whole of `docs/properties.md`.
pub fn reference_page() -> String {
    let mut page = vec![INTRODUCTION.to_owned()];
    let mut earlier: Vec<&ResourceType> = Vec::new();
    for resource_type in ResourceType::all() {
        page.push(section(resource_type, earlier.iter().copied().find(|other| other.kind == resource_type.kind)));
        earlier.push(resource_type);
    }
    page.join("\n")
}

/// A second spelling of a kind lists only what it spells differently.
fn section(resource_type: &ResourceType, first_spelling: Option<&ResourceType>) -> String {
    let is_new = |property: &&Property| {
        first_spelling.is_none_or(|first| first.properties.iter().all(|other| other.name != property.name))
    };
    let mut rows = Vec::new();
    for property in resource_type.properties.iter().filter(is_new) {
        flatten(property, "", first_spelling.is_none(), &mut rows);
    }
    rows.sort_by(|a, b| a.0.cmp(&b.0));

    let mut text = format!("## {}\n\nThe twin of `{}`.", resource_type.name, resource_type.native);
    text += &match first_spelling {
        Some(first) => {
            format!(" It has the properties and attributes of `{}`, with these in place of theirs.\n\n", first.name)
        }
        None => format!("\n\nAttributes: `{}`.\n\n", resource_type.attributes.join("`, `")),
    };
    text += "| Property | Value | A change | Remarks |\n| --- | --- | --- | --- |\n";
    let mut refused: Vec<(&str, Vec<String>)> = Vec::new();
    for (path, property) in rows {
        let Change::Refused(reason) = property.change else {
            text += &row(&path, property);
            continue;
        };
        let exception = property.default.as_ref().map(|default| format!(" (other than `{default}`)"));
        let entry = format!("`{path}`{}", exception.unwrap_or_default());
        match refused.iter_mut().find(|(known, _)| *known == reason) {
            Some((_, entries)) => entries.push(entry),
            None => refused.push((reason, vec![entry])),
        }
    }
    if !refused.is_empty() {
        text += "\n| Refused | Because |\n| --- | --- |\n";
        text.extend(refused.iter().map(|(reason, entries)| format!("| {} | {reason} |\n", entries.join(", "))));
    }
    text
}

fn flatten<'a>(property: &'a Property, parent: &str, is_deep: bool, rows: &mut Vec<(String, &'a Property)>) {
    let path = join(parent, property.name);
    let (inner, suffix) = match &property.shape {
        Shape::Set(item) | Shape::OpenSet(item) => (&**item, "[]"),
        Shape::Map { entry, .. } => (&**entry, ".*"),
        shape => (shape, ""),
    };
    if let (Shape::Object(properties), true) = (inner, is_deep) {
        for child in properties {
            flatten(child, &format!("{path}{suffix}"), is_deep, rows);
        }
    }
    let says_nothing = matches!(property.shape, Shape::Object(_)) && property.change == Change::InPlace && is_deep;
    if !says_nothing {
        rows.push((path, property));
    }
}

fn row(path: &str, property: &Property) -> String {
    let change = match &property.change {
        Change::InPlace | Change::Planned if property.interrupts => "in place, with a restart".into(),
        Change::InPlace | Change::Planned => "in place".into(),
        Change::OneWay(end) => format!("in place, but never away from `{end}`"),
        Change::CreateOnly | Change::Refused(_) => "refused".into(),
        Change::SetOnce => "refused once set".into(),
        Change::FixedPresence => "in place, but cannot be added or dropped".into(),
        Change::WriteOnly => "sent when edited".into(),
        Change::Origin => "refused, but may be dropped".into(),
        Change::CallOption | Change::Instruction => "writes nothing".to_owned(),
    };
    let remarks = [
        property.is_required.then(|| "Required.".to_owned()),
        property.switch.map(|switch| format!("Only with `{switch}`.")),
        property.when_dropped.as_ref().map(|_| "Reset when dropped.".to_owned()),
        Some(property.remark.to_owned()).filter(|remark| !remark.is_empty()),
    ];
    let remarks = remarks.into_iter().flatten().collect::<Vec<_>>().join(" ");
    format!("| `{path}` | {} | {change} | {remarks} |\n", property.shape.expectation())
}
