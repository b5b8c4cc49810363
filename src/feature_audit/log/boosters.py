"""Reading contributions from XGBoost, LightGBM and CatBoost, each imported only once its model turns up."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from feature_audit.log.explained import Explained, Units
from feature_audit.log.frames import ROWS_CHECKED, column_names, head, in_model_order

_OBJECTIVES: dict[str, dict[Units, str]] = {
    "xgboost": {
        "log_odds": "binary:logistic binary:logitraw reg:logistic",
        "softmax": "multi:softprob multi:softmax",
        "label": "reg:squarederror reg:absoluteerror reg:pseudohubererror reg:quantileerror "
        "reg:squaredlogerror",
        "log": "count:poisson reg:gamma reg:tweedie",
    },
    "lightgbm": {
        "log_odds": "binary cross_entropy multiclassova",
        "softmax": "multiclass",
        "label": "regression regression_l1 huber fair quantile mape",
        "log": "poisson gamma tweedie",
    },
    "catboost": {
        "log_odds": "Logloss CrossEntropy MultiClassOneVsAll",
        "softmax": "MultiClass",
        "label": "RMSE MAE Quantile Huber MAPE Expectile LogCosh Lq",
        "log": "Poisson Tweedie",
    },
}


def from_xgboost(model: Any, data: Any) -> Explained:
    import xgboost

    wrapped = not isinstance(model, xgboost.Booster)
    booster = model.get_booster() if wrapped else model
    learner = json.loads(booster.save_config())["learner"]
    objective = learner["objective"]["name"]
    units = _objective_units("xgboost", objective)
    if int(learner["learner_model_param"]["num_target"]) > 1:
        raise ValueError("Multi-label models are not supported: each row must have one true label.")

    if not isinstance(data, xgboost.DMatrix):
        data = in_model_order(data, booster.feature_names)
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
    expected = booster.predict(data, **options)[:ROWS_CHECKED] if gives_probability else None
    names = booster.feature_names or data.feature_names
    lacks_offset = (
        objective.endswith(":logistic")
        and not data.get_base_margin().size
        and _had_base_margin(booster, learner)
    )
    return Explained(
        values[..., :-1], values[..., -1], units, names, expected, lacks="offset" if lacks_offset else None
    )


def _had_base_margin(booster: Any, learner: dict[str, Any]) -> bool:
    """XGBoost does not record a base_margin, but its first tree shows whether all rows began at base_score.

    If they did, a node's hessian and gradient give whole numbers: of its rows or, under scale_pos_weight,
    of its negatives. Sample weights spoil that, but then the root's gradient is zero, since base_score is
    the weighted mean.
    """
    settings = learner["gradient_booster"]
    if settings["name"] == "gblinear" or not booster.num_boosted_rounds():
        return False
    trees = json.loads(booster[:1].save_raw("json"))["learner"]["gradient_booster"]
    tree = trees.get("gbtree", trees)["model"]["trees"][0]
    penalty = settings.get("gbtree", settings)["tree_train_param"]
    constrained = float(penalty["max_delta_step"]) or "1" in penalty["monotone_constraints"]
    if constrained and float(learner["objective"]["reg_loss_param"]["scale_pos_weight"]) != 1:
        return False  # A clipped step no longer gives the gradient.
    start = float(learner["learner_model_param"]["base_score"].strip("[]"))

    hessian, step = np.array(tree["sum_hessian"]), np.array(tree["base_weights"])
    gradient = -step * (hessian + float(penalty["lambda"])) - np.sign(step) * float(penalty["alpha"])
    rows = hessian / (start * (1 - start))
    # A leaf's step is stored after the learning rate.
    splits = np.array(tree["left_children"]) > 0
    counts = (rows, (rows * (1 - start) + gradient)[splits])
    whole = any(np.allclose(count, count.round(), rtol=1e-5, atol=1e-2) for count in counts)
    return not whole and abs(step[0]) > 1e-5


def from_lightgbm(model: Any, data: Any) -> Explained:
    import lightgbm

    booster = model if isinstance(model, lightgbm.Booster) else model.booster_
    header = booster.dump_model(num_iteration=1)
    objective, *settings = header.get("objective", "custom").split()
    units = _objective_units("lightgbm", objective)
    if "\nis_linear=1" in booster.model_to_string(num_iteration=1):
        raise ValueError(
            "LightGBM has no contributions for linear_tree models. Pass an Explanation of the probabilities: "
            "shap.Explainer(model.predict_proba, background)(data)."
        )

    names = booster.feature_name()
    if names == [f"Column_{i}" for i in range(len(names))]:
        names = None
    # LightGBM stores a space in a name as an underscore.
    data = in_model_order(data, names, stored_as=lambda name: name.replace(" ", "_"))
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
    expected = np.asarray(booster.predict(head(data)))
    names = column_names(data) or names
    return Explained(values[..., :-1], values[..., -1], units, names, expected.reshape(len(expected), -1))


def from_catboost(model: Any, data: Any) -> Explained:
    import catboost

    objective = model.get_all_params()["loss_function"].partition(":")[0]
    units = _objective_units("catboost", objective)
    if model.get_scale_and_bias()[0] != 1:
        raise ValueError(
            "CatBoost has no contributions for a scaled model. Pass a copy after "
            "set_scale_and_bias(1, 0.0), with probability= and prediction= from the scaled one."
        )

    names = model.feature_names_
    if names == [str(i) for i in range(len(names))]:
        names = column_names(data) or None
    if not isinstance(data, catboost.Pool):
        data = catboost.Pool(
            in_model_order(data, names),
            cat_features=model.get_cat_feature_indices(),
            text_features=model.get_text_feature_indices() or None,
            embedding_features=model.get_embedding_feature_indices() or None,
        )
    raw = _explainable(model).get_feature_importance(data, type="ShapValues")
    values = raw.reshape(len(raw), -1, raw.shape[-1])
    # Predictions start from the pool's baseline, and contributions leave it out.
    base = values[..., -1] + (data.get_baseline() if data.get_baseline().size else 0)
    output = {"label": "RawFormulaVal", "log": "Exponent"}.get(units, "Probability")
    expected = model.predict(data, prediction_type=output).reshape(len(raw), -1)
    expected = expected[:ROWS_CHECKED, -values.shape[1] :]
    own_threshold = float(dict(model.get_metadata()).get("binclass_probability_threshold", 0.5)) != 0.5
    predicted = None
    if own_threshold:
        predicted = (model.predict(data, prediction_type="Class") == model.classes_[1]).astype(np.int64)
    return Explained(values[..., :-1], base, units, names, expected, predicted)


def _explainable(model: Any) -> Any:
    """CatBoost's SHAP values for asymmetric trees add up only after a trip through JSON (its issue 2136)."""
    import catboost

    symmetric = model.get_all_params().get("grow_policy", "SymmetricTree") == "SymmetricTree"
    # JSON cannot hold text or embedding features.
    if symmetric or model.get_text_feature_indices() or model.get_embedding_feature_indices():
        return model
    with TemporaryDirectory(prefix="feature_audit_") as scratch:
        file = str(Path(scratch, "model.json"))
        model.save_model(file, format="json")
        return catboost.CatBoost().load_model(file, format="json")


def _objective_units(library: str, objective: str) -> Units:
    for units, objectives in _OBJECTIVES[library].items():
        if objective in objectives.split():
            return units
    raise ValueError(
        f"The objective {objective!r} is not one of {' '.join(_OBJECTIVES[library].values()).split()}. "
        "Ranking models cannot be audited; for another kind of model, pass a shap.Explanation."
    )
