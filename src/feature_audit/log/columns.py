"""Checking and converting feature names, labels and the optional columns."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa

from feature_audit.log.explained import Floats

# The default of `feature_audit_bias_names`: the audit would not score a feature with such a name.
_BIAS_NAMES = {"bias", "biasterm", "(intercept)", "expected_value", "base_value", "intercept", "x.intercept."}


def checked_names(given: Sequence[Any] | None, count: int) -> list[str]:
    names = [f"f{i}" for i in range(count)] if given is None else [str(name) for name in given]
    if len(names) != count:
        raise ValueError(f"There are {len(names)} feature names for {count} features.")
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise ValueError(f"The feature names {repeated[:10]} are repeated. Rename them with feature_names=.")
    if reserved := [name for name in names if name.lower() in _BIAS_NAMES]:
        raise ValueError(f"The audit would read {reserved} as the bias. Rename with feature_names=.")
    return names


def class_list(source: Any, given: Sequence[Hashable] | None, count: int) -> list[Hashable]:
    if given is None:
        fitted = getattr(source, "classes_", None)
        given = range(count) if fitted is None or len(fitted) == 0 else fitted
    classes = [name.item() if isinstance(name, np.generic) else name for name in given]
    if len(classes) != count or len(set(classes)) != count:
        raise ValueError(f"classes must be the model's {count} distinct classes, not {classes}.")
    return classes


def class_position(label: Hashable, classes: list[Hashable], what: str) -> int:
    if label not in classes:
        raise ValueError(
            f"{what} {label!r} is not one of the classes {classes}. If the model was trained on encoded "
            "labels, pass classes= in the order of their codes. For a regressor, pass task='regression'."
        )
    return classes.index(label)


def class_positions(
    labels: Any, classes: list[Hashable], rows: int, name: str = "labels"
) -> npt.NDArray[np.int64]:
    """Each label's position in `classes`, and -1 where it is pending."""
    if labels is None:
        return np.full(rows, -1)
    codes, distinct = pd.factorize(_per_row(name, labels, rows))
    positions = [
        class_position(label, classes, f"The {name.removesuffix('s')}") for label in distinct.tolist()
    ]
    return np.asarray(np.take([*positions, -1], codes))


def class_probabilities(given: Any, classes: int, rows: int) -> Floats:
    """rows x classes. Of two classes, one value per row is the second's, as in predict_proba(data)[:, 1]."""
    values = np.asarray(given, dtype=np.float64)
    if classes == 2 and values.shape in ((rows,), (rows, 1)):
        values = np.column_stack([1 - values, values])
    if values.shape != (rows, classes):
        raise ValueError(
            f"probability has shape {values.shape}, but there are {rows} rows and {classes} classes."
        )
    if not ((values >= 0) & (values <= 1)).all():
        raise ValueError("Every probability must lie between 0 and 1.")
    return values


def quantities(name: str, given: Any, rows: int) -> Floats:
    """A regressor's labels or predictions, with NaN for a missing one."""
    if given is None:
        return np.full(rows, np.nan)
    values = _per_row(name, given, rows)
    try:
        return np.asarray(values.to_numpy(dtype=np.float64, na_value=np.nan))
    except TypeError, ValueError:
        raise ValueError(f"The model is a regressor, so {name} must be numbers.") from None


def _per_row(name: str, values: Any, rows: int) -> pd.Series:
    if np.shape(values) != (rows,):
        raise ValueError(f"{name} has shape {np.shape(values)}, but there are {rows} rows.")
    return pd.Series(values)


def role_column(role: str, given: Any, rows: int) -> pa.Array:
    constant = not pd.api.types.is_list_like(given)
    if constant and role == "prediction_id" and rows > 1:
        raise ValueError("prediction_id needs one value per row.")
    values = pd.Series([given]) if constant else _per_row(role, given, rows)
    if role == "predicted_at":
        if pd.api.types.is_numeric_dtype(values):
            raise ValueError("predicted_at holds numbers. Convert them with pandas.to_datetime(..., unit=).")
        times = pa.array(pd.to_datetime(values, utc=True, format="ISO8601"))
        column = times.cast(pa.timestamp("us", "UTC"), safe=False)
    elif role == "weight":
        weights = values.to_numpy(dtype=np.float64, na_value=np.nan)
        if not (np.isfinite(weights) & (weights >= 0)).all():
            raise ValueError("Every weight must be a finite number, and not negative.")
        column = pa.array(weights)
    else:
        column = pa.array(values.astype("string"), type=pa.string())
    return pa.repeat(column[0], rows) if constant else column
