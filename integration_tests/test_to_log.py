"""`to_log` against the libraries' own predictions, with each log read back by DuckDB."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import catboost
import duckdb
import lightgbm
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import shap
import xgboost
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.special import expit, logit, softmax
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier

from feature_audit import audit, to_log

ROWS = 300
RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(ROWS, 4)), columns=["age", "dist km", "größe", "noise"])
SIGNAL = (2 * X["age"] - X["dist km"] + X["größe"] + RNG.normal(size=ROWS)).to_numpy()
Y = (SIGNAL > 0.5).astype(int)
Y3 = np.digitize(SIGNAL, [-1, 1.5])
WORDS = np.array(["ham", "spam"])[Y]

XGB: dict[str, Any] = {"n_estimators": 8, "max_depth": 3, "n_jobs": 1}
LGB: dict[str, Any] = {"n_estimators": 8, "num_leaves": 6, "n_jobs": 1, "verbose": -1}
CAT: dict[str, Any] = {
    "iterations": 8,
    "depth": 3,
    "thread_count": 1,
    "verbose": False,
    "allow_writing_files": False,
}
CLASSIFIERS: dict[str, Callable[..., Any]] = {
    "xgboost": lambda **settings: xgboost.XGBClassifier(**XGB | settings),
    "lightgbm": lambda **settings: lightgbm.LGBMClassifier(**LGB | settings),
    "catboost": lambda **settings: catboost.CatBoostClassifier(**CAT | settings),
}


@pytest.fixture
def path(tmp_path: Path) -> Path:
    return tmp_path / "log.parquet"


def read(path: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A log's plain columns, and its contributions with a column per feature."""
    with duckdb.connect() as connection:
        connection.execute("set timezone = 'UTC'")
        log = connection.read_parquet(str(path))
        assert str(log.types[-1]) == "MAP(VARCHAR, DOUBLE)"
        maps = [row[0] for row in log.select("contribution_map").fetchall()]
        return log.select("* exclude (contribution_map)").df(), pd.DataFrame(maps)


def check(path: Any, probability: Any, labels: Any) -> pd.DataFrame:
    log, contributions = read(path)
    assert_allclose(log["probability"], probability, atol=1e-5)
    assert_allclose(expit(log["base_value"] + contributions.sum(axis=1)), probability, atol=1e-5)
    assert log["label"].tolist() == list(labels)
    return contributions


def explanation(values: Any, base: Any = 0.0, names: Any = None) -> Any:
    return shap.Explanation(np.array(values, dtype=float), base_values=base, feature_names=names)


@pytest.mark.parametrize("library", CLASSIFIERS)
def test_binary_model_and_its_explanation_give_the_same_log(library: str, path: Path) -> None:
    model = CLASSIFIERS[library]().fit(X, Y)
    explained = shap.TreeExplainer(model)(X)
    for arguments, units in [((model, X), None), ((explained,), "log_odds")]:
        log = to_log(*arguments, labels=Y, units=units, path=path)
        contributions = check(log, model.predict_proba(X)[:, 1], Y)
        assert list(contributions) == list(X)
        assert_allclose(contributions, explained.values, atol=1e-5)


@pytest.mark.parametrize(
    ("library", "settings"),
    [
        ("lightgbm", {"sigmoid": 0.4}),
        ("lightgbm", {"boosting_type": "rf", "subsample": 0.7, "subsample_freq": 1}),
        ("lightgbm", {"boosting_type": "dart"}),
        ("xgboost", {"booster": "dart", "rate_drop": 0.3}),
        ("xgboost", {"booster": "gblinear", "max_depth": None}),
        ("xgboost", {"missing": X.iloc[0, 0]}),
        ("xgboost", {"objective": "multi:softprob", "num_class": 2}),
        ("xgboost", {"subsample": 0.5, "base_score": 0.3}),
        ("xgboost", {"subsample": 0.5, "scale_pos_weight": 2.7}),
        ("xgboost", {"subsample": 0.5, "scale_pos_weight": 2.7, "max_delta_step": 1}),
        ("catboost", {"grow_policy": "Depthwise"}),
        ("catboost", {"grow_policy": "Lossguide"}),
        ("catboost", {"loss_function": "CrossEntropy"}),
        ("catboost", {"loss_function": "MultiClass"}),
    ],
    ids=str,
)
def test_settings_that_change_the_margin(library: str, settings: dict[str, Any], path: Path) -> None:
    model = CLASSIFIERS[library](**settings).fit(X, Y)
    check(to_log(model, X, labels=Y, path=path), model.predict_proba(X)[:, 1], Y)


def test_native_boosters(path: Path) -> None:
    matrix = xgboost.DMatrix(X, Y)
    xgb = xgboost.train({"objective": "binary:logistic", "nthread": 1}, matrix, 5)
    for data in (matrix, X, X.to_numpy()):
        assert list(check(to_log(xgb, data, labels=Y, path=path), xgb.predict(matrix), Y)) == list(X)

    trained = lightgbm.train({"objective": "binary", "verbose": -1, "n_jobs": 1}, lightgbm.Dataset(X, Y), 5)
    lgb = lightgbm.Booster(model_str=trained.model_to_string())
    for data in (X, sparse.csr_matrix(X)):
        check(to_log(lgb, data, labels=Y, path=path), lgb.predict(X), Y)

    pool = catboost.Pool(X, Y)
    cat = catboost.train(pool, CAT | {"loss_function": "Logloss"})
    check(to_log(cat, pool, labels=Y, path=path), cat.predict(pool, prediction_type="Probability")[:, 1], Y)


@pytest.mark.parametrize("library", CLASSIFIERS)
def test_early_stopping_uses_the_trees_that_predict_uses(library: str, path: Path) -> None:
    rounds = {"iterations" if library == "catboost" else "n_estimators": 200}
    model = CLASSIFIERS[library](learning_rate=0.9, early_stopping_rounds=5, **rounds)
    if library == "lightgbm":
        model.fit(X[:200], Y[:200], eval_X=X[200:], eval_y=Y[200:])
    else:
        model.fit(X[:200], Y[:200], eval_set=[(X[200:], Y[200:])])
    assert (model.best_iteration if library == "xgboost" else model.best_iteration_) < 100
    check(to_log(model, X, labels=Y, path=path), model.predict_proba(X)[:, 1], Y)
    if library == "xgboost":
        booster = model.get_booster()
        check(to_log(booster, X, labels=Y, path=path), booster.predict(xgboost.DMatrix(X)), Y)


@pytest.mark.parametrize("library", CLASSIFIERS)
def test_columns_are_matched_by_name_and_may_be_categorical(library: str, path: Path) -> None:
    data = X.assign(city=pd.Categorical(np.where(SIGNAL > 1, "NY", "LA")))
    settings: dict[str, Any] = {
        "xgboost": {"enable_categorical": True},
        "catboost": {"cat_features": ["city"], "grow_policy": "Depthwise"},
    }
    model = CLASSIFIERS[library](**settings.get(library, {})).fit(data, Y)
    shuffled = data.iloc[:, ::-1].assign(unused=1)
    contributions = check(to_log(model, shuffled, labels=Y, path=path), model.predict_proba(data)[:, 1], Y)
    assert list(contributions) == list(data)
    with pytest.raises(ValueError, match=r"lacks.*age"):
        to_log(model, data.drop(columns="age"), labels=Y, path=path)


def test_arrow_columns_are_matched_by_name_too(path: Path) -> None:
    model = CLASSIFIERS["lightgbm"]().fit(X, Y)
    log = to_log(model, pa.table(X.iloc[:, ::-1]), labels=Y, path=path)
    assert list(check(log, model.predict_proba(X)[:, 1], Y)) == list(X)


@pytest.mark.parametrize("library", ["lightgbm", "catboost"])
def test_text_labels_and_the_choice_of_positive_class(library: str, path: Path) -> None:
    model = CLASSIFIERS[library]().fit(X, WORDS)
    ham, spam = model.predict_proba(X).T
    toward_spam = check(to_log(model, X, labels=WORDS, path=path), spam, Y)
    toward_ham = check(to_log(model, X, labels=WORDS, positive_label="ham", path=path), ham, 1 - Y)
    assert_allclose(toward_ham, -toward_spam)


def test_encoded_labels_need_their_classes(path: Path) -> None:
    model = CLASSIFIERS["xgboost"]().fit(X, Y)
    with pytest.raises(ValueError, match="pass classes="):
        to_log(model, X, labels=WORDS, path=path)
    check(to_log(model, X, labels=WORDS, classes=["ham", "spam"], path=path), model.predict_proba(X)[:, 1], Y)


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ([1, None, 0], [1, -1, 0]),
        (np.array([1, np.nan, 0]), [1, -1, 0]),
        (pd.Series([True, pd.NA, False], dtype="boolean", index=[2, 1, 0]), [1, -1, 0]),
        (None, [-1, -1, -1]),
    ],
)
def test_missing_labels_are_pending(labels: Any, expected: list[int], path: Path) -> None:
    log, _ = read(to_log(explanation([[2], [1], [-2]]), labels=labels, units="log_odds", path=path))
    assert log["label"].fillna(-1).tolist() == expected


@pytest.mark.parametrize(
    ("library", "settings"),
    [
        *((library, {}) for library in CLASSIFIERS),
        ("xgboost", {"objective": "multi:softmax"}),
        ("lightgbm", {"objective": "multiclassova"}),
        ("catboost", {"loss_function": "MultiClassOneVsAll"}),
    ],
    ids=str,
)
def test_multiclass_model_gives_a_log_per_class(library: str, settings: dict[str, Any], path: Path) -> None:
    model = CLASSIFIERS[library](**settings).fit(X, Y3)
    classes = ["a/b", "a b", "c"]
    logs = to_log(model, X, labels=np.array(classes)[Y3], classes=classes, model_name="risk", path=path)
    assert isinstance(logs, dict) and list(logs) == classes
    assert sorted(path.parent.iterdir()) == list(logs.values())
    for position, name in enumerate(classes):
        check(logs[name], model.predict_proba(X)[:, position], position == Y3)
        assert set(read(logs[name])[0]["model_name"]) == {f"risk: {name} vs rest"}


@pytest.mark.parametrize("size", [0, 1, 500])
def test_one_vs_rest_ignores_a_feature_that_raises_all_classes_alike(size: float, path: Path) -> None:
    values = np.random.default_rng(1).normal(size=(ROWS, 3, 3)) * size
    values[:, 0, :] = 4
    base = np.array([0.3, -1, 2])
    log = to_log(
        explanation(values, np.tile(base, (ROWS, 1))), labels=Y3, units="softmax", positive_label=2, path=path
    )
    contributions = check(log, softmax(base + values.sum(axis=1), axis=1)[:, 2], Y3 == 2)
    assert_allclose(contributions.iloc[:, 0], 0, atol=1e-9)


@pytest.mark.parametrize("labels", [Y, Y3], ids=["binary", "multiclass"])
def test_explanation_of_probabilities_is_rescaled(labels: Any, path: Path) -> None:
    forest = RandomForestClassifier(5, random_state=0).fit(X, labels)
    explained = shap.TreeExplainer(forest)(X)
    probability = forest.predict_proba(X)[:, 1]
    assert {0, 1} <= set(probability)
    contributions = check(
        to_log(explained, labels=labels, positive_label=1, path=path), probability, labels == 1
    )
    factors = contributions.to_numpy() / explained.values[:, :, 1]
    assert factors.min() > 0
    assert_allclose(factors.min(axis=1), factors.max(axis=1))

    with pytest.raises(ValueError, match="units open"):
        to_log(explained[:, :, 1], labels=labels == 1, path=path)
    check(
        to_log(explained[:, :, 1], labels=labels == 1, units="probability", path=path),
        probability,
        labels == 1,
    )


def test_probabilities_that_cancel_out_keep_their_size(path: Path) -> None:
    log = to_log(explanation([[0.1, -0.1]], 0.5), labels=[1], units="probability", path=path)
    assert_allclose(check(log, [0.5], [1]), [[0.4, -0.4]])


@pytest.mark.parametrize("labels", [Y, Y3], ids=["binary", "multiclass"])
def test_explanation_with_each_class_in_log_odds(labels: Any, path: Path) -> None:
    probabilities = CLASSIFIERS["lightgbm"]().fit(X, labels).predict_proba(X)
    explained = explanation(logit(probabilities)[:, None, :], np.zeros_like(probabilities))
    given = probabilities if labels is Y else None
    log = to_log(explained, labels=labels, probability=given, positive_label=1, path=path)
    check(log, probabilities[:, 1], labels == 1)


def test_optional_columns_stay_with_their_rows_across_row_groups(
    path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr("feature_audit.log.parquet._VALUES_PER_ROW_GROUP", 4)
    values, names = [[1, 2], [3, 4], [-5, -6]], ["it's, a=b", "Größe"]
    to_log(
        explanation(values, names=names),
        labels=[1, 0, 0],
        units="log_odds",
        path=path,
        prediction_id=range(7, 10),
        predicted_at=["2025-03-01T01:00:00+02:00", "2025-03-01 12:00", "2025-03-02"],
        model_name="churn",
        model_version=2,
        dataset="test",
        segment=pd.Series(["eu", None, "us"], dtype="category", index=[9, 8, 7]),
        weight=[1, 2.5, 0],
    )
    log, contributions = read(path)
    assert list(contributions) == names and contributions.to_numpy().tolist() == values
    log["predicted_at"] = log["predicted_at"].dt.strftime("%m-%d %H %Z")
    assert log.drop(columns=["probability", "base_value"]).fillna(
        {"segment": "none"}
    ).to_numpy().tolist() == [
        ["7", "02-28 23 UTC", "churn", "2", "test", "eu", 1.0, 1],
        ["8", "03-01 12 UTC", "churn", "2", "test", "none", 2.5, 0],
        ["9", "03-02 00 UTC", "churn", "2", "test", "us", 0.0, 0],
    ]


def test_multi_label_and_unknown_models_are_refused(path: Path) -> None:
    with pytest.raises(ValueError, match="Multi-label"):
        to_log(CLASSIFIERS["xgboost"]().fit(X, np.c_[Y, 1 - Y]), X, labels=Y, path=path)
    with pytest.raises(TypeError, match=r"shap\.Explanation"):
        to_log(KNeighborsClassifier().fit(X, Y), X, labels=Y, path=path)


def test_contributions_that_miss_the_prediction_are_refused(
    path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    model = CLASSIFIERS["catboost"]().fit(X, Y)
    contributions = model.get_feature_importance(catboost.Pool(X), type="ShapValues")
    monkeypatch.setattr(model, "get_feature_importance", lambda *_, **__: -contributions)
    with pytest.raises(ValueError, match="own probabilities"):
        to_log(model, X, labels=Y, path=path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"labels": [1]}, "there are 2 rows"),
        ({"labels": [1, 2]}, "label 2 is not one of"),
        ({"positive_label": "yes"}, "positive_label 'yes'"),
        ({"classes": [0, 1, 2]}, "2 distinct classes"),
        ({"feature_names": ["a"]}, "1 feature names for 2"),
        ({"feature_names": ["a", "a"]}, "repeated"),
        ({"feature_names": ["a", "Bias"]}, "as the bias"),
        ({"units": "probability"}, "outside 0 to 1"),
        ({"units": "softmax"}, "all classes"),
        ({"units": "percent"}, "must be one of"),
        ({"probability": [0.5]}, "there are 2 rows"),
        ({"probability": [95, 1]}, "between 0 and 1"),
        ({"probability": [0.6, 0.4]}, "20 rows"),
        ({"prediction": [1, 0.4]}, "prediction 0.4 is not one of"),
        ({"weight": [1, -1]}, "not negative"),
        ({"predicted_at": [1, 2]}, "holds numbers"),
        ({"prediction_id": "id"}, "one value per row"),
        ({"source": explanation([[1, 2], [np.nan, 0]])}, "Row 1"),
        ({"source": explanation([1, 2])}, "single row"),
        ({"source": explanation([[1, 2], [3, 4]], base=None)}, "no base_values"),
    ],
)
def test_bad_input_leaves_an_existing_log_alone(arguments: dict[str, Any], message: str, path: Path) -> None:
    path.write_text("earlier")
    valid: dict[str, Any] = {"source": explanation([[1, 2], [-3, -4]]), "labels": [1, 0], "path": path}
    with pytest.raises(ValueError, match=message):
        to_log(**valid | {"units": "log_odds"} | arguments)
    assert path.read_text() == "earlier" and list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("model", "scale"),
    [
        (CLASSIFIERS["lightgbm"](), 1),
        (CLASSIFIERS["lightgbm"](sigmoid=0.4), 0.4),
        (
            CLASSIFIERS["lightgbm"](boosting_type="rf", subsample=0.7, subsample_freq=1, n_estimators=100),
            0.01,
        ),
        (GradientBoostingClassifier(n_estimators=8, loss="exponential"), 2),
    ],
    ids=["plain", "sigmoid", "rf", "exponential"],
)
def test_probability_brings_an_explanation_to_its_scale(model: Any, scale: float, path: Path) -> None:
    explained, probabilities = shap.TreeExplainer(model.fit(X, Y))(X), model.predict_proba(X)
    for given in (probabilities, probabilities[:, 1]):
        log = to_log(explained, labels=Y, probability=given, path=path)
        assert_allclose(check(log, probabilities[:, 1], Y), scale * explained.values, atol=1e-6)
    for wrong in (probabilities[:, 0], probabilities[::-1, 1]):
        with pytest.raises(ValueError, match="do not rise with it"):
            to_log(explained, probability=wrong)


def test_probability_settles_open_units(path: Path) -> None:
    explained = explanation([[0.1], [0.3]], 0.5)
    for probability in ([0.6, 0.8], expit([0.6, 0.8])):
        check(to_log(explained, labels=[1, 0], probability=probability, path=path), probability, [1, 0])


@pytest.mark.parametrize("policy", ["Depthwise", "Lossguide"])
def test_explanation_that_misses_the_probability_is_refused(policy: str) -> None:
    model = CLASSIFIERS["catboost"](grow_policy=policy, depth=5).fit(X, Y)
    explained = shap.TreeExplainer(model)(X)
    with pytest.raises(ValueError, match=policy):
        to_log(explained, probability=model.predict_proba(X))


@pytest.mark.parametrize(
    ("model", "labels"),
    [
        (CLASSIFIERS["lightgbm"](sigmoid=0.4), Y),
        (CLASSIFIERS["lightgbm"](boosting_type="rf", subsample=0.7, subsample_freq=1, n_estimators=3), Y),
        (CLASSIFIERS["lightgbm"](objective="multiclassova"), Y3),
        (CLASSIFIERS["catboost"](grow_policy="Depthwise"), Y),
        (GradientBoostingClassifier(n_estimators=8, loss="exponential"), Y),
    ],
    ids=["sigmoid", "rf", "one against all", "depthwise", "exponential"],
)
def test_an_explanation_of_raw_scores_needs_the_probability(model: Any, labels: Any) -> None:
    explained = shap.TreeExplainer(model.fit(X, labels))(X)
    with pytest.raises(ValueError, match=r"Pass probability=model\.predict_proba"):
        to_log(explained, labels=labels)


def test_two_scores_that_mirror_each_other_show_no_scale() -> None:
    with pytest.raises(ValueError, match="units open"):
        to_log(explanation([[[-2, 2]], [[3, -3]]], np.zeros((2, 2))))


@pytest.mark.parametrize("offset", [X["age"].to_numpy(), np.full(ROWS, -2.0)], ids=["by row", "constant"])
@pytest.mark.parametrize("settings", [{}, {"subsample": 0.7}, {"scale_pos_weight": 2.7}], ids=str)
def test_base_margin_must_come_with_the_rows(offset: Any, settings: dict[str, Any], path: Path) -> None:
    model = CLASSIFIERS["xgboost"](**settings).fit(X, Y, base_margin=offset)
    probability = model.predict_proba(X, base_margin=offset)[:, 1]
    with pytest.raises(ValueError, match="base_margin"):
        to_log(model, X)
    from_matrix = check(
        to_log(model, xgboost.DMatrix(X, base_margin=offset), labels=Y, path=path), probability, Y
    )
    from_frame = check(to_log(model, X, labels=Y, probability=probability, path=path), probability, Y)
    assert_allclose(from_frame, from_matrix)


def test_sample_weights_are_no_base_margin(path: Path) -> None:
    model = CLASSIFIERS["xgboost"]().fit(X, Y, sample_weight=np.exp(X["noise"]))
    check(to_log(model, X, labels=Y, path=path), model.predict_proba(X)[:, 1], Y)


def test_catboost_baseline_joins_the_base_value(path: Path) -> None:
    pool = catboost.Pool(X, Y, baseline=X[["age"]].to_numpy())
    model = CLASSIFIERS["catboost"]().fit(pool)
    check(to_log(model, pool, labels=Y, path=path), model.predict_proba(pool)[:, 1], Y)


def test_prediction_is_logged_only_where_the_probability_does_not_decide() -> None:
    model = CLASSIFIERS["catboost"]().fit(X, WORDS)
    assert "prediction" not in to_log(model, X)
    assert list(to_log(model, X, prediction=WORDS, positive_label="ham")["prediction"]) == list(1 - Y)
    model.set_probability_threshold(0.3)
    log = to_log(model, X)
    assert list(log["prediction"]) == list(model.predict(X) == "spam") != list(log["probability"] >= 0.5)


def test_what_a_library_cannot_explain_gets_a_remedy(path: Path) -> None:
    with pytest.raises(ValueError, match=r"linear_tree.*shap\.Explainer"):
        to_log(CLASSIFIERS["lightgbm"](linear_tree=True).fit(X, Y), X)

    explainer = shap.TreeExplainer(CLASSIFIERS["lightgbm"]().fit(X, Y), X[:20], model_output="log_loss")
    with pytest.raises(ValueError, match="without model_output='log_loss'"):
        to_log(explainer(X, Y))

    model = CLASSIFIERS["catboost"]().fit(X, Y)
    model.set_scale_and_bias(2, 0.5)
    with pytest.raises(ValueError, match=r"set_scale_and_bias\(1, 0\.0\)"):
        to_log(model, X)
    unscaled = model.copy()
    unscaled.set_scale_and_bias(1, 0.0)
    probability = model.predict_proba(X)[:, 1]
    check(to_log(unscaled, X, labels=Y, probability=probability, path=path), probability, Y)


def test_audit_takes_files_frames_and_files_read_back(path: Path) -> None:
    model = CLASSIFIERS["lightgbm"]().fit(X, Y3)
    files, frames = to_log(model, X, labels=Y3, path=path), to_log(model, X, labels=Y3)
    tables = audit({0: files[0], 1: frames[1], 2: pd.read_parquet(files[2])})
    hits = tables["feature_scores"].set_index(["model_name", "feature"])["hits"]
    for position, file in files.items():
        expected = (read(file)[1].abs() >= 0.1).sum()
        assert hits[f"{position} vs rest"].to_dict() == expected.to_dict()


def test_imports_are_lazy() -> None:
    script = """
import sys, feature_audit
assert not {"numpy", "pandas", "pyarrow"} & set(sys.modules)
feature_audit.to_log
assert not {"shap", "xgboost", "lightgbm", "catboost", "sklearn"} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
