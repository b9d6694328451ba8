/** Puts a twin into a template: beside the native resources while it adopts, and afterwards in their place. */

import { Database, type Managed } from "./database";
import { dependenciesOfTwin, moveDependencies } from "./dependencies";
import { checkEligibility } from "./eligibility";
import { adviseOnGroups } from "./groups";
import { redirectReferences } from "./references";
import { type Resource, setDependsOn, type Template } from "./template";
import { relaysOf, twinOf } from "./twin";

export function rewrite(template: Template, managed: Managed): void {
  const logicalId: string = managed.resource.stack.resolve(managed.resource.logicalId);
  const resource = template.Resources?.[logicalId];
  if (!resource) {
    throw new Error(
      `Holdfast cannot manage ${managed.construct.node.path}: it is no resource of its own in the template. ` +
        "Members and read replicas come with their database, so manage only that.",
    );
  }
  const database = new Database(template, { logicalId, resource, properties: resource.Properties ?? {} }, managed);
  checkEligibility(database);

  const twin = twinOf(database);
  if (twin.Properties?.AllowMajorVersionUpgrade) adviseOnGroups(database);
  const dependencies = dependenciesOfTwin(database, twin);
  setDependsOn(twin, dependencies.ofTwin);
  const added: Record<string, Resource> = { [database.twinId]: twin, ...relaysOf(database) };
  for (const taken of Object.keys(added).filter((it) => it in template.Resources)) {
    database.findings.refuse(`Holdfast needs the logical id ${taken}. Give ${database.pathOf(taken)} another.`);
  }

  if (managed.options.adopt) {
    for (const native of [database.native, ...database.members]) native.resource.DeletionPolicy = "Retain";
  } else {
    for (const nativeId of database.nativeIds) delete template.Resources[nativeId];
    moveDependencies(database, dependencies, Object.keys(added).at(-1) ?? database.twinId);
  }
  redirectReferences(database);
  Object.assign(template.Resources, added);
  database.findings.throwIfRefused();
}
