"""Probes what CloudFormation does but does not document, with a custom resource that records what it sees."""

import json
from typing import Any

from scenario import Scenario

# A message can take a few polls to appear.
TESTIMONY_SECONDS = 10


class ProtocolScenario(Scenario):
    kind = "protocol"

    def play(self) -> None:
        self.heard: list[Any] = []
        self.deploy("create", "CREATE_COMPLETE")
        self.probe_properties()
        self.deploy("fail-update", "UPDATE_ROLLBACK_COMPLETE")
        self.probe_rollback()
        self.deploy("remove", "UPDATE_COMPLETE")
        self.probe_removal()
        self.deploy("fail-create", "UPDATE_ROLLBACK_COMPLETE")
        self.probe_failed_create()

    def probe_properties(self) -> None:
        event = self.testimony("Stayer", "Create", "create").get("event", {})
        properties = event.get("ResourceProperties", {})
        self.check("scalars arrive as strings", properties.get("Boolean") == "true", properties.get("Boolean"))
        is_unresolved = properties.get("Reference", "").startswith("{{resolve:")
        self.check("a reference to a secret arrives unresolved", is_unresolved, "something else")
        timeout = event.get("ServiceTimeout", properties.get("ServiceTimeout"))
        self.check("ServiceTimeout reaches the function", str(timeout) == "120", timeout)

    def probe_rollback(self) -> None:
        update = self.testimony("Stayer", "Update", "fail-update").get("stack", {})
        rollback = self.testimony("Stayer", "Update", "create").get("stack", {})
        statuses = [update.get("StackStatus"), rollback.get("StackStatus")]
        wanted = ["UPDATE_IN_PROGRESS", "UPDATE_ROLLBACK_IN_PROGRESS"]
        self.check("the stack's status tells an update from its rollback", statuses == wanted, statuses)
        times = [update.get("LastUpdatedTime"), rollback.get("LastUpdatedTime")]
        self.check("a rollback leaves LastUpdatedTime alone", times[0] is not None and times[0] == times[1], times)

    def probe_removal(self) -> None:
        seen = self.testimony("Leaver", "Delete", "create")
        status = seen.get("stack", {}).get("StackStatus")
        self.check("a removed resource is deleted in cleanup", status == "UPDATE_COMPLETE_CLEANUP_IN_PROGRESS", status)
        status = seen.get("statuses", {}).get("Leaver")
        self.check("a removed resource shows as DELETE_IN_PROGRESS", status == "DELETE_IN_PROGRESS", status)

    def probe_failed_create(self) -> None:
        status = self.testimony("Newcomer", "Delete", "fail-create").get("stack", {}).get("StackStatus", "no Delete")
        self.check("a failed Create is deleted during the rollback", "ROLLBACK" in status, status)

    def deploy(self, step: str, wanted: str) -> None:
        self.expect(f"the witness's step {step} ends in {wanted}", self.stack.deploy("witness.yaml", Step=step), wanted)

    def testimony(self, logical_id: str, request_type: str, step: str) -> Any:
        """What the witness saw during that request; empty if the request never came."""
        queue = self.stack.outputs()["Queue"]

        def find() -> Any:
            for message in self.account.sqs.receive_message(QueueUrl=queue, MaxNumberOfMessages=10).get("Messages", []):
                self.heard.append(json.loads(message["Body"]))
            for seen in self.heard:
                event = seen["event"]
                request = event["LogicalResourceId"], event["RequestType"], event["ResourceProperties"]["Step"]
                if request == (logical_id, request_type, step):
                    return seen
            return {}

        self.account.wait(find, seconds=TESTIMONY_SECONDS)
        return find()

    def sweep(self) -> None:
        """The witness makes nothing outside its stack."""
