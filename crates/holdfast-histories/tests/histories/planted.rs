//! Each test wraps the real function in a bug, and expects the checker to name the property that it breaks.

use aws_types::SdkConfig;
use holdfast_histories::{Function, History, Property};
use serde_json::Value;

use crate::tampering::{mishearing, with_bodies, with_replies, with_requests};

/// The same seeds pass without a bug, in another test.
const SEEDS: std::ops::Range<u64> = 0..300;

#[track_caller]
fn assert_caught(property: Property, words: &str, bug: impl Fn(&SdkConfig) -> Function) {
    let mut violations = SEEDS.flat_map(|seed| History::play(seed, &bug).violations());
    assert!(violations.any(|it| it.property == property && it.detail.contains(words)), "no {property:?}: {words}");
}

fn with_field(mut reply: Value, name: &str, value: &str) -> Option<Value> {
    reply[name] = value.into();
    Some(reply)
}

fn drop_property(request: &mut Value, name: &str) {
    request["ResourceProperties"].as_object_mut().unwrap().remove(name);
}

#[test]
fn a_skipped_final_snapshot_is_caught() {
    assert_caught(Property::DataIsKept, "without a final snapshot", |config| {
        with_bodies(config, |body| {
            let fields = body.split('&').filter(|field| !field.starts_with("SkipFinalSnapshot="));
            let skip =
                |field: &str| field.starts_with("FinalDBSnapshotIdentifier=").then_some("SkipFinalSnapshot=true");
            Some(fields.map(|field| skip(field).unwrap_or(field)).collect::<Vec<_>>().join("&"))
        })
    });
}

#[test]
fn deleting_by_default_is_caught() {
    assert_caught(Property::DataIsKept, "is gone", |config| {
        with_requests(config, |request| {
            if request["RequestType"] == "Delete" {
                request["ResourceProperties"]["OnDelete"] = "Delete".into();
            }
        })
    });
}

#[test]
fn taking_the_delete_before_a_retry_for_a_cleanup_is_caught() {
    assert_caught(Property::DataIsKept, "on a database that had to be kept", |config| {
        mishearing(
            config,
            "Delete",
            "<StackStatus>UPDATE_IN_PROGRESS",
            "<StackStatus>UPDATE_COMPLETE_CLEANUP_IN_PROGRESS",
        )
    });
}

#[test]
fn overlooking_a_renamed_nested_stack_is_caught() {
    assert_caught(Property::DataIsKept, "in the place of", |config| {
        mishearing(config, "Create", "<ResourceType>AWS::CloudFormation::Stack", "<ResourceType>AWS::SNS::Topic")
    });
}

#[test]
fn failing_on_an_error_that_passes_is_caught() {
    assert_caught(Property::PlansComeTrue, "and answered", |config| {
        mishearing(config, "Update", "<Code>Throttling", "<Code>InvalidParameter")
    });
}

#[test]
fn starting_a_queued_change_is_caught() {
    assert_caught(Property::QueuedChangesWait, "started the queued change", |config| {
        mishearing(config, "Update", "PendingModifiedValues>", "Unread>")
    });
}

#[test]
fn ignoring_the_maintenance_window_is_caught() {
    assert_caught(Property::InterruptionsWait, "interrupts service", |config| {
        with_requests(config, |request| drop_property(request, "Interruptions"))
    });
}

#[test]
fn ignoring_a_reboot_token_is_caught() {
    assert_caught(Property::SuccessIsTrue, "still waits for a reboot", |config| {
        with_requests(config, |request| drop_property(request, "RebootToken"))
    });
}

#[test]
fn success_without_encryption_is_caught() {
    assert_caught(Property::SuccessIsTrue, "is not encrypted", |config| {
        with_requests(config, |request| {
            if request["ResourceProperties"]["UpgradeStrategy"] == "BlueGreen" {
                drop_property(request, "StorageEncrypted");
                drop_property(request, "KmsKeyId");
            }
        })
    });
}

#[test]
fn promoting_a_replica_by_deleting_its_source_is_caught() {
    assert_caught(Property::DataIsKept, "which promotes", |config| {
        mishearing(config, "Delete", "ReadReplicaDBInstanceIdentifiers>", "Unread>")
    });
}

#[test]
fn taking_a_foreign_database_unasked_is_caught() {
    assert_caught(Property::NothingForeignIsWritten, "not its own", |config| {
        with_requests(config, |request| {
            // Every template that names a foreign database by accident has this.
            if request["ResourceProperties"]["OnDelete"] == "Delete" {
                request["ResourceProperties"]["Adopt"] = "true".into();
            }
        })
    });
}

#[test]
fn a_false_assurance_that_nothing_was_changed_is_caught() {
    assert_caught(Property::RefusalsWriteNothing, "said it changed nothing", |config| {
        with_replies(config, |reply| with_field(reply, "Reason", "Nothing was changed."))
    });
}

#[test]
fn a_major_upgrade_without_consent_is_caught() {
    assert_caught(Property::RefusalsWriteNothing, "lacks consent", |config| {
        with_requests(config, |request| {
            if request["ResourceType"] != "Custom::HoldfastRelay" {
                request["ResourceProperties"]["AllowMajorVersionUpgrade"] = "true".into();
            }
        })
    });
}

#[test]
fn a_dropped_reply_is_caught() {
    assert_caught(Property::AnswersComeInTime, "never answered", |config| {
        with_replies(config, |reply| Some(reply).filter(|reply| reply["Status"] == "SUCCESS"))
    });
}

#[test]
fn success_before_the_upgrade_is_caught() {
    assert_caught(Property::SuccessIsTrue, " runs ", |config| {
        with_requests(config, |request| {
            if let Some(old) = request["OldResourceProperties"].get("EngineVersion").cloned() {
                request["ResourceProperties"]["EngineVersion"] = old;
            }
        })
    });
}

#[test]
fn a_failed_rollback_is_caught() {
    assert_caught(Property::RollbacksSucceed, "UPDATE_ROLLBACK_FAILED", |config| {
        with_replies(config, |reply| {
            let is_after_an_upgrade = reply["Reason"].as_str().is_some_and(|it| it.contains("ahead of the template"));
            if is_after_an_upgrade { with_field(reply, "Status", "FAILED") } else { Some(reply) }
        })
    });
}

#[test]
fn a_password_in_the_log_is_caught() {
    assert_caught(Property::SecretsStayHidden, "a password shows in the log", |config| {
        with_requests(config, |request| tracing::info!(target: "holdfast", "{}", request["ResourceProperties"]))
    });
}

#[test]
fn a_response_url_in_an_execution_is_caught() {
    assert_caught(Property::SecretsStayHidden, "a signature shows in the execution", |config| {
        with_requests(config, |request| {
            request["PhysicalResourceId"] = request["ResponseURL"].clone();
        })
    });
}

#[test]
fn a_retained_database_that_nobody_mentions_is_caught() {
    assert_caught(Property::LeftoversAreReported, "does not say that it kept", |config| {
        with_replies(config, |reply| with_field(reply, "Reason", "Done."))
    });
}

#[test]
fn a_stored_secret_that_is_never_deleted_is_caught() {
    assert_caught(Property::LeftoversAreReported, "outlives its request", |config| {
        with_bodies(config, |body| (!body.contains("ForceDeleteWithoutRecovery")).then(|| body.to_owned()))
    });
}

#[test]
fn a_change_that_the_plan_did_not_show_is_caught() {
    assert_caught(Property::PlansComeTrue, "and called", |config| {
        with_requests(config, |request| {
            if request["RequestType"] == "Update" && request["ResourceType"] == "Custom::RdsCluster" {
                request["ResourceProperties"]["PreferredBackupWindow"] = "01:00-02:00".into();
            }
        })
    });
}

#[test]
fn a_call_that_the_role_does_not_allow_is_caught() {
    assert_caught(Property::TheRoleSuffices, "rds:DeleteDBClusterSnapshot", |config| {
        with_bodies(config, |body| Some(body.replace("=CreateDBClusterSnapshot", "=DeleteDBClusterSnapshot")))
    });
}
