"""feature_audit_task: regression. One run audits many models, and one more refuses many."""

import io

import numpy as np
import pandas as pd
import pytest
from support import logs, task_logs, task_reference
from support.compare import assert_same_table
from support.task_logs import as_one_log, in_other_units, regressor
from support.warehouse import MART_KEYS, Warehouse, errors_of

from feature_audit.report import print_report
from feature_audit.terminal import open_console

WEIGHTS = {"under": 3}
SOUND = {
    "plain": regressor(),
    "no prediction": regressor(1).assign(prediction=np.nan),
    "top k": logs.top_k(regressor(2), 2),
    "bias twice": regressor(3),
    "values": task_logs.misled_by_value(regressor(6, 4_000)),
}
FACTORS = [1, 1e3, 1e-6]


def two_versions():
    """`b` breaks on the ninth day of the second version."""
    first = regressor(4, model_version="v1")
    first["value_map"] = (first[["shap_a", "shap_b"]].set_axis(["a", "b"], axis=1) / 10).to_dict("records")
    return pd.concat([first, regressor(5, 4_000, 10, 9, model_version="v2")])


def with_a_wild_label():
    """One label on the fifth day is a million, and `b` breaks on the ninth."""
    log = regressor(5, 4_000, 10, 9)
    log.loc[log.index[log.predicted_at.dt.day == 5][0], "label"] = 1e6
    return log


def with_a_faint_feature():
    """`noise` tells about the label, at about 3 standard errors, but is worth under 1% of the loss."""
    log = regressor(7, 4_000, weight=1.0).dropna(subset="label")
    others = np.column_stack([log.prediction - log.shap_noise, np.ones(len(log)), log.shap_noise])
    luck = log.label - others @ np.linalg.lstsq(others, log.label)[0]
    faint = log.shap_noise / log.shap_noise.std() * luck.std() * 3.2 / np.sqrt(len(log))
    prediction = log.prediction - log.shap_noise + faint
    return log.assign(shap_noise=faint, prediction=prediction, label=prediction + luck)


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    warehouse = Warehouse(tmp_path_factory.mktemp("regression"))
    log = as_one_log(
        SOUND
        | {f"times {factor}": in_other_units(two_versions(), factor) for factor in FACTORS}
        | {"wild": with_a_wild_label(), "faint": with_a_faint_feature()}
    )
    log["shap_bias"] = log.base_value.where(log.model_name == "bias twice")
    path = logs.write_maps(log, warehouse.folder / "log.parquet")
    result = warehouse.dbt("build", task="regression", path=path, weights=WEIGHTS)
    assert result.success, errors_of(result)
    return warehouse


def test_every_metric_equals_the_reference(audited):
    task_logs.assert_regression(
        lambda mart: audited.table(mart).query("model_name in @SOUND"), as_one_log(SOUND), WEIGHTS
    )


def test_a_range_of_values_that_misleads_is_found(audited):
    found = audited.table("feature_value_scores").query("model_name == 'values'")
    task_logs.assert_value_scores(found, SOUND["values"], task_reference.regression)


def test_the_advice_fits_how_the_log_was_made(audited):
    selection = audited.table("feature_selection").query("model_name == 'plain'").set_index("feature")
    assert selection.reason.to_dict() == {
        "a": "has_signal",
        "b": "has_signal",
        "noise": "harmful",
        "rare": "has_signal",
        "unused": "idle",
    }
    [incident] = audited.table("feature_incidents").query("model_name == 'times 1'").itertuples()
    assert (incident.feature, incident.kind, incident.opened_at.day) == ("b", "turned_harmful", 9)
    # An inverted contribution of deviation 20 goes from saving 20² to costing 3 x 20².
    assert incident.damage == pytest.approx(4 * 20**2, rel=0.15)
    assert "saving in absolute error" in incident.message and "in squared error" in incident.message
    changes = audited.table("feature_comparisons").query("model_name == 'times 1' and change == 'worse'")
    assert list(changes.feature) == ["b"]
    assert audited.table("feature_class_scores").empty


def test_a_signal_that_is_faint_and_not_beyond_doubt_keeps_no_feature(audited):
    [row] = (
        audited.table("feature_selection").query("model_name == 'faint' and feature == 'noise'").itertuples()
    )
    assert row.signal / row.signal_stderr == pytest.approx(3.2, abs=0.1)
    assert row.recommendation == "drop"


def test_one_wild_label_drops_no_useful_feature_and_hides_no_harm(audited):
    selection = audited.table("feature_selection").query("model_name == 'wild'").set_index("feature")
    assert selection.reason[["a", "b", "rare"]].eq("lowers_loss").all()
    [incident] = audited.table("feature_incidents").query("model_name == 'wild'").itertuples()
    assert (incident.feature, incident.status, incident.is_confirmed) == ("b", "open", True)
    assert incident.damage == pytest.approx(4 * 20**2, rel=0.15)


@pytest.mark.parametrize("factor", FACTORS[1:])
def test_the_units_of_the_label_change_no_judgement(audited, factor):
    for mart in set(MART_KEYS) - {"feature_class_scores", "unjudged_gates"}:
        table = audited.table(mart)
        judgements = [name for name, kind in table.dtypes.items() if kind != "float64"]
        plain, scaled = (
            table.loc[table.model_name == f"times {each}", judgements].drop(
                columns=["model_name", "message"], errors="ignore"
            )
            for each in (1, factor)
        )
        assert len(plain), mart
        assert_same_table(scaled, plain, name=mart)


def test_the_report_speaks_of_errors_in_the_labels_units(audited):
    page = io.StringIO()
    print_report(audited.database, open_console(page))
    assert "mean squared error that a feature saves" in page.getvalue()
    assert "FP" not in page.getvalue()
    assert "log loss" not in page.getvalue()


def test_logs_that_would_give_wrong_numbers_are_refused_with_their_cause(warehouse, tmp_path):
    plain = regressor(rows=200)
    small = in_other_units(plain, 0.01)
    counts = small.assign(label=np.exp(small.label).round())
    classifier = logs.simulated(1, 200).drop(columns="probability")
    cases = {
        "log link": (counts.assign(prediction=np.exp(small.prediction)), "log link"),
        "log link, no prediction": (counts.assign(prediction=np.nan), "log link"),
        "other units": (small.assign(label=plain.label, prediction=plain.prediction), "do not add up"),
        "other sign": (plain.assign(**-plain.filter(regex="^shap_"), base_value=np.nan), "do not add up"),
        "top k": (logs.top_k(plain, 2).assign(prediction=np.nan), "only the largest few"),
        "log-odds": (classifier, "feature_audit_task: binary"),
        "classes": (classifier.assign(prediction=classifier.label), "feature_audit_task: binary"),
    }
    one = plain.head(1)
    bad_rows = {
        "text": (one.assign(label="cat"), "feature_audit_task to binary or multiclass"),
        "comma": (one.assign(label="1,250"), 'its label is "1,250"'),
        "infinite": (one.assign(label=np.inf), 'its label is "inf"'),
        "no output": (one.assign(prediction=np.nan, base_value=np.nan), "no prediction, and no base_value"),
        "no sum": (one.assign(prediction=np.nan, shap_a=np.inf), "NaN or infinite"),
    }
    log = as_one_log({name: log for name, (log, _) in (cases | bad_rows).items()})
    path = logs.write_maps(log.astype({"label": str}), tmp_path / "log.parquet")
    assert "the log was refused" in warehouse.refusal(
        "--select", "+input_audit", task="regression", path=path
    )

    problems = warehouse.query("from int_feature_audit__problems").message
    for name, (_, cause) in cases.items():
        [message] = problems[problems.str.contains(f"model {name}, version")]
        assert cause in message, name
    rows = warehouse.query("select model_name, rejection from stg_feature_audit__predictions").dropna()
    assert list(rows.model_name.sort_values()) == sorted(bad_rows)
    for row in rows.itertuples():
        assert bad_rows[row.model_name][1] in row.rejection


@pytest.mark.parametrize(
    ("log", "settings", "remedy"),
    [
        (logs.simulated(1), {"task": "regression"}, "Set feature_audit_task: binary or multiclass"),
        (regressor(), {}, "set feature_audit_task to multiclass or regression"),
        (regressor(), {"task": "regression", "units": "probability"}, "feature_audit_units has no meaning"),
        (regressor(), {"task": "regression", "weights": {"FP": 3}}, "a mapping from over or under"),
        (regressor(), {"task": "ranking"}, "one of binary"),
    ],
)
def test_another_task_is_refused_with_the_setting_that_fits(log, settings, remedy, warehouse, tmp_path):
    path = logs.write_maps(log, tmp_path / "log.parquet")
    assert remedy in warehouse.refusal("--select", "+input_audit", "--fail-fast", path=path, **settings)


def test_frozen_binary_days_do_not_join_a_regressors_history(warehouse, tmp_path):
    day = logs.simulated(1, predicted_at=pd.Timestamp(2025, 1, 1))
    settings = {"path": logs.write_maps(day, tmp_path / "log.parquet"), "freeze_after_days": 30}
    gate = ["--select", "+int_feature_audit__current_batches"]
    warehouse.run(*gate, **settings)
    logs.write_maps(regressor(), settings["path"])
    assert 'computed with feature_audit_task = "binary"' in warehouse.refusal(
        *gate, task="regression", **settings
    )


def test_the_documented_example_runs():
    exec(task_logs.documented_example("Regression"), {})
