//! References and dependencies keep their meaning.

use serde_json::json;

use super::{CLUSTER, MEMBER, adopted, attempt, resources};

fn reasons_to_keep(text: &str) -> Vec<String> {
    adopted(text).kept.into_iter().map(|kept| format!("{}: {}", kept.logical_id, kept.reason)).collect()
}

#[test]
fn members_stay_native_when_an_attribute_of_one_is_read() {
    for (output, attribute) in
        [("!GetAtt Writer.Endpoint.Address", "Endpoint.Address"), ("!Sub '${Writer.DBInstanceArn}'", "DBInstanceArn")]
    {
        let text = format!("{CLUSTER}{MEMBER}Outputs:\n  Host:\n    Value: {output}\n");
        let [first, second] = resources(&text);
        assert_eq!(first["Writer"]["DeletionPolicy"], "Retain");
        assert_eq!(second["Writer"]["Properties"]["DBClusterIdentifier"], json!({"Ref": "DbHoldfast"}));
        assert_eq!(second["DbHoldfast"]["Properties"].get("Instances"), None);
        assert_eq!(reasons_to_keep(&text), [format!("Writer: the template reads {attribute} of Writer")]);
    }
}

#[test]
fn members_stay_native_when_the_twin_would_wait_for_itself() {
    let role =
        "      MonitoringRoleArn: !GetAtt Role.Arn\n  Role: {Type: AWS::IAM::Role, Properties: {RoleName: !Ref Db}}\n";
    let expected = ["Writer: MonitoringRoleArn of Writer needs the cluster to exist first"];
    assert_eq!(reasons_to_keep(&format!("{CLUSTER}{MEMBER}{role}")), expected);
}

#[test]
fn members_stay_native_when_one_may_belong_to_another_cluster() {
    let member = MEMBER.replace("!Ref Db", "!If [IsEast, !Ref Db, other]");
    let text = format!("{CLUSTER}{member}Conditions: {{IsEast: !Equals [!Ref 'AWS::Region', us-east-1]}}");
    assert_eq!(reasons_to_keep(&text), ["Writer: Writer may belong to another cluster"]);
}

#[test]
fn a_member_may_name_its_cluster_without_a_reference() {
    assert_eq!(adopted(&format!("{CLUSTER}{}", MEMBER.replace("!Ref Db", "shop"))).moved[0].members, ["Writer"]);
}

#[test]
fn the_twin_waits_for_what_its_members_waited_for_unless_that_waits_for_it() {
    let others = "  Vpc: {Type: A}\n  Gateway: {Type: A}\n  Attachment: {Type: A, Properties: {Target: !Ref Db}}\n";
    let text = format!("{CLUSTER}    DependsOn: Vpc\n{MEMBER}    DependsOn: [Db, Vpc, Gateway, Attachment]\n{others}");
    for step in resources(&text) {
        assert_eq!(step["DbHoldfast"]["DependsOn"], json!(["Vpc", "Gateway"]));
    }
    assert_eq!(adopted(&text).notes[0].message, "not carried over: DependsOn Attachment");
}

#[test]
fn a_member_with_the_clusters_own_condition_needs_no_choice() {
    let conditions = "Conditions: {Wanted: !Equals [a, a]}";
    let [_, second] =
        resources(&format!("{CLUSTER}    Condition: Wanted\n{MEMBER}    Condition: Wanted\n{conditions}"));
    assert_eq!(second["DbHoldfast"]["Condition"], "Wanted");
    assert_eq!(second["DbHoldfast"]["Properties"]["Instances"][0]["Name"], "Writer");
}

#[test]
fn a_twin_is_the_same_in_both_steps_but_for_adopt() {
    let search = "  Search:\n    Type: AWS::OpenSearchService::Domain\n    DependsOn: Writer\n    Properties:\n      Tags: [{Key: db, Value: !Ref Db}]\n";
    let [mut first, second] = resources(&format!("{CLUSTER}{MEMBER}{search}"));
    assert_eq!(first["Search"]["DependsOn"], "Writer");
    assert_eq!(second["SearchHoldfast"]["DependsOn"], "DbHoldfast");
    for twin in ["DbHoldfast", "SearchHoldfast"] {
        assert_eq!(first[twin]["Properties"].as_object_mut().unwrap().remove("Adopt"), Some(json!(true)));
        assert_eq!(first[twin], second[twin]);
    }
}

#[test]
fn members_that_share_their_text_through_an_alias_each_get_their_own() {
    let members = format!("{}  Reader: *member\n", MEMBER.replace("Writer:", "Writer: &member"));
    let [first, second] = resources(&format!("{CLUSTER}{members}"));
    assert_eq!(first["Reader"]["DeletionPolicy"], "Retain");
    let expected = json!({"Name": "Reader", "DBInstanceIdentifier": {"Ref": "ReaderPhysicalId"}, "DBInstanceClass": "db.r6g.large"});
    assert_eq!(second["DbHoldfast"]["Properties"]["Instances"][1], expected);
}

#[test]
fn reading_an_attribute_that_the_twin_lacks_is_a_problem() {
    let problems = attempt(&format!("{CLUSTER}Outputs: {{A: {{Value: !GetAtt Db.Novelty}}}}")).unwrap().problems;
    assert_eq!(problems[0].message, "Custom::RdsCluster has no attribute Novelty.");
}

#[test]
fn what_is_not_evaluated_is_named() {
    let notes = adopted(&format!("{CLUSTER}Transform: Mine\n")).notes;
    assert_eq!(notes[0].subject, "line 7");
    assert!(notes[0].message.starts_with("the transform Mine is not evaluated"));
}
