"""Regression and multiclass on Trino or Spark, against the NumPy reference."""

import pandas as pd
from support import logs, task_logs


def test_a_regressor(remote):
    log = task_logs.regressor(rows=1_500, days=5, broken_from=5)
    remote.run(task="regression", relation=remote.load("log", logs.as_map_table(log)), weights={"under": 3})
    task_logs.assert_regression(remote.table, log, {"under": 3})
    [incident] = remote.table("feature_incidents").itertuples()
    assert (incident.feature, incident.opened_at) == ("b", pd.Timestamp(2026, 1, 5))
