"""Logs of regressors and multiclass models, and their comparison with the reference on any engine."""

from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.special import softmax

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
        "feature_selection": reference.per_group(reference.regression_signals, log),
        "harmful_predictions": reference.per_group(reference.most_harmed, log, judge=reference.regression),
    }.items():
        assert_same_table(table_of(mart), expected, 1e-8, mart)


def classifier(
    seed=0, rows=1_500, days=3, classes=("bird", "cat", "dog", "none"), broken_from=None, **columns
):
    """Like `regressor`, with an array by class in `base_value` and each contribution."""
    random = np.random.default_rng(seed)
    log = pd.DataFrame(untidy_columns(random, rows, days) | columns)
    a, b, noise, rare = random.normal(size=(4, rows, len(classes))) * np.reshape([1.5, 1, 0.6, 2], (4, 1, 1))
    rare[random.random(rows) < 0.7] = 0
    base = np.linspace(0.3, -0.3, len(classes))
    label = np.take(classes, (base + a + b + rare + random.gumbel(size=a.shape)).argmax(axis=1))
    b[log.predicted_at.dt.day >= (broken_from or 99)] *= -1
    return log.assign(
        classes=[classes] * rows,
        label=pd.Series(label).mask(random.random(rows) < 0.02),
        base_value=[base] * rows,
        shap_a=list(a),
        shap_b=list(b),
        shap_noise=list(noise),
        shap_rare=[values if values.any() else np.nan for values in rare],
        shap_unused=list(0 * a),
    )


def class_rows(log):
    """A row per prediction and class, with its probability."""
    arrays = ["classes", "base_value", *log.filter(regex="^shap_")]
    filled = {
        name: [
            np.broadcast_to(value, len(classes))
            for value, classes in zip(log[name], log.classes, strict=True)
        ]
        for name in arrays
    }
    rows = (
        log.assign(**filled).reset_index(drop=True).explode(arrays).astype(dict.fromkeys(arrays[1:], float))
    )
    scores = rows.base_value + logs.contributions(rows).sum(axis=1)
    rows["probability"] = scores.groupby(level=0).transform(softmax)
    return rows.rename(columns={"classes": "explained_class"})


def by_class(log):
    """A row per prediction, with a dict by class of each thing."""
    rows = class_rows(log)
    rows["contribution_map"] = logs.as_dicts(rows)
    names = ["base_value", "probability", "contribution_map"]
    dicts = {name: [{} for _ in range(len(log))] for name in names}
    for name in names:
        for number, key, value in zip(rows.index, rows.explained_class, rows[name], strict=True):
            dicts[name][number][key] = value
    return logs.scalars(log).drop(columns="classes").assign(**dicts)


def as_nested_maps(rows):
    numbers = pa.map_(pa.string(), pa.float64())
    types = {"base_value": numbers, "probability": numbers, "contribution_map": pa.map_(pa.string(), numbers)}
    table = pa.Table.from_pandas(rows.drop(columns=list(types), errors="ignore"), preserve_index=False)
    for name in rows.filter(types):
        table = table.append_column(name, pa.array(rows[name], types[name]))
    return table


def assert_multiclass(table_of, log, weights, units="log_odds", scopes=SCOPES):
    per_group = partial(reference.per_group, log=log, units=units)
    judge = partial(reference.multiclass, units=units)
    for mart, by in scopes.items():
        expected = per_group(reference.multiclass_scores, by=by, weights=weights)
        assert_same_table(table_of(mart), expected, 1e-8, mart)
    for mart, expected in {
        "feature_class_scores": per_group(reference.class_scores),
        "model_performance": per_group(reference.multiclass_performance, by=["period_start"]),
        "feature_selection": per_group(reference.multiclass_signals, weights=weights),
        "harmful_predictions": reference.per_group(reference.most_harmed, log, judge=judge),
    }.items():
        assert_same_table(table_of(mart), expected, 1e-8, mart)


def as_one_log(by_model):
    log = pd.concat([log.assign(model_name=name) for name, log in by_model.items()], ignore_index=True)
    return log.assign(
        model_version=log.get("model_version", pd.Series(index=log.index, dtype="str")).fillna("v1")
    )


def misled_by_value(log, seed=0):
    """Adds raw values for `a` and `b`. Where that of `a` is from 63 to 78, its contribution is inverted."""
    values = pd.DataFrame(np.random.default_rng(seed).random((len(log), 2)) * 100, columns=["a", "b"])
    log = log.assign(shap_a=log.shap_a * np.where(values.a.between(63, 78), -1, 1))
    if "prediction" in log:
        log["prediction"] = log.base_value + logs.contributions(log).sum(axis=1)
    return log.assign(value_map=values.to_dict("records"))


def assert_value_scores(found, log, judge):
    """For a log from `misled_by_value`."""
    judged = judge(log)
    values = pd.DataFrame(list(judged.rows.value_map))
    assert set(found.feature) == {"a", "b"}
    for row in found.itertuples():
        within = values[row.feature].between(row.value_low, row.value_high).to_numpy()
        gain = reference.mean_and_stderr(judged.gain[row.feature].to_numpy(), judged.weight, within)
        assert np.allclose([row.loss_reduction, row.loss_reduction_stderr], gain)
        assert np.isclose(row.predictions, judged.weight @ within)
        if judged.is_right is not None:
            assert np.isclose(
                row.errors_caused, reference.errors(judged, row.feature, within)["errors_caused"]
            )
    harmful = found[found.verdict == "harmful"]
    assert set(harmful.feature) == {"a"}
    assert np.allclose([harmful.value_low.min(), harmful.value_high.max()], [63, 78], atol=3)
