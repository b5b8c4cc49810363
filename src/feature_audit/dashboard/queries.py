"""Runs the dashboard's queries on the marts, and sorts the rows by model, version and dataset."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from feature_audit.errors import InputError
from feature_audit.marts import Row, fetch_rows, open_marts

# How much the page shows. The queries read these with getvariable(), the templates as `limits`.
LIMITS = {
    "features": 20,
    "segments": 12,
    "periods": 90,
    "incidents": 200,
    "examples": 5,
    "findings": 3,
    "names": 8,
}

# Each query can select from those before it.
DETAILS = (
    *("scores", "incidents", "alerts", "unjudged", "unstable", "segments"),
    *("performance", "history", "comparisons", "examples"),
)


class DashboardError(InputError):
    """A problem that the user can fix. Its message says how."""


@dataclass(frozen=True)
class Audit:
    """A log is one model, version and dataset. Its row holds a list of rows for each of DETAILS."""

    logs: list[Row]
    logs_with_findings: list[Row]


def run_queries(database: Path, queries: Path) -> Audit:
    try:
        with open_marts(database) as connection:
            for name, limit in LIMITS.items():
                connection.execute(f"set variable {name} = {limit}")
            rows = {
                name: _run(connection, queries / f"{name}.sql") for name in ("logs", *DETAILS, "findings")
            }
    except InputError as error:
        raise DashboardError(str(error)) from None

    logs = {log["log_id"]: log | {name: [] for name in DETAILS} for log in rows["logs"]}
    for name in DETAILS:
        for row in rows[name]:
            logs[row.pop("log_id")][name].append(row)
    return Audit(list(logs.values()), [logs[row["log_id"]] for row in rows["findings"]])


def _run(connection: duckdb.DuckDBPyConnection, query: Path) -> list[Row]:
    connection.execute(f"create temporary table {query.stem} as {query.read_text(encoding='utf-8')}")
    rows = fetch_rows(connection, f"from {query.stem}")
    return [{column: _plain(value) for column, value in row.items()} for row in rows]


def _plain(value: Any) -> Any:
    """JSON has no NaN, and digits that depend on the order of summing would only bloat the page."""
    if not isinstance(value, float):
        return value
    if not math.isfinite(value):
        return None
    return value if value.is_integer() else float(f"{value:.9g}")
