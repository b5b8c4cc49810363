"""The features that shap-select and probatus drop, each as its own documentation runs it."""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pandas as pd
from joblib import Memory
from lightgbm import LGBMClassifier
from probatus.feature_elimination import ShapRFECV
from probatus.feature_elimination import feature_elimination as elimination
from probatus.utils import shap_calc
from shap_select import shap_select
from sklearn.base import is_regressor

from benchmarks.selection.scenarios import Rows, Scenario

# Their answers take minutes, and depend on nothing of ours.
cache: Callable[[Callable[..., Any]], Callable[..., Any]] = Memory(
    Path(__file__).resolve().parents[2] / "build" / "selection_peers", verbose=0
).cache


def _task(model: Any, labels: pd.Series) -> str:
    return "regression" if is_regressor(model) else "binary" if labels.nunique() == 2 else "multiclass"


def run_shap_select(model: LGBMClassifier, audit: Rows) -> list[str]:
    with warnings.catch_warnings(action="ignore"):
        answer = shap_select(model, audit.features, audit.labels, task=_task(model, audit.labels))
    return list(answer.loc[answer["selected"] != 1, "feature name"])


@cache
def _shap_select(untrained: LGBMClassifier, training: Rows, audit: Rows) -> list[str] | None:
    try:
        return run_shap_select(untrained.fit(*training), audit)
    except RuntimeError:
        return None


def _every_class(model: Any, rows: pd.DataFrame, **options: Any) -> Any:
    """For several classes, probatus keeps the second's values and then fails for want of them all."""
    if getattr(model, "n_classes_", 2) == 2:
        return shap_calc(model, rows, **options)
    values = model.predict(rows, pred_contrib=True).reshape(len(rows), model.n_classes_, -1)
    return values[:, :, :-1].swapaxes(0, 1)


@cache
def _probatus(untrained: LGBMClassifier, training: Rows, audit: Rows) -> list[str]:
    # It cross-validates its own refits, so it gets every row that the others learn from.
    features, labels = (pd.concat(parts, ignore_index=True) for parts in zip(training, audit, strict=True))
    scoring = "neg_mean_squared_error" if is_regressor(untrained) else "neg_log_loss"
    search = ShapRFECV(untrained, step=0.2, cv=3, scoring=scoring, n_jobs=1, random_state=0)
    with warnings.catch_warnings(action="ignore"), patch.object(elimination, "shap_calc", _every_class):
        # The same SHAP values as everyone else gets. Its default ones fail its own check that they add up.
        search.fit(features, labels, feature_perturbation="tree_path_dependent")
    kept = search.get_reduced_features_set("best")
    return [name for name in features if name not in kept]


def ask_shap_select(scenario: Scenario) -> list[str] | None:
    """None where its regression does not converge."""
    answer: list[str] | None = _shap_select(scenario.untrained(), scenario.training, scenario.audit)
    return answer


def ask_probatus(scenario: Scenario) -> list[str]:
    return list(_probatus(scenario.untrained(), scenario.training, scenario.audit))
