"""`holdfast install` deploys the real template and the real function."""

import json
import subprocess
from pathlib import Path
from tempfile import NamedTemporaryFile

from account import Account, Stack
from report import Report


def check_install(binaries: Path, account: Account, report: Report) -> None:
    provider = Stack(account, "holdfast")

    def install(claim: str, wanted: str, *arguments: str) -> None:
        command = [str(binaries / "holdfast"), "install", "--format", "json", *arguments]
        ran = subprocess.run(command, capture_output=True, text=True)
        report.require(f"install: {claim}", ran.returncode == 0 and json.loads(ran.stdout)["change"] == wanted, ran)

    def state() -> object:
        buckets = [bucket["Name"] for bucket in account.s3.list_buckets()["Buckets"]]
        return provider.events(), [account.s3.list_objects_v2(Bucket=bucket)["Contents"] for bucket in buckets]

    def parameters() -> dict[str, str]:
        return {entry["ParameterKey"]: entry["ParameterValue"] for entry in provider.describe()["Parameters"]}

    # The function's code alone decides which resource types there are, so new code is how a provider gains one.
    with NamedTemporaryFile() as earlier:
        Path(earlier.name).write_bytes((binaries / "holdfast-lambda").read_bytes() + b"an earlier release")
        install("creates the provider", "created", "--function", earlier.name)
    first = parameters(), provider.outputs()
    install("replaces an earlier release", "updated")
    has_only_new_code = parameters()["CodeKey"] != first[0]["CodeKey"] and provider.outputs() == first[1]
    report.check("install: the code is new, and the service token the same", has_only_new_code, provider.describe())

    install("changes a setting", "updated", "--parameter", "LogRetentionDays=7")
    before = state()
    install("finds nothing to do the next time", "unchanged")
    report.check("install: and then writes nothing", state() == before, state())

    report.check("install: keeps the setting", parameters()["LogRetentionDays"] == "7", parameters())
    blocks = account.s3.get_public_access_block(Bucket=parameters()["CodeBucket"])["PublicAccessBlockConfiguration"]
    report.check("install: the bucket is private", list(blocks.values()) == [True] * 4, blocks)
