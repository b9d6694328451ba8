//! The permissions that a call needs: its own action on each resource that it names, and the further actions that AWS
//! documents as dependent.

use std::collections::BTreeMap;

use crate::api::{Service, Tags, arn, text_of};
use crate::cloud::{Account, Call};
use crate::settings::REGION;

/// RDS's parameters that name a resource, with the type in its ARN. If a call tags what it creates, the first of these
/// that the call has stands for that.
const RDS_RESOURCES: [(&str, &str); 22] = [
    ("BlueGreenDeploymentIdentifier", "deployment"),
    ("BlueGreenDeploymentName", "deployment"),
    ("DBSnapshotIdentifier", "snapshot"),
    ("DBInstanceIdentifier", "db"),
    ("DBClusterSnapshotIdentifier", "cluster-snapshot"),
    ("DBClusterIdentifier", "cluster"),
    ("DBClusterParameterGroupName", "cluster-pg"),
    ("DBInstanceParameterGroupName", "pg"),
    ("DBParameterGroupName", "pg"),
    ("DBSubnetGroupName", "subgrp"),
    ("FinalDBSnapshotIdentifier", "cluster-snapshot"),
    ("OptionGroupName", "og"),
    ("ResourceArn", "cluster"),
    ("ResourceName", "cluster"),
    ("SnapshotIdentifier", "cluster-snapshot"),
    ("Source", "cluster"),
    ("SourceDBClusterIdentifier", "cluster"),
    ("SourceDBInstanceIdentifier", "db"),
    ("SourceDbiResourceId", "db"),
    ("TargetDBClusterParameterGroupName", "cluster-pg"),
    ("TargetDBInstanceIdentifier", "db"),
    ("TargetDBParameterGroupName", "pg"),
];

#[derive(Debug)]
pub(crate) struct Need {
    pub action: String,
    pub resource: String,
    /// By condition key.
    pub context: BTreeMap<String, String>,
}

impl Need {
    fn new(action: &str, resource: impl Into<String>) -> Self {
        Self { action: action.into(), resource: resource.into(), context: BTreeMap::new() }
    }

    /// The permissions that Lambda needs to write an invocation's log.
    pub(crate) fn logging() -> [Self; 2] {
        let stream = arn::local("logs", "log-group:/aws/lambda/holdfast:log-stream:latest");
        ["logs:CreateLogStream", "logs:PutLogEvents"].map(|action| Self::new(action, &stream))
    }

    fn with(mut self, key: &str, value: impl Into<String>) -> Self {
        self.context.insert(key.into(), value.into());
        self
    }

    fn tagged(self, tags: Option<&Tags>) -> Self {
        tags.into_iter().flatten().fold(self, |need, (key, value)| need.with(&format!("aws:ResourceTag/{key}"), value))
    }
}

pub(super) fn of(call: &Call, account: &Account) -> Vec<Need> {
    let checked = CheckedCall { call, account, action: format!("{}:{}", call.service.prefix(), call.action) };
    let on = |resource: Option<String>| vec![Need::new(&checked.action, resource.unwrap_or_else(|| "*".into()))];
    let named = |parameter: &str, spell: &dyn Fn(&str) -> String| {
        on(checked.text(parameter).map(|name| if arn::is_arn(&name) { name } else { spell(&name) }))
    };
    match call.service {
        // A reply carries its own signature, and anybody may ask who they are.
        Service::S3 | Service::Sts | Service::Lambda => Vec::new(),
        Service::Rds if call.is_write() => checked.of_rds(),
        Service::Rds => on(None),
        Service::OpenSearch => checked.of_opensearch(),
        Service::CloudFormation => named("/StackName", &|name| arn::stack(name, "0")),
        Service::Kms => on(checked.key("/KeyId")),
        Service::StepFunctions => on(checked.text("/executionArn").or_else(|| checked.text("/stateMachineArn"))),
        Service::SecretsManager => {
            let parameter = if call.action == "CreateSecret" { "/Name" } else { "/SecretId" };
            named(parameter, &|name| arn::secret(name, "a1b2c3"))
        }
        Service::Sns => on(checked.text("/TopicArn")),
        Service::Ssm => named("/Name", &arn::parameter),
    }
}

struct CheckedCall<'a> {
    call: &'a Call,
    account: &'a Account,
    action: String,
}

impl CheckedCall<'_> {
    fn text(&self, pointer: &str) -> Option<String> {
        self.call.parameters.pointer(pointer).map(text_of)
    }

    fn key(&self, pointer: &str) -> Option<String> {
        self.text(pointer).map(|name| self.account.kms.resolve(&name).unwrap_or_else(|| arn::key("unknown")))
    }

    /// The permissions for giving a service the KMS key at `pointer`. `via` names a service that also uses the key on
    /// the caller's behalf.
    fn key_use(&self, pointer: &str, via: Option<&str>) -> Vec<Need> {
        let Some(key) = self.key(pointer) else { return Vec::new() };
        let mut needs = vec![Need::new("kms:DescribeKey", &key)];
        // The policy of a key that AWS manages lets the account use it through its service.
        if !self.text(pointer).is_some_and(|name| name.contains("alias/aws/")) {
            needs.push(Need::new("kms:CreateGrant", &key).with("kms:GrantIsForAWSResource", "true"));
            let uses =
                via.into_iter().flat_map(|via| ["kms:Decrypt", "kms:GenerateDataKey"].map(|action| (via, action)));
            needs.extend(
                uses.map(|(via, it)| {
                    Need::new(it, &key).with("kms:ViaService", format!("{via}.{REGION}.amazonaws.com"))
                }),
            );
        }
        needs
    }

    fn pass_role(&self, pointer: &str, service: &str) -> Option<Need> {
        let role = self.text(pointer)?;
        let role = if arn::is_arn(&role) { role } else { arn::role(role) };
        Some(Need::new("iam:PassRole", role).with("iam:PassedToService", format!("{service}.amazonaws.com")))
    }

    fn on_rds(&self, action: &str, resource_type: &str, name: &str) -> Need {
        let resource = if arn::is_arn(name) { name.into() } else { arn::rds(resource_type, name) };
        let rds = &self.account.rds;
        match rds.instance(&resource) {
            Some(instance) => {
                let engine = rds.engine_of(instance).name();
                Need::new(action, resource).tagged(Some(&instance.tags)).with("rds:DatabaseEngine", engine)
            }
            None => Need::new(action, &resource).tagged(rds.cluster(&resource).map(|cluster| &cluster.tags)),
        }
    }

    fn of_rds(&self) -> Vec<Need> {
        let named = RDS_RESOURCES.into_iter().filter_map(|(parameter, kind)| {
            let is_of_an_instance = parameter == "FinalDBSnapshotIdentifier" && self.call.action == "DeleteDBInstance";
            Some((if is_of_an_instance { "snapshot" } else { kind }, self.call.parameters[parameter].as_str()?))
        });
        let mut needs: Vec<_> = named.map(|(kind, name)| self.on_rds(&self.action, kind, name)).collect();
        if let Some(created) = needs.first().filter(|_| self.text("/Tags").is_some()) {
            needs.push(Need::new("rds:AddTagsToResource", &created.resource));
        }
        needs.extend(self.key_use("/KmsKeyId", None));
        for at in 0..self.call.parameters["TargetResourceConfigurations"].as_array().map_or(0, Vec::len) {
            needs.extend(self.key_use(&format!("/TargetResourceConfigurations/{at}/TargetKmsKeyId"), None));
        }
        needs.extend(self.key_use("/PerformanceInsightsKMSKeyId", Some("rds")));
        needs.extend(self.key_use("/MasterUserSecretKmsKeyId", Some("secretsmanager")));
        needs.extend(self.pass_role("/MonitoringRoleArn", "monitoring.rds"));
        needs.extend(["/RoleArn", "/DomainIAMRoleName"].into_iter().filter_map(|role| self.pass_role(role, "rds")));
        if self.text("/ManageMasterUserPassword").is_some_and(|flag| flag == "true") {
            let secret = arn::secret("rds!cluster", "0");
            needs
                .extend(["secretsmanager:CreateSecret", "secretsmanager:TagResource"].map(|it| Need::new(it, &secret)));
            needs.push(Need::new("kms:DescribeKey", arn::key("of-secrets-manager")));
        }
        needs.extend(["CreateDBCluster", "CreateDBInstance"].contains(&&*self.call.action).then(|| linked_role("rds")));
        if self.text("/DeleteDBInstances").is_some_and(|flag| flag == "true") {
            let rds = &self.account.rds;
            let cluster = self.text("/DBClusterIdentifier").and_then(|name| rds.cluster(&name));
            let members = cluster.into_iter().flat_map(|cluster| rds.members(cluster));
            needs.extend(members.map(|member| self.on_rds("rds:DeleteDBInstance", "db", &member.id)));
        }
        needs.extend(self.of_green_cluster());
        needs.extend(self.of_green_instance());
        needs
    }

    /// RDS builds, promotes and removes a green with the caller's permissions.
    fn of_green_cluster(&self) -> Vec<Need> {
        let (rds, name) = (&self.account.rds, self.text("/Source"));
        let id = self.text("/BlueGreenDeploymentIdentifier").unwrap_or_default();
        let Some(cluster) = name.and_then(|name| rds.cluster(&name)).or_else(|| rds.green_of(&id)) else {
            return Vec::new();
        };
        let on_cluster = |action| self.on_rds(action, "cluster", &cluster.id);
        let on_members = |action| rds.members(cluster).map(move |member| self.on_rds(action, "db", &member.id));
        let on_new = |action, resource_type| self.on_rds(action, resource_type, "green");
        match self.call.action.as_str() {
            "CreateBlueGreenDeployment" => {
                let created = [
                    ("rds:CreateDBCluster", "cluster"),
                    ("rds:CreateDBInstance", "db"),
                    ("rds:CreateDBClusterEndpoint", "cluster-endpoint"),
                ];
                on_members("rds:CreateBlueGreenDeployment")
                    .chain(created.map(|(action, kind)| on_new(action, kind)))
                    .collect()
            }
            "SwitchoverBlueGreenDeployment" => {
                ["rds:ModifyDBCluster", "rds:PromoteReadReplicaDBCluster"].map(on_cluster).into()
            }
            _ => {
                let whole =
                    [on_cluster("rds:DeleteDBCluster"), on_new("rds:DeleteDBClusterEndpoint", "cluster-endpoint")];
                on_members("rds:DeleteDBInstance").chain(whole).collect()
            }
        }
    }

    /// The same for a standalone instance, whose green is a read replica.
    fn of_green_instance(&self) -> Vec<Need> {
        let (rds, name) = (&self.account.rds, self.text("/Source"));
        let id = self.text("/BlueGreenDeploymentIdentifier").unwrap_or_default();
        let Some(source) = name.and_then(|name| rds.standalone(&name)).or_else(|| rds.green_instance_of(&id)) else {
            return Vec::new();
        };
        let on_source = |action| self.on_rds(action, "db", &source.instance.id);
        let on_replicas = |action| rds.replicas(source).map(move |it| self.on_rds(action, "db", &it.instance.id));
        let on_all = |action| on_replicas(action).chain([on_source(action)]);
        match self.call.action.as_str() {
            "CreateBlueGreenDeployment" => {
                let on_green = ["rds:CreateDBInstanceReadReplica", "rds:AddTagsToResource"];
                (on_replicas("rds:CreateBlueGreenDeployment").chain(on_all("rds:CreateDBInstanceReadReplica")))
                    .chain(on_green.map(|action| self.on_rds(action, "db", "green")))
                    .collect()
            }
            "SwitchoverBlueGreenDeployment" => ["rds:ModifyDBInstance", "rds:PromoteReadReplica"].map(on_source).into(),
            _ if self.text("/DeleteTarget").is_some_and(|flag| flag == "true") => {
                on_all("rds:DeleteDBInstance").collect()
            }
            _ => Vec::new(),
        }
    }

    fn of_opensearch(&self) -> Vec<Need> {
        let by_name = self.text("/DomainName").map(|name| arn::domain(&name));
        let resource = by_name.or_else(|| self.text("/ARN")).unwrap_or_else(|| "*".into());
        let domain = arn::resource_id(&resource).and_then(|name| self.account.domains.get(name));
        let tags = domain.map(|domain| domain.tags_seen_by_iam(self.account.now));
        let mut needs = vec![Need::new(&self.action, &resource).tagged(tags)];
        needs.extend(self.text("/TagList").map(|_| Need::new("es:AddTags", &resource)));
        needs.extend(self.key_use("/EncryptionAtRestOptions/KmsKeyId", None));
        needs.extend(self.pass_role("/CognitoOptions/RoleArn", "opensearchservice"));
        needs.extend(self.text("/VPCOptions").map(|_| linked_role("opensearchservice")));
        needs
    }
}

/// The account's first use of a service creates its role.
fn linked_role(service: &str) -> Need {
    let service = format!("{service}.amazonaws.com");
    let role = arn::role(format_args!("aws-service-role/{service}/role"));
    Need::new("iam:CreateServiceLinkedRole", role).with("iam:AWSServiceName", service)
}
