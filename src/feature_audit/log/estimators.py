"""Reading contributions from scikit-learn's own models. Those made of trees need shap."""

from dataclasses import replace
from typing import Any

import numpy as np

from feature_audit.log.calibration import calibrate, probability_error
from feature_audit.log.explained import TOLERANCE, Explained, Floats, Units
from feature_audit.log.frames import column_names, dense, head
from feature_audit.log.regression import UNITS, from_predictions


def from_linear(model: Any, data: Any, background: Any) -> Explained:
    """Each coefficient times the distance from the background's mean: the SHAP values of a linear model."""
    rows, coefficients = dense(data), np.atleast_2d(dense(model.coef_))
    mean = (rows if background is None else dense(background)).mean(axis=0)
    if background is None and len(rows) == 1:
        raise ValueError("A linear model explains a row by how it differs from others. Pass background=.")
    values = (rows - mean)[:, None, :] * coefficients
    explained = _from_scores(model, data, values)
    if explained.units in UNITS:
        return explained
    if not hasattr(model, "predict_proba"):
        return replace(explained, lacks="scale")
    probabilities = model.predict_proba(data)
    logistic = probability_error(explained, probabilities) <= TOLERANCE
    return explained if logistic else calibrate(explained, probabilities)


def from_forest(model: Any, data: Any) -> Explained:
    if model.n_outputs_ > 1:
        raise ValueError("Multi-label models are not supported: each row must have one true label.")
    explainer = _tree_explainer(model)
    values = np.moveaxis(np.atleast_3d(explainer.shap_values(dense(data), check_additivity=False)), 2, 1)
    if not hasattr(model, "predict_proba"):
        return _from_scores(model, data, values)
    base = np.broadcast_to(explainer.expected_value, values.shape[:2])
    return Explained(values, base, "probability", _names(model, data), model.predict_proba(head(data)))


def from_gradient_boosting(model: Any, data: Any) -> Explained:
    rows = dense(data).astype(np.float32)
    by_class = [
        sum(_tree_values(tree.tree_, tree.tree_.value[:, 0, 0], rows) for tree in trees)
        for trees in model.estimators_.T
    ]
    values = np.stack(by_class, axis=1) * model.learning_rate
    # The exponential loss fits half the log-odds.
    return _from_scores(model, data, values, scale=2 if model.loss == "exponential" else 1)


def from_adaboost(model: Any, data: Any) -> Explained:
    if not hasattr(model.estimators_[0], "tree_"):
        raise ValueError("This AdaBoost model is not made of trees. Pass a shap.Explanation of it.")
    rows, rivals = dense(data).astype(np.float32), model.n_classes_ - 1
    shares = model.estimator_weights_ / model.estimator_weights_.sum()

    def votes_for(position: int) -> Floats:
        votes = (
            _tree_values(tree.tree_, share * (tree.tree_.value[:, 0].argmax(axis=1) == position), rows)
            for tree, share in zip(model.estimators_, shares, strict=False)
        )
        return np.asarray(sum(votes))

    # A tree gives its class 1 and each rival -1 / rivals. Of two classes, the score is their difference.
    if rivals == 1:
        return _from_scores(model, data, 4 * votes_for(1)[:, None])
    values = np.stack([votes_for(position) for position in range(rivals + 1)], axis=1)
    return _from_scores(model, data, values * (1 + 1 / rivals), scale=1 / rivals)


def from_histogram_boosting(model: Any, data: Any) -> Explained:
    # These trees have no public form. Their columns are reordered, with the encoded categories first.
    rows = model._preprocess_X(data, reset=False)
    by_class = [
        sum(_histogram_tree_values(tree, rows) for tree in trees)
        for trees in zip(*model._predictors, strict=True)
    ]
    values = np.stack(by_class, axis=1)
    if model.is_categorical_ is not None:
        values = values[..., np.argsort(np.argsort(~model.is_categorical_, kind="stable"))]
    return _from_scores(model, data, values)


def _from_scores(model: Any, data: Any, values: Floats, scale: float = 1) -> Explained:
    """Complete contributions to `decision_function`. What they leave must be one constant for each class."""
    if not hasattr(model, "decision_function"):
        if values.shape[1] > 1:
            raise ValueError("Multi-label models are not supported: each row must have one true label.")
        return from_predictions(values[:, 0], np.ravel(model.predict(head(data))), _names(model, data))
    scores = model.decision_function(head(data))
    scores, sums = scores.reshape(len(scores), -1), values[: len(scores)].sum(axis=2)
    if scores.shape != sums.shape or not np.ptp(scores - sums, axis=0).max() <= TOLERANCE:
        raise ValueError(
            f"The contributions of this {type(model).__name__} do not add up to its decision_function. "
            "Explain its predicted probabilities with shap, and pass that Explanation."
        )
    base = np.broadcast_to((scores - sums).mean(axis=0), values.shape[:2])
    units: Units = "log_odds" if values.shape[1] == 1 else "softmax"
    expected = model.predict_proba(head(data)) if hasattr(model, "predict_proba") else None
    return Explained(values * scale, base * scale, units, _names(model, data), expected)


def _tree_values(tree: Any, leaves: Floats, rows: Floats) -> Floats:
    left, right = tree.children_left, tree.children_right
    sizes = tree.weighted_n_node_samples
    return _shap_values(
        rows, left, right, tree.missing_go_to_left, tree.feature, tree.threshold, leaves, sizes
    )


def _histogram_tree_values(tree: Any, rows: Floats) -> Floats:
    """shap would take a set of categories for a threshold, so each such split gets its own 0/1 column."""
    nodes, width = tree.nodes, rows.shape[1]
    splits = np.flatnonzero(nodes["is_categorical"] & (nodes["is_leaf"] == 0))
    feature, threshold = nodes["feature_idx"].copy(), nodes["num_threshold"].copy()
    codes = rows[:, feature[splits]]
    known = np.nan_to_num(codes).astype(np.uint32)
    goes_left = tree.raw_left_cat_bitsets[nodes["bitset_idx"][splits], known // 32] >> known % 32 & 1
    rows = np.hstack([rows, np.where(np.isnan(codes), np.nan, 1 - goes_left)])
    feature[splits], threshold[splits] = width + np.arange(len(splits)), 0.5

    left, right = (np.where(nodes["is_leaf"], -1, nodes[side].astype(int)) for side in ("left", "right"))
    values = _shap_values(
        rows, left, right, nodes["missing_go_to_left"], feature, threshold, nodes["value"], nodes["count"]
    )
    np.add.at(values.T, nodes["feature_idx"][splits], values.T[width:].copy())
    return values[:, :width]


def _shap_values(
    rows: Floats,
    left: Any,
    right: Any,
    missing_left: Any,
    feature: Any,
    threshold: Any,
    leaves: Any,
    sizes: Any,
) -> Floats:
    tree = {
        "children_left": left,
        "children_right": right,
        "children_default": np.where(missing_left, left, right),
        "features": feature,
        "thresholds": threshold,
        "values": np.array(leaves, dtype=np.float64)[:, None],
        "node_sample_weight": np.array(sizes, dtype=np.float64),
    }
    return np.asarray(_tree_explainer({"trees": [tree]}).shap_values(rows, check_additivity=False))


def _tree_explainer(model: Any) -> Any:
    try:
        import shap
    except ImportError:
        raise ImportError("Explaining scikit-learn's trees takes shap: pip install shap") from None
    return shap.TreeExplainer(model)


def _names(model: Any, data: Any) -> list[Any] | None:
    return list(getattr(model, "feature_names_in_", column_names(data))) or None
