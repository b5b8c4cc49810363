"""Runs dbt once over many logs, each as a model of its own."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lightgbm import LGBMClassifier

from benchmarks.selection.scenarios import Rows
from feature_audit import Audit, audit, to_log

Logs = Mapping[str, tuple[LGBMClassifier, Rows]]


def audit_all(logs: Logs, **settings: Any) -> Audit:
    with TemporaryDirectory() as folder:
        for number, (name, (model, rows)) in enumerate(logs.items()):
            path = Path(folder, f"{number}.parquet")
            to_log(
                model,
                rows.features,
                labels=rows.labels,
                path=path,
                model_name=name,
                task=settings.get("task"),
            )
        return audit(folder, **settings)


def features_where(tables: Audit, table: str, condition: str, model_name: str) -> list[str]:
    rows = tables[table].query(condition)
    return list(rows.loc[rows["model_name"] == model_name, "feature"])
