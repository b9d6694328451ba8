import assert from "node:assert/strict";
import { test } from "node:test";
import * as cdk from "aws-cdk-lib";
import * as elasticsearch from "aws-cdk-lib/aws-elasticsearch";
import * as rds from "aws-cdk-lib/aws-rds";
import { Holdfast, Interruptions, type ManageOptions, OnDelete, Switchover, UpgradeStrategy } from "holdfast-cdk";
import { AURORA, LARGE, POSTGRES, Scene } from "./scene";

test("a cluster becomes one resource that lists its members, the writer first", () => {
  const scene = new Scene();
  Holdfast.manage(scene.cluster({ readers: [rds.ClusterInstance.serverlessV2("a", { scaleWithWriter: true })] }));
  assert.equal(scene.twin.Type, "Custom::RdsCluster");
  assert.deepEqual(scene.twin.Properties.Instances, [
    { Name: "OrderswriterDCFD903C", DBInstanceClass: "db.r6g.large", Engine: "aurora-postgresql", PromotionTier: 0 },
    { ...scene.twin.Properties.Instances[1], DBInstanceClass: "db.serverless" },
  ]);
  assert.deepEqual(Object.keys(scene.twin), ["Type", "Properties"]);
  assert.deepEqual([...scene.resources("AWS::RDS::DBCluster"), ...scene.resources("AWS::RDS::DBInstance")], []);
});

test("while it adopts, the native resources are retained and give the twin their names", () => {
  const scene = new Scene();
  Holdfast.manage(scene.cluster({ removalPolicy: cdk.RemovalPolicy.DESTROY }), { adopt: true });
  const { Adopt, DBClusterIdentifier, Instances } = scene.twin.Properties;
  assert.deepEqual(
    [Adopt, DBClusterIdentifier, Instances[0].DBInstanceIdentifier],
    [true, { Ref: "OrdersA9B65338" }, { Ref: "OrderswriterDCFD903C" }],
  );
  for (const native of [...scene.resources("AWS::RDS::DBCluster"), ...scene.resources("AWS::RDS::DBInstance")]) {
    assert.deepEqual([native.DeletionPolicy, native.Metadata], ["Retain", undefined]);
  }
});

test("a removal policy becomes OnDelete, unless the option says otherwise", () => {
  const cases: [cdk.RemovalPolicy | undefined, ManageOptions, string][] = [
    [undefined, {}, "Snapshot"],
    [cdk.RemovalPolicy.DESTROY, {}, "Delete"],
    [cdk.RemovalPolicy.DESTROY, { adopt: true }, "Delete"],
    [cdk.RemovalPolicy.RETAIN, {}, "Retain"],
    [cdk.RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE, {}, "Retain"],
    [cdk.RemovalPolicy.DESTROY, { onDelete: OnDelete.RETAIN }, "Retain"],
  ];
  for (const [removalPolicy, options, expected] of cases) {
    const scene = new Scene();
    Holdfast.manage(scene.instance({ removalPolicy }), options);
    assert.equal(scene.twin.Properties.OnDelete, expected);
  }
});

test("each option becomes its property, also with a value from another stack", () => {
  const scene = new Scene();
  const source = new cdk.CfnResource(new cdk.Stack(scene.app, "Other"), "Topic", { type: "AWS::SNS::Topic" });
  Holdfast.manage(scene.cluster(), {
    allowMajorVersionUpgrade: true,
    upgradeStrategy: UpgradeStrategy.BLUE_GREEN,
    switchover: Switchover.HOLD,
    interruptions: Interruptions.MAINTENANCE_WINDOW,
    rebootToken: "march",
    repairToken: source.ref,
  });
  assert.deepEqual(scene.twin.Properties, {
    ...scene.twin.Properties,
    AllowMajorVersionUpgrade: true,
    UpgradeStrategy: "BlueGreen",
    Switchover: "Hold",
    Interruptions: "MaintenanceWindow",
    RebootToken: "march",
    RepairToken: {
      "Fn::ImportValue": `Other:${Object.keys(scene.app.synth().getStackByName("Other").template.Outputs)}`,
    },
  });
});

test("what the app does after the call is part of the twin", () => {
  const scene = new Scene();
  const billing = scene.instance();
  Holdfast.manage(billing);
  scene.replica(billing);
  cdk.Tags.of(scene.app).add("team", "shop");
  (billing.node.defaultChild as cdk.CfnResource).addPropertyOverride("Adopt", true);
  const { Adopt, Tags, Replicas } = scene.twin.Properties;
  assert.deepEqual([Adopt, Tags, Replicas[0].Tags], [true, [{ Key: "team", Value: "shop" }], Tags]);
});

test("an instance without replicas says so, so that the last one is removed", () => {
  const scene = new Scene();
  Holdfast.manage(scene.instance());
  assert.deepEqual(scene.twin.Properties.Replicas, []);
});

test("a member's consent is the cluster's, and what only the cluster decides is left out with a warning", () => {
  const scene = new Scene();
  const instanceProps = { vpc: scene.vpc, allowMajorVersionUpgrade: true, deleteAutomatedBackups: true };
  Holdfast.manage(scene.cluster({ instanceProps }));
  const { AllowMajorVersionUpgrade, Instances } = scene.twin.Properties;
  assert.deepEqual([AllowMajorVersionUpgrade, Instances.length], [true, 2]);
  assert.deepEqual(Object.keys(Instances[0]), ["Name", "DBInstanceClass", "DBSubnetGroupName", "Engine"]);
  assert.match(scene.messages("warning"), /DeleteAutomatedBackups of Data\/Orders\/Instance1 is left out/);
});

test("restores and the older domain have twins too", () => {
  const twinOf = (make: (scene: Scene) => cdk.Resource) => {
    const scene = new Scene();
    Holdfast.manage(make(scene));
    return scene.twin;
  };
  const snapshotIdentifier = "last-night";
  const writer = rds.ClusterInstance.provisioned("writer", { instanceType: LARGE });
  const cluster = twinOf(
    (it) => new rds.DatabaseClusterFromSnapshot(it, "Db", { engine: AURORA, snapshotIdentifier, writer, vpc: it.vpc }),
  );
  assert.equal(cluster.Properties.SnapshotIdentifier, snapshotIdentifier);
  const instance = twinOf(
    (it) => new rds.DatabaseInstanceFromSnapshot(it, "Db", { engine: POSTGRES, snapshotIdentifier, vpc: it.vpc }),
  );
  assert.equal(instance.Properties.DBSnapshotIdentifier, snapshotIdentifier);
  const version = elasticsearch.ElasticsearchVersion.V7_10;
  const domain = twinOf((it) => new elasticsearch.Domain(it, "Db", { version, enableVersionUpgrade: true }));
  assert.deepEqual([domain.Type, Object.keys(domain)], ["Custom::ElasticsearchDomain", ["Type", "Properties"]]);
});

test("Cfn resources are folded by name or reference, under their conditions, but a restore is no replica", () => {
  const scene = new Scene();
  const dbInstanceClass = "db.r6g.large";
  const source = new rds.CfnDBInstance(scene, "Source", {
    engine: "mysql",
    dbInstanceClass,
    dbInstanceIdentifier: "billing",
    masterUserPassword: cdk.SecretValue.ssmSecure("/billing").unsafeUnwrap(),
  });
  const copy = (id: string, props: rds.CfnDBInstanceProps) =>
    new rds.CfnDBInstance(scene, id, { dbInstanceClass, ...props });
  copy("ByName", { sourceDbInstanceIdentifier: "Billing" });
  copy("OnlyInProductionWhereReportsRun", { sourceDbInstanceIdentifier: source.ref }).cfnOptions.condition =
    new cdk.CfnCondition(scene, "IsProd", { expression: cdk.Fn.conditionEquals(cdk.Aws.REGION, "eu-west-1") });
  copy("Restored", { sourceDbInstanceIdentifier: source.ref, useLatestRestorableTime: true });
  Holdfast.manage(source);

  const conditional = { Name: "nProductionWhereReportsRun", DBInstanceClass: dbInstanceClass };
  assert.deepEqual(scene.twin.Properties.Replicas, [
    { Name: "ByName", DBInstanceClass: dbInstanceClass },
    { "Fn::If": ["IsProd", conditional, { Ref: "AWS::NoValue" }] },
  ]);
  assert.deepEqual(scene.template.Resources.Restored.Properties.SourceDBInstanceIdentifier, { Ref: "SourceHoldfast" });
  assert.equal(scene.twin.Properties.MasterUserPassword, "{{holdfast:ssm-secure:/billing}}");
});
