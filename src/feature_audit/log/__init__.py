"""Turn a model with its data, or a SHAP explanation, into a log that needs no setting but its task."""

from collections.abc import Hashable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from feature_audit.log import multiclass, regression
from feature_audit.log.calibration import reconcile
from feature_audit.log.columns import (
    checked_names,
    class_list,
    class_position,
    class_positions,
    class_probabilities,
    quantities,
    role_column,
)
from feature_audit.log.explained import Explained, Units
from feature_audit.log.explanation import from_explanation
from feature_audit.log.models import from_model
from feature_audit.log.parquet import Part, class_path, in_log_odds, row_groups, to_frame, write_log
from feature_audit.log.raw_values import value_map

type Log = Path | pd.DataFrame

_LACKS = {
    "scale": "The model has no predict_proba. Wrap it in CalibratedClassifierCV, or pass probability=.",
    "offset": (
        "The model seems to have been trained with a base_margin, which the rows do not hold. Pass "
        "probability=model.predict_proba(data, base_margin=...), or a DMatrix that has it. If it had only "
        "sample weights, pass probability=model.predict_proba(data)."
    ),
}


def to_log(
    source: Any,
    data: Any = None,
    *,
    labels: Any = None,
    path: str | Path | None = None,
    task: Literal["binary", "multiclass", "regression"] | None = None,
    probability: Any = None,
    prediction: Any = None,
    values: Any = False,
    background: Any = None,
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
) -> Log | dict[Hashable, Log]:
    """Make a log of each prediction's contributions.

    A classifier's point toward the positive class, and with `base_value` add up to the log-odds of
    `probability`. With `task="multiclass"` there is a set for every class. A regressor's are in the label's
    units and add up to `prediction`: audit its log with `task="regression"`.

    A model is explained with the trees that its own `predict` uses: after early stopping, that is up to the
    best round, except for a native XGBoost booster, which uses all of them.

    Args:
        source: A `shap.Explanation`, or a fitted model: XGBoost's, LightGBM's, CatBoost's, or one of
            scikit-learn's forests, boosters and linear models. It may be inside a pipeline, a search, a
            calibration or a threshold. Columns made from one source, such as one-hot ones, are summed.
        data: For a model, the rows to explain, in a form that its `predict` takes.
        labels: The true label of each row, by position. A missing one, or `None` for all, is pending.
        path: The Parquet file to write. An existing one is replaced. Without it, the log is a data frame.
        task: `multiclass` for one log with every class's contributions, to audit with the same `task`.
            `regression` for an Explanation of a regressor.
        probability: What `predict_proba` returns or, of two classes, its second column. Contributions on
            another scale are brought to it, and those that do not explain it are refused. An Explanation
            needs this or `units`, unless its outputs are the probabilities of all classes.
        prediction: Each row's predicted class, where that is not decided at a probability of 0.5. For a
            regressor's Explanation, what `predict` returns, which shows whether it has a log link.
        values: `True` logs each feature's raw value too, from `data` or the Explanation. A data frame gives
            them instead, as where the model takes codes and the frame has the categories' names.
        background: For a linear model, the rows from whose mean contributions are measured. Defaults to
            `data`. Pass the same rows, such as the training set, for logs that are to be compared.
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
        The file or the data frame. For more than two classes, and neither `task` nor `positive_label`,
        class -> its one-vs-rest log, in a file named `<stem>.<position>-<class>.parquet`. Each has the class
        in its `model_name`. `audit` takes any of these.

    Raises:
        TypeError: `source` is not one of the supported kinds.
        ValueError: The input would give a wrong log, e.g. a ranking model or a label that is no class.
    """
    if task not in (None, "binary", "multiclass", "regression"):
        raise ValueError(f"task must be binary, multiclass or regression, not {task!r}.")
    if task == "regression" and hasattr(source, "base_values"):
        units = units or "label"
    explained = _explain(source, data, units, background, probability)
    rows, outputs, features = explained.values.shape
    names = checked_names(explained.names if feature_names is None else feature_names, features)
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
    if values is not False and values is not None:
        own = getattr(source, "data", None) if data is None else data
        roles["value_map"] = value_map(own if values is True else values, explained.names, names, rows)
    file = None if path is None else Path(path)

    if explained.units in regression.UNITS or task == "regression":
        if explained.units not in regression.UNITS or task not in (None, "regression"):
            raise ValueError(f"task={task!r} does not fit contributions in {explained.units} units.")
        if outputs > 1 or any(each is not None for each in (probability, classes, positive_label)):
            raise ValueError("A regressor has one output, and no probability, classes or positive_label.")
        if prediction is not None:
            explained = regression.following(explained, quantities("prediction", prediction, rows))
        roles["label"] = pa.array(quantities("labels", labels, rows), from_pandas=True)
        return _write(partial(regression.in_label_units, explained), names, roles, file)

    known = class_list(source, classes, max(outputs, 2))
    truth = class_positions(labels, known, rows)
    predicted = explained.predicted
    if prediction is not None:
        predicted = class_positions(prediction, known, rows, "prediction")
    if probability is not None:
        explained = reconcile(explained, class_probabilities(probability, len(known), rows))
    elif explained.lacks:
        raise ValueError(_LACKS[explained.lacks])

    if task == "multiclass":
        if positive_label is not None:
            raise ValueError("A multiclass log has every class, and no positive_label.")
        roles["label"] = multiclass.class_column(truth, known)
        if predicted is not None:
            roles["prediction"] = multiclass.class_column(predicted, known)
        return _write(partial(multiclass.in_scores, explained), names, roles, file, known)

    def log_of(position: int, target: Path | None) -> Log:
        columns = roles | {
            role: pa.array((positions == position).astype(np.int8), mask=positions < 0)
            for role, positions in (("label", truth), ("prediction", predicted))
            if positions is not None
        }
        if len(known) > 2:
            title = f"{known[position]} vs rest"
            model = pd.Series(roles["model_name"], dtype="string") + ": " if "model_name" in roles else None
            titles = title if model is None else model.fillna("") + title
            columns["model_name"] = role_column("model_name", titles, rows)
        return _write(partial(in_log_odds, explained, position), names, columns, target)

    if positive_label is not None:
        return log_of(class_position(positive_label, known, "positive_label"), file)
    if len(known) == 2:
        return log_of(1, file)
    return {name: log_of(i, file and class_path(file, i, name)) for i, name in enumerate(known)}


def _write(
    part: Part,
    names: list[str],
    columns: dict[str, pa.Array],
    file: Path | None,
    classes: Sequence[Hashable] = (),
) -> Log:
    groups = row_groups(part, names, pa.table(columns), [str(name) for name in classes])
    if file is None:
        return to_frame(groups)
    write_log(file, groups)
    return file


def _explain(source: Any, data: Any, units: Units | None, background: Any, probability: Any) -> Explained:
    if hasattr(source, "base_values"):
        if data is not None:
            raise ValueError("An Explanation needs no data. Pass the true classes as labels=.")
        return from_explanation(source, units, probability)
    if units is not None:
        raise ValueError("units= is for an Explanation. A model's units follow from its objective.")
    return from_model(source, data, background)
