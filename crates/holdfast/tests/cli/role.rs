//! The role in `deploy/provider.yaml` allows all that the function does, and nothing that it could do without.
//!
//! The simulator holds every call of every test against the role. Here the parameters narrow it, and one tour of the
//! features must need each permission.

use std::time::Duration;

use holdfast_sim::{PROVIDER_TEMPLATE, Role, Service, Settings, Simulation, StackStatus};
use holdfast_template::{Inputs, Template};
use serde_json::{Value, json};

use crate::shop::{deployment, example};

const KEY: &str = "arn:aws:kms:us-east-1:123456789012:key/11111111-1111-1111-1111-111111111111";
const ROLE: &str = "arn:aws:iam::123456789012:role/database";

struct Tour(Simulation);

impl Tour {
    fn under(provider: &str) -> Self {
        let narrowed = Inputs::new([
            ("SecretArns", "arn:aws:secretsmanager:*:*:secret:databases/*,arn:aws:secretsmanager:*:*:secret:shop-*"),
            ("ParameterArns", "arn:aws:ssm:*:*:parameter/databases/*"),
            ("KeyArns", KEY),
            ("RoleArns", ROLE),
        ]);
        let simulation = holdfast::simulation::with_provider(Settings::default());
        simulation.cloud().role = Role::new(&Template::parse(provider).unwrap(), narrowed);
        Self(simulation)
    }

    fn deploy(&mut self, template: &str) -> StackStatus {
        self.0.deploy(deployment(template)).unwrap()
    }

    #[track_caller]
    fn visit(&mut self, template: &str) {
        let status = self.deploy(template);
        self.expect_success(status);
    }

    #[track_caller]
    fn expect_success(&self, status: StackStatus) {
        let cloud = self.0.cloud();
        let replies: Vec<_> = cloud.record.requests.iter().rev().take(2).map(|request| &request.replies).collect();
        assert!(status.is_success(), "{:?} {replies:#?}", cloud.role.denials());
    }

    #[track_caller]
    fn leave(&mut self) {
        let status = self.0.delete("shop").unwrap();
        self.expect_success(status);
    }

    fn add_member(&mut self, id: &str) {
        let (engine, class) = ("aurora-postgresql", "db.r6g.large");
        let member = json!({"DBClusterIdentifier": "orders", "DBInstanceIdentifier": id, "Engine": engine, "DBInstanceClass": class});
        self.meddle("CreateDBInstance", member);
    }

    fn meddle(&mut self, action: &str, parameters: Value) {
        self.0.cloud().call(Service::Rds, action, parameters).unwrap();
        self.0.settle();
    }
}

fn template(type_name: &str, layers: &[&Value]) -> String {
    let mut properties = json!({"ServiceToken": {"Fn::ImportValue": "HoldfastServiceToken"}});
    layers.iter().for_each(|layer| properties.as_object_mut().unwrap().extend(layer.as_object().unwrap().clone()));
    json!({"Resources": {"Database": {"Type": type_name, "Properties": properties}}}).to_string()
}

fn cluster(changes: Value) -> String {
    let members = json!([{"Name": "a", "DBInstanceClass": "db.r6g.large"}]);
    let base = json!({"DBClusterIdentifier": "orders", "Engine": "aurora-postgresql", "Instances": members});
    template("Custom::RdsCluster", &[&base, &changes])
}

fn tour_a_cluster(tour: &mut Tour) {
    tour.visit(&cluster(json!({
        "MasterUsername": "{{holdfast:ssm-secure:/databases/user}}",
        "MasterUserPassword": "{{resolve:secretsmanager:databases/orders}}",
        "KmsKeyId": KEY, "EnableHttpEndpoint": true, "AssociatedRoles": [{"RoleArn": ROLE}],
        "OnDelete": "Retain",
    })));
    tour.leave();
    let adopted = json!({"KmsKeyId": KEY, "Adopt": true, "Tags": [{"Key": "team", "Value": "shop"}]});
    tour.visit(&cluster(adopted));
    tour.visit(&cluster(json!({
        "KmsKeyId": KEY, "EnableHttpEndpoint": false, "AssociatedRoles": [],
        "ManageMasterUserPassword": true, "MasterUserSecret": {"KmsKeyId": KEY},
    })));
    tour.add_member("application-autoscaling-1");
    tour.add_member("by-hand");
    let members = json!([{"Name": "a", "DBInstanceClass": "db.r6g.xlarge"}]);
    tour.visit(&cluster(json!({"KmsKeyId": KEY, "MasterUserSecret": {"KmsKeyId": KEY}, "Instances": members})));
    tour.meddle("DeleteDBInstance", json!({"DBInstanceIdentifier": "by-hand"}));
    tour.leave();

    let snapshot = tour.0.cloud().account.rds.snapshots().next().unwrap().id.clone();
    tour.visit(&cluster(
        json!({"DBClusterIdentifier": "restored", "SnapshotIdentifier": snapshot, "OnDelete": "Retain"}),
    ));
    tour.leave();
    tour.visit(&cluster(json!({"DBClusterIdentifier": "copy", "SourceDBClusterIdentifier": "restored"})));
    tour.leave();
}

fn tour_the_upgrades(tour: &mut Tour) {
    let major = example("major-upgrade/3-upgrade");
    let regrouped =
        major.replace("DBParameterGroupName: !Ref MemberGroup17", "DBParameterGroupName: default.aurora-postgresql17");
    for template in [&example("major-upgrade/1-before"), &major, &regrouped] {
        tour.visit(template);
    }
    tour.leave();

    for major in [16, 17] {
        let (name, family) = (format!("logical{major}"), format!("aurora-postgresql{major}"));
        let on = json!([{"ParameterName": "rds.logical_replication", "ParameterValue": "1"}]);
        tour.meddle(
            "CreateDBClusterParameterGroup",
            json!({"DBClusterParameterGroupName": name, "DBParameterGroupFamily": family}),
        );
        tour.meddle("ModifyDBClusterParameterGroup", json!({"DBClusterParameterGroupName": name, "Parameters": on}));
    }
    let on = |major: u32, switchover: &str| {
        cluster(json!({
            "MasterUsername": "app", "MasterUserPassword": "long-enough", "AllowMajorVersionUpgrade": true,
            "EngineVersion": format!("{major}.6"), "DBClusterParameterGroupName": format!("logical{major}"),
            "UpgradeStrategy": "BlueGreen", "Switchover": switchover,
        }))
    };
    tour.visit(&on(16, "Hold"));
    tour.add_member("application-autoscaling-2");
    for template in [on(17, "Hold"), on(16, "Hold"), on(17, "Automatic")] {
        tour.visit(&template);
    }
}

fn instance(changes: Value) -> String {
    let base = json!({
        "DBInstanceIdentifier": "billing", "Engine": "postgres", "DBInstanceClass": "db.m7g.large",
        "AllocatedStorage": 100, "MasterUsername": "app", "MasterUserPassword": "long-enough",
    });
    template("Custom::RdsInstance", &[&base, &changes])
}

fn tour_an_instance(tour: &mut Tour) {
    let group = json!({"DBParameterGroupName": "tuned", "DBParameterGroupFamily": "postgres17"});
    tour.meddle("CreateDBParameterGroup", group);
    let options = json!({"OptionGroupName": "extras", "EngineName": "postgres", "MajorEngineVersion": "17"});
    tour.meddle("CreateOptionGroup", options);
    tour.visit(&instance(json!({
        "EngineVersion": "17.4", "DBParameterGroupName": "tuned", "OptionGroupName": "extras",
        "AssociatedRoles": [{"RoleArn": ROLE, "FeatureName": "s3Import"}],
        "Replicas": [{"Name": "a", "DBInstanceClass": "db.m7g.large"}],
    })));
    tour.visit(&instance(json!({
        "EngineVersion": "17.6", "DBParameterGroupName": "tuned", "AssociatedRoles": [], "KmsKeyId": KEY,
        "UpgradeStrategy": "BlueGreen", "Switchover": "Automatic",
        "Replicas": [{"Name": "a", "DBInstanceClass": "db.m7g.large"}],
    })));
    tour.leave();

    let snapshot = tour.0.cloud().account.rds.instance_snapshots().next().unwrap().id.clone();
    tour.visit(&instance(json!({"DBSnapshotIdentifier": snapshot, "OnDelete": "Retain"})));
    tour.leave();
    let source = tour.0.cloud().account.rds.instance("billing").unwrap().resource_id.clone();
    tour.visit(&instance(json!({"DBInstanceIdentifier": "earlier", "SourceDbiResourceId": source})));
    tour.leave();

    // Before a green of MySQL is built, its group is searched for `event_scheduler`.
    let group = json!({"DBParameterGroupName": "events", "DBParameterGroupFamily": "mysql8.4"});
    tour.meddle("CreateDBParameterGroup", group);
    for size in [100, 50] {
        tour.visit(&instance(json!({
            "DBInstanceIdentifier": "held", "Engine": "mysql", "EngineVersion": "8.4.6", "AllocatedStorage": size,
            "DBParameterGroupName": "events", "UpgradeStrategy": "BlueGreen", "Switchover": "Hold",
        })));
    }
    tour.leave();
}

fn tour_a_domain(tour: &mut Tour) {
    let base = json!({"DomainName": "search", "OnDelete": "Delete", "VPCOptions": {"SubnetIds": ["subnet-1"]}});
    let domain = |changes: Value| template("Custom::OpenSearchDomain", &[&base, &changes]);
    tour.visit(&domain(json!({"EngineVersion": "OpenSearch_2.17", "Tags": [{"Key": "team", "Value": "shop"}]})));
    tour.0.cloud().script.domains.rejections_block = true;
    tour.0.cloud().script.rejected_domain_changes.push_back("too big".into());
    let grown = domain(json!({"EBSOptions": {"EBSEnabled": true, "VolumeSize": 99}}));
    assert_eq!(tour.deploy(&grown), StackStatus::UpdateRollbackComplete);

    let durations = tour.0.cloud().settings.durations;
    tour.0.cloud().settings.durations = durations.with_upgrades_of(Duration::from_mins(25));
    let mut slow: Value = domain(json!({"EngineVersion": "OpenSearch_2.19", "ServiceTimeout": 600})).parse().unwrap();
    for (relay, after, timeout) in [("Second", "Database", 600), ("Third", "Second", 3600)] {
        slow["Resources"][relay] = json!({"Type": "Custom::HoldfastRelay", "Properties": {
            "ServiceToken": {"Fn::ImportValue": "HoldfastServiceToken"},
            "ServiceTimeout": timeout, "Operation": {"Fn::GetAtt": [after, "Operation"]},
        }});
    }
    tour.visit(&slow.to_string());
    tour.leave();
}

#[test]
fn the_role_is_exact_and_a_permission_too_many_is_found() {
    let mut tour = Tour::under(&PROVIDER_TEMPLATE.replace("[es:AddTags,", "[es:AddTags, es:ESHttpGet,"));
    tour_a_cluster(&mut tour);
    tour_an_instance(&mut tour);
    tour_a_domain(&mut tour);
    tour_the_upgrades(&mut tour);
    let role = &tour.0.cloud().role;
    assert_eq!(role.denials().first(), None);
    assert_eq!(role.dispensable(), ["domains/CreateAndClaim es:ESHttpGet"]);
}

#[test]
fn a_missing_dependent_permission_fails_the_deployment() {
    let mut tour = Tour::under(&PROVIDER_TEMPLATE.replace(", secretsmanager:TagResource", ""));
    let managed = cluster(json!({"MasterUsername": "app", "ManageMasterUserPassword": true}));
    assert_eq!(tour.deploy(&managed), StackStatus::RollbackComplete);
    assert!(tour.0.cloud().role.denials().first().unwrap().starts_with("secretsmanager:TagResource"));
}

#[test]
fn the_parameters_keep_other_secrets_keys_and_roles_out_of_reach() {
    for (change, action) in [
        (json!({"MasterUserPassword": "{{resolve:secretsmanager:payroll}}"}), "secretsmanager:GetSecretValue"),
        (json!({"MasterUserPassword": "{{holdfast:ssm-secure:/payroll}}"}), "ssm:GetParameter"),
        (json!({"KmsKeyId": KEY.replace("1111", "2222")}), "kms:CreateGrant"),
        (json!({"AssociatedRoles": [{"RoleArn": ROLE.replace("database", "admin")}]}), "iam:PassRole"),
    ] {
        let base = json!({"Engine": "aurora-mysql", "MasterUsername": "app", "MasterUserPassword": "long-enough"});
        let mut tour = Tour::under(PROVIDER_TEMPLATE);
        assert_eq!(tour.deploy(&template("Custom::RdsCluster", &[&base, &change])), StackStatus::RollbackComplete);
        assert!(tour.0.cloud().role.denials().first().unwrap().starts_with(action), "{action}");
    }
}
