/** The resources that Holdfast adds to a template. */

import type { Database } from "./database";
import { parametersDigest } from "./groups";
import { entryOf } from "./members";
import { type ManageOptions, OnDelete } from "./options";
import {
  getAtt,
  isObject,
  type Json,
  type JsonObject,
  mapValues,
  type Resource,
  ref,
  withoutUndefined,
} from "./template";

const SERVICE_TOKEN = { "Fn::ImportValue": "HoldfastServiceToken" };

const ON_DELETE_BY_POLICY: Record<string, OnDelete> = {
  Delete: OnDelete.DELETE,
  Retain: OnDelete.RETAIN,
  RetainExceptOnCreate: OnDelete.RETAIN,
  Snapshot: OnDelete.SNAPSHOT,
};

/** The options that are properties of the twin, under their names there. */
export function ownProperties(options: ManageOptions): JsonObject {
  return withoutUndefined({
    Adopt: options.adopt || undefined,
    AllowMajorVersionUpgrade: options.allowMajorVersionUpgrade,
    OnDelete: options.onDelete,
    UpgradeStrategy: options.upgradeStrategy,
    Switchover: options.switchover,
    Interruptions: options.interruptions,
    RebootToken: options.rebootToken,
    RepairToken: options.repairToken,
  });
}

export function onDelete({ options, native }: Database): OnDelete | undefined {
  return options.onDelete ?? ON_DELETE_BY_POLICY[native.resource.DeletionPolicy ?? ""];
}

/** The twin has none of the native policies: Holdfast never replaces, and `OnDelete` decides what a Delete does. */
export function twinOf(database: Database): Resource {
  const { native, members, options, schema } = database;
  const { nameProperty, members: list } = schema["x-twin"];
  const consent = [native, ...members].map((it) => it.properties.AllowMajorVersionUpgrade);
  const properties = withoutUndefined({
    ServiceToken: SERVICE_TOKEN,
    ...native.properties,
    AllowMajorVersionUpgrade: consent.find(Boolean),
    OnDelete: onDelete(database),
    ...database.ownProperties,
  });
  if (options.adopt) properties[nameProperty] = ref(native.logicalId);
  if (options.rebootOnParameterChange) {
    const parts = [properties.RebootToken ?? [], parametersDigest(database)].flat();
    properties.RebootToken = parts.length > 1 ? { "Fn::Join": ["-", parts] } : parts[0];
  }
  // An empty list removes the last member, which a missing list would leave running.
  if (list) properties[list.property] = members.map((member) => entryOf(database, list, member));

  const { Condition, Metadata } = native.resource;
  return {
    Type: schema.typeName,
    Properties: mapValues(properties, withSecureParameters),
    ...(Condition && { Condition }),
    ...(Metadata && { Metadata }),
  };
}

/** CloudFormation rejects `ssm-secure` on a custom resource, so the provider resolves a spelling of its own. */
function withSecureParameters(value: Json): Json {
  if (typeof value === "string") return value.replaceAll("{{resolve:ssm-secure:", "{{holdfast:ssm-secure:");
  if (Array.isArray(value)) return value.map(withSecureParameters);
  return isObject(value) ? mapValues(value, withSecureParameters) : value;
}

/** A chain in which each relay waits one more hour for the one before it. */
export function relaysOf({ twinId, native, options }: Database): Record<string, Resource> {
  const { Condition } = native.resource;
  const relayId = (number: number) => (number === 0 ? twinId : `${twinId}Relay${number}`);
  const relay = (number: number): Resource => ({
    Type: "Custom::HoldfastRelay",
    Properties: { ServiceToken: SERVICE_TOKEN, Operation: getAtt(relayId(number - 1), "Operation") },
    ...(Condition && { Condition }),
  });
  const numbers = Array.from({ length: options.relays ?? 0 }, (_, index) => index + 1);
  return Object.fromEntries(numbers.map((number) => [relayId(number), relay(number)]));
}
