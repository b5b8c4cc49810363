"""`to_log` for regressors and in the multiclass form, against the libraries' own predictions."""

import catboost
import lightgbm
import numpy as np
import pandas as pd
import pytest
import shap
import xgboost
from numpy.testing import assert_allclose
from scipy.special import softmax
from sklearn import ensemble, linear_model
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from feature_audit import to_log

RANDOM = np.random.default_rng(0)
X = pd.DataFrame(RANDOM.normal(size=(300, 3)), columns=["age", "size", "noise"])
AMOUNT = np.exp(3 + X["age"] - X["size"] / 2 + RANDOM.normal(size=300) / 4).to_numpy()

XGB = {"n_estimators": 8, "max_depth": 3, "n_jobs": 1}
LGB = {"n_estimators": 8, "num_leaves": 6, "n_jobs": 1, "verbose": -1}
CAT = {"iterations": 8, "depth": 3, "thread_count": 1, "verbose": False, "allow_writing_files": False}
REGRESSORS = {
    "xgboost": xgboost.XGBRegressor(**XGB),
    "xgboost gamma": xgboost.XGBRegressor(**XGB, objective="reg:gamma"),
    "lightgbm l1": lightgbm.LGBMRegressor(**LGB, objective="l1"),
    "lightgbm tweedie": lightgbm.LGBMRegressor(**LGB, objective="tweedie"),
    "catboost": catboost.CatBoostRegressor(**CAT),
    "catboost poisson": catboost.CatBoostRegressor(**CAT, loss_function="Poisson", learning_rate=0.02),
    "tree": DecisionTreeRegressor(max_depth=3),
    "forest": ensemble.RandomForestRegressor(5, max_depth=3),
    "boosting": ensemble.GradientBoostingRegressor(n_estimators=8),
    "histogram poisson": ensemble.HistGradientBoostingRegressor(loss="poisson", max_iter=8),
    "ridge": make_pipeline(StandardScaler(), linear_model.Ridge()),
    "linear gamma": linear_model.GammaRegressor(),
}


def contributions(log):
    return pd.DataFrame(list(log["contribution_map"]))


@pytest.mark.parametrize("name", REGRESSORS)
def test_a_regressors_contributions_add_up_to_its_predictions(name):
    model = REGRESSORS[name].fit(X, AMOUNT)
    log = to_log(model, X, labels=[None, *AMOUNT[1:]])
    assert_allclose(log.prediction, model.predict(X), rtol=1e-4, atol=1e-4)
    assert_allclose(log.base_value + contributions(log).sum(axis=1), log.prediction)
    assert_allclose(log.label, [np.nan, *AMOUNT[1:]])
    assert contributions(log).abs().mean().idxmax() == "age"


def test_predictions_show_an_explanations_log_link():
    model = lightgbm.LGBMRegressor(**LGB, objective="poisson").fit(X, AMOUNT)
    explanation = shap.TreeExplainer(model)(X)
    log = to_log(explanation, labels=AMOUNT, task="regression", prediction=model.predict(X))
    assert_allclose(contributions(log), contributions(to_log(model, X)))
    with pytest.raises(ValueError, match="neither to prediction= nor"):
        to_log(explanation, task="regression", prediction=2 * model.predict(X))
    with pytest.raises(ValueError, match="pass task='regression'"):
        to_log(explanation, labels=AMOUNT, units="log_odds")


@pytest.mark.parametrize(
    ("model", "options", "cause"),
    [
        (lightgbm.LGBMRegressor(**LGB, reg_sqrt=True), {}, "do not add up"),
        (xgboost.XGBRegressor(**XGB, objective="survival:cox"), {}, "is not one of"),
        (linear_model.Ridge(), {"labels": ["cat"] * 300}, "must be numbers"),
        (linear_model.Ridge(), {"positive_label": 1}, "no probability, classes"),
        (linear_model.Ridge(), {"task": "binary"}, "does not fit"),
    ],
)
def test_what_would_give_a_wrong_regression_log_is_refused(model, options, cause):
    with pytest.raises(ValueError, match=cause):
        to_log(model.fit(X, AMOUNT), X, **options)


KIND = np.take(["cat", "dog", "owl"], np.digitize(AMOUNT, [12, 35]))
CLASSIFIERS = {
    "lightgbm": (lightgbm.LGBMClassifier(**LGB), KIND),
    "one against all": (lightgbm.LGBMClassifier(**LGB, objective="multiclassova"), KIND),
    "xgboost": (xgboost.XGBClassifier(**XGB), pd.factorize(KIND)[0]),
    "catboost": (catboost.CatBoostClassifier(**CAT), KIND),
    "forest": (ensemble.RandomForestClassifier(5, max_depth=3, random_state=0), KIND),
    "linear": (linear_model.LogisticRegression(), KIND),
    "two classes": (lightgbm.LGBMClassifier(**LGB), KIND == "cat"),
}


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_the_scores_of_a_multiclass_log_give_the_models_probabilities(name):
    model, labels = CLASSIFIERS[name]
    wanted = model.fit(X, labels).predict_proba(X)
    log = to_log(model, X, labels=[None, *labels[1:]], task="multiclass")
    classes = [str(each) for each in model.classes_]
    scores = pd.DataFrame(list(log.base_value)) + contributions(log).map(lambda own: sum(own.values()))
    assert_allclose(softmax(scores[classes], axis=1), wanted / wanted.sum(axis=1, keepdims=True), atol=1e-4)
    assert_allclose(pd.DataFrame(list(log.probability)), softmax(scores, axis=1))
    assert log.label.isna()[0]
    assert list(log.label[1:]) == [str(each) for each in labels[1:]]
