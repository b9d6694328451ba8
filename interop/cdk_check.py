"""The recipe of docs/cdk.md: each stage is synthesised offline, and the stages are deployed in turn."""

import json
import os
import subprocess
import sys
from pathlib import Path

from report import Report

ROOT = Path(__file__).resolve().parent.parent


def synthesise(stage: str, scratch: Path) -> str:
    settings = {
        "CDK_CONTEXT_JSON": json.dumps({"stage": stage}),
        "CDK_OUTDIR": str(scratch / stage),
        "JSII_RUNTIME_PACKAGE_CACHE_ROOT": str(ROOT / "target" / "tools" / "jsii"),
    }
    ran = subprocess.run(
        [sys.executable, ROOT / "docs" / "cdk" / "app.py"], env=os.environ | settings, capture_output=True, text=True
    )
    if ran.returncode != 0:
        raise RuntimeError(ran.stderr)
    return str(scratch / stage / "Orders.template.json")


def check_cdk(binaries: Path, scratch: Path, report: Report) -> None:
    def holdfast(*arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([binaries / "holdfast", *arguments], capture_output=True, text=True)

    def check_plan(claim: str, old: str, new: str, wanted: dict[str, str]) -> None:
        ran = holdfast("plan", new, "--from", old, "--format", "json")
        verdicts = ran.stdout and {entry["type"]: entry["verdict"] for entry in json.loads(ran.stdout)["resources"]}
        report.check(f"cdk: {claim}", ran.returncode == 0 and verdicts == wanted, ran)

    native, adopt, moved, upgraded = (synthesise(stage, scratch) for stage in ("native", "adopt", "moved", "upgraded"))
    cluster, member, twin = "AWS::RDS::DBCluster", "AWS::RDS::DBInstance", "Custom::RdsCluster"
    check_plan("adopting changes nothing", native, adopt, {cluster: "unchanged", member: "unchanged", twin: "create"})
    check_plan("moving keeps the data", adopt, moved, {cluster: "retain", member: "retain", twin: "unchanged"})
    check_plan("upgrading is in place", moved, upgraded, {twin: "in-place"})

    for claim, templates in [
        ("a new cluster", [moved, upgraded]),
        ("an adopted one", [native, adopt, moved, upgraded]),
    ]:
        ran = holdfast("simulate", *templates)
        report.check(f"cdk: {claim} is upgraded in the simulator", ran.returncode == 0 and "16.8" in ran.stdout, ran)
