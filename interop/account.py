"""The AWS account under test, and its stacks."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Any

import botocore.session
from botocore.config import Config
from botocore.exceptions import ClientError
from report import Interrupted

POLL_SECONDS = 2
# Longer than a domain and its relay may take together.
PATIENCE_SECONDS = 3 * 3600


class Account:
    def __init__(self, profile: str | None = None, region: str | None = None) -> None:
        session = botocore.session.Session(profile=profile)
        config = Config(region_name=region, retries={"mode": "standard", "max_attempts": 8})
        self.cloudformation = session.create_client("cloudformation", config=config)
        self.opensearch = session.create_client("opensearch", config=config)
        self.rds = session.create_client("rds", config=config)
        self.s3 = session.create_client("s3", config=config)
        self.secrets = session.create_client("secretsmanager", config=config)
        self.sns = session.create_client("sns", config=config)
        self.sqs = session.create_client("sqs", config=config)
        self.states = session.create_client("stepfunctions", config=config)
        self.sts = session.create_client("sts", config=config)
        self.region: str = self.sts.meta.region_name
        self.interrupted = Event()

    def wait(self, condition: Callable[[], object], seconds: float = PATIENCE_SECONDS) -> bool:
        """Whether `condition` came true in time."""
        deadline = time.monotonic() + seconds
        while not condition():
            if time.monotonic() > deadline:
                return False
            if self.interrupted.wait(POLL_SECONDS):
                raise Interrupted
        return True


def unless_missing(call: Callable[..., Any], **arguments: object) -> Any:
    """The call's answer, or None if what it names does not exist."""
    try:
        return call(**arguments)
    except ClientError as error:
        if "NotFound" in error.response["Error"]["Code"] or "does not exist" in str(error):
            return None
        raise


def every(client: Any, operation: str, key: str, **arguments: object) -> list[Any]:
    """The items of all pages."""
    return list(client.get_paginator(operation).paginate(**arguments).search(f"{key}[]"))


@dataclass
class Stack:
    account: Account
    name: str

    def describe(self) -> Any:
        answer = unless_missing(self.account.cloudformation.describe_stacks, StackName=self.name)
        return answer["Stacks"][0] if answer else {"StackStatus": "DELETE_COMPLETE"}

    def status(self) -> str:
        return str(self.describe()["StackStatus"])

    def outputs(self) -> dict[str, str]:
        return {output["OutputKey"]: output["OutputValue"] for output in self.describe().get("Outputs", [])}

    def events(self) -> list[Any]:
        """The latest ones, newest first."""
        answer = unless_missing(self.account.cloudformation.describe_stack_events, StackName=self.name)
        return list(answer["StackEvents"]) if answer else []

    def reasons(self) -> list[str]:
        """Why resources failed, newest first."""
        return [event.get("ResourceStatusReason", "") for event in self.events() if "FAILED" in event["ResourceStatus"]]

    def deploy(self, template: str, **parameters: str) -> str:
        """Creates or updates the stack, and returns the status in which it comes to rest."""
        client = self.account.cloudformation
        call = client.create_stack if self.status() == "DELETE_COMPLETE" else client.update_stack
        before = self.events()[:1]
        call(
            StackName=self.name,
            TemplateBody=(Path(__file__).parent / "templates" / template).read_text(),
            Parameters=[{"ParameterKey": key, "ParameterValue": value} for key, value in parameters.items()],
            Capabilities=["CAPABILITY_IAM"],
        )
        self.account.wait(lambda: self.events()[:1] != before)
        return self.settle()

    def delete(self, retain: tuple[str, ...] = ()) -> str:
        if self.settle() != "DELETE_COMPLETE":
            before = self.events()[:1]
            self.account.cloudformation.delete_stack(StackName=self.name, RetainResources=retain)
            self.account.wait(lambda: self.events()[:1] != before)
        return self.settle()

    def settle(self) -> str:
        self.account.wait(lambda: not self.status().endswith("_IN_PROGRESS"))
        return self.status()
