/**
 * Rewrites a stack's template after the CDK has rendered it.
 *
 * By then every aspect and override has been applied, and exports, nested stacks' outputs and their parameters have
 * been named after the native resource. So they keep their names, and only their values are redirected.
 */

import { type CfnResource, Lazy, Stack } from "aws-cdk-lib";
import { type Managed, OPTIONS_KEY, twinId } from "./database";
import { Findings } from "./findings";
import { rewrite } from "./rewrite";
import type { Template } from "./template";
import { ownProperties } from "./twin";

/** The CDK has no public hook between rendering a template and hashing it, so this internal method is wrapped. */
type Renderer = { _toCloudFormation(): Template };

const managedResources = new WeakSet<CfnResource>();

export function rewriteAtSynthesis(managed: Managed): void {
  const { construct, resource } = managed;
  if (managedResources.has(resource)) {
    throw new Findings(construct).error("It is managed already. Give all its options in one call.");
  }
  managedResources.add(resource);
  resource.addMetadata(OPTIONS_KEY, ownProperties(managed.options));

  const stack = Stack.of(resource);
  const renderer = stack as unknown as Renderer;
  // Should the CDK ever drop the method, this throws. Synthesising the native resource would make a new database.
  const render = renderer._toCloudFormation.bind(stack);
  renderer._toCloudFormation = () => {
    const template = render();
    rewrite(template, managed);
    return template;
  };

  // `cdk deploy` and `holdfast plan` show a resource under the construct that has this entry.
  const logicalId = Lazy.uncachedString({ produce: () => twinId(stack.resolve(resource.logicalId)) });
  resource.node.addMetadata("aws:cdk:logicalId", logicalId);
}
