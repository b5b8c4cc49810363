"""Runs the dashboard's queries on the marts."""

import math
from collections import defaultdict
from decimal import Decimal
from typing import Any

from duckdb import DuckDBPyConnection

from feature_audit.dashboard.templates import render
from feature_audit.marts import Row, fetch_rows
from feature_audit.report.features import where_it_harms
from feature_audit.tasks import WORDS

Columns = dict[str, list[Any]]

# Each query may select from those before it. Its rows have a log_id, and go in the order of `place`.
_QUERIES = (
    *("logs", "periods", "label_gaps", "incidents", "features", "trend", "heat", "ranges", "segments"),
    *("worst_segments", "classes", "unstable", "changes", "version_changes", "dataset_changes"),
    *("comparisons", "harmed", "incident_harmed", "unjudged", "findings"),
)
# The page unpacks these for one feature at a time.
FEATURE_QUERIES = ("trend", "ranges", "segments", "classes", "comparisons", "harmed", "incident_harmed")


class Queries:
    """A log is one model, version and dataset."""

    def __init__(self, connection: DuckDBPyConnection) -> None:
        self._connection = connection
        settings = "select coalesce(max(task), 'binary'), max(custom_metrics) from input_audit"
        [(task, metrics)] = connection.execute(settings).fetchall()
        self.task: str = task
        self.metrics: list[str] = metrics.split(", ") if metrics else []
        for name in _QUERIES:
            sql = render(f"queries/{name}.sql", words=WORDS[task], metrics=self.metrics, period=_period)
            connection.execute(f"create temporary {'table' if name == 'logs' else 'view'} {name} as {sql}")

    def rows(self, name: str, **equal: object) -> list[Row]:
        conditions = "".join(f" and {column} = ${column}" for column in equal)
        sql = f"select * exclude (place) from {name} where true {conditions} order by place"
        found = fetch_rows(self._connection, sql, equal)
        rows = [{column: _plain(value) for column, value in row.items()} for row in found]
        if name == "unstable":
            for row in rows:
                row["harms_where"] = where_it_harms(row) if row["potential"] else None
        return rows

    def by_log(self, name: str) -> dict[int, list[Row]]:
        logs = defaultdict(list)
        for row in self.rows(name):
            logs[row.pop("log_id")].append(row)
        return logs

    def by_feature(self, name: str) -> dict[tuple[int, str], Columns]:
        lists = "list(columns(* exclude (log_id, feature, place)) order by place)"
        rows = fetch_rows(self._connection, f"select log_id, feature, {lists} from {name} group by all")
        return {
            (row.pop("log_id"), row.pop("feature")): {key: list(map(_plain, row[key])) for key in row}
            for row in rows
        }


def _period(column: str) -> str:
    return f"left(cast({column} as varchar), period_length)"


def _plain(value: Any) -> Any:
    """JSON has no NaN, and digits that depend on the order of summing would only bloat the page."""
    if not isinstance(value, float | Decimal):
        return value
    if not math.isfinite(value):
        return None
    return int(value) if value == int(value) else float(f"{value:.6g}")
