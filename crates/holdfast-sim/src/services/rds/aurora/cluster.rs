//! A cluster, and how to find one.

use std::time::SystemTime;

use crate::api::{ApiError, Tags, arn};
use crate::cloud::{Cloud, Data};
use crate::services::rds::database::{Database, Resource, Serial};
use crate::services::rds::describe_instances::ENDPOINT_SUFFIX;
use crate::services::rds::errors::{cluster_state, not_found};
use crate::services::rds::fields::Fields;
use crate::services::rds::properties::PROPERTIES;
use crate::services::rds::{Instance, Rds, Status, Version};
use crate::settings::{ACCOUNT_ID, REGION};

const EVENT_SOURCE: &str = "db-cluster";

/// While Performance Insights is on for a cluster, its members show these fields of the cluster in place of their own.
const INSIGHTS: [&str; 3] =
    ["PerformanceInsightsEnabled", "PerformanceInsightsKMSKeyId", "PerformanceInsightsRetentionPeriod"];

/// An Aurora cluster.
#[derive(Clone, Debug)]
pub struct Cluster {
    pub id: String,
    /// Stays with the cluster through a rename.
    pub resource_id: String,
    pub data: Data,
    pub version: Version,
    pub status: Status,
    pub parameter_group: String,
    pub tags: Tags,
    /// `None` while RDS manages it.
    pub password: Option<String>,
    /// The remaining fields, named as `DescribeDBClusters` shows them.
    pub fields: Fields,
    pub created: SystemTime,
    /// The account that owns the cluster, if that is another one which shares it with this account.
    pub shared_by: Option<String>,
    pub(super) serial: Serial,
    pub(super) writer: Option<Serial>,
    /// Shown as `PendingModifiedValues`.
    pub(super) pending: Fields,
    /// Changes that are queued for the maintenance window. The simulator has no such window, so only a later call with
    /// `ApplyImmediately` applies them.
    pub(super) deferred: Fields,
    /// A change was accepted, whether or not the status shows it yet.
    pub(super) changing: bool,
}

impl Cluster {
    /// Its ARN, which changes when it is renamed.
    pub fn arn(&self) -> String {
        arn::in_account(self.shared_by.as_deref().unwrap_or(ACCOUNT_ID), "rds", format_args!("cluster:{}", self.id))
    }

    /// The ARN of the key that encrypts it.
    pub fn key(&self) -> Option<&str> {
        self.fields.get("KmsKeyId")?.as_str()
    }

    /// Whether it is available, with no change on its way.
    pub fn is_idle(&self) -> bool {
        [Status::AVAILABLE, Status::STORAGE_OPTIMIZATION].contains(&self.status) && !self.changing
    }

    pub(super) fn endpoint(&self, kind: &str) -> String {
        format!("{}.{kind}-{ENDPOINT_SUFFIX}.{REGION}.rds.amazonaws.com", self.id)
    }

    pub(super) fn is_replica(&self) -> bool {
        !self.field("ReplicationSourceIdentifier").is_null()
    }

    pub(super) fn idle(&self) -> Result<&Self, ApiError> {
        if !self.is_idle() {
            return Err(cluster_state(format!("DB cluster {} isn't available for this operation.", self.id)));
        }
        Ok(self)
    }
}

impl Resource for Cluster {
    fn serial(&self) -> Serial {
        self.serial
    }

    fn id(&self) -> &str {
        &self.id
    }

    fn rename(&mut self, id: String) {
        self.id = id;
    }

    fn status_mut(&mut self) -> &mut Status {
        &mut self.status
    }

    fn set_changing(&mut self, changing: bool) {
        self.changing = changing;
        if !changing {
            self.pending.clear();
        }
    }

    fn event_source(&self) -> &'static str {
        EVENT_SOURCE
    }
}

impl Database for Cluster {
    fn arn(&self) -> String {
        Self::arn(self)
    }

    fn resource_id(&self) -> &str {
        &self.resource_id
    }

    fn is_named(&self, name: &str) -> bool {
        self.id.eq_ignore_ascii_case(name) || self.resource_id == name || arn::is_arn(name) && self.arn() == name
    }

    fn check_idle(&self) -> Result<(), ApiError> {
        self.idle().map(drop)
    }

    fn version(&self) -> &Version {
        &self.version
    }

    fn tags(&self) -> &Tags {
        &self.tags
    }

    fn fields(&self) -> &Fields {
        &self.fields
    }

    fn fields_mut(&mut self) -> &mut Fields {
        &mut self.fields
    }

    fn pending_mut(&mut self) -> &mut Fields {
        &mut self.pending
    }

    fn password_mut(&mut self) -> &mut Option<String> {
        &mut self.password
    }

    fn writer(&self) -> Option<Serial> {
        self.writer
    }

    fn cluster_group(&self) -> Option<&str> {
        Some(&self.parameter_group)
    }

    fn set_version(&mut self, version: Version, cluster_group: Option<String>) {
        self.version = version;
        if let Some(group) = cluster_group {
            self.parameter_group = group;
        }
    }

    fn shown_by_instances(&self, _: &Rds) -> Fields {
        let shared = PROPERTIES.iter().filter(|property| property.shown_by_members).map(|property| property.field);
        let insights = INSIGHTS.into_iter().filter(|_| self.field("PerformanceInsightsEnabled") == "true");
        let mut shown: Fields =
            shared.chain(insights).map(|name| (name.to_owned(), self.field(name).clone())).collect();
        shown.insert("DBClusterIdentifier".to_owned(), self.id.as_str().into());
        shown
    }

    fn noun(&self) -> &'static str {
        "cluster"
    }

    fn is_saved_before_a_major_upgrade(&self) -> bool {
        true
    }
}

impl Rds {
    /// Oldest first.
    pub fn clusters(&self) -> impl Iterator<Item = &Cluster> {
        self.clusters.values()
    }

    /// Finds a cluster by its identifier in any case, its ARN or its resource id.
    pub fn cluster(&self, name: &str) -> Option<&Cluster> {
        self.clusters().find(|cluster| cluster.is_named(name))
    }

    /// Lets a test make a change that no call can make, such as a terminal status.
    pub fn cluster_mut(&mut self, name: &str) -> Option<&mut Cluster> {
        self.clusters.values_mut().find(|cluster| cluster.is_named(name))
    }

    /// A cluster's instances, oldest first.
    pub fn members<'a>(&'a self, cluster: &Cluster) -> impl Iterator<Item = &'a Instance> + use<'a> {
        self.instances_of(cluster.serial)
    }

    /// The member that takes writes.
    pub fn writer(&self, cluster: &Cluster) -> Option<&Instance> {
        self.members.get(&cluster.writer?)
    }

    /// It always exists, because a cluster outlives its members.
    pub(super) fn cluster_of(&self, member: &Instance) -> &Cluster {
        &self.clusters[&member.database]
    }

    pub(crate) fn find_cluster(&self, name: &str) -> Result<&Cluster, ApiError> {
        self.cluster(name).ok_or_else(|| not_found("DBClusterNotFoundFault", "DBCluster", name))
    }
}

impl Cloud {
    /// Adds an event that no call causes, such as a failed patch of the hosts, to the cluster of this name.
    pub fn report_cluster_event(&mut self, cluster: &str, message: &str) {
        self.add_event(EVENT_SOURCE, cluster.to_owned(), message);
    }

    /// Does nothing if the cluster has been deleted meanwhile.
    pub(super) fn edit_cluster(&mut self, serial: Serial, edit: impl FnOnce(&mut Cluster)) {
        self.account.rds.clusters.get_mut(&serial).map(edit);
    }
}
