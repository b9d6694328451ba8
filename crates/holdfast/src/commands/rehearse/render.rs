//! A rehearsal's proposal and report, for people.

use holdfast_commands::rehearse::{Afterwards, Disposal, Finding, Hop, HopResult, Method, Proposal, Report, Verdict};

use crate::output::{Markdown, Plain, style};

pub(super) fn proposal(proposal: &Proposal, afterwards: Afterwards) -> String {
    let Proposal { stack, logical_id, source, clone, method, member_class, route, replaces_clone_on } = proposal;
    let noun = method.noun();
    let (how, cost) = match method {
        Method::Clone => ("a copy-on-write clone", ""),
        Method::Restore => {
            ("a point-in-time restore", ", and more than a clone would, since it has all its own storage")
        }
    };
    let replace = |version| format!("delete the {noun} that an earlier run left, which is on {version}");
    let steps = replaces_clone_on.iter().map(replace).chain([
        format!("create {clone}, {how} of {source} in its network, with one {member_class}"),
        format!("upgrade the {noun}: {}", route.join(" -> ")),
        match afterwards {
            Afterwards::Remove => format!("delete the {noun}, also on Ctrl-C, and leave no snapshot of it"),
            Afterwards::Keep => format!("keep the {noun}"),
        },
    ]);
    let steps: String = steps.map(|step| format!("  - {}\n", Plain(step))).collect();
    let (stack, logical_id, source) = (Plain(stack), Plain(logical_id), Plain(source));
    format!(
        "To rehearse {logical_id} of the stack {stack}, this will:\n{steps}\
         The {noun} costs money while it exists{cost}. Nothing is written to {source}."
    )
}

/// The report for a terminal. `flags` are appended to the command that removes the clone.
pub(super) fn text(report: &Report, flags: &str) -> String {
    let (headline, reason) = verdict(report);
    let look = if report.verdict == Verdict::Passed { style::GOOD } else { style::BAD };
    let hops = report.hops.iter().map(|each| format!("  {}", hop(each)));
    let mut paragraphs = vec![style::paint(look, Plain(headline)), lines(hops)];
    paragraphs.extend(reason.map(|reason| Plain(reason).to_string()));
    for (log, findings) in by_log(report) {
        paragraphs.push(format!("From {}:\n{}", Plain(log), lines(findings.map(|it| format!("  {}", Plain(it))))));
    }
    paragraphs.extend(closing(report).map(|sentence| Plain(sentence).to_string()));
    paragraphs.extend(discard_command(report).map(|command| format!("  {}", Plain(command + flags))));
    paragraphs.join("\n\n")
}

pub(super) fn markdown(report: &Report, flags: &str) -> String {
    let (headline, reason) = verdict(report);
    let row = |Hop { from, to, result, seconds }: &Hop| {
        let time = seconds.map(duration).unwrap_or_default();
        format!("| {} | {} | {} | {time} |", Markdown(from), Markdown(to), word(*result))
    };
    let table =
        format!("| From | To | Result | Time |\n| --- | --- | --- | --- |\n{}", lines(report.hops.iter().map(row)));
    let mut paragraphs = vec![format!("### {}", Markdown(headline)), table];
    paragraphs.extend(reason.map(|reason| Markdown(reason).to_string()));
    for (log, findings) in by_log(report) {
        paragraphs.push(format!(
            "From {}:\n\n{}",
            Markdown(log),
            lines(findings.map(|it| format!("- {}", Markdown(it))))
        ));
    }
    paragraphs.extend(closing(report).map(|sentence| Markdown(sentence).to_string()));
    paragraphs.extend(discard_command(report).map(|command| format!("    {}", Plain(command + flags))));
    paragraphs.join("\n\n")
}

pub(super) fn hop(Hop { from, to, result, seconds }: &Hop) -> String {
    let time = seconds.map(|seconds| format!(" after {}", duration(seconds))).unwrap_or_default();
    format!("{} -> {}: {}{time}", Plain(from), Plain(to), word(*result))
}

/// What became of the clone, as a sentence. The caller must escape it.
pub(super) fn disposal(noun: &str, clone: &str, disposal: &Disposal) -> String {
    match disposal {
        Disposal::Removed { kept_snapshots } if kept_snapshots.is_empty() => format!("The {noun} {clone} is gone."),
        Disposal::Removed { kept_snapshots } => {
            format!(
                "The {noun} {clone} is gone. Snapshots of it that were taken by hand stay: {}.",
                kept_snapshots.join(", ")
            )
        }
        Disposal::Kept { endpoint } => format!("The {noun} {clone} is kept at {endpoint}, and costs money."),
        Disposal::LeftBehind { reason } => {
            format!("The {noun} {clone} may still exist and cost money. {}.", reason.trim_end_matches('.'))
        }
    }
}

fn verdict(report: &Report) -> (String, Option<&str>) {
    let (ending, reason) = match &report.verdict {
        Verdict::Passed => ("passed", None),
        Verdict::Failed(reason) => ("failed", Some(reason.as_str())),
        Verdict::Inconclusive(reason) => ("is inconclusive", Some(reason.as_str())),
        Verdict::Interrupted => ("was interrupted", None),
    };
    (format!("The rehearsal of {} ({}) {ending}", report.proposal.logical_id, report.proposal.source), reason)
}

fn by_log(report: &Report) -> impl Iterator<Item = (&str, impl Iterator<Item = String>)> {
    let line =
        |Finding { object, text, .. }: &Finding| object.as_ref().map_or(text.clone(), |it| format!("{it}: {text}"));
    report.findings.chunk_by(|a, b| a.log == b.log).map(move |same| (same[0].log.as_str(), same.iter().map(line)))
}

fn closing(report: &Report) -> impl Iterator<Item = String> {
    let lead = if discard_command(report).is_some() { " To remove it:" } else { "" };
    report.notes.iter().cloned().chain([disposal(
        report.proposal.method.noun(),
        &report.proposal.clone,
        &report.disposal,
    ) + lead])
}

fn discard_command(Report { proposal, disposal, .. }: &Report) -> Option<String> {
    let command =
        || format!("holdfast rehearse --discard --stack {} --resource {}", proposal.stack, proposal.logical_id);
    (!matches!(disposal, Disposal::Removed { .. })).then(command)
}

fn word(result: HopResult) -> &'static str {
    match result {
        HopResult::Upgraded => "upgraded",
        HopResult::Failed => "failed",
        HopResult::Unfinished => "unfinished",
        HopResult::NotTried => "not tried",
    }
}

fn duration(seconds: u64) -> String {
    if seconds < 60 { format!("{seconds} s") } else { format!("{} min {} s", seconds / 60, seconds % 60) }
}

fn lines(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blocked() -> Report {
        let route = ["16.4", "16.10", "17.6"].map(String::from);
        let hop =
            |at: usize, result, seconds| Hop { from: route[at].clone(), to: route[at + 1].clone(), result, seconds };
        Report {
            hops: vec![hop(0, HopResult::Failed, Some(95)), hop(1, HopResult::NotTried, None)],
            proposal: Proposal {
                stack: "shop".into(),
                logical_id: "Database".into(),
                source: "orders".into(),
                clone: "rehearsal-orders".into(),
                method: Method::Clone,
                member_class: "db.r6g.large".into(),
                route: route.into(),
                replaces_clone_on: None,
            },
            verdict: Verdict::Failed("AWS says no.".into()),
            findings: vec![Finding { log: "checks.log".into(), object: Some("<b>\u{1b}".into()), text: "bad".into() }],
            disposal: Disposal::Kept { endpoint: "clone.example".into() },
            notes: Vec::new(),
        }
    }

    #[test]
    fn text_gives_each_hop_the_findings_and_the_way_to_remove_a_kept_clone() {
        insta::assert_snapshot!(anstream::adapter::strip_str(&text(&blocked(), " --region us-east-1")), @r"
        The rehearsal of Database (orders) failed

          16.4 -> 16.10: failed after 1 min 35 s
          16.10 -> 17.6: not tried

        AWS says no.

        From checks.log:
          <b>\u{1b}: bad

        The clone rehearsal-orders is kept at clone.example, and costs money. To remove it:

          holdfast rehearse --discard --stack shop --resource Database --region us-east-1
        ");
    }

    #[test]
    fn markdown_has_a_table_and_keeps_a_finding_as_text() {
        let shown = markdown(&blocked(), " --region us-east-1");
        assert!(shown.contains("| 16.4 | 16.10 | failed | 1 min 35 s |\n| 16.10 | 17.6 | not tried |  |"), "{shown}");
        assert!(shown.contains(r"- \<b\>\\u{1b}: bad"), "{shown}");
    }

    #[test]
    fn the_proposal_of_a_restore_says_that_it_costs_more_than_a_clone() {
        let shown = proposal(&Proposal { method: Method::Restore, ..blocked().proposal }, Afterwards::Remove);
        assert!(shown.contains("a point-in-time restore of orders") && shown.contains("more than a clone"), "{shown}");
    }

    #[test]
    fn json_is_one_flat_object() {
        let json = serde_json::to_value(blocked()).unwrap();
        assert_eq!([&json["logicalId"], &json["verdict"], &json["reason"]], ["Database", "failed", "AWS says no."]);
        assert_eq!([&json["hops"][1]["result"], &json["disposal"]["state"]], ["not-tried", "kept"]);
    }
}
