"""An Aurora cluster is created, upgraded, refused an edit and deleted."""

import json
from typing import Any

from account import every, unless_missing
from catalogue import last_minor_upgrade, offers
from scenario import Scenario

ENGINE = "aurora-postgresql"
INSTANCE_CLASS = "db.t4g.medium"


class ClusterScenario(Scenario):
    kind = "cluster"
    subnet_group = ""

    def play(self) -> None:
        old, new = last_minor_upgrade(self.account, ENGINE, INSTANCE_CLASS)
        self.expect(f"is created on {old}", self.deploy(old, "app"), "CREATE_COMPLETE")
        created = self.cluster()
        endpoint = self.stack.outputs()["Endpoint"]
        self.check("the stack outputs its endpoint", endpoint == created["Endpoint"], endpoint)
        writers = [
            member["DBInstanceIdentifier"] for member in created["DBClusterMembers"] if member["IsClusterWriter"]
        ]
        self.check("of two members built side by side, the first writes", writers == [f"{self.name}-z"], writers)
        self.probe_instance_classes(old)

        self.expect(f"is upgraded to {new}", self.deploy(new, "app"), "UPDATE_COMPLETE")
        upgraded = (created["DbClusterResourceId"], new, "app")
        self.check("the same cluster is on the new version", self.identity() == upgraded, self.identity())
        self.check("the stack outputs the new version", self.stack.outputs()["Version"] == new, self.stack.outputs())
        before = self.snapshots()
        self.check("a snapshot holds the old version", old in before.values(), before)
        notes = self.stack.outputs()["Notes"]
        self.check("the attribute Notes names that snapshot", any(name in notes for name in before), notes)

        self.expect_refusal(self.deploy(new, "root"), naming="MasterUsername")
        self.check("the refusal changed nothing", self.identity() == upgraded, self.identity())
        self.check_that_the_password_is_not_recorded()

        self.expect("its stack is deleted", self.stack.delete(), "DELETE_COMPLETE")
        self.check("is gone", self.account.wait(lambda: not self.cluster(), seconds=30), self.cluster())
        final = {name: version for name, version in self.snapshots().items() if name not in before}
        self.check("leaves a final snapshot", list(final.values()) == [new], final)

    def probe_instance_classes(self, version: str) -> None:
        # A real class, which Aurora PostgreSQL has never run on.
        found = offers(self.account, ENGINE, version, "db.t2.small")
        self.check("an instance class that a version lacks gives an empty list", found == [], found)

    def check_that_the_password_is_not_recorded(self) -> None:
        where = {"StackName": self.name, "LogicalResourceId": "Password"}
        secret = self.account.cloudformation.describe_stack_resource(**where)["StackResourceDetail"]
        password = self.account.secrets.get_secret_value(SecretId=secret["PhysicalResourceId"])["SecretString"]
        partition, _, region, account = self.stack.describe()["StackId"].split(":")[1:5]
        machine = f"arn:{partition}:states:{region}:{account}:stateMachine:holdfast"
        states = self.account.states
        histories = [
            json.dumps(every(states, "get_execution_history", "events", executionArn=run["executionArn"]), default=str)
            for run in states.list_executions(stateMachineArn=machine)["executions"]
        ]
        ours = [history for history in histories if self.name in history]
        leaks = sum(password in history for history in ours)
        self.check("no execution records the password", bool(ours) and not leaks, f"{leaks} of {len(ours)} do")

    def deploy(self, version: str, username: str) -> str:
        return self.stack.deploy(
            "cluster.yaml", Name=self.name, Version=version, Username=username, SubnetGroup=self.subnet_group
        )

    def cluster(self) -> Any:
        answer = unless_missing(self.account.rds.describe_db_clusters, DBClusterIdentifier=self.name)
        return answer and answer["DBClusters"][0]

    def identity(self) -> tuple[str, str, str]:
        cluster = self.cluster()
        return cluster["DbClusterResourceId"], cluster["EngineVersion"], cluster["MasterUsername"]

    def snapshots(self) -> dict[str, str]:
        """The version of each manual snapshot, by its name."""
        wanted = {"DBClusterIdentifier": self.name, "SnapshotType": "manual"}
        return {
            snapshot["DBClusterSnapshotIdentifier"]: snapshot["EngineVersion"]
            for snapshot in every(self.account.rds, "describe_db_cluster_snapshots", "DBClusterSnapshots", **wanted)
            if snapshot["DBClusterIdentifier"] == self.name
        }

    def sweep(self) -> None:
        rds = self.account.rds
        self.account.wait(lambda: not (cluster := self.cluster()) or cluster["Status"] == "available", seconds=1800)
        if cluster := self.cluster():
            for member in cluster["DBClusterMembers"]:
                rds.delete_db_instance(DBInstanceIdentifier=member["DBInstanceIdentifier"])
            self.account.wait(lambda: not self.cluster()["DBClusterMembers"])
            rds.delete_db_cluster(DBClusterIdentifier=self.name, SkipFinalSnapshot=True)
        for snapshot in self.snapshots():
            rds.delete_db_cluster_snapshot(DBClusterSnapshotIdentifier=snapshot)
        is_gone = self.account.wait(lambda: not self.cluster() and not self.snapshots(), seconds=1800)
        self.check("no cluster or snapshot is left", is_gone, f"{self.name}, or {list(self.snapshots())}")
