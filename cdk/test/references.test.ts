import assert from "node:assert/strict";
import { test } from "node:test";
import * as cdk from "aws-cdk-lib";
import * as rds from "aws-cdk-lib/aws-rds";
import { Holdfast } from "holdfast-cdk";
import { newApp, Scene } from "./scene";

test("Fn::Sub follows the twin, apart from its own variables and escapes", () => {
  const scene = new Scene();
  const cluster = new rds.CfnDBCluster(scene, "Db", { engine: "aurora-mysql" });
  Holdfast.manage(cluster);
  const placeholder = (name: string) => `\${${name}}`;
  const text = (...names: string[]) => names.map(placeholder).join(" ");
  new cdk.CfnOutput(scene, "Url", { value: cdk.Fn.sub(text("Db.Endpoint.Address", "!Db", "AWS::Region")) });
  new cdk.CfnOutput(scene, "Own", { value: cdk.Fn.sub(text("Db"), { Db: cluster.attrEndpointPort }) });

  const attribute = (name: string) => ({ "Fn::GetAtt": ["DbHoldfast", name] });
  assert.deepEqual(scene.template.Outputs.Url.Value["Fn::Sub"], [
    text("DbEndpointAddressValue", "!Db", "AWS::Region"),
    { DbEndpointAddressValue: attribute("Endpoint.Address") },
  ]);
  assert.deepEqual(scene.template.Outputs.Own.Value["Fn::Sub"], [text("Db"), { Db: attribute("Endpoint.Port") }]);
});

test("an export that the app keeps by hand keeps its name", () => {
  const outputs = [false, true].map((isManaged) => {
    const scene = new Scene();
    const orders = scene.cluster();
    scene.exportValue(orders.clusterEndpoint.hostname);
    if (isManaged) Holdfast.manage(orders);
    return Object.values<{ Export: unknown }>(scene.template.Outputs).map((output) => output.Export);
  });
  assert.deepEqual(outputs[1], outputs[0]);
});

test("Holdfast's own attributes come from the twin, even while it adopts", () => {
  const scene = new Scene();
  const orders = scene.cluster();
  new cdk.CfnOutput(scene, "Notes", { value: Holdfast.manage(orders, { adopt: true }).notes });
  new cdk.CfnOutput(scene, "Id", { value: orders.clusterIdentifier });
  assert.deepEqual(scene.template.Outputs, {
    Notes: { Value: { "Fn::GetAtt": [scene.twinId, "Notes"] } },
    Id: { Value: { Ref: "OrdersA9B65338" } },
  });
});

test("relays form a chain, and what waited for the database or a member waits for the last", () => {
  const scene = new Scene();
  const orders = scene.cluster();
  orders.addProxy("Proxy", { vpc: scene.vpc, secrets: orders.secret ? [orders.secret] : [] });
  Holdfast.manage(orders, { relays: 2 });
  const read = scene.resources("Custom::HoldfastRelay").map((relay) => relay.Properties.Operation["Fn::GetAtt"][0]);
  assert.deepEqual(read, [scene.twinId, `${scene.twinId}Relay1`]);
  assert.deepEqual(scene.resources("AWS::RDS::DBProxyTargetGroup")[0]?.DependsOn, [`${scene.twinId}Relay2`]);
});

test("a replica that waits for its source makes no cycle, and still waits for the rest", () => {
  const scene = new Scene();
  const billing = scene.instance();
  const topic = new cdk.CfnResource(scene, "Topic", { type: "AWS::SNS::Topic" });
  scene.replica(billing).node.addDependency(billing, topic);
  Holdfast.manage(billing);

  const resources = scene.template.Resources;
  const group = resources[scene.twin.Properties.Replicas[0].DBSubnetGroupName.Ref];
  for (const { DependsOn } of [scene.twin, group]) {
    assert.ok(DependsOn.includes("Topic"));
    assert.deepEqual(
      DependsOn.filter((it: string) => !resources[it] || /Holdfast|Attachment/.test(it)),
      [],
    );
  }
});

test("references from another Region, and weak ones, are as they were", () => {
  for (const strength of ["strong", "weak"]) {
    const consumers = [false, true].map((isManaged) => {
      const app = newApp({ "@aws-cdk/core:defaultCrossStackReferences": strength });
      const stack = (id: string, region: string) =>
        new cdk.Stack(app, id, { env: { account: "123456789012", region }, crossRegionReferences: true });
      const cluster = new rds.CfnDBCluster(stack("Data", "eu-west-1"), "Db", { engine: "aurora-mysql" });
      new cdk.CfnOutput(stack("Service", "us-east-1"), "Host", { value: cluster.attrEndpointAddress });
      if (isManaged) Holdfast.manage(cluster);
      const assembly = app.synth();
      const produced = JSON.stringify(assembly.getStackByName("Data").template);
      assert.equal(produced.includes('["DbHoldfast","Endpoint.Address"]'), isManaged);
      return assembly.getStackByName("Service").template;
    });
    assert.deepEqual(consumers[1], consumers[0]);
  }
});
