//! Domains, against what OpenSearch Service was found to do.

use std::time::Duration;

use holdfast_sim::{
    DomainPhase, DroppedUpgrade, Durations, Fate, PassingError, Service, Settings, Simulation, StackStatus,
};
use serde_json::{Value, json};

use crate::shop::deployment;

const REASON: &str = "The subnets have too few free addresses.";

/// The stack `shop`, whose one resource is the domain `search`.
struct Search(Simulation);

/// How a deployment went.
#[derive(Debug)]
struct Outcome {
    status: StackStatus,
    /// The replies to its requests, that of a rollback included.
    replies: Vec<String>,
    took: Duration,
    /// The writes to the domain that AWS accepted.
    writes: Vec<String>,
}

impl Search {
    fn absent() -> Self {
        Self(holdfast::simulation::with_provider(Settings { stale_reads: true, ..Settings::default() }))
    }

    #[track_caller]
    fn with(properties: Value) -> Self {
        let mut search = Self::absent();
        search.deploy(properties).succeeded();
        search
    }

    fn deploy(&mut self, edits: Value) -> Outcome {
        let mut properties = json!({
            "ServiceToken": {"Fn::ImportValue": "HoldfastServiceToken"},
            "DomainName": "search", "EngineVersion": "OpenSearch_2.17",
        });
        properties.as_object_mut().unwrap().extend(edits.as_object().unwrap().clone());
        let template = json!({"Resources": {"Search": {"Type": "Custom::OpenSearchDomain", "Properties": properties}}});
        self.watch(|simulation| simulation.deploy(deployment(&template.to_string())).unwrap())
    }

    fn delete(&mut self) -> Outcome {
        self.watch(|simulation| simulation.delete("shop").unwrap())
    }

    fn watch(&mut self, operation: impl FnOnce(&mut Simulation) -> StackStatus) -> Outcome {
        self.0.wait(Duration::from_mins(3));
        let began = self.0.cloud().elapsed();
        let status = operation(&mut self.0);
        let cloud = self.0.cloud();
        let requests = cloud.record.requests.iter().filter(|request| request.at >= began);
        let accepted = cloud.record.calls.iter().filter(|it| it.error.is_none()).map(|it| &it.call);
        let writes = accepted.filter(|call| call.at > began && call.service == Service::OpenSearch && call.is_write());
        Outcome {
            status,
            replies: requests.flat_map(|request| request.replies.first()).map(|reply| reply.body.clone()).collect(),
            took: cloud.elapsed() - began,
            writes: writes.map(|call| call.action.clone()).collect(),
        }
    }

    fn phase(&self) -> Option<DomainPhase> {
        self.0.cloud().account.domains.get("search").map(|domain| domain.phase)
    }

    fn setting(&self, pointer: &str) -> Value {
        self.0.cloud().account.domains["search"].options.pointer(pointer).cloned().unwrap_or_default()
    }

    fn reject_next_change(&self) {
        let script = &mut self.0.cloud().script;
        script.domains.rejections_block = true;
        script.rejected_domain_changes.push_back(REASON.into());
    }

    /// Somebody else makes a change that fails validation, and leaves it at that.
    fn block(&mut self) {
        self.reject_next_change();
        let change = json!({"DomainName": "search", "ClusterConfig": {"InstanceCount": 40}});
        self.0.cloud().call(Service::OpenSearch, "UpdateDomainConfig", change).unwrap();
        self.0.settle();
    }

    /// Of every `period` reads of OpenSearch Service, the first is two minutes stale.
    fn read_stale(&self, period: u32) {
        let mut reads = 0;
        self.0.cloud().intercept(move |call, _| {
            reads += u32::from(call.service == Service::OpenSearch);
            let is_stale = call.service == Service::OpenSearch && reads % period == 0;
            if is_stale { Fate::Stale(Duration::from_mins(2)) } else { Fate::Proceed }
        });
    }
}

impl Outcome {
    #[track_caller]
    fn succeeded(self) -> Self {
        assert!(self.status.is_success(), "{self:#?}");
        self
    }

    /// The first request failed with these words, and the stack rolled back.
    #[track_caller]
    fn failed(self, words: &str) -> Self {
        assert!(
            [StackStatus::RollbackComplete, StackStatus::UpdateRollbackComplete].contains(&self.status),
            "{self:#?}"
        );
        assert!(self.replies[0].contains(words), "{self:#?}");
        self
    }

    #[track_caller]
    fn within_minutes(self, minutes: u64) -> Self {
        assert!(self.took < Duration::from_mins(minutes), "{self:#?}");
        self
    }

    #[track_caller]
    fn wrote(self, writes: &[&str]) -> Self {
        assert_eq!(self.writes, writes, "{self:#?}");
        self
    }
}

fn volume(size: u32) -> Value {
    json!({"EBSOptions": {"EBSEnabled": true, "VolumeSize": size}})
}

fn upgrade() -> Value {
    json!({"EngineVersion": "OpenSearch_2.19"})
}

#[test]
fn a_creation_that_fails_validation_says_why_and_is_removed() {
    for is_terse in [false, true] {
        let mut search = Search::absent();
        search.0.cloud().script.domains.rejected_creations.push_back(REASON.into());
        search.0.cloud().script.domains.rejections_are_terse = is_terse;
        search.deploy(json!({})).failed(REASON).within_minutes(10).wrote(&["CreateDomain", "DeleteDomain"]);
        assert_eq!(search.phase(), None);
    }
}

#[test]
fn a_kept_domain_whose_creation_failed_is_refused_with_the_way_out() {
    let mut search = Search::absent();
    search.0.cloud().script.domains.rejected_creations.push_back(REASON.into());
    search.deploy(json!({"OnDelete": "Retain"})).failed(REASON);
    search.delete().succeeded();
    search.deploy(json!({"Adopt": true})).failed("never became active").within_minutes(5).wrote(&[]);
}

#[test]
fn a_rejected_change_fails_at_once_and_the_rollback_frees_the_domain() {
    let mut search = Search::with(volume(20));
    search.reject_next_change();
    let outcome = search.deploy(volume(99)).failed(REASON).within_minutes(5);
    outcome.wrote(&["UpdateDomainConfig", "CancelDomainConfigChange"]);
    assert_eq!(search.phase(), Some(DomainPhase::Active));
    search.deploy(volume(30)).succeeded().wrote(&["UpdateDomainConfig"]);
}

#[test]
fn a_rejected_change_of_somebody_else_is_cancelled_only_when_it_is_in_the_way() {
    let mut search = Search::with(json!({}));
    search.block();
    search.deploy(json!({"Tags": [{"Key": "team", "Value": "shop"}]})).succeeded().wrote(&["AddTags"]);
    search.deploy(json!({})).succeeded().wrote(&["RemoveTags"]);
    search.deploy(volume(30)).succeeded().wrote(&["CancelDomainConfigChange", "UpdateDomainConfig"]);
    search.block();
    search.deploy(upgrade()).succeeded().wrote(&["CancelDomainConfigChange", "UpgradeDomain", "UpgradeDomain"]);
}

#[test]
fn an_upgrade_that_is_dropped_in_silence_fails_within_twenty_minutes() {
    for dropped in [DroppedUpgrade::Unlisted, DroppedUpgrade::ListedAsRunning] {
        let mut search = Search::with(json!({}));
        search.0.cloud().script.domains.dropped_upgrades.push_back(dropped);
        let outcome = search.deploy(upgrade()).failed("is on OpenSearch_2.17").within_minutes(20);
        outcome.wrote(&["UpgradeDomain", "UpgradeDomain"]);
    }
}

#[test]
fn identity_center_is_turned_on_after_the_creation() {
    let options = json!({"EnabledAPIAccess": true, "IdentityCenterInstanceARN": "arn:aws:sso:::instance/one"});
    let mut search = Search::absent();
    let outcome = search.deploy(json!({"IdentityCenterOptions": options})).succeeded();
    assert!(outcome.replies[0].contains("application/simulated"), "{outcome:#?}");
    outcome.wrote(&["CreateDomain", "UpdateDomainConfig"]);
}

#[test]
fn an_error_that_passes_is_waited_out_and_one_that_lasts_is_quoted() {
    for error in PassingError::ALL {
        let mut search = Search::absent();
        search.0.cloud().script.domains.refuse(error, Duration::from_mins(4));
        search.deploy(json!({})).succeeded().wrote(&["CreateDomain"]);
        search.0.cloud().script.domains.refuse(error, Duration::from_mins(4));
        search.deploy(volume(30)).succeeded().wrote(&["UpdateDomainConfig"]);
    }
    let mut search = Search::with(json!({}));
    search.0.cloud().script.domains.refuse(PassingError::RoleNotPropagated, Duration::from_hours(9));
    search.deploy(volume(30)).failed("has not propagated").within_minutes(15).wrote(&[]);
}

#[test]
fn a_new_tag_may_take_minutes_to_authorise() {
    let mut search = Search::absent();
    search.0.cloud().script.domains.tag_lag = Duration::from_mins(8);
    search
        .0
        .cloud()
        .call(Service::OpenSearch, "CreateDomain", json!({"DomainName": "search", "EngineVersion": "OpenSearch_2.17"}))
        .unwrap();
    search.0.settle();
    search.deploy(json!({"Adopt": true})).succeeded();
    search.deploy(upgrade()).succeeded();
    assert!(search.0.cloud().role.denials().iter().any(|denial| denial.starts_with("es:UpgradeDomain")));
}

#[test]
fn reads_that_are_two_minutes_stale_fail_nothing_and_repeat_nothing() {
    // Work that ends within the two minutes leaves AWS no reason to refuse a repeat.
    for durations in [Durations::default(), Durations::all(Duration::from_secs(20))] {
        for period in [1, 2, 3, 5] {
            let mut search = Search::absent();
            search.0.cloud().settings.durations = durations;
            search.read_stale(period);
            let on = |version: &str, size| {
                let mut properties =
                    json!({"EngineVersion": version, "AllowMajorVersionUpgrade": true, "OnDelete": "Delete"});
                properties["EBSOptions"] = volume(size)["EBSOptions"].take();
                properties
            };
            search.deploy(on("OpenSearch_1.3", 20)).succeeded().wrote(&["CreateDomain"]);
            search.reject_next_change();
            let rejected = search.deploy(on("OpenSearch_1.3", 99)).failed(REASON);
            assert_eq!(rejected.writes.iter().filter(|it| *it == "UpdateDomainConfig").count(), 1, "{rejected:#?}");
            let mut upgraded = search.deploy(on("OpenSearch_3.1", 30)).succeeded();
            upgraded.writes.retain(|write| write != "CancelDomainConfigChange");
            upgraded.wrote(&["UpgradeDomain", "UpgradeDomain", "UpgradeDomain", "UpgradeDomain", "UpdateDomainConfig"]);
            assert_eq!(
                (search.phase(), search.setting("/EBSOptions/VolumeSize")),
                (Some(DomainPhase::Active), 30.into())
            );
            search.delete().succeeded().wrote(&["DeleteDomain"]);
            assert_eq!(search.phase(), None);
        }
    }
}

#[test]
fn a_new_password_is_not_reported_as_set_before_its_change_shows() {
    let secured = |password: &str| {
        json!({
            "EncryptionAtRestOptions": {"Enabled": true}, "NodeToNodeEncryptionOptions": {"Enabled": true},
            "DomainEndpointOptions": {"EnforceHTTPS": true},
            "AdvancedSecurityOptions": {"Enabled": true, "MasterUserOptions": {"MasterUserName": "app", "MasterUserPassword": password}},
        })
    };
    let mut search = Search::with(secured("First-password-1"));
    search.read_stale(1);
    search.deploy(secured("Second-password-2")).succeeded().wrote(&["UpdateDomainConfig"]);
    assert_eq!(search.setting("/AdvancedSecurityOptions/MasterUserOptions/MasterUserPassword"), "Second-password-2");
}

#[test]
fn cold_storage_that_is_off_is_not_sent_to_a_version_without_it() {
    let nodes = |count: u32| {
        let nodes = json!({"InstanceCount": count, "ColdStorageOptions": {"Enabled": false}});
        json!({"EngineVersion": "Elasticsearch_6.8", "ClusterConfig": nodes})
    };
    let mut search = Search::with(nodes(1));
    search.deploy(nodes(2)).succeeded();
    assert_eq!(search.setting("/ClusterConfig/InstanceCount"), 2);
}

#[test]
fn a_volume_gets_only_the_performance_settings_of_its_type() {
    let of_type = |name: &str, iops: u32| json!({"EBSOptions": {"EBSEnabled": true, "VolumeType": name, "Iops": iops, "Throughput": 250}});
    let mut search = Search::with(of_type("gp2", 0));
    search.deploy(of_type("gp2", 4000)).succeeded().wrote(&[]);
    search.deploy(of_type("gp3", 4000)).succeeded();
    assert_eq!(search.setting("/EBSOptions/Throughput"), 250);
    search.deploy(of_type("io1", 4000)).succeeded().wrote(&["UpdateDomainConfig"]);
    assert_eq!(search.setting("/EBSOptions/Iops"), 4000);
    search.deploy(of_type("gp2", 4000)).succeeded().wrote(&["UpdateDomainConfig"]);
}

#[test]
fn the_off_peak_window_stays_on() {
    let window = |is_on: bool| json!({"OffPeakWindowOptions": {"Enabled": is_on}});
    let mut search = Search::absent();
    let created = search.deploy(window(false)).succeeded().wrote(&["CreateDomain"]);
    assert!(created.replies[0].contains("OffPeakWindowOptions.Enabled"), "{created:#?}");
    search.deploy(window(true)).succeeded().wrote(&[]);
    search.deploy(window(false)).failed("OffPeakWindowOptions.Enabled cannot change").wrote(&[]);
}

#[test]
fn nodes_that_are_off_need_no_type_or_count() {
    let nodes = |is_on: bool| {
        let config = json!({"Enabled": is_on, "Type": "m6g.large.search", "Count": 2});
        json!({"ClusterConfig": {
            "DedicatedMasterEnabled": is_on, "DedicatedMasterCount": 3,
            "ZoneAwarenessEnabled": is_on, "ZoneAwarenessConfig": {"AvailabilityZoneCount": 2},
            "NodeOptions": [{"NodeType": "coordinator", "NodeConfig": config}],
        }})
    };
    let mut search = Search::absent();
    search.deploy(nodes(false)).succeeded().wrote(&["CreateDomain"]);
    let sent = search.0.cloud().record.database_writes().next().unwrap().parameters["ClusterConfig"].clone();
    let coordinators = json!([{"NodeType": "coordinator", "NodeConfig": {"Enabled": false}}]);
    assert_eq!(
        sent,
        json!({"DedicatedMasterEnabled": false, "ZoneAwarenessEnabled": false, "NodeOptions": coordinators})
    );
    for is_on in [true, false] {
        search.deploy(nodes(is_on)).succeeded().wrote(&["UpdateDomainConfig"]);
    }
}
