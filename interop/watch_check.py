"""`holdfast watch` follows deployments on MiniStack, and `install --notify` has a failure reach a queue."""

import json
import subprocess
from pathlib import Path
from typing import Any

from account import Account, Stack
from report import Report

# A watch ends within seconds of its deployment.
WATCH_SECONDS = 240


def check_watch(binaries: Path, account: Account, report: Report) -> None:
    holdfast, stack = str(binaries / "holdfast"), Stack(account, "watched")

    def watched(name: str) -> tuple[int, list[Any], str]:
        """Deploys beside a watch, and gives its exit status, its requests and its progress."""
        command = [holdfast, "watch", "--stack", stack.name, "--format", "json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as watch:
            try:
                assert watch.stderr
                first = watch.stderr.readline()
                report.require("watch: waits for the deployment", first.startswith("Waiting"), first)
                stack.deploy("watched.yaml", Username=name)
                result, progress = watch.communicate(timeout=WATCH_SECONDS)
            finally:
                watch.kill()
        return watch.returncode, json.loads(result)["work"] if result else [], progress

    topic = account.sns.create_topic(Name="databases")["TopicArn"]
    queue = account.sqs.create_queue(QueueName="databases")["QueueUrl"]
    address = account.sqs.get_queue_attributes(QueueUrl=queue, AttributeNames=["QueueArn"])["Attributes"]["QueueArn"]
    may_send = {"Effect": "Allow", "Principal": {"Service": "sns.amazonaws.com"}, "Action": "sqs:SendMessage"}
    policy = {"Version": "2012-10-17", "Statement": [may_send | {"Resource": address}]}
    account.sqs.set_queue_attributes(QueueUrl=queue, Attributes={"Policy": json.dumps(policy)})
    account.sns.subscribe(TopicArn=topic, Protocol="sqs", Endpoint=address)
    ran = subprocess.run([holdfast, "install", "--notify", topic], capture_output=True, text=True)
    report.require("install: takes a topic", ran.returncode == 0, ran)

    status, work, progress = watched("app")
    steps = [(entry["task"], entry["state"]) for entry in work]
    report.check("watch: follows a creation", status == 0 and steps == [("create", "succeeded")], (steps, progress))
    report.check("watch: prints its steps as plain lines", "create: " in progress and "\x1b" not in progress, progress)

    status, work, progress = watched("root")
    is_named = bool(work) and work[0]["state"] == "failed" and "MasterUsername" in work[0]["text"]
    report.check("watch: exits as a refused update does, with its reason", status == 1 and is_named, (work, progress))

    received = account.sqs.receive_message(QueueUrl=queue, MaxNumberOfMessages=10, WaitTimeSeconds=10)
    messages = [json.loads(json.loads(message["Body"])["Message"]) for message in received.get("Messages", [])]
    events = [(message["event"], message["database"]) for message in messages]
    report.check("function: publishes the failure", events == [("failure", "watched")], messages)
    report.require("watch: its stack is deleted", stack.delete() == "DELETE_COMPLETE", stack.reasons())
