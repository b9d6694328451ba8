/** What the provider would refuse in any case, and can be seen in the template. */

import type { Database } from "./database";
import { OnDelete } from "./options";
import { isLiteral, violations } from "./schema";
import { isObject, type Json, referredTo } from "./template";
import { onDelete } from "./twin";

export function checkEligibility(database: Database): void {
  const { findings, native, schema } = database;
  const { engines, noun } = schema["x-twin"];
  const { Engine: engine } = native.properties;

  // Each of these makes many properties wrong, and listing those would hide the cause.
  const owner = ["SourceDBInstanceIdentifier", "DBClusterIdentifier"].find(
    (name) => native.properties[name] && schema["x-refused"]?.[name],
  );
  if (owner) {
    throw findings.error(
      `${owner} is not supported: ${schema["x-refused"]?.[owner]}. ` +
        "Members and read replicas come with their database, so manage only that.",
    );
  }
  if (engines && isLiteral(engine) && !engines.includes(engine.toLowerCase())) {
    throw findings.error(
      `Its engine ${engine} is not one of ${engines.join(", ")}. Leave this ${noun} to CloudFormation.`,
    );
  }

  for (const violation of violations(schema, native.properties)) findings.refuse(violation);
  for (const global of database.resourcesOfType("AWS::RDS::GlobalCluster")) {
    if (database.isNamedBy(global.properties.SourceDBClusterIdentifier)) {
      findings.refuse(`It is in the global database ${database.pathOf(global.logicalId)}. Leave it to CloudFormation.`);
    }
  }
  checkKeyIsRetained(database);
}

/** A snapshot, and a retained database, die with their key. */
function checkKeyIsRetained(database: Database): void {
  if (onDelete(database) === OnDelete.DELETE) return;
  const path = database.schema["x-twin"].storageKey.split(".");
  const key = path.reduce<Json>(
    (value, name) => (isObject(value) ? value[name] : undefined),
    database.native.properties,
  );
  const named = referredTo(database.template, key);
  for (const { logicalId, resource } of database.resourcesOfType("AWS::KMS::Key")) {
    if (named.includes(logicalId) && !resource.DeletionPolicy?.startsWith("Retain")) {
      database.findings.refuse(
        `Its key ${database.pathOf(logicalId)} would be deleted with the stack, and no copy of the data could then ` +
          "be read. Give the key RemovalPolicy.RETAIN, or the database RemovalPolicy.DESTROY.",
      );
    }
  }
}
