"""Times whole processes."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.speed.logs import FOLDER

DATABASE = FOLDER / "audit.duckdb"


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float
    peak_gb: float


def timed(command: list[str], **environment: str) -> Timing:
    # A child's peak memory starts from that of the process that forks it, so a small one does the forking.
    launcher = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=sys.stderr, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    start, cpu_start = time.perf_counter(), sum(os.times()[2:4])
    finished = subprocess.run(
        [sys.executable, "-S", "-c", launcher, *command],
        env={**os.environ, **environment},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return Timing(
        time.perf_counter() - start,
        sum(os.times()[2:4]) - cpu_start,
        int(finished.stdout) * bytes_per_unit / 1e9,
    )


def dbt(*arguments: str, fresh: bool = True, memory_limit: str | None = None, **settings: Any) -> Timing:
    """A fresh run starts without a database. As in CI, it also parses the project from nothing."""
    target = FOLDER.resolve() / "target"
    if fresh:
        DATABASE.unlink(missing_ok=True)
        (target / "partial_parse.msgpack").unlink(missing_ok=True)
    named = {f"feature_audit_{name}": value for name, value in settings.items()}
    command = [
        str(Path(sys.executable).with_name("dbt")),
        *arguments,
        "--quiet",
        "--target-path",
        str(target),
    ]
    limit = {"FEATURE_AUDIT_MEMORY_LIMIT": memory_limit} if memory_limit else {}
    return timed(
        [*command, "--vars", json.dumps(named, default=str)], FEATURE_AUDIT_DB=str(DATABASE), **limit
    )


def python(code: str) -> Timing:
    return timed([sys.executable, "-c", code])


def report(name: str, timing: Timing, note: str = "") -> Timing:
    print(
        f"{name:<58}{timing.seconds:8.1f} s{timing.cpu_seconds:8.1f} CPU s{timing.peak_gb:7.2f} GB  {note}",
        flush=True,
    )
    return timing
