//! Commands that are printed for the user to run.

/// The text as one word of a POSIX shell.
pub fn word(text: &str) -> String {
    let is_bare = !text.is_empty() && text.chars().all(|it| it.is_ascii_alphanumeric() || "-_./@+:=,".contains(it));
    if is_bare { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
