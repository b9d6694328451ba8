//! Errors that pass, errors that last, and reads that lag.

use std::time::Duration;

use holdfast_sim::{ApiError, Durations, Fate, Service};
use serde_json::json;

use super::{Orders, ROLE, members};

impl Orders {
    /// Answers `action` with `error`, for so long after it is first made.
    fn rejecting(self, action: &'static str, error: ApiError, lasting: Duration) -> Self {
        let mut first = None;
        self.simulation.cloud().intercept(move |call, _| {
            let is_rejected = call.action == action && call.at < *first.get_or_insert(call.at) + lasting;
            if is_rejected { Fate::Fail(error.clone()) } else { Fate::Proceed }
        });
        self
    }
}

#[test]
fn a_state_that_never_passes_fails_within_minutes_in_the_words_of_aws() {
    let error = ApiError::new("InvalidDBClusterStateFault", "The cluster has an active zero-ETL integration.");
    let mut orders = Orders::with(json!({})).rejecting("ModifyDBCluster", error, Duration::from_hours(9));
    orders.deploy(json!({"BackupRetentionPeriod": 9})).failed("zero-ETL").within(12);
}

#[test]
fn a_role_that_iam_does_not_show_yet_is_waited_for() {
    let error =
        ApiError::new("InvalidParameterValue", "IAM role ARN value is invalid or does not include the required");
    let mut orders = Orders::with(json!({})).rejecting("ModifyDBCluster", error, Duration::from_mins(4));
    orders.deploy(json!({"MonitoringInterval": 60, "MonitoringRoleArn": ROLE})).succeeded();
}

#[test]
fn reads_that_are_two_minutes_stale_fail_nothing_and_repeat_no_restart() {
    for is_stale in [|_: &str| true, |action: &str| action == "DescribeDBClusters"] {
        let mut orders = Orders::undeployed();
        orders.simulation.cloud().intercept(move |call, _| match call.service {
            Service::Rds if is_stale(&call.action) => Fate::Stale(Duration::from_mins(2)),
            _ => Fate::Proceed,
        });
        orders.deploy(json!({})).succeeded();
        let group = json!({"DBClusterParameterGroupName": "tuned", "DBParameterGroupFamily": "aurora-postgresql15", "Description": "-"});
        orders.meddle("CreateDBClusterParameterGroup", group);
        let regrouped = orders.deploy(json!({"DBClusterParameterGroupName": "tuned"}));
        assert_eq!((regrouped.succeeded().count("RebootDBInstance"), regrouped.count("FailoverDBCluster")), (2, 1));
        assert_eq!(orders.deploy(json!({"EngineVersion": "15.10"})).succeeded().count("ModifyDBCluster"), 1);
        assert_eq!(orders.delete().succeeded().count("DeleteDBCluster"), 1);
    }
}

#[test]
fn an_event_about_the_operating_system_does_not_fail_an_upgrade() {
    let mut orders = Orders::with(json!({}));
    orders.simulation.cloud().after(Duration::from_mins(1), |cloud| {
        cloud.report_cluster_event("orders", "Aurora was unable to upgrade the DB cluster operating system.");
    });
    orders.deploy(json!({"EngineVersion": "15.10"})).succeeded();
}

#[test]
fn a_resize_that_fails_is_not_repeated_and_says_why() {
    let mut orders = Orders::with(json!({}));
    orders.simulation.cloud().account.rds.sold_out.insert("db.r6g.xlarge".into());
    let outcome = orders.deploy(json!({"Instances": members("ab", json!({"DBInstanceClass": "db.r6g.xlarge"}))}));
    assert_eq!((outcome.failed("insufficient instance capacity").writes.len(), orders.outages()), (1, 0));
}

#[test]
fn a_role_that_rds_cannot_use_fails_the_deployment_and_is_taken_off_again() {
    let mut orders = Orders::with(json!({"AssociatedRoles": []}));
    orders.simulation.cloud().account.rds.unusable_roles.insert(ROLE.into());
    orders.deploy(json!({"AssociatedRoles": [{"RoleArn": ROLE}]})).failed("INVALID");
    assert_eq!(orders.cluster().fields["AssociatedRoles"], json!([]));
}

#[test]
fn a_delete_that_meets_a_quota_leaves_every_member() {
    for words in ["manual snapshots", "automated backups"] {
        let mut orders = Orders::with(json!({}));
        {
            let quotas = &mut orders.simulation.cloud().account.rds.quotas;
            *(if words == "manual snapshots" { &mut quotas.manual_snapshots } else { &mut quotas.retained_backups }) =
                0;
        }
        assert_eq!(orders.delete().failed(words).writes, []);
    }
}

#[test]
fn a_replica_cluster_is_promoted_so_that_it_can_be_deleted() {
    let mut orders =
        Orders::with(json!({"ReplicationSourceIdentifier": "arn:aws:rds:eu-west-1:123456789012:cluster:far"}));
    orders.deploy(json!({"Instances": []})).refused("replica");
    orders.delete().went_smoothly();
    assert_eq!(orders.simulation.cloud().account.rds.clusters().count(), 0);
}

#[test]
fn a_rollback_does_not_say_that_a_cluster_stays_on_a_version_while_it_upgrades() {
    let mut orders = Orders::with(
        json!({"EngineVersion": "11.9", "Instances": members("a", json!({"DBInstanceClass": "db.r5.large"}))}),
    );
    orders.simulation.cloud().account.rds.without_major_upgrades.insert("11.9".to_owned());
    orders.simulation.cloud().settings.durations = Durations::default().with_upgrades_of(Duration::from_mins(40));
    let outcome = orders.deploy(json!({"EngineVersion": "16.10", "AllowMajorVersionUpgrade": true}));
    let notes = outcome.failed("Time ran out").notes();
    assert!(notes.contains("orders is upgrading") && !notes.contains("stays on"), "{notes}");
}
