"""History as a released commit really wrote it, and its upgrade."""

import contextlib
import io
import subprocess
import tarfile
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from dbt.adapters.sql import SQLAdapter

from support import logs
from support.compare import assert_same_table
from support.warehouse import PROJECT

FORMAT_1, FORMAT_2 = "ede6426", "5dfdb22"
FORMAT_1_MARTS = [
    *(
        "feature_scores",
        "feature_score_history",
        "feature_segment_scores",
        "unstable_features",
        "feature_alerts",
    ),
    *("feature_comparisons", "harmful_predictions", "model_performance", "input_audit"),
]
SETTINGS = {"freeze_after_days": 30, "max_bad_row_share": 0.01, "weights": {"FP": 3}}


# Columns whose definition has changed since, as the changelog says. None stands for the whole table.
REDEFINED = {
    "feature_alerts": None,
    "feature_scores": ["verdict"],
    "feature_score_history": ["verdict"],
    "feature_segment_scores": ["verdict"],
    "feature_comparisons": ["verdict", "compared_verdict", "change", "is_significant"],
}


def check_out(commit, folder):
    archive = subprocess.run(["git", "archive", commit], cwd=PROJECT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"this checkout lacks the commit {commit}")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


def old_log():
    """Two real models on shared days, with weights, a bias key, a bad row and a repeat."""
    log = logs.lightgbm_log()
    log = log.assign(weight=np.where(log.index % 3, 1.0, 2.5), shap_BiasTerm=log.base_value)
    log.loc[6, "probability"] = 7
    return pd.concat([log, log.iloc[10:20]], ignore_index=True)


@contextlib.contextmanager
def dying_at(method, table):
    """Stops dbt just before it drops or renames a relation whose name holds `table`."""
    original = getattr(SQLAdapter, method)

    def die(adapter, *relations):
        if table in relations[-1].identifier and "__" not in relations[-1].identifier.partition(table)[2]:
            raise RuntimeError("killed")
        return original(adapter, *relations)

    die._is_available_ = True
    with mock.patch.object(SQLAdapter, method, die):
        yield


def assert_format_1_opens_whole(warehouse, deliver, folder):
    """`deliver` makes a data frame the whole log, and returns the settings that name it."""
    log, current = old_log(), warehouse.project
    warehouse.project = check_out(FORMAT_1, folder)
    warehouse.run(**deliver(log), **SETTINGS)
    before = {mart: warehouse.table(mart) for mart in FORMAT_1_MARTS}
    warehouse.project = current

    # All but the last day has expired. That one is scanned again, and must give what the old code gave.
    source = deliver(log[log.predicted_at == log.predicted_at.max()])
    for table in ["statistics", "accepted_batches"]:
        for method in ["drop_relation", "rename_relation"]:
            with dying_at(method, table):
                selected = ["--select", "int_feature_audit__accepted_batches"]
                assert "killed" in warehouse.refusal(*selected, **source, **SETTINGS)

    after = warehouse.run(**source, **SETTINGS).marts()
    for mart, table in before.items():
        assert len(after[mart]), mart
        if (redefined := REDEFINED.get(mart, [])) is not None:
            assert_same_table(after[mart], table.drop(columns=redefined), name=mart)
    return source
