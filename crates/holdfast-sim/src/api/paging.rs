//! Cuts a list into pages.

use super::{ApiError, Input};

/// Gives one page of `items`, and the token of the next page. `token` and `limit` are the names of the call's
/// parameters for where to start and for the most items.
pub(crate) fn page<T>(
    items: impl IntoIterator<Item = T>,
    input: Input<'_>,
    (token, limit): (&str, &str),
    page_size: usize,
) -> Result<(Vec<T>, Option<String>), ApiError> {
    let start = match input.text(token) {
        None => 0,
        Some(text) => (text.strip_prefix("from-").and_then(|start| start.parse().ok()))
            .ok_or_else(|| ApiError::new("InvalidParameterValue", format!("Invalid {token}.")))?,
    };
    let size =
        input.number(limit).filter(|limit| *limit >= 1.0).map_or(page_size, |limit| page_size.min(limit as usize));
    let mut rest = items.into_iter().skip(start);
    let page = rest.by_ref().take(size).collect();
    Ok((page, rest.next().map(|_| format!("from-{}", start + size))))
}
