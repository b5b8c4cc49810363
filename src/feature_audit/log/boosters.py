"""Reading contributions from XGBoost, LightGBM and CatBoost, each imported only once its model turns up."""

import json
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from feature_audit.log.explained import TOLERANCE, Explained, Units
from feature_audit.log.log_odds import log_odds, sigmoid

_ROWS_CHECKED = 1_000


def from_model(model: Any, data: Any) -> Explained:
    readers = {"xgboost": _from_xgboost, "lightgbm": _from_lightgbm, "catboost": _from_catboost}
    libraries = [kind.__module__.partition(".")[0] for kind in type(model).__mro__]
    reader = next((readers[library] for library in libraries if library in readers), None)
    if reader is None or not hasattr(model, "predict"):
        raise TypeError(
            f"Cannot explain a {type(model).__name__}. Pass an XGBoost, LightGBM or CatBoost model, "
            "or the shap.Explanation that explainer(data) returns for any other."
        )
    if data is None:
        raise ValueError("A model needs the rows to explain: to_log(model, data, ...).")
    if hasattr(data, "shape") and data.shape[0] == 0:
        raise ValueError("There are no rows to log.")
    explained = reader(model, data)
    _check_against_model(explained)
    return explained


def _from_xgboost(model: Any, data: Any) -> Explained:
    import xgboost

    wrapped = not isinstance(model, xgboost.Booster)
    booster = model.get_booster() if wrapped else model
    learner = json.loads(booster.save_config())["learner"]
    objective = learner["objective"]["name"]
    units = _objective_units(
        objective, {"binary:logistic", "binary:logitraw", "reg:logistic"}, {"multi:softprob", "multi:softmax"}
    )
    if int(learner["learner_model_param"]["num_target"]) > 1:
        raise ValueError("Multi-label models are not supported: each row must have one true class.")

    if not isinstance(data, xgboost.DMatrix):
        data = _in_model_order(data, booster.feature_names)
        data = xgboost.DMatrix(data, missing=model.missing if wrapped else np.nan, enable_categorical=True)
    stopped_early = wrapped and hasattr(booster, "best_iteration") and model.booster != "gblinear"
    options: dict[str, Any] = {
        "iteration_range": (0, booster.best_iteration + 1 if stopped_early else 0),
        "validate_features": data.feature_names is not None,
        "strict_shape": True,
    }
    values = booster.predict(data, pred_contribs=True, **options)
    # The other objectives predict a margin or a class, which is nothing to check a probability against.
    gives_probability = objective not in {"binary:logitraw", "multi:softmax"}
    expected = booster.predict(data, **options)[:_ROWS_CHECKED] if gives_probability else None
    names = booster.feature_names or data.feature_names
    return Explained(values[..., :-1], values[..., -1], units, names, expected)


def _from_lightgbm(model: Any, data: Any) -> Explained:
    import lightgbm

    booster = model if isinstance(model, lightgbm.Booster) else model.booster_
    header = booster.dump_model(num_iteration=1)
    objective, *settings = header.get("objective", "custom").split()
    units = _objective_units(objective, {"binary", "cross_entropy", "multiclassova"}, {"multiclass"})

    names = booster.feature_name()
    if names == [f"Column_{i}" for i in range(len(names))]:
        names = None
    # LightGBM stores a space in a name as an underscore.
    data = _in_model_order(data, names, stored_as=lambda name: name.replace(" ", "_"))
    raw: Any = booster.predict(data, pred_contrib=True)
    if not isinstance(raw, np.ndarray):  # Sparse rows give a sparse matrix, or one for each class.
        raw = np.hstack([part.toarray() for part in (raw if isinstance(raw, list) else [raw])])
    values = raw.reshape(len(raw), header["num_tree_per_iteration"], -1)

    # Contributions leave out the sigmoid's slope, and are summed even over trees that the model averages.
    scale = float(dict(setting.partition(":")[::2] for setting in settings).get("sigmoid", 1))
    if header["average_output"]:
        scale /= booster.best_iteration if booster.best_iteration > 0 else booster.current_iteration()
    if scale != 1:
        values *= scale
    head = data.tocsr() if hasattr(data, "tocsr") else data
    expected = np.asarray(booster.predict(head[:_ROWS_CHECKED]))
    names = _column_names(data) or names
    return Explained(values[..., :-1], values[..., -1], units, names, expected.reshape(len(expected), -1))


def _from_catboost(model: Any, data: Any) -> Explained:
    import catboost

    objective = model.get_all_params()["loss_function"].partition(":")[0]
    units = _objective_units(objective, {"Logloss", "CrossEntropy", "MultiClassOneVsAll"}, {"MultiClass"})

    names = model.feature_names_
    if names == [str(i) for i in range(len(names))]:
        names = _column_names(data) or None
    if not isinstance(data, catboost.Pool):
        data = catboost.Pool(
            _in_model_order(data, names),
            cat_features=model.get_cat_feature_indices(),
            text_features=model.get_text_feature_indices() or None,
            embedding_features=model.get_embedding_feature_indices() or None,
        )
    raw = model.get_feature_importance(data, type="ShapValues")
    values = raw.reshape(len(raw), -1, raw.shape[-1])
    expected = model.predict(data, prediction_type="Probability")[:_ROWS_CHECKED, -values.shape[1] :]
    return Explained(values[..., :-1], values[..., -1], units, names, expected)


def _objective_units(objective: str, logistic: set[str], softmax: set[str]) -> Units:
    if objective not in logistic | softmax:
        raise ValueError(
            f"The objective {objective!r} is not one of {sorted(logistic | softmax)}. Regression and ranking "
            "models cannot be audited; for another kind of classifier, pass a shap.Explanation."
        )
    return "softmax" if objective in softmax else "log_odds"


def _column_names(data: Any) -> list[Any]:
    """The columns of a pandas or Polars frame or an Arrow table, and none for a bare matrix."""
    return list(data.column_names if isinstance(data, pa.Table) else getattr(data, "columns", []))


def _in_model_order(data: Any, names: Sequence[Any] | None, stored_as: Callable[[str], str] = str) -> Any:
    """Pick a frame's columns by name: LightGBM would take them by position, without a warning."""
    columns = {stored_as(str(column)): column for column in _column_names(data)}
    if names is None or not columns:
        return data
    if missing := [name for name in names if str(name) not in columns]:
        raise ValueError(f"The data lacks the model's features {missing[:10]}.")
    wanted = [columns[str(name)] for name in names]
    return data.select(wanted) if isinstance(data, pa.Table) else data[wanted]


def _check_against_model(explained: Explained) -> None:
    if explained.expected is None:
        return
    rows, outputs = explained.expected.shape
    for output in range(outputs):
        values, base = log_odds(explained, 1 if outputs == 1 else output, slice(rows))
        error = np.abs(sigmoid(base + values.sum(axis=1)) - explained.expected[:, output]).max()
        if not error <= TOLERANCE:
            raise ValueError(
                f"The library's contributions miss the model's own probabilities by up to {error:.3g}. "
                "Explain its predicted probabilities with shap, and pass that Explanation."
            )
