"""Logs of regressors and multiclass models, and their comparison with the reference on any engine."""

import numpy as np
import pandas as pd

from support import logs
from support import task_reference as reference
from support.compare import assert_same_table
from support.warehouse import PROJECT

SCOPES = {
    "feature_scores": [],
    "feature_score_history": ["period_start"],
    "feature_segment_scores": ["segment"],
}


def documented_example(heading):
    section = (PROJECT / "docs/tasks.md").read_text().partition(f"\n## {heading}\n")[2]
    return section.split("```")[1].removeprefix("python")


def untidy_columns(random, rows, days):
    return {
        "prediction_id": np.arange(rows).astype(str),
        "predicted_at": pd.Timestamp(2026, 1, 1) + pd.to_timedelta(np.arange(rows) * days // rows, unit="D"),
        "segment": random.choice(["north", "south"], rows),
        "weight": random.choice([1, 2.5], rows),
    }


def regressor(seed=0, rows=900, days=3, broken_from=None, **columns):
    """`noise` is noise, `rare` is mostly absent, and `unused` is 0. A fault inverts `b`."""
    random = np.random.default_rng(seed)
    log = pd.DataFrame(untidy_columns(random, rows, days) | columns)
    a, b, noise, rare, luck = random.normal(size=(5, rows)) * [[30], [20], [10], [40], [15]]
    rare[random.random(rows) < 0.7] = np.nan
    label = np.where(random.random(rows) < 0.02, np.nan, 200 + a + b + np.nan_to_num(rare) + luck)
    b[log.predicted_at.dt.day >= (broken_from or 99)] *= -1
    log = log.assign(shap_a=a, shap_b=b, shap_noise=noise, shap_rare=rare, shap_unused=0.0, base_value=200.0)
    return log.assign(label=label, prediction=200 + logs.contributions(log).sum(axis=1))


def in_other_units(log, factor):
    return log.assign(**log.filter(regex="^(shap_.*|label|prediction|base_value)$") * factor)


def assert_regression(table_of, log, weights):
    """`table_of` gives a mart's rows for the models of this log."""
    for mart, by in SCOPES.items():
        expected = reference.per_group(reference.regression_scores, log, by, weights=weights)
        assert_same_table(table_of(mart), expected, name=mart)
    for mart, expected in {
        "model_performance": reference.per_group(reference.regression_performance, log, ["period_start"]),
        "feature_selection": reference.per_group(reference.signals, log, judge=reference.regression),
        "harmful_predictions": reference.per_group(reference.most_harmed, log, judge=reference.regression),
    }.items():
        assert_same_table(table_of(mart), expected, 1e-8, mart)
