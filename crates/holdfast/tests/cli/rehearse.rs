//! `rehearse` against simulated AWS. Every run of the rules also checks that the source is untouched.

mod instances;
mod refusals;
mod stage;
mod terminal;

use holdfast_commands::rehearse::Afterwards::{Keep, Remove};
use holdfast_commands::rehearse::HopResult::{Failed, NotTried, Unfinished, Upgraded};
use holdfast_commands::rehearse::{Disposal, HopResult, Report, Verdict};
use holdfast_core::ownership::{REHEARSAL, REHEARSAL_OF};
use holdfast_sim::{ApiError, Caller, Fate, Service, UpgradeFailure};
use serde_json::json;

use self::stage::{MYSQL_2, MYSQL_3, Stage, mysql, postgresql};

fn results(report: &Report) -> Vec<HopResult> {
    report.hops.iter().map(|hop| hop.result).collect()
}

/// The stage offers 15.2 no major upgrade, so the route has two hops.
fn before_two_hops() -> (Stage, String) {
    (Stage::with(&postgresql("15.2", 15)), postgresql("17.6", 17))
}

#[test]
fn each_hop_is_timed_and_nothing_is_left() {
    let (mut stage, new) = before_two_hops();
    let report = stage.rehearse(&new, Remove, &[]);
    assert!(report.is_success(), "{report:#?}");
    assert_eq!(results(&report), [Upgraded, Upgraded]);
    assert_eq!(Vec::from_iter(report.hops.iter().map(|hop| &hop.to)), Vec::from_iter(&report.proposal.route[1..]));
    let durations = stage.simulation.cloud().settings.durations;
    for (hop, took) in report.hops.iter().zip([durations.minor_upgrade, durations.major_upgrade]) {
        assert!((took.as_secs()..took.as_secs() + 60).contains(&hop.seconds.unwrap()), "{hop:?}");
    }
    assert_eq!(stage.writes("DeleteDBClusterSnapshot").len(), 1, "Aurora's own, from before the major hop");
    stage.assert_nothing_is_left();
}

#[test]
fn the_clone_stands_where_the_source_does_and_ends_on_the_new_groups() {
    let (mut stage, new) = before_two_hops();
    let report = stage.rehearse(&new, Keep, &[]);
    assert!(matches!(report.disposal, Disposal::Kept { .. }), "{report:#?}");
    let restore = &stage.writes("RestoreDBClusterToPointInTime")[0];
    assert_eq!([&restore["RestoreType"], &restore["DBClusterParameterGroupName"]], ["copy-on-write", "cluster15"]);
    assert_eq!(stage.writes("CreateDBInstance")[0]["DBParameterGroupName"], "member15");

    let account = stage.simulation.cloud().account.clone();
    let [source, clone] = ["orders", &report.proposal.clone].map(|name| account.rds.cluster(name).unwrap());
    let [member] = account.rds.members(clone).collect::<Vec<_>>()[..] else { panic!("not one member") };
    assert_eq!((clone.data, clone.version.name(), &*clone.parameter_group), (source.data, "17.6", "cluster17"));
    assert_eq!((&*member.class, &*member.parameter_group), ("db.r6g.xlarge", "member17"));
    assert_eq!(clone.fields["DeletionProtection"], "false");
    for field in ["DBSubnetGroup", "VpcSecurityGroups", "Port"] {
        assert_eq!(clone.fields[field], source.fields[field]);
    }
    for tags in [&clone.tags, &member.tags] {
        assert_eq!([&tags[REHEARSAL], &tags[REHEARSAL_OF]], ["orders", &account.stack("shop").unwrap().id]);
    }
}

#[test]
fn a_blocked_upgrade_of_mysql_gives_the_prechecks_errors() {
    let mut stage = Stage::with(&mysql(MYSQL_2, ""));
    stage.simulation.cloud().fail_next_upgrade(UpgradeFailure::Precheck("Prepared XA transactions".into()));
    let report = stage.rehearse(&mysql(MYSQL_3, ""), Remove, &[]);
    assert!(matches!(&report.verdict, Verdict::Failed(reason) if reason.contains("cannot be upgraded")), "{report:#?}");
    assert_eq!(results(&report), [Failed]);
    let [finding] = &report.findings[..] else { panic!("{report:#?}") };
    assert_eq!(finding.log, "upgrade-prechecks.log");
    assert!(finding.text.ends_with("Prepared XA transactions") && finding.object.is_some(), "{finding:?}");
    stage.assert_nothing_is_left();
}

#[test]
fn a_second_hop_that_fails_late_gives_postgresqls_log() {
    let (mut stage, new) = before_two_hops();
    stage.simulation.cloud().script.upgrades = [None, Some(UpgradeFailure::Late("reg* columns".into()))].into();
    let report = stage.rehearse(&new, Remove, &[]);
    assert_eq!(results(&report), [Upgraded, Failed]);
    assert!(report.findings.iter().any(|it| it.log.contains("pg_upgrade") && it.text.contains("reg* columns")));
    stage.assert_nothing_is_left();
}

#[test]
fn an_interruption_at_any_minute_leaves_nothing() {
    let mut seen = Vec::new();
    for minute in [0, 1, 3, 8, 13, 14, 20] {
        let (mut stage, new) = before_two_hops();
        let report = stage.rehearse(&new, Remove, &[minute]);
        assert_eq!(report.verdict, Verdict::Interrupted);
        stage.assert_nothing_is_left();
        seen.push(results(&report));
    }
    seen.dedup();
    assert_eq!(seen, [[NotTried, NotTried], [Unfinished, NotTried], [Upgraded, Unfinished]]);
}

#[test]
fn a_second_run_replaces_the_clone_that_two_interruptions_left() {
    let (mut stage, new) = before_two_hops();
    let first = stage.rehearse(&new, Remove, &[15, 1]);
    assert!(matches!(first.disposal, Disposal::LeftBehind { .. }), "{first:#?}");
    let second = stage.rehearse(&new, Remove, &[]);
    assert_eq!(second.proposal.replaces_clone_on.as_ref(), Some(&first.proposal.route[1]));
    assert_eq!((second.is_success(), results(&second)), (true, vec![Upgraded, Upgraded]));
    stage.assert_nothing_is_left();
}

#[test]
fn a_first_interruption_during_the_removal_does_not_stop_it() {
    let mut stage = Stage::with(&postgresql("15.2", 15));
    let report = stage.rehearse(&postgresql("15.4", 15), Remove, &[14]);
    assert!(report.is_success() && stage.interruptions_delivered() == 1, "{report:#?}");
    stage.assert_nothing_is_left();
}

#[test]
fn a_kept_clone_that_is_already_upgraded_proves_nothing_for_the_next_run() {
    let (mut stage, new) = before_two_hops();
    stage.rehearse(&new, Keep, &[]);
    stage.simulation.cloud().fail_next_upgrade(UpgradeFailure::Precheck("something new".into()));
    let second = stage.rehearse(&new, Remove, &[]);
    assert_eq!(second.proposal.replaces_clone_on.as_deref(), Some("17.6"));
    assert_eq!(results(&second), [Failed, NotTried]);
}

#[test]
fn discarding_a_kept_clone_spares_a_snapshot_that_somebody_took() {
    let (mut stage, new) = before_two_hops();
    let clone = stage.rehearse(&new, Keep, &[]).proposal.clone;
    stage.by_hand(
        "CreateDBClusterSnapshot",
        json!({ "DBClusterIdentifier": clone, "DBClusterSnapshotIdentifier": "mine" }),
    );
    assert_eq!(stage.discard(), Some(Disposal::Removed { kept_snapshots: vec!["mine".into()] }));
    assert_eq!(stage.discard(), None);
}

#[test]
fn a_clone_that_somebody_has_protected_is_reported_and_left_whole() {
    let (mut stage, new) = before_two_hops();
    let clone = stage.rehearse(&new, Keep, &[]).proposal.clone;
    stage.by_hand("ModifyDBCluster", json!({ "DBClusterIdentifier": clone, "DeletionProtection": true }));
    assert!(matches!(stage.discard(), Some(Disposal::LeftBehind { reason }) if reason.contains("DeletionProtection")));
    assert!(stage.writes("DeleteDBInstance").is_empty());
}

#[test]
fn a_blue_green_template_is_rehearsed_in_place() {
    let mut stage = Stage::with(&mysql(MYSQL_2, ""));
    let report = stage.rehearse(&mysql(MYSQL_3, "UpgradeStrategy: BlueGreen, Switchover: Hold,"), Remove, &[]);
    assert!(report.is_success() && report.notes[0].contains("in place"), "{report:#?}");
    assert!(stage.writes("CreateBlueGreenDeployment").is_empty());
}

#[test]
fn lost_answers_and_throttling_change_nothing() {
    let (mut stage, new) = before_two_hops();
    let mut reads = 0;
    stage.simulation.cloud().intercept(move |call, _| {
        reads += 1;
        match (call.is_write(), call.service) {
            (true, _) => Fate::LoseAnswer,
            (_, Service::Rds) if reads % 7 == 0 => Fate::Fail(ApiError::throttled()),
            _ => Fate::Proceed,
        }
    });
    let report = stage.rehearse(&new, Remove, &[]);
    assert_eq!((report.is_success(), results(&report)), (true, vec![Upgraded, Upgraded]), "{report:#?}");
    stage.assert_nothing_is_left();
}

#[test]
fn a_permission_that_the_user_lacks_is_no_verdict_on_the_upgrade() {
    let (mut stage, new) = before_two_hops();
    stage.simulation.cloud().intercept(|call, _| match call.action.as_str() {
        "ModifyDBCluster" => Fate::Fail(ApiError::access_denied("rds:ModifyDBCluster")),
        _ => Fate::Proceed,
    });
    let report = stage.rehearse(&new, Remove, &[]);
    assert!(
        matches!(&report.verdict, Verdict::Inconclusive(why) if why.contains("rds:ModifyDBCluster")),
        "{report:#?}"
    );
    stage.assert_nothing_is_left();
}

#[test]
fn the_network_flags_go_only_to_the_clone_of_a_cluster_without_a_vpc() {
    let flags = ["EnableVPCNetworking", "EnableInternetAccessGateway", "EnableIAMDatabaseAuthentication"];
    for (has_vpc, expected) in [(true, [None; 3]), (false, ["false", "true", "true"].map(Some))] {
        let (mut stage, new) = before_two_hops();
        stage.show(&[
            ("VPCNetworkingEnabled", has_vpc),
            ("InternetAccessGatewayEnabled", !has_vpc),
            ("IAMDatabaseAuthenticationEnabled", true),
        ]);
        assert!(stage.rehearse(&new, Remove, &[]).is_success());
        let restore = &stage.writes("RestoreDBClusterToPointInTime")[0];
        assert_eq!(flags.map(|flag| restore[flag].as_str()), expected);
        assert_eq!(restore["DBSubnetGroupName"].is_string(), has_vpc);
    }
}

#[test]
fn the_clone_of_a_monitored_cluster_is_restored_without_monitoring_and_upgraded_with_its_member() {
    let monitoring = "PerformanceInsightsEnabled: true, MonitoringInterval: 60,
      MonitoringRoleArn: 'arn:aws:iam::123456789012:role/monitoring',";
    let mut stage = Stage::with(&mysql(MYSQL_2, monitoring));
    assert!(stage.rehearse(&mysql(MYSQL_3, monitoring), Remove, &[]).is_success());
    let restore = stage.writes("RestoreDBClusterToPointInTime")[0].to_string();
    assert!(!restore.contains("Insights") && !restore.contains("Monitoring"), "{restore}");
    let cloud = stage.simulation.cloud();
    let calls = Vec::from_iter(cloud.record.database_writes().filter(|call| call.caller == Caller::Client));
    let upgrade = calls.iter().position(|call| call.parameters["EngineVersion"] == MYSQL_3).unwrap();
    assert!(calls[..upgrade].iter().any(|call| call.action == "CreateDBInstance"));
}

#[test]
fn the_clone_is_asked_for_at_once() {
    let mut stage = Stage::with(&mysql(MYSQL_2, ""));
    stage.rehearse(&mysql(MYSQL_3, ""), Remove, &[1]);
    assert_eq!(stage.writes("RestoreDBClusterToPointInTime").len(), 1, "before the interruption, a minute in");
}
