"""An OpenSearch domain is created, upgraded, refused a downgrade and deleted."""

from typing import Any

from account import unless_missing
from scenario import Scenario


def numbers(version: str) -> list[int]:
    return [int(part) for part in version.split("_")[1].split(".")]


class DomainScenario(Scenario):
    kind = "domain"

    def play(self) -> None:
        old, new = self.choose_versions()
        self.expect(f"is created on {old}", self.deploy(old), "CREATE_COMPLETE")
        endpoint = self.stack.outputs()["Endpoint"]
        self.check("the stack outputs its endpoint", endpoint == self.domain()["Endpoint"], endpoint)

        self.expect(f"is upgraded to {new}", self.deploy(new), "UPDATE_COMPLETE")
        self.check("the same domain is on the new version", self.identity() == (endpoint, new), self.identity())
        self.probe_upgrade_history()

        self.expect_refusal(self.deploy(old), naming="EngineVersion")
        self.check("the refusal changed nothing", self.identity() == (endpoint, new), self.identity())

        self.expect("its stack is deleted", self.stack.delete(), "DELETE_COMPLETE")
        self.check("is gone", self.account.wait(lambda: not self.domain(), seconds=30), self.domain())

    def choose_versions(self) -> tuple[str, str]:
        """The newest upgrade on offer."""
        pairs = [
            (entry["SourceVersion"], target)
            for entry in self.account.opensearch.get_compatible_versions()["CompatibleVersions"]
            for target in entry.get("TargetVersions", [])
            if entry["SourceVersion"].startswith("OpenSearch_")
        ]
        return max(pairs, key=lambda pair: (numbers(pair[0]), numbers(pair[1])))

    def probe_upgrade_history(self) -> None:
        history = self.account.opensearch.get_upgrade_history(DomainName=self.name)["UpgradeHistories"]
        history.sort(key=lambda entry: entry["StartTimestamp"])
        steps = [{step["UpgradeStep"] for step in entry["StepsList"]} for entry in history]
        is_apart = len(steps) == 2 and steps[0] == {"PRE_UPGRADE_CHECK"} and "UPGRADE" in steps[1]
        self.check("the history lists the check and the upgrade apart", is_apart, history)

    def deploy(self, version: str) -> str:
        return self.stack.deploy("domain.yaml", Name=self.name, Version=version)

    def domain(self) -> Any:
        answer = unless_missing(self.account.opensearch.describe_domain, DomainName=self.name)
        return answer and answer["DomainStatus"]

    def identity(self) -> tuple[str, str]:
        domain = self.domain()
        return domain["Endpoint"], domain["EngineVersion"]

    def sweep(self) -> None:
        if (domain := self.domain()) and not domain.get("Deleted"):
            self.account.opensearch.delete_domain(DomainName=self.name)
        self.check("no domain is left", self.account.wait(lambda: not self.domain(), seconds=3600), self.name)
