"""Runs each measure, and prints them as one table."""

import json
import math
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import commands
import functions

Row = tuple[str, str, str]

CRHELPER_POLL_SECONDS = 120
HOUR = 3600


def simulated(binaries: Path, *arguments: str | Path) -> Any:
    ran = subprocess.run([binaries / "holdfast-bench", *arguments], check=True, stdout=subprocess.PIPE)
    return json.loads(ran.stdout)


def function_rows(binaries: Path, scratch: Path) -> Iterator[Row]:
    ours, theirs = functions.compare(binaries / "holdfast-lambda", simulated(binaries, "tape"), scratch)
    ratio = theirs.seconds / ours.seconds
    yield (
        "Start to first answer",
        f"{ours.seconds * 1000:.0f} ms",
        f"{theirs.seconds * 1000:.0f} ms ({ratio:.0f} times)",
    )
    yield "Peak memory", f"{ours.megabytes:.1f} MB", f"{theirs.megabytes:.1f} MB"


def delay_rows(binaries: Path) -> Iterator[Row]:
    def spread(delays: list[float]) -> str:
        return f"median {statistics.median(delays):.0f} s, worst {max(delays):.0f} s"

    samples = simulated(binaries, "delay")
    for label, among, least, most in [
        ("under 1 h", samples, 0, HOUR),
        ("on an instance", simulated(binaries, "instance-delay"), 0, HOUR),
        ("of 1 to 6 h", samples, HOUR, 6 * HOUR),
        ("over 6 h", samples, 6 * HOUR, math.inf),
    ]:
        chosen = [sample for sample in among if least <= sample["finished"] < most]
        theirs = spread([-sample["finished"] % CRHELPER_POLL_SECONDS for sample in chosen])
        ours = spread([sample["replied"] - sample["finished"] for sample in chosen])
        yield f"Delay after work {label} ({len(chosen)} deployments)", ours, theirs if most == HOUR else "times out"


def overhead_rows(binaries: Path) -> Iterator[Row]:
    samples = simulated(binaries, "overhead")
    ratios = (f"{sample['work']}: {sample['deployment'] / sample['critical_path']:.2f}" for sample in samples)
    yield "Deployment time over AWS's critical path", "; ".join(ratios), ""


def crowd_rows(binaries: Path) -> Iterator[Row]:
    for verb, wave in zip(["created", "upgraded"], simulated(binaries, "crowd"), strict=True):
        outcome = f"{wave['succeeded']} succeed in {wave['seconds'] / 60:.0f} min"
        rate = (
            f"{wave['calls'] / wave['seconds']:.0f} calls a second, {wave['throttled'] / wave['calls']:.0%} throttled"
        )
        yield f"{wave['databases']} databases {verb} at once", f"{outcome}; {rate}", ""


def command_rows(binaries: Path, scratch: Path) -> Iterator[Row]:
    count, ours, theirs = commands.check(binaries / "holdfast")
    yield (
        f"`check` on {count} templates",
        f"{ours * 1000:.0f} ms",
        f"{theirs * 1000:.0f} ms ({theirs / ours:.0f} times)",
    )
    for resources in [500, 1000, 2500, 5000]:
        seconds, megabytes = commands.plan(binaries / "holdfast", resources, scratch)
        yield f"`plan` on {resources} resources", f"{seconds * 1000:.0f} ms, {megabytes:.0f} MB", ""
    for stacks in [5, 50]:
        seconds, megabytes = commands.plan_stacks(binaries / "holdfast", stacks, scratch)
        yield f"`plan` on {stacks} stacks of 100 resources", f"{seconds * 1000:.0f} ms, {megabytes:.0f} MB", ""


def fleet_rows(binaries: Path) -> Iterator[Row]:
    fleet = simulated(binaries, "fleet", binaries / "holdfast")
    yield f"`fleet` on {fleet['databases']} databases", f"{fleet['seconds'] * 1000:.0f} ms, {fleet['calls']} calls", ""


def main() -> None:
    binaries = Path(sys.argv[1]).resolve()
    print("| Measure | Holdfast | Peer |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as directory:
        scratch = Path(directory)
        for rows in [
            function_rows(binaries, scratch),
            command_rows(binaries, scratch),
            fleet_rows(binaries),
            delay_rows(binaries),
            overhead_rows(binaries),
            crowd_rows(binaries),
        ]:
            for row in rows:
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
