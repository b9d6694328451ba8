"""The interop check. Its one argument is the directory of the binaries to check."""

import json
import signal
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from account import Account, every
from fleet_check import check_fleet
from install_check import check_install
from report import Report
from sandbox import ACCOUNT, sandbox
from watch_check import check_watch

HERE = Path(__file__).resolve().parent
LOGS = HERE.parent / "target" / "interop"

# Three times what the scenarios need. They are slow because the function distrusts any read for 30 s after a write.
LIVE_CHECK_SECONDS = 1500

# Where MiniStack is known to differ from CloudFormation, the probes must notice.
MINISTACK_DIFFERS = {
    "protocol: a reference to a secret arrives unresolved",
    "protocol: a removed resource is deleted in cleanup",
    "protocol: a removed resource shows as DELETE_IN_PROGRESS",
    "protocol: a failed Create is deleted during the rollback",
}


def check_live(account: Account, report: Report) -> None:
    """Runs the live check as a user would, but against the sandbox."""
    results = LOGS / "live.json"
    command = [sys.executable, str(HERE / "live.py"), "--results", str(results)]

    def stacks() -> list[str]:
        return [stack["StackName"] for stack in every(account.cloudformation, "describe_stacks", "Stacks")]

    def secrets() -> list[str]:
        names = [secret["Name"] for secret in every(account.secrets, "list_secrets", "SecretList")]
        return [name for name in names if name.startswith("holdfast/")]

    ran = subprocess.run(command, input="yes\n", capture_output=True, text=True)
    holds = ran.returncode == 2 and "USD" in ran.stdout and stacks() == ["holdfast"]
    report.require("live: states its cost, and creates nothing without the account's id", holds, ran)

    with (LOGS / "live.log").open("w") as log:
        report.say(f"Running the live check's scenarios, which take about eight minutes; see {log.name}")
        try:
            subprocess.run(command, input=ACCOUNT, text=True, stdout=log, stderr=log, timeout=LIVE_CHECK_SECONDS)
        except subprocess.TimeoutExpired:
            report.require("live: ends in time", False, Path(log.name).read_text())
    claims = json.loads(results.read_text())
    for claim in dict.fromkeys([*claims, *MINISTACK_DIFFERS]):
        differs = claim in MINISTACK_DIFFERS
        report.check(claim + " (not on MiniStack)" * differs, claims.get(claim) is (not differs), "see the log below")
    if report.failures():
        print(Path(log.name).read_text())

    report.check("live: leaves only the provider", stacks() == ["holdfast"], stacks())
    # The function deletes a request's secret after it has answered.
    report.check("function: leaves no secret", account.wait(lambda: not secrets(), seconds=30), secrets())


def check_on_ministack(binaries: Path, report: Report) -> None:
    account = Account()
    check_install(binaries, account, report)
    check_watch(binaries, account, report)
    check_live(account, report)
    check_fleet(binaries, account, report)


def main(binaries: Path) -> int:
    # The servers must be stopped however this ends.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("interop: terminated"))
    report = Report()
    LOGS.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as directory, sandbox(binaries, LOGS, Path(directory)):
        report.attempt("ministack: runs to its end", lambda: check_on_ministack(binaries, report))
    return report.conclude("interop")


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
