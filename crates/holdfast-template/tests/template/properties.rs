//! What holds for every document. The seed is fixed, so a failure repeats.

use std::collections::BTreeMap;

use holdfast_template::{Child, Difference, Draft, Environment, Evaluator, Inputs, Node, Target, Template, Value};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::documents::{style, template_around, tree, write};

fn template() -> impl Strategy<Value = Template> {
    (tree(), style()).prop_map(|(data, style)| {
        let text = write(&template_around(data), &style);
        Template::parse(&text).unwrap_or_else(|error| panic!("{error} in\n{text}"))
    })
}

fn data(template: &Template, inputs: &Inputs, environment: &dyn Environment) -> Option<Value> {
    Evaluator::new(template, inputs).evaluate_in(template.root().get("Data")?, environment).ok()
}

fn comments(text: &str) -> Vec<&str> {
    text.split("# メモ").skip(1).filter_map(|rest| rest.split('.').next()).collect()
}

fn assert_spans_are_sound(template: &Template, node: &Node) {
    let before = &template.source()[..node.span().start];
    assert_eq!(node.span().line, before.split('\n').count());
    assert_eq!(node.span().column, before.rsplit('\n').next().unwrap().chars().count() + 1);
    let text = &template.source()[node.span().range()];
    assert_eq!(text, text.trim_ascii());
    let children = node.as_list().unwrap_or_default().iter().chain(node.entries().map(|entry| entry.value()));
    children.for_each(|child| assert_spans_are_sound(template, child));
}

/// A stack in which `New` stands for `Old`, and has the id of `Member` as an attribute.
struct Moved;

impl Environment for Moved {
    fn resource(&self, logical_id: &str, attribute: Option<&str>) -> Result<Option<Value>, String> {
        let is_member = logical_id == "Member" || attribute == Some("Member.Id");
        Ok(Some(if is_member { "member" } else { attribute.unwrap_or("cluster") }.into()))
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_document_reads_the_same_however_it_is_written(data in tree(), style in style()) {
        let document = template_around(data);
        let text = write(&document, &style);
        let template = Template::parse(&text).unwrap();
        prop_assert_eq!(template.root().to_json(), document, "{}", text);
        assert_spans_are_sound(&template, template.root());
    }

    #[test]
    fn a_value_never_differs_from_itself(tree in tree(), one in style(), other in style()) {
        let [one, other] = [one, other].map(|style| Template::parse(&write(&template_around(tree.clone()), &style)).unwrap());
        let offline = |template| data(template, &Inputs::default(), &holdfast_template::Offline);
        prop_assert_eq!(offline(&one), offline(&other));
    }

    #[test]
    fn a_verdict_reached_offline_holds_for_any_parameter(old in template(), new in template(), stage in "prod|a b|") {
        let offline = |template| data(template, &Inputs::default(), &holdfast_template::Offline);
        let deployed = |template| data(template, &Inputs::new([("Stage", &stage)]), &Moved);
        if let [Some(old), Some(new), Some(live_old), Some(live_new)] = [offline(&old), offline(&new), deployed(&old), deployed(&new)] {
            let verdict = old.difference(&new);
            prop_assert!(verdict == Difference::Possible || verdict == live_old.difference(&live_new));
            prop_assert!(!old.is_known() || old == live_old);
        }
    }

    #[test]
    fn an_unedited_draft_prints_byte_for_byte(template in template()) {
        let rewritten = template.rewrite(&template.draft()).unwrap();
        prop_assert_eq!(rewritten.source(), template.source());
    }

    #[test]
    fn a_copy_says_the_same_at_any_depth_and_outlives_its_original(template in template(), keep_original: bool) {
        let mut draft = template.draft();
        let copy = if keep_original { draft.child("Data").cloned() } else { draft.take("Data") }.unwrap();
        draft.push(Child::entry("Copies", Draft::list([Child::item(Draft::map([copy]))])));
        let rewritten = template.rewrite(&draft).map_err(|error| TestCaseError::fail(format!("{error}\n{}", template.source())))?;
        prop_assert_eq!(&rewritten.root().to_json()["Copies"][0]["Data"], &template.root().to_json()["Data"]);
        prop_assert_eq!(rewritten.format(), template.format());
        for comment in comments(template.source()) {
            prop_assert!(comments(rewritten.source()).contains(&comment), "{}\n{}", template.source(), rewritten.source());
        }
    }

    #[test]
    fn entries_can_be_set_and_removed_anywhere(template in template(), path in prop::collection::vec("[a-e]", 1..4), text in "\\PC*\\s?") {
        let (mut draft, mut expected) = (template.draft(), template.root().to_json());
        let (mut place, mut expected_place) = (draft.get_mut("Data").unwrap(), &mut expected["Data"]);
        for key in &path {
            let is_data = |value: &serde_json::Value| value.as_object().is_some_and(|map| map.keys().all(|key| key.len() == 1));
            if !is_data(expected_place) {
                break;
            }
            if place.take("a").is_some() {
                expected_place.as_object_mut().unwrap().remove("a");
            }
            place.set_after("b", "c", Draft::text(&text));
            expected_place["c"] = json!(text);
            let Some(inner) = place.get_mut(key) else { break };
            (place, expected_place) = (inner, &mut expected_place[key]);
        }
        let rewritten = template.rewrite(&draft).map_err(|error| TestCaseError::fail(format!("{error}\n{}", template.source())))?;
        prop_assert_eq!(rewritten.root().to_json(), expected);
        let crlf = template.source().contains('\r');
        prop_assert!(rewritten.source().split_inclusive('\n').all(|line| !line.ends_with('\n') || line.ends_with("\r\n") == crlf));
    }

    #[test]
    fn retargeted_references_keep_their_values_and_the_comments_stay(template in template()) {
        let target = |attribute: Option<&str>| Target { logical_id: "New".into(), ref_attribute: attribute.map(Into::into) };
        let mut draft = template.draft();
        draft.retarget(&BTreeMap::from([("Old".into(), target(None)), ("Member".into(), target(Some("Member.Id")))]));
        draft.get_mut("Resources").unwrap().child_mut("Old").unwrap().rename("New");
        let rewritten = template.rewrite(&draft).map_err(|error| TestCaseError::fail(format!("{error}\n{}", template.source())))?;

        prop_assert!(rewritten.references().iter().all(|reference| ["New", "Stage"].contains(&reference.target)));
        prop_assert_eq!(comments(rewritten.source()), comments(template.source()));
        let inputs = Inputs::new([("Stage", "prod")]);
        // A condition cannot read a resource, so one that tries stays unknown.
        if let Some(before) = data(&template, &inputs, &Moved).filter(Value::is_known) {
            prop_assert_eq!(data(&rewritten, &inputs, &Moved), Some(before));
        }
    }

    #[test]
    fn a_damaged_template_is_refused_or_handled_but_never_panics(
        template in template(),
        damage in prop::collection::vec((any::<Index>(), 0..3usize, select(FRAGMENTS.to_vec())), 1..4),
    ) {
        let mut bytes = template.source().as_bytes().to_vec();
        for (at, removed, inserted) in damage {
            let at = at.index(bytes.len());
            bytes.splice(at..(at + removed).min(bytes.len()), inserted.bytes());
        }
        exercise(&bytes);
    }

    #[test]
    fn noise_never_panics(fragments in prop::collection::vec(select(FRAGMENTS.to_vec()), 0..12), bytes: Vec<u8>) {
        exercise(format!("Resources: {{}}\nData: {}", fragments.concat()).as_bytes());
        exercise(format!("{{\"Resources\": {}", fragments.concat()).as_bytes());
        exercise(&bytes);
    }
}

const FRAGMENTS: [&str; 32] = [
    "", " ", "\n", "\n  ", "\r", "\t", "- ", ": ", "? ", ",", "[", "]", "{", "}", "\"", "'", "\\", "#", " #", "&a ",
    "*a", "!Ref ", "!GetAtt ", "! ", "<<: ", "|", ">+\n", "é", "a.b", "---\n", "\u{feff}", "\0",
];

/// Whatever reads must also evaluate and rewrite, or say why not.
fn exercise(bytes: &[u8]) {
    match Template::from_bytes(bytes) {
        Ok(template) => {
            let evaluate = || Evaluator::new(&template, &Inputs::default()).evaluate(template.root());
            assert_eq!(evaluate(), evaluate());
            if let Ok(rewritten) = template.rewrite(&template.draft()) {
                assert_eq!(rewritten.root(), template.root());
            }
        }
        Err(error) => assert!(!error.message.is_empty()),
    }
}
