"""Reading the finished tables, for the report, the dashboard and the exports."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from feature_audit.errors import InputError

Row = dict[str, Any]

# Each mart, and the order of its rows within a model, version and dataset.
MARTS = {
    "feature_selection": ["selection_rank"],
    "feature_scores": ["score_rank", "feature"],
    "unstable_features": ["potential_rank"],
    "feature_incidents": ["opened_at", "feature"],
    "feature_alerts": ["period_start", "alert_rank"],
    "feature_score_history": ["period_start", "score_rank", "feature"],
    "feature_segment_scores": ["segment", "score_rank", "feature"],
    "feature_value_scores": ["feature", "value_order"],
    "feature_class_scores": ["true_class", "feature"],
    "feature_comparisons": ["comparison", "feature"],
    "harmful_predictions": ["feature", "harm_rank"],
    "incident_predictions": ["opened_at", "feature", "harm_rank"],
    "model_performance": ["period_start"],
    "unjudged_gates": ["gate"],
    "input_audit": [],
}


@contextmanager
def open_marts(database: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """A read-only connection in the schema that holds the marts."""
    if not database.is_file():
        raise InputError(f"cannot read {database}: there is no database. Run `dbt build` first.")
    try:
        connection = duckdb.connect(database.absolute(), read_only=True)
    except duckdb.Error as error:
        if "lock" in str(error).replace(database.name, ""):
            raise InputError(
                f"{database} is locked by a program that can write to it. Close that, or wait for dbt."
            ) from None
        raise InputError(f"cannot read {database}: {error}") from None
    with connection:
        _use_mart_schema(connection, database)
        tables = {name for (name,) in connection.execute("show tables").fetchall()}
        if missing := [mart for mart in MARTS if mart not in tables]:
            raise InputError(f"{database} has no table {missing[0]}. Build the audit first.")
        try:
            yield connection
        except duckdb.BinderException as error:
            reason = str(error).splitlines()[0]
            raise InputError(f"the tables in {database} are incomplete: run `dbt build`. {reason}") from None


def _use_mart_schema(connection: duckdb.DuckDBPyConnection, database: Path) -> None:
    """A project that installs the package may put the marts in a schema of their own."""
    found = connection.execute(
        "select table_schema, table_catalog from information_schema.tables where table_name = 'input_audit'"
    )
    schemas = dict(sorted(found.fetchall()))
    if not schemas or "main" in schemas:
        return
    if len(schemas) > 1:
        raise InputError(f"{database} holds audit tables in several schemas: {', '.join(schemas)}. Keep one.")
    [(schema, catalog)] = schemas.items()
    connection.execute("use " + ".".join('"' + name.replace('"', '""') + '"' for name in (catalog, schema)))


def select_mart(mart: str) -> str:
    return f"from {mart} order by {', '.join(['model_name', 'model_version', 'dataset', *MARTS[mart]])}"


def fetch_rows(connection: duckdb.DuckDBPyConnection, sql: str, parameters: Row | None = None) -> list[Row]:
    cursor = connection.execute(sql, parameters)
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, values, strict=True)) for values in cursor.fetchall()]
