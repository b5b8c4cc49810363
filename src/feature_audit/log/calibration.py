"""Making contributions add up to probabilities that are known from elsewhere."""

from dataclasses import replace

import numpy as np

from feature_audit.log.explained import TOLERANCE, Explained, Floats
from feature_audit.log.log_odds import log_odds, logit, sigmoid

# Fewer rows may rise with their probabilities by chance.
_ROWS_TO_TELL = 20


def probability_error(explained: Explained, probabilities: Floats) -> float:
    """The most that the first rows' contributions miss their probabilities (rows x classes) by."""
    errors = []
    for position, wanted in _by_class(probabilities):
        values, base = log_odds(explained, position, slice(len(wanted)))
        errors.append(np.abs(sigmoid(base + values.sum(axis=1)) - wanted).max())
    return float(np.max(errors))


def reconcile(explained: Explained, probabilities: Floats) -> Explained:
    """Follow the user's probabilities, provided that the contributions explain them."""
    error = probability_error(explained, probabilities)
    if error <= TOLERANCE:
        return explained
    if explained.lacks == "offset":
        return replace(explained, base=logit(probabilities[:, -1:]) - explained.values.sum(axis=2))
    problem = f"The contributions miss probability= by up to {error:.3g}"
    if probabilities.shape[1] > 2 or len(probabilities) < _ROWS_TO_TELL:
        raise ValueError(
            f"{problem}, and rescaling them takes two classes and {_ROWS_TO_TELL} rows. "
            "Pass the model itself: to_log(model, data, ...)."
        )
    totals = explained.base[:, -1] + explained.values[:, -1].sum(axis=1, dtype=np.float64)
    # Rounded, so that float32 noise does not order rows that the model scores alike.
    rising = probabilities[np.lexsort([probabilities[:, -1], totals.round(5)]), -1]
    if (np.maximum.accumulate(rising) - rising).max() > TOLERANCE:
        raise ValueError(
            f"{problem}, and do not rise with it. It must be the second class's, for the same rows in the "
            "same order. If it is, the contributions are wrong, as shap's are for CatBoost's Depthwise and "
            "Lossguide trees. Pass the model itself: to_log(model, data, ...)."
        )
    return calibrate(explained, probabilities)


def calibrate(explained: Explained, probabilities: Floats) -> Explained:
    """Scale each class's contributions by the slope of its log-odds on their sum.

    The base value takes what that line leaves, so every row adds up. A slope for each row would be zero
    on the steps of an isotonic calibration, and without bound beside them.
    """
    scaled, bases = [], []
    for position, wanted in _by_class(probabilities):
        fits = [_fit(values, base, wanted) for values, base in _forms(explained, position)]
        _, values = min(fits, key=lambda fit: fit[0])
        scaled.append(values)
        bases.append(logit(wanted) - values.sum(axis=1))
    return Explained(
        np.stack(scaled, axis=1),
        np.stack(bases, axis=1),
        "log_odds",
        explained.names,
        predicted=explained.predicted,
    )


def _by_class(probabilities: Floats) -> list[tuple[int, Floats]]:
    """Of two classes, or of one column, the second class says it all."""
    return list(enumerate(probabilities.T)) if probabilities.shape[1] > 2 else [(1, probabilities[:, -1])]


def _forms(explained: Explained, position: int) -> list[tuple[Floats, Floats]]:
    """The contributions in log-odds and in probability: a calibrator may have been fitted on either."""
    if explained.units == "probability":
        return [log_odds(replace(explained, units="log_odds"), position, slice(None))]
    values, base = log_odds(explained, position, slice(None))
    total, start = values.sum(axis=1), sigmoid(base)
    slope = start * (1 - start)
    np.divide(sigmoid(base + total) - start, total, out=slope, where=np.abs(total) > 1e-9)
    return [(values, base), (values * slope[:, None], start)]


def _fit(values: Floats, base: Floats, probability: Floats) -> tuple[float, Floats]:
    """The line's squared error, and the scaled values. Rows near 0 or 1 say little about log-odds."""
    total, weight = base + values.sum(axis=1), np.sqrt(probability * (1 - probability))
    design = np.column_stack([total, np.ones_like(total)]) * weight[:, None]
    (slope, _), error, *_ = np.linalg.lstsq(design, logit(probability) * weight)
    if error.size == 0 or slope <= 0:
        raise ValueError(
            "The model's probabilities do not rise with its scores on these rows, so the contributions "
            "cannot be scaled to them. Log more rows in one call."
        )
    return float(error[0]), values * slope
