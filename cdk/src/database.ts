/** A managed database, as it stands in a rendered template. */

import { CfnResource } from "aws-cdk-lib";
import type { IConstruct } from "constructs";
import { Findings } from "./findings";
import type { ManageOptions } from "./options";
import type { Members, TwinSchema } from "./schema";
import {
  isConditional,
  isObject,
  type Json,
  type JsonObject,
  type Resource,
  referredTo,
  type Template,
} from "./template";

/** One call of `Holdfast.manage`. */
export type Managed = { construct: IConstruct; resource: CfnResource; schema: TwinSchema; options: ManageOptions };

/** A native resource that the twin takes the place of. */
export type Native = { logicalId: string; resource: Resource; properties: JsonObject };

/** A cluster's member or an instance's replica, with its `Name` in the twin's list. */
export type Member = Native & { name: string };

/** With one of these, an instance is restored from its source, and has data of its own. */
const RESTORE_PROPERTIES = ["RestoreTime", "UseLatestRestorableTime"];

/** CloudFormation lets no logical id change its type. `holdfast adopt` gives the same id, and `plan` knows it. */
export function twinId(logicalId: string): string {
  return `${logicalId}Holdfast`;
}

/** The options travel in the native resource's metadata, so that the CDK resolves their tokens, also across stacks. */
export const OPTIONS_KEY = "holdfast:options";

function takeOwnProperties(resource: Resource): JsonObject {
  const { [OPTIONS_KEY]: own, ...others } = resource.Metadata ?? {};
  if (Object.keys(others).length > 0) resource.Metadata = others;
  else delete resource.Metadata;
  return isObject(own) ? own : {};
}

export class Database {
  public readonly schema: TwinSchema;
  public readonly options: ManageOptions;
  public readonly findings: Findings;
  public readonly twinId: string;
  /** The options that are properties of the twin, as the CDK rendered them. */
  public readonly ownProperties: JsonObject;
  public readonly members: Member[];
  /** The logical ids of the database and its members. */
  public readonly nativeIds: string[];

  public constructor(
    public readonly template: Template,
    public readonly native: Native,
    private readonly managed: Managed,
  ) {
    this.schema = managed.schema;
    this.options = managed.options;
    this.findings = new Findings(managed.construct);
    this.twinId = twinId(native.logicalId);
    this.ownProperties = takeOwnProperties(native.resource);
    const { members } = this.schema["x-twin"];
    this.members = members ? this.findMembers(members) : [];
    this.nativeIds = [native, ...this.members].map((it) => it.logicalId);
  }

  /** The path of the construct behind a logical id, for messages. */
  public pathOf(logicalId: string): string {
    const { stack } = this.managed.resource;
    const isIt = (it: IConstruct) =>
      CfnResource.isCfnResource(it) && it.stack === stack && stack.resolve(it.logicalId) === logicalId;
    const path = stack.node.findAll().find(isIt)?.node.path;
    return path?.replace(/\/Resource$/, "") ?? logicalId;
  }

  /** The resources of one type, in the order in which the app made them. */
  public resourcesOfType(type: string): Native[] {
    return Object.entries(this.template.Resources)
      .filter(([, resource]) => resource.Type === type)
      .map(([logicalId, resource]) => ({ logicalId, resource, properties: resource.Properties ?? {} }));
  }

  /** Whether the value is this database's name or ARN. */
  public isNamedBy(value: Json): boolean {
    const name = this.native.properties[this.schema["x-twin"].nameProperty];
    if (typeof value === "string" && typeof name === "string") return value.toLowerCase() === name.toLowerCase();
    return !isConditional(value) && referredTo(this.template, value).includes(this.native.logicalId);
  }

  /** A member is named by its logical id, so that it is replaced exactly when CloudFormation would replace it. */
  private findMembers({ native, ownerProperty, longestName }: Members): Member[] {
    return this.resourcesOfType(native)
      .filter(({ properties }) => this.isNamedBy(properties[ownerProperty]))
      .filter(({ properties }) => !RESTORE_PROPERTIES.some((name) => properties[name]))
      .map((member) => ({ ...member, name: member.logicalId.slice(-longestName) }));
  }
}
