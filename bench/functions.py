"""Plays the same requests and the same answers from AWS to Holdfast's function and to its Python peer."""

import json
import re
import ssl
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from process import OUT_OF_REACH_OF_AWS, peak_megabytes
from stage import Stage, make_certificate

RUNS = 15
RESPONSE_HOST = r"cloudformation-custom-resource-response-\w+\.s3\.amazonaws\.com"


@dataclass
class Result:
    seconds: float
    megabytes: float


def compare(function: Path, tape: list[Any], scratch: Path) -> tuple[Result, Result]:
    """The median time and the highest peak of each, over runs that take turns."""
    tls, bundle = make_certificate(scratch)
    commands = [[str(function)], [sys.executable, "-m", "awslambdaric", "peer.handler"]]
    rounds = [[run(command, tape, tls, bundle) for command in commands] for _ in range(RUNS)]
    ours, theirs = (
        Result(statistics.median(it.seconds for it in results), max(it.megabytes for it in results))
        for results in zip(*rounds, strict=True)
    )
    return ours, theirs


def as_of_now(scene: str) -> str:
    """Moves a scene's times to the present. The function makes other calls for a request that seems to come late."""
    signed = re.findall(r"X-Amz-Date=(\w+)", scene)[0]
    now = datetime.now(UTC).replace(microsecond=0)
    shift = now - datetime.fromisoformat(signed)

    def shifted(match: re.Match[str]) -> str:
        return f"{datetime.fromisoformat(match[0]) + shift:%Y-%m-%dT%H:%M:%S}"

    scene = scene.replace(signed, f"{now:%Y%m%dT%H%M%SZ}")
    return re.sub(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d", shifted, scene)


def run(command: list[str], tape: list[Any], tls: ssl.SSLContext, bundle: Path) -> Result:
    stage = Stage(tls)
    scenes = [json.loads(re.sub(RESPONSE_HOST, stage.aws_address, as_of_now(json.dumps(scene)))) for scene in tape]
    if not all(scene["event"]["ResponseURL"].startswith("https://127.0.0.1:") for scene in scenes):
        raise RuntimeError("a ResponseURL does not lead to loopback")
    environment = OUT_OF_REACH_OF_AWS | {
        "AWS_CA_BUNDLE": str(bundle),
        "AWS_ENDPOINT_URL": f"https://{stage.aws_address}",
        "AWS_LAMBDA_FUNCTION_MEMORY_SIZE": "256",
        "AWS_LAMBDA_FUNCTION_NAME": "holdfast",
        "AWS_LAMBDA_FUNCTION_VERSION": "1",
        "AWS_LAMBDA_RUNTIME_API": stage.runtime_address,
        "HOLDFAST_STATE_MACHINE_ARN": "arn:aws:states:us-east-1:123456789012:stateMachine:holdfast",
        "SSL_CERT_FILE": str(bundle),
    }
    started = time.perf_counter()
    with subprocess.Popen(command, cwd=Path(__file__).parent, env=environment, stdout=subprocess.DEVNULL) as process:
        try:
            for scene in scenes:
                play(stage, scene, is_peer=len(command) > 1)
            megabytes = peak_megabytes(process.pid)
        finally:
            process.kill()
            stage.close()
    if stage.answered is None:
        raise RuntimeError(f"{command} sent no answer")
    return Result(stage.answered - started, megabytes)


def play(stage: Stage, scene: Any, is_peer: bool) -> None:
    """Holdfast makes its calls over several steps. The peer is told them, and makes them in one."""
    calls = [call for call in scene["calls"] if call["service"] != "s3"]
    stage.calls.extend(calls)
    if is_peer:
        stage.invoke(scene["event"] | {"Calls": [[it["service"], it["action"], it["parameters"]] for it in calls]})
    else:
        stage.invoke(scene["event"])
        state = stage.execution_input
        while not state["done"] and state["waitSeconds"] == 0:
            state = stage.invoke(state)
    if stage.calls:
        raise RuntimeError(f"the function did not call {stage.calls[0]['action']}")
