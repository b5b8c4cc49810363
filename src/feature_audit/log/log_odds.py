"""Converting contributions to one class's log-odds against all other classes."""

import numpy as np

from feature_audit.log.explained import Explained, Floats

PROBABILITY_CLIP = 1e-6


def sigmoid(margin: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -margin)))


def logit(probability: Floats) -> Floats:
    clipped = np.clip(np.asarray(probability, dtype=np.float64), PROBABILITY_CLIP, 1 - PROBABILITY_CLIP)
    return np.asarray(np.log(clipped / (1 - clipped)))


def log_odds(explained: Explained, position: int, rows: slice) -> tuple[Floats, Floats]:
    """Contributions and base values for the class at `position` against all others."""
    values = explained.values[rows]
    base: Floats = explained.base[rows].astype(np.float64)
    if explained.units == "softmax":
        return _one_vs_rest(values.astype(np.float64), base, position)
    only_output = values.shape[1] == 1
    output = 0 if only_output else position
    values, base = values[:, output].astype(np.float64), base[:, output]
    if explained.units == "probability":
        values, base = _rescale_probabilities(values, base)
    # A single output speaks for the second class.
    return (-values, -base) if only_output and position == 0 else (values, base)


def _rescale_probabilities(values: Floats, base: Floats) -> tuple[Floats, Floats]:
    """Multiply each row by the logit's mean slope between its base value and its prediction."""
    total = values.sum(axis=1)
    base_margin = logit(base)
    # Where the contributions cancel out, the mean slope is the slope at the base value.
    slope = 1 / (sigmoid(base_margin) * sigmoid(-base_margin))
    np.divide(logit(base + total) - base_margin, total, out=slope, where=np.abs(total) > 1e-9)
    return values * slope[:, None], base_margin


def _one_vs_rest(values: Floats, base: Floats, position: int) -> tuple[Floats, Floats]:
    """Subtract from a class's contributions a weighted mean of its rivals'.

    The class's log-odds are its score minus the log-sum-exp of the other scores. Weighting each rival by
    the logarithmic mean of its share among the rivals, at the base values and at the prediction (the
    Sato-Vartia index), splits the change in that log-sum-exp exactly. A feature that raises all classes
    alike gets 0.
    """
    rivals = np.arange(base.shape[1]) != position
    scores = np.stack([base, base + values.sum(axis=2)])[:, :, rivals]
    pooled = np.logaddexp.reduce(scores, axis=2, keepdims=True)
    start, end = scores - pooled
    gap = np.maximum(np.abs(end - start), 1e-12)
    log_means = np.maximum(start, end) + np.log(-np.expm1(-gap) / gap)
    weights = np.ones_like(base)
    weights[:, rivals] = -np.exp(log_means - np.logaddexp.reduce(log_means, axis=1, keepdims=True))
    return np.einsum("rc,rcf->rf", weights, values), base[:, position] - pooled[0, :, 0]
