"""The command and audit() on a small log, in turns with a released commit. Medians are shown."""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.speed.logs import FOLDER, once

# Only in its own place are the demo's raw values read unasked. Release 0.1.0 ignores them.
DEMO = Path("seeds/feature_audit_demo.csv").resolve()
LOG = FOLDER / "small_log.csv"

# Prints the seconds of the last call.
AUDITS = """
import sys, time
from feature_audit import audit
for _ in range(int(sys.argv[2])):
    started = time.perf_counter()
    audit(sys.argv[1], features="shap_*")
print(time.perf_counter() - started)
"""

Seconds = tuple[float, float]


def check_out(commit: str) -> Path:
    def extract(folder: Path) -> None:
        archive = folder.with_suffix(".tar")
        subprocess.run(["git", "archive", "--output", archive, commit], check=True)
        shutil.unpack_archive(archive, folder)

    return once(FOLDER / commit, extract)


def python(checkout: Path, *arguments: object) -> tuple[Seconds, str]:
    """Its seconds and CPU seconds, with those of its children, and what it printed."""

    def clocks() -> Seconds:
        return time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    folders = {"PYTHONPATH": checkout / "src", "XDG_CACHE_HOME": FOLDER / "cache"}
    environment = os.environ | {name: str(folder.resolve()) for name, folder in folders.items()}
    before = clocks()
    printed = subprocess.check_output([sys.executable, *map(str, arguments)], env=environment, text=True)
    after = clocks()
    return (after[0] - before[0], after[1] - before[1]), printed


def command(checkout: Path, log: Path = LOG) -> Seconds:
    return python(checkout, "-m", "feature_audit", log, "--features", "shap_*")[0]


def first_command(checkout: Path) -> Seconds:
    shutil.rmtree(FOLDER / "cache", ignore_errors=True)
    return command(checkout)


def second_audit(checkout: Path, log: Path = LOG) -> Seconds:
    """Its CPU seconds are what a process of two calls takes beyond a process of one."""
    (_, one), _ = python(checkout, "-c", AUDITS, log, 1)
    (_, two), printed = python(checkout, "-c", AUDITS, log, 2)
    return float(printed), two - one


CASES: dict[str, Callable[[Path], Seconds]] = {
    "the command's first call": first_command,
    "the command's later calls": command,
    "a second audit()": second_audit,
    "later calls, raw values too": partial(command, log=DEMO),
    "audit(), raw values too": partial(second_audit, log=DEMO),
}


def compare(
    commit: Annotated[str, typer.Option(help="The release to compare with.")] = "ede6426", rounds: int = 5
) -> None:
    checkouts = [check_out(commit), Path()]
    shutil.copyfile(DEMO, LOG)
    for name, case in CASES.items():
        runs = [[case(checkout) for checkout in checkouts] for _ in range(rounds)]
        for index, unit in enumerate(["s", "CPU s"]):
            then, now = (statistics.median(run[side][index] for run in runs) for side in (0, 1))
            print(f"{name:<28}{now:6.1f} {unit:<6} {commit}: {then:4.1f}, so {then / now:.2f} times as fast")


if __name__ == "__main__":
    typer.run(compare)
