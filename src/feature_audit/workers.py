"""Starts the processes that run dbt, and keeps one waiting, so that the next audit need not load dbt."""

import atexit
import contextlib
import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryFile
from threading import Lock, Timer
from typing import Any
from weakref import WeakSet

from feature_audit.errors import AuditError

COMMAND = [sys.executable, "-P", "-m", "feature_audit.worker"]
IDLE_SECONDS = 600.0

# Called with the model that is starting, how many are done, and how many there are.
OnProgress = Callable[[str, int, int], None]


class Worker:
    def __init__(self, environment: dict[str, str]) -> None:
        self.surroundings = environment, Path.cwd()
        self.stderr = TemporaryFile("a+", errors="replace")  # noqa: SIM115 (lives as long as the process)
        self.process: Any = subprocess.Popen(
            COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self.stderr, env=environment
        )
        _all.add(self)

    def run(self, job: str, on_progress: OnProgress | None) -> dict[str, Any]:
        self.stderr.truncate(0)
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.write(job.encode() + b"\n")
            self.process.stdin.flush()
        for line in self.process.stdout:
            message: dict[str, Any] = json.loads(line) if line.startswith(b'{"') else {}
            if "node" in message and on_progress:
                on_progress(message["node"], message["done"], message["total"])
            elif "gates" in message or "error" in message:
                return message
        status = self.process.wait()
        self.stderr.seek(0)
        last_words = self.stderr.read().strip().rpartition("\n")[2]
        hint = "It may have run out of memory: set FEATURE_AUDIT_MEMORY_LIMIT, for example to 2GB."
        raise AuditError(f"dbt stopped with status {status}. {last_words or hint}")

    def stop(self) -> None:
        """A worker ends when its stdin does, so it also ends when this process is killed."""
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(10)
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
        self.stderr.close()
        _all.discard(self)


_all: WeakSet[Worker] = WeakSet()
_waiting: list[tuple[Worker, Timer]] = []
_lock = Lock()


def run_job(job: str, on_progress: OnProgress | None) -> dict[str, Any]:
    """Threads that call this at once each get a worker."""
    # The user's DBT_TARGET and the like are meant for their own project.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("DBT_")}
    environment["DO_NOT_TRACK"] = "1"
    worker = _swap(None)
    if worker and (worker.surroundings != (environment, Path.cwd()) or worker.process.poll() is not None):
        worker.stop()
        worker = None
    worker = worker or Worker(environment)
    try:
        outcome = worker.run(job, on_progress)
    except BaseException:
        worker.process.kill()
        worker.stop()
        raise
    if other := _swap(worker):
        other.stop()
    return outcome


def _swap(worker: Worker | None) -> Worker | None:
    """Lets `worker` wait, and returns the one that did."""
    with _lock:
        before = None
        if _waiting:
            before, timer = _waiting.pop()
            timer.cancel()
        if worker:
            timer = Timer(IDLE_SECONDS, stop_waiting)
            timer.daemon = True
            timer.start()
            _waiting.append((worker, timer))
        return before


@atexit.register
def stop_waiting() -> None:
    if worker := _swap(None):
        worker.stop()


def _disown() -> None:
    """A forked child must neither use its parent's workers nor hold their stdin open."""
    global _lock
    _lock = Lock()
    _waiting.clear()
    for worker in _all:
        worker.process.stdin.raw.close()
    _all.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)
