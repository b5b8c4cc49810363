"""The real streams' benchmark for other tasks. Run: python -m benchmarks.detection.tasks multiclass"""

import argparse
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks import public_data
from benchmarks.detection import peers
from benchmarks.detection.__main__ import peer_results
from benchmarks.detection.alerts import FIRST_DAY, Logged, read_answers, run_dbt
from benchmarks.detection.ordered import ordered_scenarios
from benchmarks.detection.report import Results, alerting, report_streams
from benchmarks.detection.scenarios import FAULTS, MODEL_SETTINGS, Floats, Integers, Model, Period, Scenario
from benchmarks.detection.streams import (
    Rows,
    Stream,
    _bike_hire,
    _bird_strikes,
    _flight_delays,
    _rdataset,
    _stock_volume,
)


class TaskModel(Model):
    """Its contributions are rows x features x outputs."""

    def __init__(self, task: str, inputs: Floats, labels: Integers, seed: int) -> None:
        classes = labels.max() + 1 if task == "multiclass" else 1
        settings = MODEL_SETTINGS | {"objective": task, "num_class": classes, "seed": seed}
        self.booster = lightgbm.train(settings, lightgbm.Dataset(inputs, labels), 100)
        self.base_value = self._explain(inputs[:1])[0, -1]

    def _explain(self, inputs: Floats) -> Floats:
        return super()._explain(inputs).reshape(len(inputs), -1, inputs.shape[1] + 1).swapaxes(1, 2)


def _bike_table() -> pd.DataFrame:
    return public_data.read_table("islp", "ISLP/data/Bikeshare.csv")


def _with_label(rows: Rows, labels: pd.Series) -> Rows:
    """Another column of the table that a binary stream was taken from."""
    return rows[0], labels[rows[0].index], rows[2]


def _classes(names: pd.Series) -> pd.Series:
    """The commonest comes last, so that the training rows show how many there are."""
    return names.map({name: code for code, name in enumerate(names.value_counts().index[::-1])})


def _sky() -> Rows:
    rows = _bike_table()
    sky = rows["weathersit"].str.replace("heavy", "light")
    return rows[["hr", "temp", "hum", "windspeed", "bikers"]], _classes(sky), (rows["day"] - 1) // 3


def _flight_phase() -> Rows:
    features, _, months = _bird_strikes()
    phases = features["phase_of_flt"].astype("str")
    common = phases.isin(phases.value_counts().index[:4])
    return features.drop(columns="phase_of_flt")[common], _classes(phases[common]), months[common]


def _tested_groups() -> Rows:
    rows = _rdataset("medicaldata/covid_testing").query("demo_group != 'unidentified' and pan_day >= 9")
    features = rows[["age", "drive_thru_ind", "orderset", "col_rec_tat", "rec_ver_tat"]]
    return features, _classes(rows["demo_group"].astype("str")), rows["pan_day"]


def _delays() -> Rows:
    """Every fourth flight."""
    features, delays, days = _flight_delays()
    return features[::4], delays[::4], days[::4]


STREAMS = {
    "multiclass": {"sky": _sky, "flight_phase": _flight_phase, "tested_groups": _tested_groups},
    "regression": {
        "bike_hire": lambda: _with_label(_bike_hire(), _bike_table()["bikers"]),
        "stock_volume": lambda: _with_label(
            _stock_volume(), public_data.read_table("islp", "ISLP/data/NYSE.csv")["log_volume"]
        ),
        "flights": _delays,
    },
}


def to_table(logged: Logged, model_name: str) -> pa.Table:
    """A row per prediction and class, where there are classes. Every period is logged as a day."""
    scenario = logged.scenario
    periods = scenario.history + scenario.judged
    values = np.vstack([period.contributions for period in periods]).swapaxes(1, 2)
    rows, outputs, width = values.shape
    day = np.repeat(np.arange(len(periods)), [outputs * len(period.labels) for period in periods])
    labels = np.repeat(np.concatenate([period.labels for period in periods]), outputs)
    keys = pa.array(scenario.features).take(np.tile(np.arange(width), len(day)))
    return pa.table(
        {
            "model_name": pa.repeat(model_name, len(day)),
            "prediction_id": np.repeat(np.arange(rows), outputs),
            "predicted_at": FIRST_DAY + day * np.timedelta64(1, "D"),
            "label": pa.array(labels.astype(np.float64), mask=day >= logged.labelled_periods),
            "explained_class": np.tile(np.arange(outputs), rows),
            "base_value": np.tile(scenario.base_value, rows),
            "contribution_map": pa.MapArray.from_arrays(
                np.arange(len(day) + 1) * width, keys, values.ravel()
            ),
        }
    )


def our_results(task: str, scenarios: Sequence[Scenario]) -> Results:
    logs = {
        "incidents": [Logged(each, len(each.history + each.judged), False) for each in scenarios],
        "labels late": [Logged(each, len(each.history), False) for each in scenarios if each.kind in FAULTS],
    }
    results = {}
    for name, logged in logs.items():
        with tempfile.TemporaryDirectory() as folder:
            log, database = Path(folder, "log.parquet"), Path(folder, "audit.duckdb")
            with pq.ParquetWriter(log, to_table(logged[0], "").schema) as writer:
                for number, each in enumerate(logged):
                    writer.write_table(to_table(each, str(number)))
            run_dbt(log, database, task)
            results[name] = list(
                zip([each.scenario for each in logged], read_answers(logged, database), strict=True)
            )
    return results


def for_peers(scenarios: Sequence[Scenario]) -> list[Scenario]:
    """They watch each class's contribution apart, and name its feature. Shared periods stay shared."""
    flat: dict[int, Period] = {
        id(period): replace(period, contributions=period.contributions.reshape(len(period.labels), -1))
        for each in scenarios
        for period in each.history + each.judged
    }
    return [
        replace(
            each,
            features=list(np.repeat(each.features, np.size(each.base_value))),
            history=[flat[id(period)] for period in each.history],
            judged=[flat[id(period)] for period in each.judged],
        )
        for each in scenarios
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description="Break features of multiclass or regression models.")
    parser.add_argument("task", choices=STREAMS)
    parser.add_argument("--seed", type=int, default=0, help="picks the faults' starts")
    task, seed = vars(parser.parse_args()).values()

    streams = {name: Stream(read) for name, read in STREAMS[task].items()}
    train = partial(TaskModel, task)
    scenarios = [each for name in streams for each in ordered_scenarios(name, streams[name], seed, train)]
    ours, flat = our_results(task, scenarios), for_peers(scenarios)
    share = float(np.mean([alerts for pair in ours["incidents"] for alerts in alerting(*pair)]))
    psi = peer_results("PSI", flat, [peers.psi_scores(each) for each in flat], peers.PSI_LIMIT, share)
    nannyml = peer_results("NannyML", flat, peers.nannyml_scores(flat), peers.NANNYML_LIMIT, share)
    print(report_streams({**ours, **psi, **nannyml}, streams))


if __name__ == "__main__":
    main()
