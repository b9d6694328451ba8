//! Which databases move.

use super::{CLUSTER, Error, MEMBER, adopted, attempt};

fn reasons(text: &str) -> Vec<String> {
    match attempt(text) {
        Err(Error::NothingToMove { kept }) => kept.into_iter().map(|kept| kept.reason).collect(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_cluster_that_holdfast_cannot_manage_stays_with_its_members() {
    let global = "  Global: {Type: AWS::RDS::GlobalCluster, Properties: {SourceDBClusterIdentifier: !Ref Db}}\n";
    let undecided = "      GlobalClusterIdentifier: !If [IsEast, world, !Ref 'AWS::NoValue']\n";
    for (cluster, reason) in [
        (CLUSTER.replace("aurora-mysql", "mysql"), "its engine is \"mysql\", not Aurora"),
        (
            format!("{CLUSTER}      EngineMode: serverless\n"),
            "its EngineMode is \"serverless\", and only provisioned and Serverless v2 clusters can move",
        ),
        (format!("{CLUSTER}      ClusterScalabilityType: limitless\n"), "it is a Limitless database"),
        (format!("{CLUSTER}      GlobalClusterIdentifier: world\n"), "it is in a global database"),
        (format!("{CLUSTER}{global}"), "it is in the global database Global"),
        (format!("{CLUSTER}{undecided}"), "it may be in a global database; --stack or --parameter would tell"),
        (format!("{CLUSTER}      Fn::Transform: {{Name: Mine}}\n"), "a macro supplies part of it"),
    ] {
        let text = format!("{cluster}{MEMBER}Conditions: {{IsEast: !Equals [!Ref 'AWS::Region', us-east-1]}}");
        assert_eq!(reasons(&text), [reason, "its cluster Db stays native"]);
    }
}

#[test]
fn other_databases_are_named_and_left_alone() {
    let others = "  Single: {Type: AWS::RDS::DBInstance}\n  Graph: {Type: AWS::Neptune::DBCluster}\n";
    let adoption = adopted(&format!("{CLUSTER}{others}"));
    assert_eq!(adoption.kept.iter().map(|kept| &*kept.logical_id).collect::<Vec<_>>(), ["Single", "Graph"]);
    assert!(adoption.steps.iter().all(|step| step.source().ends_with(others)));
}

#[test]
fn a_cluster_moves_when_its_engine_is_unknown_or_its_global_database_is_switched_off() {
    let cluster = CLUSTER.replace("aurora-mysql", "!Ref Engine");
    let rest = "Parameters: {Engine: {Type: String}, Global: {Type: String, Default: ''}}";
    assert_eq!(adopted(&format!("{cluster}      GlobalClusterIdentifier: !Ref Global\n{rest}")).moved.len(), 1);
}

#[test]
fn neither_step_is_adopted_again() {
    let [first, second] = adopted(CLUSTER).steps;
    assert_eq!(reasons(first.source()), ["DbHoldfast adopts it already"]);
    assert!(reasons(second.source()).is_empty());
}

#[test]
fn each_mark_of_the_cdk_is_enough_to_refuse() {
    for mark in [
        "    Metadata: {'aws:cdk:path': App/Db/Resource}",
        "  CDKMetadata: {Type: AWS::CDK::Metadata}",
        "Parameters: {BootstrapVersion: {Type: 'AWS::SSM::Parameter::Value<String>'}}",
    ] {
        assert!(matches!(attempt(&format!("{CLUSTER}{mark}")), Err(Error::Cdk)), "{mark}");
    }
}
