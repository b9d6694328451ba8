import { CfnResource, Token } from "aws-cdk-lib";
import type { IConstruct } from "constructs";
import { Findings } from "./findings";
import { type ManageOptions, UpgradeStrategy } from "./options";
import { OWN_ATTRIBUTE } from "./references";
import { twinSchema, violations } from "./schema";
import { rewriteAtSynthesis } from "./synthesis";
import { ownProperties } from "./twin";

/** A request's execution lasts 36 hours at most. */
const MOST_RELAYS = 36;

/** A database that Holdfast manages. */
export class Holdfast {
  /**
   * Has Holdfast manage a database. The construct is used as before, and only what it synthesises changes.
   *
   * @param database A cluster with its members, an instance with its read replicas, or a domain, or the `Cfn` form of one.
   */
  public static manage(database: IConstruct, options: ManageOptions = {}): Holdfast {
    const resource = CfnResource.isCfnResource(database) ? database : database.node.defaultChild;
    const findings = new Findings(database);
    if (!resource || !CfnResource.isCfnResource(resource)) {
      throw findings.error("It declares no database. Pass the construct that creates one, not an import of it.");
    }
    const schema = twinSchema(resource.cfnResourceType);
    if (!schema) {
      throw findings.error(
        `It is an ${resource.cfnResourceType}. Pass an Aurora cluster, an RDS instance or an OpenSearch domain.`,
      );
    }
    if (options.onDelete) {
      for (const violation of violations(schema, { OnDelete: options.onDelete })) findings.refuse(violation);
    }
    const asked = {
      ...options,
      rebootToken: options.rebootToken ?? (options.rebootOnParameterChange ? "" : undefined),
    };
    for (const name of Object.keys(ownProperties(asked)).filter((it) => !schema.properties[it])) {
      findings.refuse(`${name} does not apply to this ${schema["x-twin"].noun}. Remove the option that sets it.`);
    }
    const { relays = 0, upgradeStrategy, switchover } = options;
    if (!Number.isInteger(relays) || relays < 0 || relays > MOST_RELAYS) {
      findings.refuse(`relays must be a whole number from 0 to ${MOST_RELAYS} that is known at synthesis.`);
    }
    if (upgradeStrategy === UpgradeStrategy.BLUE_GREEN && !switchover) {
      findings.refuse("A blue/green upgrade needs the option switchover. Set it to AUTOMATIC or HOLD.");
    }
    findings.throwIfRefused();

    rewriteAtSynthesis({ construct: database, resource, schema, options });
    return new Holdfast(resource);
  }

  private constructor(private readonly resource: CfnResource) {}

  /** What Holdfast has to say of the latest deployment, such as a snapshot's name. It is often empty. */
  public get notes(): string {
    return this.attribute("Notes");
  }

  /** The version that the database runs. */
  public get engineVersion(): string {
    return this.attribute("EngineVersion");
  }

  /** The endpoint of the upgraded copy that waits under `Switchover.HOLD`, and otherwise empty. Not for domains. */
  public get greenEndpointAddress(): string {
    return this.attribute("GreenEndpoint.Address");
  }

  private attribute(name: string): string {
    return Token.asString(this.resource.getAtt(OWN_ATTRIBUTE + name));
  }
}
