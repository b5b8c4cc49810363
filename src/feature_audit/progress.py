"""Showing on stderr that a long run is moving."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from feature_audit.workers import OnProgress

_SECONDS_BETWEEN_LINES = 20.0


@contextmanager
def show_progress(quiet: bool = False) -> Iterator[OnProgress]:
    """A bar on a terminal. A CI log gets a line now and then instead, and none from a short run."""
    on_terminal = sys.stderr.isatty()
    columns = BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}")
    bar = Progress(*columns, console=Console(stderr=True), transient=True, disable=quiet or not on_terminal)
    task = bar.add_task("starting dbt", total=None)
    started, finished = time.monotonic(), Event()

    def update(model: str, done: int, total: int) -> None:
        step = "scanning the log" if model.endswith("__statistics") else f"building {model.split('__')[-1]}"
        bar.update(task, description=f"step {done + 1} of {total}, {step}", completed=done, total=total)

    def write_lines() -> None:
        while not finished.wait(_SECONDS_BETWEEN_LINES):
            print(f"[{time.monotonic() - started:.0f} s] {bar.tasks[0].description}", file=sys.stderr)

    if not quiet and not on_terminal:
        Thread(target=write_lines, daemon=True).start()
    if not bar.disable:
        bar.start()
    try:
        yield update
    finally:
        finished.set()
        if not bar.disable:
            bar.stop()
