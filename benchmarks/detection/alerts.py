"""Runs dbt once over all scenarios, each as a model of its own, and reads its incidents."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.detection.scenarios import Answer, Scenario

PROJECT = Path(__file__).resolve().parents[2]
FIRST_DAY = np.datetime64("2025-01-01", "us")


@dataclass(frozen=True)
class Logged:
    scenario: Scenario
    # How many of its first periods have labels.
    labelled_periods: int
    has_values: bool


ANSWERS = """
    select
        cast(model_name as integer),
        date_diff('day', $first_day, period_start),
        arg_min(feature, alert_rank),
        bool_or(period_start = opened_at)
    from feature_alerts
    group by all
"""


def to_table(logged: Logged, model_name: str) -> pa.Table:
    """Every period is logged as a day."""
    scenario = logged.scenario
    periods = scenario.history + scenario.judged
    values = np.vstack([period.contributions for period in periods])
    inputs = np.vstack([period.inputs for period in periods])
    rows, width = values.shape
    day = np.repeat(np.arange(len(periods)), [len(period.labels) for period in periods])
    keys = pa.array(scenario.features).take(np.tile(np.arange(width), rows))
    raw_values = pa.MapArray.from_arrays(np.arange(rows + 1) * width, keys, inputs.ravel())
    return pa.table(
        {
            "model_name": pa.repeat(model_name, rows),
            "predicted_at": FIRST_DAY + day * np.timedelta64(1, "D"),
            "label": pa.array(
                np.concatenate([period.labels for period in periods]), mask=day >= logged.labelled_periods
            ),
            "probability": 1 / (1 + np.exp(-scenario.base_value - values.sum(axis=1))),
            "contribution_map": pa.MapArray.from_arrays(np.arange(rows + 1) * width, keys, values.ravel()),
            "value_map": raw_values if logged.has_values else pa.nulls(rows, raw_values.type),
        }
    )


def write_log(logged: Sequence[Logged], path: Path) -> None:
    with pq.ParquetWriter(path, to_table(logged[0], "").schema) as writer:
        for number, each in enumerate(logged):
            writer.write_table(to_table(each, str(number)))


def run_dbt(log: Path, database: Path, task: str = "binary") -> None:
    command = [str(Path(sys.executable).with_name("dbt")), "run", "--quiet", "--select", "+feature_alerts"]
    options = {
        "--vars": json.dumps({"feature_audit_path": str(log), "feature_audit_task": task}),
        "--target-path": str(database.parent / "target"),
        "--log-path": str(database.parent / "logs"),
    }
    command += [word for option in options.items() for word in option]
    subprocess.run(command, cwd=PROJECT, env=os.environ | {"FEATURE_AUDIT_DB": str(database)}, check=True)


def read_answers(logged: Sequence[Logged], database: Path) -> list[list[Answer]]:
    with duckdb.connect(database) as connection:
        rows = connection.execute(ANSWERS, {"first_day": FIRST_DAY.item()}).fetchall()
    said = {(number, day): Answer(suspect, opens) for number, day, suspect, opens in rows}
    return [
        [
            said.get((number, len(scenario.history) + day), Answer(None, False))
            for day in range(len(scenario.judged))
        ]
        for number, scenario in enumerate(each.scenario for each in logged)
    ]


def ask_alerts(logged: Sequence[Logged], folder: Path) -> list[list[Answer]]:
    log, database = folder / "log.parquet", folder / "audit.duckdb"
    write_log(logged, log)
    run_dbt(log, database)
    return read_answers(logged, database)
