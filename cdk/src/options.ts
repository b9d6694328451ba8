/** What happens to a database when its construct or its stack is removed. */
export enum OnDelete {
  /** It keeps running. */
  RETAIN = "Retain",
  /** It is deleted after a final snapshot. Not for domains. */
  SNAPSHOT = "Snapshot",
  /** It is deleted with its data. */
  DELETE = "Delete",
}

/** How a cluster or an instance reaches a new version. */
export enum UpgradeStrategy {
  /** The database itself is upgraded, and is down meanwhile. */
  IN_PLACE = "InPlace",
  /** A copy is upgraded, and then takes over the database's name and endpoints. */
  BLUE_GREEN = "BlueGreen",
}

/** When the upgraded copy of a blue/green upgrade takes over. */
export enum Switchover {
  /** As soon as it is ready. */
  AUTOMATIC = "Automatic",
  /** In a later deployment that says `AUTOMATIC`. */
  HOLD = "Hold",
}

/** When an update that interrupts service may begin. */
export enum Interruptions {
  /** At once. */
  ANYTIME = "Anytime",
  /** Inside the database's maintenance window. The deployment fails if that does not open in time. */
  MAINTENANCE_WINDOW = "MaintenanceWindow",
}

/** How Holdfast manages one database. */
export interface ManageOptions {
  /**
   * Take over a database that is already deployed. Deploy once with this, and then once without it.
   *
   * @default false
   */
  readonly adopt?: boolean;

  /**
   * Consent to an upgrade that crosses a major version.
   *
   * @default - true if the construct, or one of its members or replicas, sets `allowMajorVersionUpgrade`
   */
  readonly allowMajorVersionUpgrade?: boolean;

  /**
   * What happens to the database when its construct or its stack is removed.
   *
   * @default - the construct's removal policy
   */
  readonly onDelete?: OnDelete;

  /**
   * How a new version is reached. Not for domains.
   *
   * @default UpgradeStrategy.IN_PLACE
   */
  readonly upgradeStrategy?: UpgradeStrategy;

  /**
   * When the upgraded copy takes over.
   *
   * @default - none, but `UpgradeStrategy.BLUE_GREEN` needs one
   */
  readonly switchover?: Switchover;

  /**
   * How many hours an update may take beyond the one that CloudFormation allows, up to 36.
   *
   * @default 0
   */
  readonly relays?: number;

  /**
   * When an update that interrupts service may begin. Not for domains.
   *
   * @default Interruptions.ANYTIME
   */
  readonly interruptions?: Interruptions;

  /**
   * Any text. When it changes, whatever waits for a reboot gets one. Not for domains.
   *
   * @default - none
   */
  readonly rebootToken?: string;

  /**
   * Derive the reboot token from the parameters of the database's groups, so that an edit to a static parameter takes
   * effect in the same deployment. Not for domains.
   *
   * @default false
   */
  readonly rebootOnParameterChange?: boolean;

  /**
   * Any text. Changing it sends Holdfast an update, which puts back whatever was changed by hand.
   *
   * @default - none
   */
  readonly repairToken?: string;
}
