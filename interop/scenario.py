"""What the scenarios share: a stack of their own, and the way to remove it whatever happened."""

from abc import ABC, abstractmethod

from account import Account, Stack
from report import Report


class Scenario(ABC):
    """Touches only what bears `name`, which no earlier run has used."""

    kind: str

    def __init__(self, account: Account, report: Report, run: str) -> None:
        self.account = account
        self.report = report
        self.name = f"{run}-{self.kind}"
        self.stack = Stack(account, self.name)

    @abstractmethod
    def play(self) -> None: ...

    @abstractmethod
    def sweep(self) -> None:
        """Removes what the stack left, without Holdfast's help."""

    def clean_up(self) -> None:
        status = self.stack.delete()
        self.sweep()
        if status == "DELETE_FAILED":
            resources = self.account.cloudformation.describe_stack_resources(StackName=self.name)["StackResources"]
            stuck = [
                resource["LogicalResourceId"]
                for resource in resources
                if resource["ResourceStatus"] == "DELETE_FAILED" and resource["ResourceType"].startswith("Custom::")
            ]
            status = self.stack.delete(retain=tuple(stuck))
        self.check("is cleaned up", status == "DELETE_COMPLETE", f"the stack {self.name} is in {status}")

    def check(self, claim: str, holds: bool, seen: object) -> None:
        self.report.check(f"{self.kind}: {claim}", holds, seen)

    def expect(self, claim: str, status: str, wanted: str) -> None:
        """Ends the scenario unless the stack came to rest in the wanted status."""
        self.report.require(f"{self.kind}: {claim}", status == wanted, (status, self.stack.reasons()))

    def expect_refusal(self, status: str, naming: str) -> None:
        self.expect("a refused edit rolls back", status, "UPDATE_ROLLBACK_COMPLETE")
        reasons = self.stack.reasons()
        self.check(f"the refusal names {naming}", any(naming in reason for reason in reasons), reasons)
