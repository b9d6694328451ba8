import assert from "node:assert/strict";
import { test } from "node:test";
import * as cdk from "aws-cdk-lib";
import * as rds from "aws-cdk-lib/aws-rds";
import { Holdfast, type ManageOptions, Switchover, UpgradeStrategy } from "holdfast-cdk";
import { AURORA, Scene } from "./scene";

const MAJOR = { allowMajorVersionUpgrade: true };

function withGroup(options: ManageOptions, group: (scene: Scene) => rds.IParameterGroup | undefined): Scene {
  const scene = new Scene();
  Holdfast.manage(scene.cluster({ parameterGroup: group(scene) }), options);
  return scene;
}

const generated = (scene: cdk.Stack) => new rds.ParameterGroup(scene, "Group", { engine: AURORA });
const named = (scene: Scene) => new rds.ParameterGroup(scene, "Group", { engine: AURORA, name: "orders" });
const imported = (scene: Scene) => generated(new cdk.Stack(scene.app, "Shared"));

test("synthesis says which groups a major upgrade can leave behind", () => {
  assert.match(withGroup(MAJOR, generated).messages("info"), /replaces Data\/Group.*if the deployment rolls back/);
  const blueGreen = { ...MAJOR, upgradeStrategy: UpgradeStrategy.BLUE_GREEN, switchover: Switchover.AUTOMATIC };
  assert.match(withGroup(blueGreen, generated).messages("info"), /the old ones, which blue keeps/);
});

test("a group that CloudFormation cannot replace is a warning", () => {
  assert.match(withGroup(MAJOR, named).messages("warning"), /Data\/Group has a fixed name.*a second group/);
  assert.match(withGroup(MAJOR, imported).messages("warning"), /imported from another stack.*a second group/);
});

test("there is no advice without consent to a major upgrade, or without a group of one's own", () => {
  for (const scene of [withGroup({}, named), withGroup(MAJOR, () => undefined)]) {
    assert.doesNotMatch(scene.messages("info") + scene.messages("warning"), /major upgrade/);
  }
});

test("the derived reboot token follows the parameters of the cluster and its members, and nothing else", () => {
  const token = (parameters: Record<string, string>, ofWriter: Record<string, string>, port = 5432) => {
    const scene = new Scene();
    const writer = rds.ClusterInstance.provisioned("writer", { parameters: ofWriter });
    Holdfast.manage(scene.cluster({ parameters, writer, port }), { rebootOnParameterChange: true });
    return scene.twin.Properties.RebootToken;
  };
  const first = token({ a: "1", b: "2" }, { c: "3" });
  assert.equal(token({ b: "2", a: "1" }, { c: "3" }, 5433), first);
  assert.notEqual(token({ a: "1", b: "3" }, { c: "3" }), first);
  assert.notEqual(token({ a: "1", b: "2" }, { c: "4" }), first);
});

test("a group that the derived token cannot see is a warning, and the token given by hand still counts", () => {
  const scene = withGroup({ rebootOnParameterChange: true, rebootToken: "march" }, imported);
  assert.match(scene.messages("warning"), /cannot see the group in DBClusterParameterGroupName/);
  assert.equal(scene.twin.Properties.RebootToken["Fn::Join"][1][0], "march");
});
