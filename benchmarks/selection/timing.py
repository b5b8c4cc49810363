"""CPU seconds from a trained model to the features to drop, SHAP values included."""

import multiprocessing
import os
import resource
from collections.abc import Callable

import pandas as pd
from lightgbm import LGBMClassifier
from sklearn.datasets import make_classification

from benchmarks.selection.ours import audit_all
from benchmarks.selection.peers import cache, run_shap_select
from benchmarks.selection.scenarios import Rows

ROWS, FEATURES, TRAINING_ROWS = 100_000, 100, 20_000
LIMIT_SECONDS = 600


def _model_and_rows() -> tuple[LGBMClassifier, Rows]:
    features, labels = make_classification(
        ROWS + TRAINING_ROWS, FEATURES, n_informative=30, n_redundant=0, flip_y=0.3, random_state=0
    )
    rows = Rows(pd.DataFrame(features).add_prefix("x"), pd.Series(labels))
    model = LGBMClassifier(n_jobs=1, verbose=-1).fit(*rows.take(slice(ROWS, None)))
    return model, rows.take(slice(ROWS))


def _seconds_of_children() -> float:
    return os.times().children_user + os.times().children_system


def _seconds(select: Callable[[LGBMClassifier, Rows], object]) -> float | None:
    """None if it was stopped at the limit."""
    model, rows = _model_and_rows()

    def limited() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (LIMIT_SECONDS, LIMIT_SECONDS))
        select(model, rows)

    process = multiprocessing.get_context("fork").Process(target=limited)
    before = _seconds_of_children()
    process.start()
    process.join()
    seconds = _seconds_of_children() - before
    if process.exitcode == 0:
        return seconds
    if seconds < 0.99 * LIMIT_SECONDS:
        raise RuntimeError(f"the timed process failed with status {process.exitcode}")
    return None


@cache
def _shap_select_seconds() -> float | None:
    return _seconds(run_shap_select)


def time_both() -> pd.DataFrame:
    seconds = {
        "feature_selection": _seconds(lambda model, rows: audit_all({"timed": (model, rows)})),
        "shap-select": _shap_select_seconds(),
    }
    shown = {name: f"over {LIMIT_SECONDS}" if s is None else f"{s:.0f}" for name, s in seconds.items()}
    return pd.Series(shown, name="CPU seconds").rename_axis(f"{ROWS:,} x {FEATURES}").to_frame()
