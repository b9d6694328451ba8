//! The stack `shop` with its cluster or instance `orders`, and rehearsals run against it.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::time::Duration;

use aws_smithy_async::rt::sleep::AsyncSleep;
use futures_util::{StreamExt, stream};
use holdfast_aws::Aws;
use holdfast_commands::rehearse::{self, Afterwards, Disposal, Error, Rehearsal, Report, Target};
use holdfast_sim::{Caller, Deployment, Service, Settings, Simulation, StackStatus};
use holdfast_template::Template;
use serde_json::Value;

pub(super) const MYSQL_2: &str = "5.7.mysql_aurora.2.12.5";
pub(super) const MYSQL_3: &str = "8.0.mysql_aurora.3.10.0";

/// With groups for PostgreSQL 15 and 17. The cluster uses those of `family`.
pub(super) fn postgresql(version: &str, family: u32) -> String {
    let groups = [15, 17].map(|major| {
        let rest = format!("Description: d, Family: aurora-postgresql{major}");
        format!(
            "  Cluster{major}:
    Type: AWS::RDS::DBClusterParameterGroup
    Properties: {{ DBClusterParameterGroupName: cluster{major}, {rest} }}
  Member{major}:
    Type: AWS::RDS::DBParameterGroup
    Properties: {{ DBParameterGroupName: member{major}, {rest} }}\n"
        )
    });
    format!(
        "Resources:
{}  Database:
    Type: Custom::RdsCluster
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      DBClusterIdentifier: orders
      Engine: aurora-postgresql
      EngineVersion: '{version}'
      AllowMajorVersionUpgrade: true
      DBClusterParameterGroupName: !Ref Cluster{family}
      MasterUsername: postgres
      ManageMasterUserPassword: true
      DeletionProtection: true
      DBSubnetGroupName: private
      VpcSecurityGroupIds: [sg-1, sg-2]
      Port: 6543
      Instances:
        - {{ Name: a, DBInstanceClass: db.r6g.xlarge, DBParameterGroupName: !Ref Member{family} }}
        - {{ Name: b, DBInstanceClass: db.r6g.large, DBParameterGroupName: !Ref Member{family} }}
",
        groups.concat()
    )
}

/// `more` holds further properties, each followed by a comma.
pub(super) fn mysql(version: &str, more: &str) -> String {
    format!(
        "Resources:
  Database:
    Type: Custom::RdsCluster
    Properties: {{ ServiceToken: !ImportValue HoldfastServiceToken, DBClusterIdentifier: orders, {more}
      Engine: aurora-mysql, EngineVersion: {version}, AllowMajorVersionUpgrade: true,
      MasterUsername: admin, ManageMasterUserPassword: true, Instances: [{{ Name: a, DBInstanceClass: db.r6g.large }}] }}
"
    )
}

pub(super) struct Stage {
    pub simulation: Simulation,
    pub logical_id: Option<&'static str>,
    pub parameters: BTreeMap<String, String>,
    aws: Aws,
    delivered: Cell<usize>,
}

impl Stage {
    pub(super) fn with(template: &str) -> Self {
        let mut simulation = holdfast::simulation::with_provider(Settings::default());
        simulation.cloud().account.rds.without_major_upgrades.insert("15.2".to_owned());
        let status = simulation.deploy(Deployment::new("shop", Template::parse(template).unwrap()));
        assert_eq!(status, Ok(StackStatus::CreateComplete));
        simulation.settle();
        let aws = Aws::new(simulation.sdk_config());
        Self { simulation, logical_id: None, parameters: BTreeMap::new(), aws, delivered: Cell::new(0) }
    }

    pub(super) fn prepare(&mut self, template: &str) -> Result<Rehearsal, Error> {
        let (target, template) = (self.target(), Template::parse(template).unwrap());
        let writes = self.simulation.cloud().record.database_writes().count();
        let prepared = self.simulation.run(rehearse::prepare(&self.aws, target, &template, &self.parameters));
        assert_eq!(self.simulation.cloud().record.database_writes().count(), writes, "preparing only reads");
        prepared
    }

    /// Each interruption comes so many minutes after the one before.
    pub(super) fn rehearse(&mut self, template: &str, afterwards: Afterwards, interruptions: &[u64]) -> Report {
        let rehearsal = self.prepare(template).unwrap();
        let (before, timer) = (self.source(), self.aws.config().sleep_impl().unwrap());
        let interruptions = stream::iter(interruptions)
            .then(|minutes| timer.sleep(Duration::from_mins(*minutes)))
            .inspect(|()| self.delivered.set(self.delivered.get() + 1));
        let report = self.simulation.run(rehearsal.run(&self.aws, afterwards, interruptions, drop));
        assert_eq!(self.source(), before);
        self.assert_every_write_named(&report.proposal.clone);
        report
    }

    pub(super) fn discard(&mut self) -> Option<Disposal> {
        let (target, before) = (self.target(), self.source());
        let leftover = self.simulation.run(rehearse::find_leftover(&self.aws, target)).unwrap()?;
        let disposal = self.simulation.run(leftover.remove(&self.aws, stream::empty(), drop));
        assert_eq!(self.source(), before);
        Some(disposal)
    }

    pub(super) fn interruptions_delivered(&self) -> usize {
        self.delivered.get()
    }

    pub(super) fn by_hand(&mut self, action: &str, parameters: Value) {
        self.simulation.cloud().call(Service::Rds, action, parameters).unwrap();
        self.simulation.settle();
    }

    /// Sets flags that AWS shows for the source.
    pub(super) fn show(&mut self, flags: &[(&str, bool)]) {
        let fields = flags.iter().map(|(field, is_on)| ((*field).to_owned(), is_on.to_string().into()));
        self.simulation.cloud().account.rds.cluster_mut("orders").unwrap().fields.extend(fields);
    }

    /// The parameters of the rehearsals' calls of one action.
    pub(super) fn writes(&self, action: &str) -> Vec<Value> {
        let cloud = self.simulation.cloud();
        let calls =
            cloud.record.database_writes().filter(|call| call.caller == Caller::Client && call.action == action);
        calls.map(|call| call.parameters.clone()).collect()
    }

    pub(super) fn assert_nothing_is_left(&self) {
        let rds = &self.simulation.cloud().account.rds;
        assert!(rds.clusters().all(|cluster| cluster.id == "orders"));
        assert!(rds.instances().chain(rds.standalones().map(|it| &it.instance)).all(|it| it.id.starts_with("orders")));
        assert_eq!(rds.snapshots().count() + rds.instance_snapshots().count(), 0);
    }

    fn target(&self) -> Target<'static> {
        Target { stack: "shop", logical_id: self.logical_id }
    }

    /// All that AWS holds of the source.
    fn source(&self) -> String {
        let rds = &self.simulation.cloud().account.rds;
        if let Some(instance) = rds.standalone("orders") {
            return format!("{instance:?} {:?}", Vec::from_iter(rds.replicas(instance)));
        }
        let cluster = rds.cluster("orders").unwrap();
        format!("{cluster:?} {:?}", Vec::from_iter(rds.members(cluster)))
    }

    /// Also the writes that AWS rejected.
    fn assert_every_write_named(&self, clone: &str) {
        let cloud = self.simulation.cloud();
        let calls = cloud.record.calls.iter().map(|served| &served.call);
        for call in calls.filter(|call| call.caller == Caller::Client && call.is_write()) {
            let keys = [
                "DBClusterIdentifier",
                "DBInstanceIdentifier",
                "TargetDBInstanceIdentifier",
                "DBClusterSnapshotIdentifier",
                "ResourceName",
            ];
            let names: Vec<_> = keys.iter().filter_map(|key| call.parameters[key].as_str()).collect();
            assert!(!names.is_empty() && names.iter().all(|name| name.contains(clone)), "{call:?}");
        }
    }
}
