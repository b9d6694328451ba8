"""What RDS offers today, since any version written into a scenario would be retired in time."""

from typing import Any

from account import Account, every


def offers(account: Account, engine: str, version: str, instance_class: str) -> list[Any]:
    wanted = {"Engine": engine, "EngineVersion": version, "DBInstanceClass": instance_class}
    return every(account.rds, "describe_orderable_db_instance_options", "OrderableDBInstanceOptions", **wanted)


def last_minor_upgrade(account: Account, engine: str, instance_class: str) -> tuple[str, str]:
    """The last minor upgrade on offer whose two ends run on the instance class."""
    for source in reversed(every(account.rds, "describe_db_engine_versions", "DBEngineVersions", Engine=engine)):
        for target in source.get("ValidUpgradeTarget", []):
            pair = source["EngineVersion"], target["EngineVersion"]
            is_plain_minor = not target["IsMajorVersionUpgrade"] and "limitless" not in "".join(pair)
            if is_plain_minor and all(offers(account, engine, version, instance_class) for version in pair):
                return pair
    raise LookupError(f"RDS offers no minor upgrade of {engine} on {instance_class}")
