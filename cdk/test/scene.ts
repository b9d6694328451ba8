/** What the tests build their apps from. */

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import * as cdk from "aws-cdk-lib";
import * as ec2 from "aws-cdk-lib/aws-ec2";
import * as rds from "aws-cdk-lib/aws-rds";

const SCRATCH = mkdtempSync(join(tmpdir(), "holdfast-cdk-"));
after(() => rmSync(SCRATCH, { recursive: true }));

export function newApp(context: Record<string, unknown> = {}): cdk.App {
  return new cdk.App({ outdir: mkdtempSync(join(SCRATCH, "app-")), context });
}

// biome-ignore lint/suspicious/noExplicitAny: the CDK gives templates without a type
type Rendered = Record<string, any>;

export const LARGE = new ec2.InstanceType("r6g.large");
export const AURORA = rds.DatabaseClusterEngine.auroraPostgres({
  version: rds.AuroraPostgresEngineVersion.of("15.10", "15"),
});
export const POSTGRES = rds.DatabaseInstanceEngine.postgres({ version: rds.PostgresEngineVersion.of("15.10", "15") });

/** A stack named `Data`, in an app of its own. */
export class Scene extends cdk.Stack {
  public readonly app: cdk.App;
  public readonly vpc: ec2.IVpc;

  public constructor() {
    const app = newApp();
    super(app, "Data");
    this.app = app;
    this.vpc = ec2.Vpc.fromVpcAttributes(this, "Vpc", {
      vpcId: "vpc-0123456789abcdef0",
      availabilityZones: ["us-east-1a", "us-east-1b"],
      privateSubnetIds: ["subnet-0123456789abcdef0", "subnet-0123456789abcdef1"],
    });
  }

  public cluster(props: Partial<rds.DatabaseClusterProps> = {}): rds.DatabaseCluster {
    const members = props.instanceProps
      ? {}
      : { vpc: this.vpc, writer: rds.ClusterInstance.provisioned("writer", { instanceType: LARGE }) };
    return new rds.DatabaseCluster(this, "Orders", { engine: AURORA, ...members, ...props });
  }

  public instance(props: Partial<rds.DatabaseInstanceProps> = {}): rds.DatabaseInstance {
    return new rds.DatabaseInstance(this, "Billing", { engine: POSTGRES, vpc: this.vpc, ...props });
  }

  public replica(source: rds.IDatabaseInstance, props: Partial<rds.DatabaseInstanceReadReplicaProps> = {}) {
    const required = { sourceDatabaseInstance: source, instanceType: LARGE, vpc: this.vpc };
    return new rds.DatabaseInstanceReadReplica(this, "Reports", { ...required, ...props });
  }

  public get template(): Rendered {
    return this.artifact().template;
  }

  public resources(type: string): Rendered[] {
    return Object.values<Rendered>(this.template.Resources).filter((resource) => resource.Type === type);
  }

  /** The stack's one twin. */
  public get twin(): Rendered {
    return this.template.Resources[this.twinId];
  }

  public get twinId(): string {
    return Object.keys(this.template.Resources).find((logicalId) => logicalId.endsWith("Holdfast")) ?? "";
  }

  public messages(level: "info" | "warning"): string {
    const ofLevel = this.artifact().messages.filter((message) => message.level === level);
    return ofLevel.map((message) => message.entry.data).join("\n");
  }

  private artifact() {
    return this.app.synth().getStackArtifact(this.artifactId);
  }
}
