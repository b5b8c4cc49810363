"""Fetching the marts that a dbt project built on its warehouse, through that project's own connection."""

import json
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from feature_audit.errors import AuditError, InputError
from feature_audit.marts import MARTS

_TYPES = {"integer": "bigint", "number": "double", "boolean": "boolean", "timestamp": "timestamp"}


def fetch_marts(project: Path, target: str, variables: str | None, database: Path) -> None:
    """Copies the marts into a new DuckDB file."""
    if not (project / "dbt_project.yml").is_file():
        raise InputError(f"{project.absolute()} has no dbt_project.yml. Name your project in --project-dir.")
    with TemporaryDirectory(prefix="feature_audit_") as folder, duckdb.connect(database) as connection:
        for mart, kinds in _export(project, target, variables, folder).items():
            connection.execute(
                f"create table {mart} as from read_json(?, format = 'newline_delimited', columns = ?)",
                [
                    f"{folder}/{mart}.json",
                    {name: _TYPES.get(kind, "varchar") for name, kind in kinds.items()},
                ],
            )


def _export(project: Path, target: str, variables: str | None, folder: str) -> dict[str, dict[str, str]]:
    command = [
        *(sys.executable, "-P", "-m", "dbt.cli.main", "run-operation", "feature_audit.export_marts"),
        *("--args", json.dumps({"marts": list(MARTS), "folder": folder}), "--target", target),
        *("--project-dir", ".", "--quiet", "--print", "--no-use-colors", "--log-format", "text"),
        *("--target-path", f"{folder}/target", "--log-path", folder, "--no-send-anonymous-usage-stats"),
        *(("--vars", variables) if variables else ()),
    ]
    dbt = subprocess.run(command, cwd=project, capture_output=True, text=True)
    if found := re.search("^feature_audit columns: (.*)", dbt.stdout, re.MULTILINE):
        kinds: dict[str, dict[str, str]] = json.loads(found[1])
        return kinds
    said = (dbt.stdout.strip() or dbt.stderr.strip()).partition("> in macro")[0]
    said = " ".join(re.sub(r"^[\d:]+ +Encountered an error.*\n", "", said).split())
    if "feature_audit: " in said:
        raise InputError(said.partition("feature_audit: ")[2])
    raise AuditError(f"dbt could not read the target {target}. {said}")
