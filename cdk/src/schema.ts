/** Holdfast's resource schemas, which the provider's own declarations generate. */

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isConditional, isIntrinsic, isObject, type Json } from "./template";

export type Schema = {
  properties?: Record<string, Schema>;
  additionalProperties?: boolean | Schema;
  items?: Schema;
  enum?: Json[];
  enumCaseInsensitive?: string[];
  /** Why a property is refused. One that is also in `properties` may still have its default. */
  "x-refused"?: Record<string, string>;
};

/** How a database lists the instances that belong to it. */
export type Members = {
  native: string;
  noun: string;
  property: string;
  ownerProperty: string;
  attributes: string[];
  longestName: number;
};

/** The schema of a twin: Holdfast's type for one of AWS's own. */
export type TwinSchema = Schema & {
  typeName: string;
  properties: Record<string, Schema>;
  "x-twin": {
    native: string;
    noun: string;
    nameProperty: string;
    storageKey: string;
    attributes: string[];
    engines?: string[];
    members?: Members;
  };
};

const DIRECTORY = join(__dirname, "..", "schemas");
const TWINS: TwinSchema[] = readdirSync(DIRECTORY)
  .map((file) => JSON.parse(readFileSync(join(DIRECTORY, file), "utf8")))
  .filter((schema) => "x-twin" in schema);

export function twinSchema(nativeType: string): TwinSchema | undefined {
  return TWINS.find((schema) => schema["x-twin"].native === nativeType);
}

/** Whether the value is text that CloudFormation passes on as it is. */
export function isLiteral(value: Json): value is string {
  return typeof value === "string" && !value.includes("{{");
}

/** What the provider refuses in these properties, however the template's functions turn out. */
export function* violations(schema: Schema, properties: Json, prefix = ""): Generator<string> {
  if (Array.isArray(properties)) {
    for (const item of properties) yield* violations(schema.items ?? {}, item, prefix);
  }
  if (!isObject(properties) || isIntrinsic(properties)) return;
  for (const [name, value] of Object.entries(properties)) {
    if (isConditional(value) || (isObject(value) && value.Ref === "AWS::NoValue")) continue;
    const path = prefix + name;
    const declared = schema.properties?.[name] ?? schema.additionalProperties ?? true;
    const reason = schema["x-refused"]?.[name];
    if (declared === true) continue;
    if (declared && isAllowed(declared, value)) {
      yield* violations(declared, value, `${path}.`);
    } else if (reason) {
      yield `${path} is not supported: ${reason}. Remove it, or leave this database to CloudFormation.`;
    } else if (declared) {
      yield `${path} cannot be ${value}. Use one of ${choices(declared)?.filter(Boolean).join(", ")}.`;
    } else {
      yield `${path} is not a property that this version of Holdfast knows. Remove it, or upgrade Holdfast.`;
    }
  }
}

function choices(schema: Schema): string[] | undefined {
  return schema.enum?.map(String) ?? schema.enumCaseInsensitive;
}

function isAllowed(schema: Schema, value: Json): boolean {
  const isKnown = isLiteral(value) || typeof value === "boolean";
  return !isKnown || (choices(schema)?.includes(String(value).toLowerCase()) ?? true);
}
