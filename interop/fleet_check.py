"""`holdfast fleet` lists a database that Holdfast made, and one that was made by hand."""

import csv
import subprocess
from pathlib import Path

from account import Account, Stack, every
from report import Report


def check_fleet(binaries: Path, account: Account, report: Report) -> None:
    stack = Stack(account, "fleet")
    status = stack.deploy("domain.yaml", Name="fleet-search", Version="OpenSearch_2.19")
    report.require("fleet: its domain is created", status == "CREATE_COMPLETE", (status, stack.reasons()))
    account.rds.create_db_instance(
        DBInstanceIdentifier="fleet-billing",
        Engine="postgres",
        EngineVersion="14",
        DBInstanceClass="db.m6g.large",
        AllocatedStorage=20,
        MasterUsername="app",
        ManageMasterUserPassword=True,
    )

    def fleet(*arguments: str) -> subprocess.CompletedProcess[str]:
        command = [str(binaries / "holdfast"), "fleet", "--on", "2026-12-01", *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    ran = fleet("--format", "csv")
    rows = list(csv.DictReader(ran.stdout.splitlines()))
    owners = [(row["name"], row["stack"], row["managed"]) for row in rows]
    wanted = [("fleet-billing", "", "false"), ("fleet-search", "fleet", "true")]
    report.require("fleet: lists both, the more urgent first", ran.returncode == 0 and owners == wanted, ran)

    major = {"Engine": "postgres", "MajorEngineVersion": "14"}
    [described] = every(account.rds, "describe_db_major_engine_versions", "DBMajorEngineVersions", **major)
    theirs = [str(phase["LifecycleSupportEndDate"].date()) for phase in described["SupportedEngineLifecycles"]]
    ours = [rows[0]["supportEnds"], rows[0]["extendedSupportEnds"]]
    report.check("fleet: gives the dates that botocore reads", ours == theirs, (ours, theirs))

    statuses = [fleet("--within", time).returncode for time in ["30d", "90d"]]
    report.check("fleet: fails only when support ends within the time", statuses == [0, 1], statuses)
