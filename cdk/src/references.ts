/** Points references to the native resources at the twin, so that each keeps its value. */

import type { Database, Member } from "./database";
import { getAtt, type JsonObject, type Redirect, type Reference, redirected, ref } from "./template";

/** Marks an attribute that is read from the twin even while the native resource is still there. */
export const OWN_ATTRIBUTE = "Holdfast.";

/** Attributes that a member shares with its database. */
const SHARED = ["Endpoint.HostedZoneId", "Endpoint.Port"];

export function redirectReferences(database: Database): void {
  const { template, nativeIds, options, findings } = database;
  const redirect: Redirect = (reference) => {
    if (!nativeIds.includes(reference.logicalId)) return undefined;
    // Also while adopting, so that nobody learns halfway that the move cannot be finished.
    const replacement = onTwin(database, reference);
    if (!replacement) {
      const attribute = reference.attribute?.replace(OWN_ATTRIBUTE, "");
      const subject = `${attribute} of ${database.pathOf(reference.logicalId)}`;
      findings.refuse(`The app reads ${subject}, which Holdfast does not give. Remove that reference.`);
    }
    return options.adopt && !reference.attribute?.startsWith(OWN_ATTRIBUTE) ? undefined : replacement;
  };
  Object.assign(template, redirected(template, redirect));
}

function onTwin(database: Database, { logicalId, attribute }: Reference): JsonObject | undefined {
  const member = database.members.find((it) => it.logicalId === logicalId);
  if (member) return ofMember(database, member, attribute);
  if (!attribute) return ref(database.twinId);
  const name = attribute.replace(OWN_ATTRIBUTE, "");
  return database.schema["x-twin"].attributes.includes(name) ? getAtt(database.twinId, name) : undefined;
}

/** CloudFormation's reply has little room, so the twin leaves out what follows from a member's id. */
function ofMember({ twinId, schema }: Database, member: Member, attribute = "Id"): JsonObject | undefined {
  const list = schema["x-twin"].members;
  const own = (name: string) => getAtt(twinId, `${list?.property}.${member.name}.${name}`);
  if (list?.attributes.includes(attribute)) return own(attribute);
  if (SHARED.includes(attribute) && schema["x-twin"].attributes.includes(attribute)) return getAtt(twinId, attribute);
  if (attribute === "DBInstanceArn") {
    const parts = ["arn", ref("AWS::Partition"), "rds", ref("AWS::Region"), ref("AWS::AccountId"), "db", own("Id")];
    return { "Fn::Join": [":", parts] };
  }
  if (attribute === "Endpoint.Address") {
    // A cluster is at `<cluster>.cluster-<zone>`, and each of its members at `<member>.<zone>`.
    const zone = { "Fn::Select": [1, { "Fn::Split": [".cluster-", getAtt(twinId, attribute)] }] };
    return { "Fn::Join": [".", [own("Id"), zone]] };
  }
  return undefined;
}
