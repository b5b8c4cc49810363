"""Turn a model with its data, or a SHAP explanation, into a log that reads with the default settings."""

from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from feature_audit.log.boosters import from_model
from feature_audit.log.columns import checked_names, class_list, class_position, class_positions, role_column
from feature_audit.log.explained import Explained, Units
from feature_audit.log.explanation import from_explanation
from feature_audit.log.parquet import class_path, write_log


def to_log(
    source: Any,
    data: Any = None,
    *,
    labels: Any,
    path: str | Path,
    classes: Sequence[Hashable] | None = None,
    positive_label: Hashable | None = None,
    units: Units | None = None,
    feature_names: Sequence[str] | None = None,
    prediction_id: Any = None,
    predicted_at: Any = None,
    model_name: Any = None,
    model_version: Any = None,
    dataset: Any = None,
    segment: Any = None,
    weight: Any = None,
) -> Path | dict[Hashable, Path]:
    """Write a Parquet log of contributions, in log-odds toward the positive class.

    In every row, `base_value` plus the contributions is the log-odds of `probability`. A model is
    explained with the trees that its own `predict` uses: after early stopping, that is up to the best
    round, except for a native XGBoost booster, which uses all of them.

    Args:
        source: A `shap.Explanation`, or a fitted XGBoost, LightGBM or CatBoost classifier or booster.
        data: For a model, the rows to explain, in a form that its `predict` takes.
        labels: The true class of each row, by position. A missing one, or `None` for all, is pending.
        path: The file to write. An existing one is replaced.
        classes: The labels in the order of the model's outputs, e.g. `["ham", "spam"]` where spam was
            trained as 1. Defaults to the model's `classes_`, else to 0, 1, ...
        positive_label: The class to log as 1. Defaults to the second of two, or to each of several in turn.
        units: What an Explanation adds up to, where its values leave that open: each class's `log_odds`,
            its `probability`, or raw scores that go through a `softmax`. Two outputs that mirror each
            other are taken as log-odds. Probabilities are rescaled to log-odds, which keeps every
            contribution's sign and its share of the row.
        feature_names: Replaces the names that the model, the data or the Explanation gives.
        prediction_id, predicted_at, model_name, model_version, dataset, segment, weight: Optional columns,
            each one value for all rows or one per row. Times without a zone are UTC.

    Returns:
        The file. For more than two classes and no `positive_label`, class -> its one-vs-rest file, named
        `<stem>.<position>-<class>.parquet`. Each has the class in its `model_name`, so a glob reads them all.

    Raises:
        TypeError: `source` is not one of the supported kinds.
        ValueError: The input would give a wrong log, e.g. a regression model or a label that is no class.
    """
    explained = _explain(source, data, units)
    rows, outputs, features = explained.values.shape
    names = checked_names(explained.names if feature_names is None else feature_names, features)
    known = class_list(source, classes, max(outputs, 2))
    truth = class_positions(labels, known, rows)
    given = {
        "prediction_id": prediction_id,
        "predicted_at": predicted_at,
        "model_name": model_name,
        "model_version": model_version,
        "dataset": dataset,
        "segment": segment,
        "weight": weight,
    }
    roles = {role: role_column(role, value, rows) for role, value in given.items() if value is not None}

    def write(position: int, target: Path) -> Path:
        columns = roles | {"label": pa.array((truth == position).astype(np.int8), mask=truth < 0)}
        if len(known) > 2:
            task = f"{known[position]} vs rest"
            model = pd.Series(roles["model_name"], dtype="string") + ": " if "model_name" in roles else None
            titles = task if model is None else model.fillna("") + task
            columns["model_name"] = role_column("model_name", titles, rows)
        write_log(target, explained, position, names, pa.table(columns))
        return target

    path = Path(path)
    if positive_label is not None:
        return write(class_position(positive_label, known, "positive_label"), path)
    if len(known) == 2:
        return write(1, path)
    return {name: write(position, class_path(path, position, name)) for position, name in enumerate(known)}


def _explain(source: Any, data: Any, units: Units | None) -> Explained:
    if hasattr(source, "base_values"):
        if data is not None:
            raise ValueError("An Explanation needs no data. Pass the true classes as labels=.")
        return from_explanation(source, units)
    if units is not None:
        raise ValueError("units= is for an Explanation. A model's units follow from its objective.")
    return from_model(source, data)
