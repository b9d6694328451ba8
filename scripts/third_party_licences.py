"""Prints the licence of every crate that is linked into the binaries for the target given as the argument."""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

NOTICE_PREFIXES = ("COPYING", "LICENCE", "LICENSE", "NOTICE")


def cargo(command: str) -> str:
    return subprocess.run(["cargo", *command.split(), "--locked"], check=True, stdout=subprocess.PIPE, text=True).stdout


def main(target: str) -> None:
    tree = cargo(f"tree --package holdfast --edges normal,no-proc-macro --prefix none --target {target}")
    linked = {" ".join(line.split()[:2]) for line in tree.splitlines()}
    crates_by_notice: dict[str, list[str]] = defaultdict(list)
    for package in json.loads(cargo(f"metadata --format-version 1 --filter-platform {target}"))["packages"]:
        crate = f"{package['name']} v{package['version']}"
        if crate not in linked or package["source"] is None:
            continue
        files = sorted(Path(package["manifest_path"]).parent.iterdir())
        notices = [
            file.read_text() for file in files if file.is_file() and file.name.upper().startswith(NOTICE_PREFIXES)
        ]
        for notice in notices or [f"Licensed under {package['license']}. The crate ships no licence file."]:
            crates_by_notice[notice.strip()].append(crate)
    for notice, crates in crates_by_notice.items():
        print("=" * 80, *crates, "-" * 80, notice, sep="\n", end="\n\n")


if __name__ == "__main__":
    main(sys.argv[1])
