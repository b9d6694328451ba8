"""One CDK stack at each stage of its move to Holdfast: `cdk deploy --context stage=native|adopt|moved|upgraded`."""

import aws_cdk as cdk
from aws_cdk import aws_ec2 as ec2
from aws_cdk import aws_rds as rds

app = cdk.App()
stage = app.node.get_context("stage")
stack = cdk.Stack(app, "Orders")

# These stand outside the native construct, which would take its own with it when it leaves.
isolated = ec2.SubnetType.PRIVATE_ISOLATED
vpc = ec2.Vpc(stack, "Vpc", subnet_configuration=[ec2.SubnetConfiguration(name="data", subnet_type=isolated)])
subnets = rds.SubnetGroup(
    stack, "Subnets", description="Orders", vpc=vpc, vpc_subnets=ec2.SubnetSelection(subnet_type=isolated)
)
firewall = ec2.SecurityGroup(stack, "Firewall", vpc=vpc)
password = rds.DatabaseSecret(stack, "Secret", username="app").secret_value_from_json("password")

if stage in ("native", "adopt"):
    native = rds.DatabaseCluster(
        stack,
        "Native",
        cluster_identifier="orders",
        engine=rds.DatabaseClusterEngine.aurora_postgres(version=rds.AuroraPostgresEngineVersion.of("16.6", "16")),
        credentials=rds.Credentials.from_password("app", password),
        writer=rds.ClusterInstance.provisioned(
            "a", instance_identifier="orders-a", instance_type=ec2.InstanceType("r6g.large")
        ),
        vpc=vpc,
        vpc_subnets=ec2.SubnetSelection(subnet_type=isolated),
        subnet_group=subnets,
        security_groups=[firewall],
        storage_encrypted=True,
        deletion_protection=True,
        removal_policy=cdk.RemovalPolicy.RETAIN if stage == "adopt" else cdk.RemovalPolicy.SNAPSHOT,
    )
    endpoint = native.cluster_endpoint.hostname

if stage != "native":
    database = cdk.CustomResource(
        stack,
        "Database",
        resource_type="Custom::RdsCluster",
        service_token=cdk.Fn.import_value("HoldfastServiceToken"),
        properties={
            **({"Adopt": True} if stage == "adopt" else {}),
            "DBClusterIdentifier": "orders",
            "Engine": "aurora-postgresql",
            "EngineVersion": "16.8" if stage == "upgraded" else "16.6",
            "MasterUsername": "app",
            # A reference to the secret, which Holdfast resolves. The template holds no password.
            "MasterUserPassword": password.unsafe_unwrap(),
            "DBSubnetGroupName": subnets.subnet_group_name,
            "VpcSecurityGroupIds": [firewall.security_group_id],
            "StorageEncrypted": True,
            "DeletionProtection": True,
            "Instances": [{"Name": "a", "DBInstanceIdentifier": "orders-a", "DBInstanceClass": "db.r6g.large"}],
        },
    )
    endpoint = database.get_att_string("Endpoint.Address")

cdk.CfnOutput(stack, "Endpoint", value=endpoint)
app.synth()
