"""A standalone instance with a replica is created, upgraded, encrypted through a green, and deleted."""

from typing import Any

from account import every
from catalogue import last_minor_upgrade
from scenario import Scenario

ENGINE = "postgres"
INSTANCE_CLASS = "db.t4g.small"
PATIENCE_SECONDS = 1800


class InstanceScenario(Scenario):
    kind = "instance"
    subnet_group = ""

    def play(self) -> None:
        old, new = last_minor_upgrade(self.account, ENGINE, INSTANCE_CLASS)
        self.expect(f"is created on {old}", self.deploy(old, "managed"), "CREATE_COMPLETE")
        source, replica = self.pair()
        endpoints = [instance["Endpoint"]["Address"] for instance in (source, replica)]
        self.check("the stack outputs both endpoints", self.endpoints() == endpoints, self.stack.outputs())
        self.check("RDS manages the password of a source with a replica", "MasterUserSecret" in source, source)

        self.expect(f"is upgraded to {new}", self.deploy(new, "declared"), "UPDATE_COMPLETE")
        seen = [(instance["DbiResourceId"], instance["EngineVersion"]) for instance in self.pair()]
        wanted = [(instance["DbiResourceId"], new) for instance in (source, replica)]
        self.check("the same source and replica are on the new version", seen == wanted, seen)
        self.check("a snapshot holds the old version", old in self.snapshots().values(), self.snapshots())

        self.expect("is encrypted", self.deploy(new, "encrypted"), "UPDATE_COMPLETE")
        self.check("a green takes a key", all(instance["StorageEncrypted"] for instance in self.pair()), self.pair())
        self.check("the switchover keeps both endpoints", self.endpoints() == endpoints, self.stack.outputs())
        blue = {f"{self.name}-old1", f"{self.name}-a-old1"}
        notes = self.stack.outputs()["Notes"]
        self.check("the attribute Notes names blue", f"{self.name}-old1" in notes, notes)

        before = self.snapshots()
        self.expect("its stack is deleted", self.stack.delete(), "DELETE_COMPLETE")
        only_blue = self.account.wait(lambda: set(self.instances()) == blue, seconds=30)
        self.check("only blue is kept", only_blue, list(self.instances()))
        final = [version for name, version in self.snapshots().items() if name not in before]
        self.check("leaves a final snapshot", final == [new], final)

    def deploy(self, version: str, stage: str) -> str:
        return self.stack.deploy(
            "instance.yaml", Name=self.name, Version=version, Stage=stage, SubnetGroup=self.subnet_group
        )

    def endpoints(self) -> list[str]:
        outputs = self.stack.outputs()
        return [outputs["Endpoint"], outputs["ReplicaEndpoint"]]

    def instances(self) -> dict[str, Any]:
        """By id. Those of replicas, greens and blues all begin with the source's."""
        found = every(self.account.rds, "describe_db_instances", "DBInstances")
        return {it["DBInstanceIdentifier"]: it for it in found if it["DBInstanceIdentifier"].startswith(self.name)}

    def pair(self) -> tuple[Any, Any]:
        instances = self.instances()
        return instances[self.name], instances[f"{self.name}-a"]

    def snapshots(self) -> dict[str, str]:
        """The version of each manual snapshot, by its name."""
        found = every(self.account.rds, "describe_db_snapshots", "DBSnapshots", SnapshotType="manual")
        ours = (snapshot for snapshot in found if snapshot["DBSnapshotIdentifier"].startswith(self.name))
        return {snapshot["DBSnapshotIdentifier"]: snapshot["EngineVersion"] for snapshot in ours}

    def deployments(self) -> list[Any]:
        found = every(self.account.rds, "describe_blue_green_deployments", "BlueGreenDeployments")
        return [deployment for deployment in found if f":db:{self.name}" in deployment["Source"]]

    def sweep(self) -> None:
        rds = self.account.rds
        for deployment in self.deployments():
            rds.delete_blue_green_deployment(BlueGreenDeploymentIdentifier=deployment["BlueGreenDeploymentIdentifier"])
        self.account.wait(lambda: not self.deployments(), seconds=PATIENCE_SECONDS)
        self.account.wait(self.remove_instances, seconds=PATIENCE_SECONDS)
        for snapshot in self.snapshots():
            rds.delete_db_snapshot(DBSnapshotIdentifier=snapshot)
        is_gone = self.account.wait(lambda: not self.instances() and not self.snapshots(), seconds=PATIENCE_SECONDS)
        self.check("no instance or snapshot is left", is_gone, [*self.instances(), *self.snapshots()])

    def remove_instances(self) -> bool:
        """Deletes each instance that no replica depends on, and says whether none is left."""
        instances = self.instances()
        for name, instance in instances.items():
            if instance["DBInstanceStatus"] != "deleting" and not instance.get("ReadReplicaDBInstanceIdentifiers"):
                self.account.rds.delete_db_instance(DBInstanceIdentifier=name, SkipFinalSnapshot=True)
        return not instances
