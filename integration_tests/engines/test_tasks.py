"""Regression and multiclass on a warehouse, against the NumPy reference."""

import pandas as pd
import pytest
from support import logs, task_logs, task_reference
from support.compare import assert_same_table


def test_a_regressor(remote):
    log = task_logs.regressor(rows=1_500, days=5, broken_from=5)
    remote.run(task="regression", relation=remote.load("log", logs.as_map_table(log)), weights={"under": 3})
    task_logs.assert_regression(remote.table, log, {"under": 3})
    [incident] = remote.table("feature_incidents").itertuples()
    assert (incident.feature, incident.opened_at) == ("b", pd.Timestamp(2026, 1, 5))


def test_a_multiclass_model(remote):
    log = task_logs.classifier(rows=2_000, days=5, broken_from=5)
    table = task_logs.as_nested_maps(task_logs.by_class(log))
    remote.run(task="multiclass", relation=remote.load("log", table), weights={"cat": 3})
    task_logs.assert_multiclass(remote.table, log, {"cat": 3})
    [incident] = remote.table("feature_incidents").itertuples()
    assert (incident.feature, incident.opened_at) == ("b", pd.Timestamp(2026, 1, 5))


# fakesnow cannot take the length of a list that was a field of a record.
@pytest.mark.only("postgres", "trino", "spark")
def test_a_row_per_class(remote):
    log = task_logs.classifier(rows=300, days=1)
    remote.score(task="multiclass", relation=remote.load("log", logs.as_map_table(task_logs.class_rows(log))))
    expected = task_reference.per_group(task_reference.multiclass_scores, log, weights={})
    assert_same_table(remote.table("feature_scores"), expected, 1e-8)
