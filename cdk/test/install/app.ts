import * as cdk from "aws-cdk-lib";
import * as ec2 from "aws-cdk-lib/aws-ec2";
import * as rds from "aws-cdk-lib/aws-rds";
import * as ssm from "aws-cdk-lib/aws-ssm";
import { Holdfast, Interruptions } from "holdfast-cdk";

const app = new cdk.App({ outdir: "cdk.out" });
const stack = new cdk.Stack(app, "Data");
const orders = new rds.DatabaseCluster(stack, "Orders", {
  engine: rds.DatabaseClusterEngine.auroraPostgres({ version: rds.AuroraPostgresEngineVersion.of("16.8", "16") }),
  writer: rds.ClusterInstance.provisioned("writer"),
  storageEncrypted: true,
  vpc: new ec2.Vpc(stack, "Vpc"),
});
const managed = Holdfast.manage(orders, { interruptions: Interruptions.MAINTENANCE_WINDOW, relays: 1 });
new ssm.StringParameter(new cdk.Stack(app, "Service"), "Version", { stringValue: managed.engineVersion });
app.synth();
