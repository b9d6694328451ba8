"""The same app as app.ts."""

import aws_cdk as cdk
from aws_cdk import aws_ec2 as ec2
from aws_cdk import aws_rds as rds
from aws_cdk import aws_ssm as ssm
from holdfast_cdk import Holdfast, Interruptions

app = cdk.App(outdir="cdk.out")
stack = cdk.Stack(app, "Data")
orders = rds.DatabaseCluster(
    stack,
    "Orders",
    engine=rds.DatabaseClusterEngine.aurora_postgres(version=rds.AuroraPostgresEngineVersion.of("16.8", "16")),
    writer=rds.ClusterInstance.provisioned("writer"),
    storage_encrypted=True,
    vpc=ec2.Vpc(stack, "Vpc"),
)
managed = Holdfast.manage(orders, interruptions=Interruptions.MAINTENANCE_WINDOW, relays=1)
ssm.StringParameter(cdk.Stack(app, "Service"), "Version", string_value=managed.engine_version)
app.synth()
