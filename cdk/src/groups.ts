/**
 * A database's parameter and option groups.
 *
 * A new major version gives a group a new family, and CloudFormation replaces it in the deployment that upgrades. That
 * succeeds, or rolls back, as long as the group has a generated name and no other stack holds it. Where a group is still
 * in use, CloudFormation gives up deleting it and completes. Synthesis cannot see the deployed version, so it gives
 * its advice whenever a major upgrade is allowed.
 */

import { createHash } from "node:crypto";
import type { Database, Native } from "./database";
import { UpgradeStrategy } from "./options";
import { isObject, type Json, referredTo } from "./template";

/** The type of group that each property names. A group has its own name under the same property. */
const GROUP_TYPES: Record<string, string> = {
  DBClusterParameterGroupName: "AWS::RDS::DBClusterParameterGroup",
  DBInstanceParameterGroupName: "AWS::RDS::DBParameterGroup",
  DBParameterGroupName: "AWS::RDS::DBParameterGroup",
  OptionGroupName: "AWS::RDS::OptionGroup",
};

/** A custom group in use. It has no `declared` resource if it comes from outside the stack. */
type Use = { property: string; value: Json; declared?: Native };

function uses(database: Database): Use[] {
  return [database.native, ...database.members].flatMap(({ properties }) =>
    Object.entries(GROUP_TYPES).flatMap(([property, type]) => {
      const value = properties[property];
      if (value === undefined || (typeof value === "string" && /^default[.:]/.test(value))) return [];
      const named = referredTo(database.template, value);
      return { property, value, declared: database.resourcesOfType(type).find((it) => named.includes(it.logicalId)) };
    }),
  );
}

export function adviseOnGroups(database: Database): void {
  const { findings, options } = database;
  const all = uses(database);
  for (const { property, value, declared } of all) {
    if (declared && Object.keys(GROUP_TYPES).some((name) => declared.properties[name])) {
      findings.warn(
        "namedGroup",
        `${database.pathOf(declared.logicalId)} has a fixed name, so CloudFormation cannot replace it in a major ` +
          "upgrade. Deploy a second group of the new family first, and switch to it together with the version.",
      );
    } else if (isObject(value) && "Fn::ImportValue" in value) {
      findings.warn(
        "importedGroup",
        `${property} is imported from another stack, which cannot replace that group in a major upgrade. Deploy a ` +
          "second group of the new family first, and switch to it together with the version.",
      );
    }
  }

  const replaced = [...new Set(all.flatMap((it) => it.declared?.logicalId ?? []))];
  if (replaced.length === 0) return;
  const leftovers = ["the new ones, if the deployment rolls back after the upgrade"];
  if (options.upgradeStrategy === UpgradeStrategy.BLUE_GREEN) leftovers.push("the old ones, which blue keeps");
  if (all.some((it) => it.declared && it.property === "OptionGroupName")) {
    leftovers.push("the old option group, which snapshots keep");
  }
  findings.inform(
    `A major upgrade replaces ${replaced.map((it) => database.pathOf(it)).join(", ")}. CloudFormation leaves behind ` +
      `a group that is still in use: ${leftovers.join("; ")}. \`holdfast status\` lists what is left.`,
  );
}

/** Changes when a parameter of one of the database's groups does. */
export function parametersDigest(database: Database): string {
  const parameters = new Set<string>();
  for (const { property, declared } of uses(database).filter((it) => it.property !== "OptionGroupName")) {
    if (!declared) {
      database.findings.warn(
        "unseenGroup",
        `rebootOnParameterChange cannot see the group in ${property}, which is not in this stack. ` +
          "Change rebootToken when you edit that group.",
      );
      continue;
    }
    for (const parameter of Object.entries(declared.properties.Parameters ?? {})) {
      parameters.add(JSON.stringify([declared.logicalId, parameter]));
    }
  }
  return createHash("sha256")
    .update([...parameters].sort().join("\n"))
    .digest("hex")
    .slice(0, 16);
}
