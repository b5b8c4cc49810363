"""Regression and multiclass on Trino or Spark, against the NumPy reference."""

import pandas as pd
import pytest
from support import logs, task_logs


def test_a_regressor(remote):
    log = task_logs.regressor(rows=1_500, days=5, broken_from=5)
    remote.run(task="regression", relation=remote.load("log", logs.as_map_table(log)), weights={"under": 3})
    task_logs.assert_regression(remote.table, log, {"under": 3})
    [incident] = remote.table("feature_incidents").itertuples()
    assert (incident.feature, incident.opened_at) == ("b", pd.Timestamp(2026, 1, 5))


@pytest.mark.parametrize("form", ["a row per prediction", "a row per class"])
def test_a_multiclass_model(remote, form):
    log = task_logs.classifier(rows=2_000, days=5, broken_from=5)
    if form == "a row per class":
        table = logs.as_map_table(task_logs.class_rows(log))
    else:
        table = task_logs.as_nested_maps(task_logs.by_class(log))
    remote.run(task="multiclass", relation=remote.load("log", table), weights={"cat": 3})
    task_logs.assert_multiclass(remote.table, log, {"cat": 3})
    [incident] = remote.table("feature_incidents").itertuples()
    assert (incident.feature, incident.opened_at) == ("b", pd.Timestamp(2026, 1, 5))
