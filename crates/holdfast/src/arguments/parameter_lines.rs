//! A file of `KEY=VALUE` lines.
//!
//! It is read as a `.env` file is, except that `$` and `\` mean nothing, since passwords hold them. The libraries for
//! such files all expand them.

/// The pairs with their line numbers, as `KEY=VALUE` without quotes or comment. Blank lines and comments are skipped.
pub(super) fn pairs(text: &str) -> impl Iterator<Item = (usize, String)> {
    let lines = (1..).zip(text.lines().map(str::trim));
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')).map(|(number, line)| {
        let pair = line.strip_prefix("export ").unwrap_or(line).split_once('=');
        (number, pair.map(|(key, rest)| format!("{}={}", key.trim(), value(rest))).unwrap_or_default())
    })
}

fn value(text: &str) -> &str {
    quoted(text.trim_start()).unwrap_or_else(|| without_comment(text).trim())
}

/// What stands between quotes that surround the whole value.
fn quoted(text: &str) -> Option<&str> {
    let quote = text.chars().next().filter(|first| matches!(first, '"' | '\''))?;
    let inner = &text[1..];
    let (end, _) = inner.match_indices(quote).find(|(at, _)| without_comment(&inner[at + 1..]).trim().is_empty())?;
    Some(&inner[..end])
}

/// A `#` begins a comment only after white space.
fn without_comment(text: &str) -> &str {
    let start = text.match_indices('#').map(|(at, _)| at).find(|&at| text[..at].ends_with([' ', '\t']));
    &text[..start.unwrap_or(text.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_and_comments_are_no_part_of_a_value() {
        for (line, expected) in [
            (r#"A="prod""#, "prod"),
            ("A='prod'", "prod"),
            ("A=prod # live", "prod"),
            ("A=prod\t#live", "prod"),
            ("export A = prod  ", "prod"),
            (r#"A="prod" # not "test""#, "prod"),
            (r#"A=" a # b ""#, " a # b "),
            (r#"A="""#, ""),
            ("A= # none", ""),
        ] {
            assert_eq!(Vec::from_iter(pairs(line)), [(1, format!("A={expected}"))], "{line}");
        }
    }

    #[test]
    fn any_other_character_stays() {
        for line in ["A=$HOME${B}", "A=#a#b", r"A=a\nb\", "A=it's", "A='open", r#"A="a"b"#, "A=a=b c", "A=\""] {
            assert_eq!(Vec::from_iter(pairs(line)), [(1, line.to_owned())]);
        }
    }
}
