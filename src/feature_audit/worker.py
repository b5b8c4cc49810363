"""Runs dbt: a job as JSON on stdin, then progress and the outcome as JSON lines on stdout.

This is a process of its own because dbt keeps global state and the database's file lock.
"""

import json
import os
import sys
from pathlib import Path
from typing import Any

import yaml
from dbt.cli.main import dbtRunner

from feature_audit import parse_cache

GATE_TAG = "feature_audit_gate"


def send(**message: Any) -> None:
    print(json.dumps(message), flush=True)


def on_event(event: Any) -> None:
    if event.info.name == "LogStartLine":
        send(node=event.data.node_info.node_name, done=event.data.index - 1, total=event.data.total)


def main() -> None:
    job = json.load(sys.stdin)
    options = [*job["options"], "--vars", yaml.safe_dump(job["vars"], sort_keys=False)]

    cached = parse_cache.cache_file(Path(job["project"]), Path(os.environ["FEATURE_AUDIT_DB"]), job["vars"])
    manifest = parse_cache.load(cached)
    commands = [["run"], ["test", "--select", f"tag:{GATE_TAG}"]]
    for command in commands if manifest else [["parse"], *commands]:
        runner = dbtRunner(manifest, callbacks=[on_event] if command == ["run"] else [])
        outcome: Any = runner.invoke([*command, *options])
        if outcome.exception:
            return send(error=str(outcome.exception) or repr(outcome.exception))
        if manifest is None:
            manifest = outcome.result
            parse_cache.save(manifest, cached)
        elif errors := [result.message for result in outcome.result if result.status == "error"]:
            return send(error=errors[0])

    gates = [
        {
            "name": test.node.name.removeprefix(f"{GATE_TAG}_"),
            "status": test.status,
            "sql": test.node.compiled_code,
        }
        for test in outcome.result
    ]
    send(gates=gates)


if __name__ == "__main__":
    main()
