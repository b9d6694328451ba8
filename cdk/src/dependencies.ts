/**
 * The twin is one resource in place of several, so an order between them can turn into a cycle: a replica's subnet
 * group may wait for the source, and the twin needs that group. Such a `DependsOn` is dropped. A reference cannot be.
 */

import type { Database } from "./database";
import { dependsOn, type Resource, referredTo, setDependsOn } from "./template";

export type Dependencies = {
  ofTwin: string[];
  /** What the twin's properties refer to, at any remove. */
  needed: Set<string>;
  /** The native resources, and whatever waits for one of them. */
  later: Set<string>;
};

export function dependenciesOfTwin(database: Database, twin: Resource): Dependencies {
  const { template, nativeIds, native, members, findings, options } = database;
  const resources = Object.entries(template.Resources);
  const references = new Map(resources.map(([logicalId, it]) => [logicalId, referredTo(template, it)]));
  const awaits = (logicalId: string, resource: Resource) => [
    ...(references.get(logicalId) ?? []),
    ...dependsOn(resource),
  ];
  const later = closure(nativeIds, (target) =>
    resources.filter(([logicalId, it]) => awaits(logicalId, it).includes(target)).map(([logicalId]) => logicalId),
  );

  const isNative = (logicalId: string) => nativeIds.includes(logicalId);
  // While it adopts, the twin reads the names of the native resources. Those references leave with them.
  const direct = referredTo(template, twin).filter((it) => !(options.adopt && isNative(it)));
  const needed = closure(direct, (it) => (isNative(it) ? [] : (references.get(it) ?? [])));
  for (const logicalId of [...needed].filter((it) => direct.includes(it) && isNative(it))) {
    findings.refuse(`A member or replica reads from ${database.pathOf(logicalId)}. Give it the value itself.`);
  }
  for (const logicalId of [...needed].filter((it) => !isNative(it) && references.get(it)?.some(isNative))) {
    findings.refuse(
      `${database.pathOf(logicalId)} refers to the database, and a member or replica needs it. Holdfast makes them ` +
        "one resource, so remove one of the two references.",
    );
  }
  const declared = [native, ...members].flatMap((it) => dependsOn(it.resource));
  return { ofTwin: declared.filter((it) => !later.has(it)), needed, later };
}

/** Whatever waited for a native resource now waits for `last`, which completes when the database does. */
export function moveDependencies(
  { template, nativeIds }: Database,
  { needed, later }: Dependencies,
  last: string,
): void {
  for (const [logicalId, resource] of Object.entries(template.Resources)) {
    if (!later.has(logicalId)) continue;
    const kept = dependsOn(resource).filter((it) => !(needed.has(logicalId) && later.has(it)));
    setDependsOn(
      resource,
      kept.map((it) => (nativeIds.includes(it) ? last : it)),
    );
  }
}

function closure(start: string[], next: (logicalId: string) => string[]): Set<string> {
  const reached = new Set(start);
  // A set's iterator also visits what is added on the way.
  for (const logicalId of reached) {
    for (const each of next(logicalId)) reached.add(each);
  }
  return reached;
}
