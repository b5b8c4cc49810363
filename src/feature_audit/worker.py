"""Runs dbt: a job as a JSON line on stdin, then progress and the outcome as JSON lines on stdout.

This is a process of its own because dbt keeps global state. It takes jobs until stdin closes.
"""

import gc
import json
import marshal
import os
import sys
from collections.abc import Callable
from pathlib import Path
from threading import Timer
from typing import Any

import yaml

from feature_audit import parse_cache, settled

GATE_TAG = "feature_audit_gate"
OPTIONS = [
    *("--log-level", "none", "--log-level-file", "none"),
    *("--no-write-json", "--no-partial-parse", "--no-send-anonymous-usage-stats"),
]

# With Python's default, a quarter of the time goes to looking for garbage among dbt's classes and macros.
gc.set_threshold(1_000_000)

from dbt.adapters.duckdb.connections import DuckDBConnectionManager  # noqa: E402
from dbt.cli.main import dbtRunner  # noqa: E402
from dbt.contracts.graph.manifest import Manifest  # noqa: E402

from feature_audit import dbt_events, dbt_memos  # noqa: E402


class DbtError(Exception):
    pass


def send(**message: Any) -> None:
    print(json.dumps(message), flush=True)


def send_progress(event: Any) -> None:
    if event.info.name == "LogStartLine":
        send(node=event.data.node_info.node_name, done=event.data.index - 1, total=event.data.total)


def build(project: str, database: str, variables: dict[str, Any]) -> list[dict[str, Any]]:
    """Builds the marts, and returns the gates."""
    os.environ["FEATURE_AUDIT_DB"] = database
    options = [*OPTIONS, "--project-dir", project, "--profiles-dir", project]
    options += ["--vars", yaml.safe_dump(variables, sort_keys=False)]

    def dbt(command: list[str], *callbacks: Callable[[Any], None]) -> Any:
        outcome: Any = dbtRunner(manifest, list(callbacks)).invoke([*command, *options])
        if outcome.exception:
            raise DbtError(str(outcome.exception) or repr(outcome.exception))
        for result in outcome.result if command != ["parse"] else []:
            if result.status == "error":
                raise DbtError(result.message)
        return outcome.result

    parsed_file, compiled_file = parse_cache.cache_files(Path(project), Path(database), variables)
    memo_file = parsed_file.with_suffix(".memos")
    memos = parse_cache.load(memo_file, marshal.loads)
    dbt_memos.answers.update(memos or {})
    manifest = parse_cache.load(parsed_file, Manifest.from_msgpack)
    if manifest is None:
        manifest = dbt(["parse"])
        parse_cache.save(parsed_file, manifest.to_msgpack())

    known, watcher = parse_cache.load(compiled_file, json.loads), settled.Watcher()
    settled.put_in_place(manifest, known or {})
    # An ephemeral model that is still needed is compiled with its first reader.
    dbt(["run", *(["--exclude", "config.materialized:ephemeral"] if known else [])], send_progress, watcher)
    gates = dbt(["test", "--select", f"tag:{GATE_TAG}"], watcher)
    if not known:
        parse_cache.save(compiled_file, json.dumps(watcher.settled_sql(manifest)).encode())
    if not known or not memos:
        parse_cache.save(memo_file, marshal.dumps(dbt_memos.answers))

    return [
        {
            "name": test.node.name.removeprefix(f"{GATE_TAG}_"),
            "status": test.status,
            "sql": test.node.compiled_code,
        }
        for test in gates
    ]


def main() -> None:
    dbt_memos.install()
    dbt_events.skip_debug()
    gc.freeze()
    tidy: Timer | None = None
    for line in sys.stdin:
        if tidy:
            tidy.cancel()
        try:
            outcome: dict[str, Any] = {"gates": build(**json.loads(line))}
        except DbtError as error:
            outcome = {"error": str(error)}
        # dbt would keep the database's file locked.
        DuckDBConnectionManager.close_all_connections()  # type: ignore[no-untyped-call]
        send(**outcome)
        # Not at once, since the command waits for this process to end, and not during the next job.
        tidy = Timer(5, gc.collect)
        tidy.daemon = True
        tidy.start()
    # Python need not take dbt apart before it exits.
    gc.freeze()


if __name__ == "__main__":
    main()
