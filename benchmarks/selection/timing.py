"""CPU seconds from a trained model to the features to drop, SHAP values included."""

import multiprocessing
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from lightgbm import LGBMClassifier
from shap_select.select import create_shap_features
from sklearn.datasets import make_classification

from benchmarks.selection.peers import run_shap_select
from benchmarks.selection.scenarios import Rows
from feature_audit import audit, to_log

ROWS, FEATURES, TRAINING_ROWS = 100_000, 100, 20_000


@cache
def _model_and_rows() -> tuple[LGBMClassifier, Rows]:
    features, labels = make_classification(
        ROWS + TRAINING_ROWS, FEATURES, n_informative=30, n_redundant=0, flip_y=0.3, random_state=0
    )
    rows = Rows(pd.DataFrame(features).add_prefix("x"), pd.Series(labels))
    model = LGBMClassifier(n_jobs=1, verbose=-1).fit(*rows.take(slice(ROWS, None)))
    return model, rows.take(slice(ROWS))


def _seconds_of_children() -> float:
    return os.times().children_user + os.times().children_system


def _seconds(work: Callable[[LGBMClassifier, Rows], object]) -> float:
    """In a child process, so that dbt's own child counts and the training does not."""
    process = multiprocessing.get_context("fork").Process(target=work, args=_model_and_rows())
    before = _seconds_of_children()
    process.start()
    process.join()
    if process.exitcode:
        raise RuntimeError(f"the timed process failed with status {process.exitcode}")
    return _seconds_of_children() - before


def _shap_select_seconds() -> float:
    return _seconds(run_shap_select)


def time_both() -> pd.DataFrame:
    """Both need the same SHAP values first, so those are also timed apart."""
    with TemporaryDirectory() as folder:
        log = Path(folder, "log.parquet")
        explaining = _seconds(lambda model, rows: to_log(model, rows.features, labels=rows.labels, path=log))
        auditing = _seconds(lambda *_: audit(log))
    its_explaining = _seconds(lambda model, rows: create_shap_features(model, rows.features))
    seconds = {
        "feature_selection": [explaining, auditing],
        "shap-select": [its_explaining, _shap_select_seconds() - its_explaining],
    }
    table = pd.DataFrame(seconds, index=["SHAP values", "selecting"]).T.round(1)
    return table.rename_axis(f"CPU seconds, {ROWS:,} x {FEATURES}")
