/** An ordinary app, at each step of its way from native resources to a major upgrade under Holdfast. */

import * as cdk from "aws-cdk-lib";
import * as ec2 from "aws-cdk-lib/aws-ec2";
import * as iam from "aws-cdk-lib/aws-iam";
import * as kms from "aws-cdk-lib/aws-kms";
import * as opensearch from "aws-cdk-lib/aws-opensearchservice";
import * as rds from "aws-cdk-lib/aws-rds";
import type { Construct } from "constructs";
import { Holdfast, type ManageOptions } from "holdfast-cdk";

export const STEPS = ["native", "adopting", "managed", "upgraded"] as const;
export type Step = (typeof STEPS)[number];

export type Variant = {
  /** Puts the databases into a nested stack, and both stacks into a stage. */
  nested?: boolean;
  /** Gives the databases names in place of generated ones. */
  named?: boolean;
  options?: ManageOptions;
};

const LARGE = new ec2.InstanceType("r6g.large");

export function shop(app: cdk.App, step: Step, variant: Variant = {}): void {
  const scope = variant.nested ? new cdk.Stage(app, "Prod") : app;
  const data = new cdk.Stack(scope, "Data");
  cdk.Tags.of(data).add("team", "shop");
  const databases = declareDatabases(variant.nested ? new cdk.NestedStack(data, "Stores") : data, step, variant);
  useDatabases(new cdk.Stack(scope, "Service"), databases);

  if (step === "native") return;
  for (const database of [databases.orders, databases.billing, databases.search]) {
    Holdfast.manage(database, { adopt: step === "adopting", allowMajorVersionUpgrade: true, ...variant.options });
  }
}

function declareDatabases(scope: Construct, step: Step, { named }: Variant) {
  const [version, major] = step === "upgraded" ? ["16.8", "16"] : ["15.10", "15"];
  const vpc = new ec2.Vpc(scope, "Vpc", { maxAzs: 2, natGateways: 1, restrictDefaultSecurityGroup: false });
  const key = new kms.Key(scope, "Key");

  const parameters = { log_min_duration_statement: "500" };
  const engine = rds.DatabaseClusterEngine.auroraPostgres({
    version: rds.AuroraPostgresEngineVersion.of(version, major),
  });
  const member = {
    instanceType: LARGE,
    parameterGroup: new rds.ParameterGroup(scope, "Members", { engine, parameters }),
  };
  const orders = new rds.DatabaseCluster(scope, "Orders", {
    clusterIdentifier: named ? "orders" : undefined,
    engine,
    writer: rds.ClusterInstance.provisioned("writer", member),
    readers: [rds.ClusterInstance.provisioned("reader", member)],
    parameters: { "rds.force_ssl": "1" },
    storageEncryptionKey: key,
    vpc,
  });
  orders.addRotationSingleUser();
  const proxy = orders.addProxy("Proxy", { secrets: orders.secret ? [orders.secret] : [], vpc });

  const billing = new rds.DatabaseInstance(scope, "Billing", {
    instanceIdentifier: named ? "billing" : undefined,
    engine: rds.DatabaseInstanceEngine.postgres({ version: rds.PostgresEngineVersion.of(version, major) }),
    instanceType: LARGE,
    parameters,
    storageEncryptionKey: key,
    vpc,
  });
  const reports = new rds.DatabaseInstanceReadReplica(scope, "Reports", {
    sourceDatabaseInstance: billing,
    instanceType: LARGE,
    storageEncryptionKey: key,
    vpc,
  });

  const search = new opensearch.Domain(scope, "Search", {
    domainName: named ? "search" : undefined,
    version: opensearch.EngineVersion.openSearch(step === "upgraded" ? "2.19" : "1.3"),
    capacity: { multiAzWithStandbyEnabled: false },
    encryptionAtRest: { kmsKey: key },
    accessPolicies: [
      new iam.PolicyStatement({
        actions: ["es:ESHttpGet"],
        principals: [new iam.AccountRootPrincipal()],
        resources: ["*"],
      }),
    ],
  });
  return { vpc, orders, proxy, billing, reports, search };
}

function useDatabases(stack: cdk.Stack, databases: ReturnType<typeof declareDatabases>): void {
  const { vpc, orders, proxy, billing, reports, search } = databases;
  const role = new iam.Role(stack, "Role", { assumedBy: new iam.ServicePrincipal("ecs-tasks.amazonaws.com") });
  orders.grantConnect(role, "app");
  orders.secret?.grantRead(role);
  billing.grantConnect(role, "app");
  search.grantReadWrite(role);

  const clients = new ec2.SecurityGroup(stack, "Clients", { vpc });
  clients.connections.allowToDefaultPort(orders);
  clients.connections.allowToDefaultPort(billing);
  orders.metricCPUUtilization().createAlarm(stack, "Busy", { threshold: 80, evaluationPeriods: 3 });

  const settings = {
    Orders: orders.clusterEndpoint.socketAddress,
    OrdersReaders: orders.clusterReadEndpoint.hostname,
    OrdersMembers: orders.instanceIdentifiers.join(","),
    Proxy: proxy.endpoint,
    Billing: billing.instanceEndpoint.socketAddress,
    Reports: reports.instanceEndpoint.hostname,
    ReportsId: reports.instanceIdentifier,
    Search: search.domainEndpoint,
  };
  for (const [name, value] of Object.entries(settings)) new cdk.CfnOutput(stack, name, { value });
}
