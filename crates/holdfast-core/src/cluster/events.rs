//! A failed upgrade or resize ends in `available`, as it was before. Only RDS's events tell, and they have no codes.

/// A phrase for each of RDS's reports of a failed upgrade. A failed patch of the operating system is none.
const FAILED_UPGRADE: [&str; 6] = [
    "cannot be upgraded",
    "could not be upgraded",
    "unable to patch the primary",
    "unable to perform a major version upgrade",
    "unable to upgrade db cluster",
    "upgrade failed",
];
const FAILED_RESIZE: [&str; 3] = [
    "insufficient instance capacity",
    "unable to modify database instance class",
    "unable to modify the db instance class",
];

/// RDS's words, if the events report a failed upgrade.
pub(super) fn failed_upgrade(events: &[String]) -> Option<String> {
    quote(events, &FAILED_UPGRADE)
}

/// RDS's words, if the events report a failed resize.
pub(super) fn failed_resize(events: &[String]) -> Option<String> {
    quote(events, &FAILED_RESIZE)
}

fn quote(events: &[String], phrases: &[&str]) -> Option<String> {
    let is_report = |event: &&str| {
        let event = event.to_ascii_lowercase();
        phrases.iter().any(|phrase| event.contains(phrase)) && !event.contains("operating system")
    };
    let reports: Vec<_> = events.iter().map(String::as_str).filter(is_report).collect();
    (!reports.is_empty()).then(|| reports.join(" "))
}
