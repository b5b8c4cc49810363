"""Runs dbt once over all scenarios, each as a model of its own, and reads feature_alerts."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.detection.peers import Answer
from benchmarks.detection.scenarios import CLEAN_DAYS, Scenario

PROJECT = Path(__file__).resolve().parents[2]
FIRST_DAY = np.datetime64("2025-01-01", "us")

# Each scenario is logged three times, with labels for this many of its first days.
LABELLED_DAYS = {"alerts": CLEAN_DAYS + 1, "labels late": CLEAN_DAYS, "no labels ever": 0}


def to_table(scenario: Scenario, model_name: str, labelled_days: int) -> pa.Table:
    days = [*scenario.baseline, scenario.today]
    values = np.vstack([day.contributions for day in days])
    rows, width = values.shape
    day_number = np.repeat(np.arange(len(days)), [len(day.labels) for day in days])
    is_pending = day_number >= labelled_days
    keys = pa.array(scenario.features).take(np.tile(np.arange(width), rows))
    return pa.table(
        {
            "model_name": pa.repeat(model_name, rows),
            "predicted_at": FIRST_DAY + day_number * np.timedelta64(1, "D"),
            "label": pa.array(np.concatenate([day.labels for day in days]), mask=is_pending),
            "probability": 1 / (1 + np.exp(-scenario.base_value - values.sum(axis=1))),
            "contribution_map": pa.MapArray.from_arrays(np.arange(rows + 1) * width, keys, values.ravel()),
        }
    )


def write_log(scenarios: Sequence[Scenario], path: Path) -> None:
    with pq.ParquetWriter(path, to_table(scenarios[0], "", 0).schema) as writer:
        for number, scenario in enumerate(scenarios):
            tables = [to_table(scenario, f"{number} {days}", days) for days in LABELLED_DAYS.values()]
            writer.write_table(pa.concat_tables(tables))


def run_dbt(log: Path, database: Path) -> None:
    command = [str(Path(sys.executable).with_name("dbt")), "run", "--quiet", "--select", "+feature_alerts"]
    options = {
        "--vars": json.dumps({"feature_audit_path": str(log)}),
        "--target-path": str(database.parent / "target"),
        "--log-path": str(database.parent / "logs"),
    }
    command += [word for option in options.items() for word in option]
    subprocess.run(command, cwd=PROJECT, env=os.environ | {"FEATURE_AUDIT_DB": str(database)}, check=True)


def read_answers(database: Path, count: int) -> dict[str, list[Answer]]:
    with duckdb.connect(database) as connection:
        query = "select model_name, feature from feature_alerts where alert_rank = 1 and is_latest_period"
        suspects = dict(connection.execute(query).fetchall())
    return {
        detector: [
            Answer(f"{number} {days}" in suspects, suspects.get(f"{number} {days}"))
            for number in range(count)
        ]
        for detector, days in LABELLED_DAYS.items()
    }


def ask_alerts(scenarios: Sequence[Scenario], folder: Path) -> dict[str, list[Answer]]:
    log, database = folder / "log.parquet", folder / "audit.duckdb"
    write_log(scenarios, log)
    run_dbt(log, database)
    return read_answers(database, len(scenarios))
