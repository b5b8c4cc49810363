"""Reading a `shap.Explanation`."""

import warnings
from typing import Any, get_args

import numpy as np

from feature_audit.log.columns import class_probabilities
from feature_audit.log.explained import TOLERANCE, Explained, Floats, Units
from feature_audit.log.log_odds import sigmoid

# Odds of three million to one. A typical row beyond that is a sum over trees that the model averages.
_IMPLAUSIBLE_LOG_ODDS = 15


def from_explanation(explanation: Any, units: Units | None, probability: Any) -> Explained:
    if units is not None and units not in get_args(Units):
        raise ValueError(f"units must be one of {get_args(Units)}, not {units!r}.")
    values = np.asarray(explanation.values)
    if values.ndim not in (2, 3) or values.size == 0:
        raise ValueError(
            f"The Explanation's values have shape {values.shape}, not rows x features or rows x features x "
            "classes. For a single row, pass explanation[i : i + 1]."
        )
    if explanation.base_values is None:
        raise ValueError("The Explanation has no base_values. Set them to the explainer's expected value.")
    if callable(np.ravel(explanation.base_values)[0]):
        raise ValueError(
            "The Explanation is of the model's log loss, not of its prediction. Make the explainer without "
            "model_output='log_loss'."
        )
    values = np.moveaxis(np.atleast_3d(values), 2, 1)
    rows, outputs, _ = values.shape
    base = np.asarray(explanation.base_values, dtype=np.float64)
    if base.size not in (outputs, rows * outputs):
        raise ValueError(
            f"base_values of shape {base.shape} do not fit {rows} rows with {outputs} outputs each. "
            "Interaction values cannot be logged."
        )
    base = np.broadcast_to(base.reshape(-1, outputs), (rows, outputs))

    totals = base + values.sum(axis=2, dtype=np.float64)
    if not np.isfinite(totals).all():
        row = np.argwhere(~np.isfinite(totals))[0, 0]
        raise ValueError(f"Row {row} of the Explanation holds a NaN or an infinity.")
    units = units or _infer_units(totals, probability)
    if units == "probability" and max(np.abs(totals - 0.5).max(), np.abs(base - 0.5).max()) > 0.5 + TOLERANCE:
        raise ValueError("The Explanation is not in probability units: it adds up to values outside 0 to 1.")
    if units == "softmax" and outputs == 1:
        raise ValueError("units='softmax' needs the outputs of all classes, and the Explanation has one.")
    return Explained(values, base, units, explanation.feature_names)


def _infer_units(totals: Floats, probability: Any) -> Units:
    """An Explanation does not record its units, so go by what its rows add up to."""
    several = totals.shape[1] > 1
    if several and totals.min() > -TOLERANCE and np.allclose(totals.sum(axis=1), 1, atol=TOLERANCE):
        return "probability"
    if several and np.allclose(sigmoid(totals).sum(axis=1), 1, atol=TOLERANCE):
        return "log_odds"
    if probability is None:
        _doubt_raw_scores(totals)
    elif not several and np.allclose(
        totals[:, 0], class_probabilities(probability, 2, len(totals))[:, 1], atol=TOLERANCE
    ):
        return "probability"
    return "softmax" if several else "log_odds"


def _doubt_raw_scores(totals: Floats) -> None:
    remedy = "Pass probability=model.predict_proba(data), which settles it, or the model itself"
    span = f"The Explanation adds up to values from {totals.min():.2f} to {totals.max():.2f}"
    # The slack catches a regression on 0/1 labels, which overshoots a little.
    if totals.shape[1] == 1 and totals.min() > -0.5 and totals.max() < 1.5:
        raise ValueError(
            f"{span}, which leaves its units open. {remedy}, or units='probability' or 'log_odds'."
        )
    margins = np.abs(totals) if totals.shape[1] == 1 else np.ptp(totals, axis=1) / 2
    if np.median(margins) > _IMPLAUSIBLE_LOG_ODDS:
        raise ValueError(f"{span}: too large for log-odds, as those of LightGBM's rf are. {remedy}.")
    warnings.warn(
        "The Explanation's sums are taken as the model's log-odds, unchecked. They are not for CatBoost's "
        "Depthwise and Lossguide, LightGBM's rf and sigmoid, or scikit-learn's exponential loss. "
        f"{remedy}.",
        stacklevel=6,
    )
