//! Where a value stands in a resource's properties, such as `EBSOptions.VolumeSize` or `Instances[0].Name`.

/// The path of `name` inside `parent`, which is empty at the top.
pub fn join(parent: &str, name: &str) -> String {
    if parent.is_empty() { name.into() } else { format!("{parent}.{name}") }
}

/// The keys on the way, for a path that leads through no list.
pub fn keys(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split('.')
}

/// The top-level property that it begins with.
pub fn top(path: &str) -> &str {
    path.split(['.', '[']).next().unwrap_or(path)
}

pub fn last(path: &str) -> &str {
    keys(path).next_back().unwrap_or(path)
}

/// What follows the top-level property and its index, if anything does.
pub fn below_top(path: &str) -> Option<&str> {
    // An index may be a tag's key, which can hold dots.
    path.split_once("].").or(path.split_once('.')).map(|(_, rest)| rest)
}

/// The path of the object or list that holds it. `None` at the top.
pub fn parent(path: &str) -> Option<&str> {
    path.rfind(['.', '[']).map(|end| &path[..end])
}

/// The path inside the list item that it leads through, or else the whole path.
pub fn within_item(path: &str) -> &str {
    path.split_once("].").map_or(path, |(_, rest)| rest)
}

/// Whether it is `outer`, or lies inside that object.
pub fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_may_lead_through_a_list() {
        let path = "Instances[1].Tags.Key";
        assert_eq!((top(path), last(path), within_item(path)), ("Instances", "Key", "Tags.Key"));
        assert_eq!((below_top(path), below_top("Port")), (Some("Tags.Key"), None));
    }

    #[test]
    fn a_longer_name_is_not_within_a_shorter_one() {
        assert!(is_within("Engine", "Engine") && is_within("VPCOptions.SubnetIds", "VPCOptions"));
        assert!(!is_within("EngineVersion", "Engine"));
    }
}
