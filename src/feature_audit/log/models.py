"""Reading a fitted model: unwrap it, explain what is inside, and check the result against its predictions."""

from dataclasses import replace
from typing import Any

import numpy as np

from feature_audit.log import boosters, estimators, regression
from feature_audit.log.calibration import calibrate, probability_error
from feature_audit.log.columns import class_list, class_positions
from feature_audit.log.explained import TOLERANCE, Explained
from feature_audit.log.frames import column_names, in_model_order
from feature_audit.log.sources import sum_by_name, trace, transform

# By the name of a class, or of its library, so that none is imported before its model turns up.
_READERS = {
    "xgboost": boosters.from_xgboost,
    "lightgbm": boosters.from_lightgbm,
    "catboost": boosters.from_catboost,
    "ForestClassifier": estimators.from_forest,
    "DecisionTreeClassifier": estimators.from_forest,
    "GradientBoostingClassifier": estimators.from_gradient_boosting,
    "HistGradientBoostingClassifier": estimators.from_histogram_boosting,
    "ForestRegressor": estimators.from_forest,
    "DecisionTreeRegressor": estimators.from_forest,
    "GradientBoostingRegressor": estimators.from_gradient_boosting,
    "HistGradientBoostingRegressor": estimators.from_histogram_boosting,
    "AdaBoostClassifier": estimators.from_adaboost,
}


def from_model(model: Any, data: Any, background: Any) -> Explained:
    if not hasattr(model, "predict"):
        raise _unsupported(model)
    if data is None:
        raise ValueError("A model needs the rows to explain: to_log(model, data, ...).")
    if hasattr(data, "shape") and data.shape[0] == 0:
        raise ValueError("There are no rows to log.")

    ancestry = type(model).__mro__
    kinds = [name for kind in ancestry for name in (kind.__module__.partition(".")[0], kind.__name__)]
    reader = next((_READERS[kind] for kind in kinds if kind in _READERS), None)
    if "sklearn" in kinds and not {"xgboost", "lightgbm"} & set(kinds):
        from sklearn.utils.validation import check_is_fitted

        check_is_fitted(model)
        fitted_on = getattr(model, "feature_names_in_", None)
        data, background = in_model_order(data, fitted_on), in_model_order(background, fitted_on)

    if "Pipeline" in kinds:
        return _from_pipeline(model, data, background)
    if "CalibratedClassifierCV" in kinds:
        return _from_calibrated(model, data, background)
    if "FrozenEstimator" in kinds:
        return from_model(model.estimator, data, background)
    if hasattr(model, "best_estimator_"):
        return from_model(model.best_estimator_, data, background)
    if "BaseThresholdClassifier" in kinds:
        explained = from_model(getattr(model, "estimator_", model.estimator), data, background)
        predicted = class_positions(model.predict(data), class_list(model, None, 2), len(explained.base))
        return replace(explained, predicted=predicted)
    if reader:
        return _checked(reader(model, data))
    if hasattr(model, "coef_") and (hasattr(model, "decision_function") or "RegressorMixin" in kinds):
        return estimators.from_linear(model, data, background)
    raise _unsupported(model)


def _from_pipeline(pipeline: Any, data: Any, background: Any) -> Explained:
    *steps, model = [step for _, step in pipeline.steps]
    explained = from_model(model, transform(steps, data), transform(steps, background))
    if not steps:
        return explained
    names = column_names(data) or getattr(pipeline, "feature_names_in_", None)
    sources = trace(steps, data, names)
    if explained.names is not None:
        # The model picks its columns by name, perhaps in another order than the last step gives them.
        given = [str(name) for name in column_names(transform(steps, data[:1]))]
        if set(map(str, explained.names)) <= set(given):
            source_of = dict(zip(given, sources, strict=True))
            sources = [source_of[str(name)] for name in explained.names]
    values, names = sum_by_name(explained.values, sources)
    return replace(explained, values=values, names=names)


def _from_calibrated(model: Any, data: Any, background: Any) -> Explained:
    """The mean of the folds' calibrated contributions, brought to the mean of their probabilities."""
    folds = [
        calibrate(from_model(fold.estimator, data, background), fold.predict_proba(data))
        for fold in model.calibrated_classifiers_
    ]
    # Folds may have selected different features.
    values, names = sum_by_name(
        np.concatenate([fold.values for fold in folds], axis=2) / len(folds),
        [name for fold in folds for name in fold.names or [f"f{i}" for i in range(fold.values.shape[2])]],
    )
    mean = Explained(values, np.mean([fold.base for fold in folds], axis=0), "log_odds", names)
    return calibrate(mean, model.predict_proba(data))


def _checked(explained: Explained) -> Explained:
    if explained.units in regression.UNITS:
        if explained.expected is not None and not regression.gives(explained, explained.expected):
            raise ValueError(
                "The library's contributions do not add up to the model's own predictions. Explain those "
                "with shap, and pass that Explanation with task='regression'."
            )
        return explained
    error = 0.0 if explained.expected is None else probability_error(explained, explained.expected)
    if not error <= TOLERANCE:
        raise ValueError(
            f"The library's contributions miss the model's own probabilities by up to {error:.3g}. "
            "Explain its predicted probabilities with shap, and pass that Explanation."
        )
    return explained


def _unsupported(model: Any) -> TypeError:
    return TypeError(
        f"Cannot explain a {type(model).__name__}. Pass a model from XGBoost, LightGBM or CatBoost, or "
        "one of scikit-learn's forests, boosters and linear models (a search needs refit=True). For any "
        "other, pass the shap.Explanation that explainer(data) returns."
    )
