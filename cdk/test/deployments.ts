/** Whole apps, through `holdfast plan` and `holdfast simulate`. `HOLDFAST` is the path of the binary. */

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import * as cdk from "aws-cdk-lib";
import { Holdfast, type ManageOptions } from "holdfast-cdk";
import { newApp, Scene } from "./scene";
import { STEPS, type Step, shop, type Variant } from "./shop";

type Simulated = {
  deployments: { stack: string; status: string }[];
  databases: { name: string; safe: boolean; versions: string[]; place: string }[];
};

function holdfast(expectedStatus: number, ...args: string[]): string {
  const env = { AWS_EC2_METADATA_DISABLED: "true", AWS_ENDPOINT_URL: "http://127.0.0.1:9" };
  const binary = process.env.HOLDFAST ?? "../target/debug/holdfast";
  const run = spawnSync(binary, args, { encoding: "utf8", env, maxBuffer: 1 << 26 });
  assert.ifError(run.error);
  assert.equal(run.status, expectedStatus, run.stdout + run.stderr);
  return run.stdout;
}

function simulate(expectedStatus: number, ...args: string[]): Simulated {
  return JSON.parse(holdfast(expectedStatus, "simulate", "--format=json", ...args));
}

function synthesise(step: Step, variant: Variant = {}): string {
  const app = newApp();
  shop(app, step, variant);
  return app.synth().directory;
}

/** The templates of an assembly, by their paths in it. */
function templatesIn(directory: string): [string, string][] {
  const files = readdirSync(directory, { recursive: true, encoding: "utf8" }).sort();
  return files
    .filter((it) => it.endsWith(".template.json"))
    .map((it) => [it, readFileSync(join(directory, it), "utf8")]);
}

/** Nothing was replaced or made a second time, and everything is on the new version with its data. */
function assertUpgraded({ databases }: Simulated): void {
  const found = databases.map(({ versions, safe, place }) => [versions.at(-1), safe, place]).sort();
  const expected = ["16.8", "16.8", "16.8", "OpenSearch_2.19"].map((version) => [version, true, "in-stack"]);
  assert.deepEqual(found, expected);
}

const VARIANTS: [string, Variant][] = [
  ["an ordinary app", {}],
  ["named databases with relays, in a nested stack of a stage", { nested: true, named: true, options: { relays: 1 } }],
];

for (const [name, variant] of VARIANTS) {
  describe(name, () => {
    const steps = STEPS.map((step) => synthesise(step, variant));

    test("the second stack's template never changes", () => {
      const services = steps.map((it) => templatesIn(it).filter(([file]) => file.includes("Service")));
      assert.equal(services[0]?.length, 1);
      for (const service of services) assert.deepEqual(service, services[0]);
    });

    test("no other resource changes its logical id, and no output its name", () => {
      const isDatabase =
        /^(AWS::RDS::DB(Cluster|Instance)|AWS::OpenSearchService::Domain|Custom::(Rds|OpenSearchDomain|Holdfast).*)$/;
      const names = steps.map((step) =>
        templatesIn(step).map(([, text]) => {
          const { Resources, Outputs = {} } = JSON.parse(text);
          return [Object.keys(Resources).filter((it) => !isDatabase.test(Resources[it].Type)), Object.keys(Outputs)];
        }),
      );
      for (const each of names) assert.deepEqual(each, names[0]);
    });

    test("check and plan pass each step", () => {
      for (const [index, step] of steps.entries()) {
        holdfast(0, "check", step);
        holdfast(0, "plan", step, "--from", steps[index - 1] ?? step);
      }
    });

    test("simulate runs all four steps", () => {
      assertUpgraded(simulate(0, ...steps));
    });

    test("with --fail-last no data is lost and no stack is stranded", () => {
      for (const count of [2, 3, 4]) {
        const report = simulate(1, "--fail-last", ...steps.slice(0, count));
        assert.equal(report.deployments.at(-1)?.status, "UPDATE_ROLLBACK_COMPLETE");
        assert.match(report.deployments.at(-1)?.stack ?? "", /Data$/);
        assert.deepEqual(
          report.databases.map(({ safe }) => safe),
          [true, true, true, true],
        );
        if (count === 4) assertUpgraded(report);
      }
    });
  });
}

test("a new app needs no adoption, and its last replica goes when the construct does", () => {
  const steps = [true, false].map((hasReplica) => {
    const scene = new Scene();
    const billing = scene.instance();
    if (hasReplica) scene.replica(billing);
    Holdfast.manage(billing);
    return scene.app.synth().directory;
  });
  assert.deepEqual(
    simulate(0, ...steps).databases.map(({ place }) => place),
    ["in-stack", "deleted"],
  );
  assertUpgraded(simulate(0, synthesise("managed"), synthesise("upgraded")));
});

test("a move that skips the adoption is refused, and nothing is lost", () => {
  const [native, managed] = [synthesise("native"), synthesise("managed")];
  holdfast(1, "plan", managed, "--from", native);
  const report = simulate(1, native, managed);
  assert.equal(report.deployments.at(-1)?.status, "UPDATE_ROLLBACK_COMPLETE");
  assert.deepEqual(
    report.databases.map(({ safe }) => safe),
    [true, true, true, true],
  );
});

test("the endpoints and ARNs that are derived for members are those that other stacks import", () => {
  const steps = [undefined, { adopt: true }, {}].map((options?: ManageOptions) => {
    const scene = new Scene();
    const [orders, billing] = [scene.cluster(), scene.instance()];
    const values = [orders.instanceEndpoints[0]?.socketAddress, scene.replica(billing).instanceResourceId];
    const properties = { DisplayName: values.join(" ") };
    new cdk.CfnResource(new cdk.Stack(scene.app, "Service"), "Topic", { type: "AWS::SNS::Topic", properties });
    if (options) for (const database of [orders, billing]) Holdfast.manage(database, options);
    return scene.app.synth().directory;
  });
  // The simulator fails a deployment that changes an imported value.
  simulate(0, ...steps);
});
