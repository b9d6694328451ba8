import { Annotations } from "aws-cdk-lib";
import type { IConstruct } from "constructs";

/** What synthesis has to say of one database. Refusals are gathered, so that one failure names them all. */
export class Findings {
  private readonly refusals = new Set<string>();

  public constructor(private readonly database: IConstruct) {}

  public refuse(message: string): void {
    this.refusals.add(message);
  }

  /** `id` is what the user passes to `acknowledgeWarning`, after `holdfast:`. */
  public warn(id: string, message: string): void {
    Annotations.of(this.database).addWarningV2(`holdfast:${id}`, message);
  }

  public inform(message: string): void {
    Annotations.of(this.database).addInfo(message);
  }

  public error(...causes: string[]): Error {
    return new Error([`Holdfast cannot manage ${this.database.node.path}:`, ...causes].join("\n  - "));
  }

  public throwIfRefused(): void {
    if (this.refusals.size > 0) throw this.error(...this.refusals);
  }
}
