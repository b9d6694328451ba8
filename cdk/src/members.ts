/** Turns a native member or replica into an entry of its database's list. */

import { isDeepStrictEqual } from "node:util";
import type { Database, Member } from "./database";
import { type Members, violations } from "./schema";
import { type JsonObject, ref } from "./template";

export function entryOf(database: Database, list: Members, member: Member): JsonObject {
  const schema = database.schema.properties[list.property]?.items ?? {};
  const entry: JsonObject = { Name: member.name };
  for (const [name, value] of Object.entries(member.properties)) {
    const belongsToDatabase = !schema.properties?.[name] && database.schema.properties[name];
    if (name === list.ownerProperty || name === "AllowMajorVersionUpgrade") continue;
    if (belongsToDatabase) leaveOut(database, member, name);
    else entry[name] = value;
  }
  for (const violation of violations(schema, entry)) {
    database.findings.refuse(`${database.pathOf(member.logicalId)}: ${violation}`);
  }
  if (database.options.adopt) entry.DBInstanceIdentifier = ref(member.logicalId);

  const { Condition: condition } = member.resource;
  const hasOwnCondition = condition && condition !== database.native.resource.Condition;
  return hasOwnCondition ? { "Fn::If": [condition, entry, ref("AWS::NoValue")] } : entry;
}

/**
 * A member may repeat what its database decides. If only the member declares it, that is a warning and no refusal:
 * removing it from a native replica could make CloudFormation replace that.
 */
function leaveOut(database: Database, member: Member, name: string): void {
  const decided = database.native.properties[name];
  if (isDeepStrictEqual(decided, member.properties[name])) return;
  const subject = `${name} of ${database.pathOf(member.logicalId)}`;
  const { noun } = database.schema["x-twin"];
  if (decided === undefined) {
    database.findings.warn("leftOut", `${subject} is left out, because the ${noun} decides it.`);
  } else {
    database.findings.refuse(`${subject} differs from the ${noun}'s, which decides it. Make the two the same.`);
  }
}
