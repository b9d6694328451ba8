import assert from "node:assert/strict";
import { test } from "node:test";
import * as cdk from "aws-cdk-lib";
import * as kms from "aws-cdk-lib/aws-kms";
import * as opensearch from "aws-cdk-lib/aws-opensearchservice";
import * as rds from "aws-cdk-lib/aws-rds";
import { Holdfast, type ManageOptions, OnDelete, UpgradeStrategy } from "holdfast-cdk";
import { AURORA, Scene } from "./scene";

function fails(name: string, expected: RegExp, build: (scene: Scene) => unknown): void {
  test(`synthesis fails on ${name}`, () => {
    const scene = new Scene();
    assert.throws(() => {
      build(scene);
      scene.app.synth();
    }, expected);
  });
}

const manageDomain = (scene: Scene, options: ManageOptions) =>
  Holdfast.manage(new opensearch.CfnDomain(scene, "Search"), options);

fails("a construct that is no database", /Data\/Key:.*AWS::KMS::Key. Pass an Aurora cluster/s, (scene) =>
  Holdfast.manage(new kms.Key(scene, "Key")),
);

fails("an import", /Data\/Old:.*not an import/s, (scene) =>
  Holdfast.manage(rds.DatabaseCluster.fromDatabaseClusterAttributes(scene, "Old", { clusterIdentifier: "old" })),
);

fails("another engine", /Data\/Billing:.*sqlserver-ex is not one of postgres, mysql, mariadb/s, (scene) => {
  const engine = rds.DatabaseInstanceEngine.sqlServerEx({ version: rds.SqlServerEngineVersion.VER_16 });
  Holdfast.manage(scene.instance({ engine }));
});

fails("Serverless v1", /Data\/Old:.*EngineMode is not supported: Serverless v1 has ended/s, (scene) =>
  Holdfast.manage(new rds.ServerlessCluster(scene, "Old", { engine: AURORA, vpc: scene.vpc })),
);

fails("a replica by itself", /Data\/Reports:.*so manage only that/s, (scene) =>
  Holdfast.manage(scene.replica(scene.instance())),
);

fails("a replica that came with its source", /Data\/Reports:.*so manage only that/s, (scene) => {
  const billing = scene.instance();
  Holdfast.manage(billing);
  Holdfast.manage(scene.replica(billing));
});

fails("a second call", /Data\/Orders\/Resource:.*managed already/s, (scene) => {
  const orders = scene.cluster();
  Holdfast.manage(orders);
  Holdfast.manage(orders.node.defaultChild ?? orders);
});

fails("each refused property at once", /Billing:.*ApplyImmediately is not.*Reports: ProcessorFeatures/s, (scene) => {
  const billing = scene.instance({ applyImmediately: false });
  scene.replica(billing, { processorFeatures: { coreCount: 2, threadsPerCore: 1 } });
  Holdfast.manage(billing);
});

fails("an unknown property at any depth", /Data\/Search:.*EBSOptions.Colour is not a property/s, (scene) => {
  const domain = new opensearch.CfnDomain(scene, "Search");
  domain.addPropertyOverride("EBSOptions.Colour", "blue");
  Holdfast.manage(domain);
});

fails("a replica that contradicts its source", /KmsKeyId of Data\/Reports differs from the instance's/, (scene) => {
  const billing = scene.instance({ storageEncryptionKey: new kms.Key(scene, "One") });
  scene.replica(billing, { storageEncryptionKey: new kms.Key(scene, "Other") });
  Holdfast.manage(billing);
});

fails("the primary of a global database", /Data\/Orders:.*global database Data\/Global/s, (scene) => {
  const orders = scene.cluster();
  new rds.CfnGlobalCluster(scene, "Global", { sourceDbClusterIdentifier: orders.clusterIdentifier });
  Holdfast.manage(orders);
});

fails("a key that dies before the snapshot", /key Data\/Key would be deleted.*RemovalPolicy.RETAIN/, (scene) => {
  const storageEncryptionKey = new kms.Key(scene, "Key", { removalPolicy: cdk.RemovalPolicy.DESTROY });
  Holdfast.manage(scene.cluster({ storageEncryptionKey }));
});

fails("an attribute that the twin lacks, already while adopting", /reads DbiResourceId of Data\/Member/, (scene) => {
  const cluster = new rds.CfnDBCluster(scene, "Db", { engine: "aurora-mysql" });
  const member = new rds.CfnDBInstance(scene, "Member", { dbClusterIdentifier: cluster.ref });
  new cdk.CfnOutput(scene, "Id", { value: member.attrDbiResourceId });
  Holdfast.manage(cluster, { adopt: true });
});

fails("references that would become a cycle", /Data\/Group refers to the database, and a member/, (scene) => {
  const billing = scene.instance();
  const description = `For replicas of ${billing.instanceIdentifier}`;
  const group = new rds.CfnDBParameterGroup(scene, "Group", { description, family: "postgres15" });
  scene.replica(billing, { parameterGroup: rds.ParameterGroup.fromParameterGroupName(scene, "Named", group.ref) });
  Holdfast.manage(billing);
});

fails("a logical id that is taken", /needs the logical id SearchHoldfast/, (scene) => {
  manageDomain(scene, {});
  new cdk.CfnResource(scene, "SearchHoldfast", { type: "AWS::SNS::Topic" });
});

fails("a snapshot of a domain", /OnDelete cannot be Snapshot. Use one of retain, delete/, (scene) =>
  manageDomain(scene, { onDelete: OnDelete.SNAPSHOT }),
);

fails("an option that a domain lacks", /RebootToken does not apply to this domain/, (scene) =>
  manageDomain(scene, { rebootOnParameterChange: true }),
);

fails("blue/green without a switchover", /needs the option switchover/, (scene) =>
  Holdfast.manage(scene.cluster(), { upgradeStrategy: UpgradeStrategy.BLUE_GREEN }),
);

for (const relays of [-1, 1.5, 37]) {
  fails(`${relays} relays`, /relays must be a whole number from 0 to 36/, (scene) => manageDomain(scene, { relays }));
}

test("a refused property may have its default, or a value that only the deployment knows", () => {
  const scene = new Scene();
  const engine = new cdk.CfnParameter(scene, "Engine").valueAsString;
  const globalClusterIdentifier = cdk.Fn.conditionIf("IsGlobal", "world", cdk.Aws.NO_VALUE).toString();
  new cdk.CfnCondition(scene, "IsGlobal", { expression: cdk.Fn.conditionEquals(engine, "") });
  Holdfast.manage(new rds.CfnDBCluster(scene, "Db", { engine, engineMode: "provisioned", globalClusterIdentifier }));
  assert.equal(scene.twin.Properties.EngineMode, "provisioned");
});
