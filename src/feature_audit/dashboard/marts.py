"""Runs the dashboard's queries on the marts, and sorts the rows by model, version and dataset."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

Row = dict[str, Any]

# How much the page shows. The queries read these with getvariable(), the templates as `limits`.
LIMITS = {
    "features": 20,
    "segments": 12,
    "periods": 90,
    "alerts": 200,
    "examples": 5,
    "findings": 3,
    "names": 8,
}

# Each query can select from those before it.
DETAILS = ("scores", "alerts", "unstable", "segments", "performance", "history", "comparisons", "examples")


class DashboardError(RuntimeError):
    """A problem that the user can fix. Its message says how."""


@dataclass(frozen=True)
class Audit:
    """A log is one model, version and dataset. Its row holds a list of rows for each of DETAILS."""

    logs: list[Row]
    logs_with_findings: list[Row]


def read_marts(database: Path, queries: Path) -> Audit:
    with _connect(database) as connection:
        _use_mart_schema(connection, database)
        for name, limit in LIMITS.items():
            connection.execute(f"set variable {name} = {limit}")
        try:
            rows = {
                name: _run(connection, queries / f"{name}.sql") for name in ("logs", *DETAILS, "findings")
            }
        except (duckdb.CatalogException, duckdb.BinderException) as error:
            reason = str(error).splitlines()[0]
            raise DashboardError(
                f"The tables in {database} are incomplete: run `dbt build`. {reason}"
            ) from error

    logs = {log["log_id"]: log | {name: [] for name in DETAILS} for log in rows["logs"]}
    for name in DETAILS:
        for row in rows[name]:
            logs[row.pop("log_id")][name].append(row)
    return Audit(list(logs.values()), [logs[row["log_id"]] for row in rows["findings"]])


def _connect(database: Path) -> duckdb.DuckDBPyConnection:
    if not database.is_file():
        raise DashboardError(f"There is no database at {database}. Run `dbt build` first.")
    try:
        return duckdb.connect(database, read_only=True)
    except duckdb.Error as error:
        if "lock" in str(error).replace(str(database), ""):
            raise DashboardError(
                f"{database} is locked by a program that can write to it. Close that, or wait for dbt."
            ) from error
        raise DashboardError(f"Cannot open {database}: {error}") from error


def _use_mart_schema(connection: duckdb.DuckDBPyConnection, database: Path) -> None:
    """A project that installs the package may put the marts in a schema of their own."""
    found = connection.execute(
        "select table_schema, table_catalog from information_schema.tables where table_name = 'input_audit'"
    )
    schemas = dict(sorted(found.fetchall()))
    if not schemas:
        raise DashboardError(f"{database} holds no audit tables. Run `dbt build` first.")
    if len(schemas) > 1 and "main" not in schemas:
        raise DashboardError(
            f"{database} holds audit tables in several schemas: {', '.join(schemas)}. Keep one."
        )
    schema = "main" if "main" in schemas else next(iter(schemas))
    quoted = ['"' + name.replace('"', '""') + '"' for name in (schemas[schema], schema)]
    connection.execute(f"use {'.'.join(quoted)}")


def _run(connection: duckdb.DuckDBPyConnection, query: Path) -> list[Row]:
    connection.execute(f"create temporary table {query.stem} as {query.read_text(encoding='utf-8')}")
    result = connection.execute(f"from {query.stem}")
    columns = [column[0] for column in result.description]
    return [dict(zip(columns, map(_plain, row), strict=True)) for row in result.fetchall()]


def _plain(value: Any) -> Any:
    """JSON has no NaN, and digits that depend on the order of summing would only bloat the page."""
    if not isinstance(value, float):
        return value
    if not math.isfinite(value):
        return None
    return value if value.is_integer() else float(f"{value:.9g}")
