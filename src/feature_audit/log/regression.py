"""A regressor's contributions, in the units of its label."""

from dataclasses import replace
from typing import Any

import numpy as np

from feature_audit.log.explained import TOLERANCE, Explained, Floats, Units

UNITS: tuple[Units, ...] = ("label", "log")


def gives(explained: Explained, predictions: Floats) -> bool:
    """Whether the first rows' contributions add up to these predictions."""
    rows = slice(len(predictions))
    totals = explained.base[rows, 0] + explained.values[rows, 0].sum(axis=1, dtype=np.float64)
    with np.errstate(over="ignore"):
        own = np.exp(totals) if explained.units == "log" else totals
    return bool(np.abs(own - predictions.ravel()).max() <= TOLERANCE * _size(predictions))


def _size(predictions: Floats) -> float:
    """Their range, or what float32 blurs of a large constant."""
    return float(max(np.ptp(predictions), 0.01 * np.abs(predictions).max()))


def from_predictions(values: Floats, predictions: Floats, names: Any) -> Explained:
    """Contributions (rows x features) with the link under which one constant completes them."""
    sums = values[: len(predictions)].sum(axis=1)
    for units in UNITS if predictions.min() > 0 else UNITS[:1]:
        base = np.mean((np.log(predictions) if units == "log" else predictions) - sums)
        explained = Explained(values[:, None], np.full((len(values), 1), base), units, names)
        if gives(explained, predictions):
            return explained
    raise ValueError(
        "The model's contributions do not add up to its predictions. Explain those with shap, and pass "
        "that Explanation with task='regression'."
    )


def following(explained: Explained, predictions: Floats) -> Explained:
    """With the link under which the contributions give the user's predictions."""
    for units in UNITS:
        if gives(linked := replace(explained, units=units), predictions):
            return linked
    raise ValueError("The contributions add up neither to prediction= nor to its logarithm.")


def in_label_units(explained: Explained, rows: slice) -> tuple[Floats, dict[str, Floats]]:
    """Under a log link, each row is multiplied by the exponential's mean slope from its base value."""
    values, base = explained.values[rows, 0].astype(np.float64), explained.base[rows, 0].astype(np.float64)
    if explained.units == "log":
        total, base = values.sum(axis=1), np.exp(base)
        slope = np.divide(np.expm1(total), total, out=np.ones_like(total), where=total != 0)
        values = values * (base * slope)[:, None]
    return values, {"prediction": base + values.sum(axis=1), "base_value": base}
