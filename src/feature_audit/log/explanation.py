"""Reading a `shap.Explanation`."""

from typing import Any, get_args

import numpy as np

from feature_audit.log.columns import class_probabilities
from feature_audit.log.explained import TOLERANCE, Explained, Floats, Units
from feature_audit.log.log_odds import sigmoid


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
    """An Explanation records neither its units nor its model, so go by what its rows add up to."""
    rows, outputs = totals.shape
    if outputs > 1 and _are_probabilities(totals):
        return "probability"
    # Two scores that mirror each other pass this on any scale.
    if outputs > (2 if probability is None else 1) and _are_probabilities(sigmoid(totals)):
        return "log_odds"
    if probability is None:
        raise ValueError(
            "The Explanation leaves its units open: shap's sums are not the log-odds of every model. Pass "
            "probability=model.predict_proba(data) with it, or the model itself: to_log(model, data, ...). "
            "If you are sure of them, pass units='log_odds', 'probability' or 'softmax'."
        )
    if outputs > 1:
        return "softmax"
    given = class_probabilities(probability, 2, rows)[:, 1]
    return "probability" if np.allclose(totals[:, 0], given, atol=TOLERANCE) else "log_odds"


def _are_probabilities(totals: Floats) -> bool:
    return bool(totals.min() > -TOLERANCE and np.allclose(totals.sum(axis=1), 1, atol=TOLERANCE))
