"""A classifier's contributions to the score of every class."""

from collections.abc import Hashable

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from feature_audit.log.explained import Explained, Floats
from feature_audit.log.log_odds import PROBABILITY_CLIP, log_odds, sigmoid


def in_scores(explained: Explained, rows: slice) -> tuple[Floats, dict[str, Floats]]:
    """Contributions (rows x classes x features) to scores whose softmax is the model's probabilities."""
    values: Floats = explained.values[rows].astype(np.float64)
    base: Floats = explained.base[rows].astype(np.float64)
    if explained.units != "softmax" and base.shape[1] <= 2:
        second, second_base = log_odds(explained, 1, rows)
        values = np.stack([np.zeros_like(second), second], axis=1)
        base = np.stack([np.zeros_like(second_base), second_base], axis=1)
    elif explained.units != "softmax":
        values, base = _in_log_probabilities(values, base, explained.units == "probability")
    scores = base + values.sum(axis=2)
    probability = np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))
    return values, {"probability": probability, "base_value": base}


def _in_log_probabilities(values: Floats, base: Floats, are_probabilities: bool) -> tuple[Floats, Floats]:
    """Multiply each class's contributions by the mean slope of its log probability."""
    total = values.sum(axis=2)
    ends = np.stack([base, base + total])
    if are_probabilities:
        start, end = np.log(np.maximum(ends, PROBABILITY_CLIP))
    else:
        start, end = -np.logaddexp(0, -ends)
    # Where the contributions cancel out, the mean slope is the slope at the base value.
    slope = np.exp(-start) if are_probabilities else sigmoid(-base)
    np.divide(end - start, total, out=slope, where=np.abs(total) > 1e-9)
    return values * slope[:, :, None], start


def class_column(positions: npt.NDArray[np.int64], classes: list[Hashable]) -> pa.Array:
    return pa.array(map(str, classes), pa.string()).take(pa.array(positions, mask=positions < 0))
