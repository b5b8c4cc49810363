"""`to_log` of scikit-learn's models and wrappers, against their own predictions and shap's values."""

import lightgbm
import numpy as np
import pandas as pd
import pytest
import shap
import xgboost
from numpy.testing import assert_allclose
from scipy.special import expit
from sklearn import ensemble, linear_model, preprocessing
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import SelectKBest
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV, TunedThresholdClassifierCV
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from feature_audit import to_log

ROWS = 300
RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(ROWS, 3)), columns=["age", "income", "noise"])
# One-hot encoded, both columns give a "city_size_big".
TABLE = X.assign(city=RNG.choice(["size_big", "b", "c", "rare"], ROWS, p=[0.4, 0.3, 0.28, 0.02]))
TABLE["city_size"] = RNG.choice(["big", "small"], ROWS)
SIGNAL = (2 * X["age"] - X["income"] + 2 * (TABLE["city"] == "b") + RNG.normal(size=ROWS)).to_numpy()
Y = (SIGNAL > 1).astype(int)
Y3 = np.digitize(SIGNAL, [-0.5, 2])
Logistic = linear_model.LogisticRegression


def contributions(log):
    return pd.DataFrame(list(log["contribution_map"]))


def check(model, data, **arguments):
    """Every class's log adds up to the model's own probability. Returns the last class's contributions."""
    logs = to_log(model, data, **arguments)
    for position, log in logs.items() if isinstance(logs, dict) else [(1, logs)]:
        values, wanted = contributions(log), model.predict_proba(data)[:, position]
        assert_allclose(log["probability"], wanted, atol=1e-5)
        assert_allclose(expit(log["base_value"] + values.sum(axis=1)), wanted, atol=1e-5)
    return values


@pytest.mark.parametrize("labels", [Y, Y3], ids=["binary", "multiclass"])
@pytest.mark.parametrize(
    "model",
    [
        ensemble.RandomForestClassifier(5, class_weight="balanced", random_state=0),
        ensemble.ExtraTreesClassifier(5, random_state=0),
        DecisionTreeClassifier(max_depth=3),
        ensemble.GradientBoostingClassifier(n_estimators=5, init="zero"),
        ensemble.HistGradientBoostingClassifier(max_iter=5),
        ensemble.AdaBoostClassifier(n_estimators=8),
        Logistic(),
        linear_model.SGDClassifier("log_loss", alpha=0.1, random_state=0),
        linear_model.SGDClassifier("modified_huber", alpha=0.1, random_state=0),
        LinearDiscriminantAnalysis(),
        CalibratedClassifierCV(LinearSVC(), cv=2),
        CalibratedClassifierCV(ensemble.RandomForestClassifier(5, random_state=0), cv=2, method="isotonic"),
        CalibratedClassifierCV(Logistic(), cv=2, method="temperature"),
        GridSearchCV(Logistic(), {"C": [0.001, 1]}, cv=2),
    ],
    ids=lambda model: type(model).__name__,
)
def test_models_add_up_and_credit_the_right_feature(model, labels):
    values = check(model.fit(X, labels), X)
    assert list(values) == list(X)
    assert values.abs().mean().idxmax() == "age" and values["age"].corr(X["age"]) > 0.5


@pytest.mark.parametrize(
    ("model", "scale"),
    [
        (ensemble.GradientBoostingClassifier(n_estimators=5), 1),
        (ensemble.GradientBoostingClassifier(n_estimators=5, loss="exponential"), 2),
        (ensemble.HistGradientBoostingClassifier(max_iter=5), 1),
    ],
)
def test_boosters_give_shaps_values(model, scale):
    assert_allclose(check(model.fit(X, Y), X), scale * shap.TreeExplainer(model)(X).values, atol=1e-6)


def test_histogram_boosting_with_categories_and_gaps():
    data = TABLE.astype({"city": "category", "city_size": "category"}).mask(RNG.random(TABLE.shape) < 0.1)
    model = ensemble.HistGradientBoostingClassifier(max_iter=10).fit(data, Y)
    assert check(model, data)["city"].groupby(data["city"]).mean().idxmax() == "b"
    check(model, data.assign(city=data["city"].cat.rename_categories({"c": "unseen"})))


def test_linear_model_is_measured_from_its_background():
    model = make_pipeline(preprocessing.StandardScaler(), Logistic()).fit(X, Y)
    slopes, shifted = model[-1].coef_[0] / model[0].scale_, X + 3
    assert_allclose(check(model, shifted), (X - X.mean()) * slopes)
    assert_allclose(check(model, shifted[:1], background=X), (shifted[:1] - X.mean()) * slopes)
    with pytest.raises(ValueError, match="background="):
        to_log(model, X[:1])


@pytest.mark.parametrize("options", [{}, {"drop": "first", "min_frequency": 0.29}, {"drop": "if_binary"}])
def test_one_hot_columns_are_summed_to_their_source(options):
    encoder = preprocessing.OneHotEncoder(**options)
    columns = make_column_transformer((encoder, ["city", "city_size"]), remainder="passthrough")
    model = make_pipeline(columns, Logistic()).fit(TABLE, Y)
    values = check(model, TABLE)
    assert set(values) == set(TABLE)
    # In a linear model, changing one column moves the margin by the change in that column's contribution.
    for name in TABLE:
        fixed = TABLE.assign(**{name: TABLE[name][0]})
        change = model.decision_function(TABLE) - model.decision_function(fixed)
        assert_allclose(values[name] - values[name][0], change, atol=1e-9)


@pytest.mark.parametrize("output", ["default", "pandas"])
@pytest.mark.parametrize(
    "last",
    [
        xgboost.XGBClassifier(n_estimators=5, n_jobs=1),
        lightgbm.LGBMClassifier(n_estimators=5, n_jobs=1, verbose=-1),
    ],
    ids=["xgboost", "lightgbm"],
)
@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
def test_search_over_a_nested_pipeline(last, output):
    data = TABLE.drop(columns="city_size").assign(income=X["income"].mask(X["noise"] > 1))
    numbers = make_pipeline(SimpleImputer(add_indicator=True), preprocessing.StandardScaler())
    columns = make_column_transformer(
        (
            preprocessing.OneHotEncoder(sparse_output=False, handle_unknown="ignore"),
            make_column_selector(dtype_exclude="number"),
        ),
        (numbers, ["income", "age"]),
    )
    pipeline = make_pipeline(columns, "passthrough", SelectKBest(k=6), last).set_output(transform=output)
    model = GridSearchCV(pipeline, {"selectkbest__k": [5, 6]}, cv=2).fit(data, Y)
    values = check(model, data)
    assert list(values) == ["city", "income", "age"]
    assert values["age"].corr(X["age"]) > 0.8 and values["city"].corr(data["city"] == "b") > 0.7
    assert values.equals(contributions(to_log(model, data.iloc[:, ::-1].assign(unused=1))))


@pytest.mark.parametrize(
    ("step", "names"),
    [
        (preprocessing.KBinsDiscretizer(3), list(X)),
        (preprocessing.SplineTransformer(), list(X)),
        (preprocessing.FunctionTransformer(lambda rows: np.asarray(rows)[:, ::-1]), list(X)[::-1]),
        (
            preprocessing.FunctionTransformer(lambda rows: rows.assign(age_by_noise=rows.age * rows.noise)),
            [*X, "age_by_noise"],
        ),
        (make_union(PCA(1), "passthrough", PCA(1)), ["pca0", *X, "pca0 (3)"]),
        (
            make_pipeline(SimpleImputer(), preprocessing.PolynomialFeatures(interaction_only=True)),
            ["1", *X, "age income", "age noise", "income noise"],
        ),
    ],
    ids=["bins", "splines", "unnamed", "derived", "union", "products"],
)
def test_other_steps_keep_real_names(step, names):
    values = check(make_pipeline(step, Logistic()).fit(X, Y), X)
    assert list(values) == names
    assert values["age"].corr(X["age"]) > 0.8


def test_text_is_one_feature_beside_others_and_its_words_alone():
    data = X.assign(note=np.where(Y, "very good", "very bad"))
    columns = make_column_transformer((CountVectorizer(), "note"), ("passthrough", [0]))
    assert list(check(make_pipeline(columns, Logistic()).fit(data, Y), data)) == ["note", "age"]
    words = make_pipeline(CountVectorizer(), Logistic()).fit(data["note"], Y)
    for notes in (data["note"], list(data["note"])):
        assert list(check(words, notes)) == ["bad", "good", "very"]


def test_sigmoid_calibration_scales_contributions_by_its_slope():
    inner = Logistic(C=0.01).fit(X, Y)
    model = CalibratedClassifierCV(FrozenEstimator(inner)).fit(X, Y)
    slope = -model.calibrated_classifiers_[0].calibrators[0].a_
    assert_allclose(check(model, X), slope * inner.coef_[0] * (X - X.mean()))


def test_calibration_of_probabilities_leaves_one_base_value():
    inner = xgboost.XGBClassifier(n_estimators=8, n_jobs=1).fit(X, Y)
    model = CalibratedClassifierCV(FrozenEstimator(inner)).fit(X, 1 * (SIGNAL + RNG.normal(size=ROWS) > 1))
    check(model, X)
    assert np.ptp(to_log(model, X)["base_value"]) < 1e-4


@pytest.mark.parametrize(
    "model",
    [
        FixedThresholdClassifier(Logistic(), threshold=0.2),
        TunedThresholdClassifierCV(Logistic(), scoring="balanced_accuracy"),
    ],
)
def test_a_models_own_threshold_decides_the_prediction(model):
    words = np.array(["ham", "spam"])[Y]
    model.fit(X, words)
    log = to_log(make_pipeline(model), X, labels=words)
    assert list(log["prediction"]) == list(model.predict(X) == "spam") != list(log["probability"] >= 0.5)


@pytest.mark.parametrize(
    ("model", "labels", "message"),
    [
        (LinearSVC(), Y, "CalibratedClassifierCV"),
        (SVC(kernel="linear"), Y3, "do not add up"),
        (ensemble.GradientBoostingClassifier(n_estimators=2, init=Logistic()), Y, "do not add up"),
        (ensemble.AdaBoostClassifier(Logistic(), n_estimators=2), Y, "not made of trees"),
        (ensemble.RandomForestClassifier(2), np.c_[Y, 1 - Y], "Multi-label"),
        (GridSearchCV(Logistic(), {"C": [1]}, cv=2, refit=False), Y, "refit=True"),
        (SVC(), Y, r"shap\.Explanation"),
        (Logistic(), None, "not fitted"),
    ],
)
def test_what_cannot_be_explained_is_refused(model, labels, message):
    with pytest.raises((ValueError, TypeError), match=message):
        to_log(model if labels is None else model.fit(X, labels), X)
