"""Reading the finished tables."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from feature_audit.errors import InputError

Row = dict[str, Any]

# Each mart, and the order of its rows within a model, version and dataset.
MARTS = {
    "feature_scores": ["score_rank", "feature"],
    "unstable_features": ["std_rank"],
    "feature_alerts": ["period_start", "alert_rank"],
    "feature_score_history": ["period_start", "score_rank", "feature"],
    "feature_segment_scores": ["segment", "score_rank", "feature"],
    "feature_comparisons": ["comparison", "feature"],
    "harmful_predictions": ["feature", "harm_rank"],
    "model_performance": ["period_start"],
    "input_audit": [],
}


@contextmanager
def open_marts(database: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    try:
        connection = duckdb.connect(database.absolute(), read_only=True)
    except duckdb.Error as error:
        raise InputError(f"cannot read {database}: {error}") from None
    with connection:
        tables = {name for (name,) in connection.execute("show tables").fetchall()}
        if missing := [mart for mart in MARTS if mart not in tables]:
            raise InputError(f"{database} has no table {missing[0]}. Build the audit first.")
        yield connection


def select_mart(mart: str) -> str:
    return f"from {mart} order by {', '.join(['model_name', 'model_version', 'dataset', *MARTS[mart]])}"


def fetch_rows(connection: duckdb.DuckDBPyConnection, sql: str) -> list[Row]:
    cursor = connection.execute(sql)
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, values, strict=True)) for values in cursor.fetchall()]
