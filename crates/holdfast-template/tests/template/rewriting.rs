//! The exact text that edits produce.

use std::collections::BTreeMap;

use holdfast_template::{Child, Draft, Target, Template};

fn edit(text: &str, change: impl FnOnce(&mut Draft)) -> String {
    let template = Template::parse(text).unwrap();
    let mut draft = template.draft();
    change(&mut draft);
    template.rewrite(&draft).unwrap().source().to_owned()
}

fn resource<'d>(draft: &'d mut Draft, logical_id: &str) -> &'d mut Draft {
    draft.get_mut("Resources").unwrap().get_mut(logical_id).unwrap()
}

fn retain(draft: &mut Draft) {
    resource(draft, "A").set_after("Type", "DeletionPolicy", Draft::text("Retain"));
}

#[test]
fn a_new_entry_looks_like_its_neighbours() {
    for (before, after) in [
        (
            "Resources:\r\n    A:\r\n        Type: X # why\r\n        # more\r\n",
            "Resources:\r\n    A:\r\n        Type: X # why\r\n        DeletionPolicy: Retain\r\n        # more\r\n",
        ),
        ("Resources:\n  A: { Type: X }", "Resources:\n  A: { Type: X, DeletionPolicy: Retain }"),
        (
            "{\n\t\"Resources\": {\n\t\t\"A\": {\n\t\t\t\"Type\": \"X\"\n\t\t}\n\t}\n}",
            "{\n\t\"Resources\": {\n\t\t\"A\": {\n\t\t\t\"Type\": \"X\",\n\t\t\t\"DeletionPolicy\": \"Retain\"\n\t\t}\n\t}\n}",
        ),
    ] {
        assert_eq!(edit(before, retain), after);
    }
}

#[test]
fn a_replaced_string_keeps_its_quotes_and_its_comment() {
    let text = "Resources:\n  A:\n    DeletionPolicy:  'Delete'  # for now\n    Type: X\n";
    assert_eq!(edit(text, retain), text.replace("Delete'", "Retain'"));
}

#[test]
fn an_edit_of_an_anchor_does_not_reach_its_aliases() {
    let after = edit("Resources:\n  A: &a\n    Type: X\n  B: *a\n", retain);
    assert_eq!(after, "Resources:\n  A: &a\n    Type: X\n    DeletionPolicy: Retain\n  B:\n    Type: X\n");
}

#[test]
fn a_merge_key_stays_until_a_key_that_it_supplies_is_removed() {
    let text = "Base: &base {Type: X, DeletionPolicy: Delete}\nResources:\n  A:\n    <<: *base\n";
    assert_eq!(edit(text, |_| {}), text);
    assert_eq!(edit(text, retain), format!("{text}    DeletionPolicy: Retain\n"));
    let removed = edit(text, |draft| drop(resource(draft, "A").take("DeletionPolicy")));
    assert_eq!(removed, text.replace("<<: *base", "Type: X"));
}

#[test]
fn a_copy_keeps_its_comments_but_not_its_anchors() {
    let after = edit("Resources:\n  A:\n    Type: &type X # why\n", |draft| {
        let resources = draft.get_mut("Resources").unwrap();
        let mut copy = resources.child("A").unwrap().clone();
        copy.rename("B");
        copy.set_apart();
        copy.annotate(["# a copy".to_owned()]);
        resources.push(copy);
    });
    assert_eq!(after, "Resources:\n  A:\n    Type: &type X # why\n\n  # a copy\n  B:\n    Type: X # why\n");
}

#[test]
fn a_scalar_that_keeps_trailing_lines_survives_the_removal_of_what_follows() {
    let after = edit("Resources: {}\nA: |+\n  x\n\nB: 1\n", |draft| drop(draft.take("B")));
    assert_eq!(after, "Resources: {}\nA: \"x\\n\\n\"\n");
}

#[test]
fn new_calls_are_in_the_form_that_the_template_uses() {
    let add = |draft: &mut Draft| draft.push(Child::entry("B", Draft::call("Fn::ImportValue", Draft::text("x"))));
    assert_eq!(edit("Resources: {}\nA: !Ref P\n", add), "Resources: {}\nA: !Ref P\nB: !ImportValue x\n");
    assert_eq!(edit("Resources: {}\nA: {Ref: P}\n", add), "Resources: {}\nA: {Ref: P}\nB:\n  Fn::ImportValue: x\n");
}

#[test]
fn retargeting_changes_only_the_names() {
    let before = "\
Resources:
  User:
    Type: X
    DependsOn:
      - Old
      - Member # the writer
    Properties:
      Old: Old
      Ids: [!Ref 'Old', !Ref Member, {Ref: Member}, !GetAtt Old.Arn, !GetAtt [Old, Arn], !Ref Older]
      Script: !Sub |
        ${Old.Endpoint.Address} ${!Old} ${Member}
      Local: !Sub ['${Old}', {Old: !Ref Old}]
";
    let after = "\
Resources:
  User:
    Type: X
    # the writer
    DependsOn:
      - New
    Properties:
      Old: Old
      Ids: [!Ref 'New', !GetAtt New.M.Id, {Fn::GetAtt: [New, M.Id]}, !GetAtt New.Arn, !GetAtt [New, Arn], !Ref Older]
      Script: !Sub |
        ${New.Endpoint.Address} ${!Old} ${New.M.Id}
      Local: !Sub ['${Old}', {Old: !Ref New}]
";
    let target =
        |attribute: Option<&str>| Target { logical_id: "New".into(), ref_attribute: attribute.map(Into::into) };
    let targets = BTreeMap::from([("Old".into(), target(None)), ("Member".into(), target(Some("M.Id")))]);
    assert_eq!(edit(before, |draft| draft.retarget(&targets)), after);
}

#[test]
fn a_pair_in_brackets_gets_braces_only_for_a_second_entry() {
    let text = "Resources: {}\nA: [x, B: !Ref C , y] # why\n";
    assert_eq!(edit(text, |_| {}), text);
    let after = edit(text, |draft| {
        let pair = draft.get_mut("A").unwrap().children_mut().nth(1).unwrap();
        pair.value_mut().push(Child::entry("D", Draft::text("e")));
    });
    assert_eq!(after, text.replace("B: !Ref C", "{ B: !Ref C, D: e }"));
}
