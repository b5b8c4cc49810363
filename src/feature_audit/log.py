"""Turn a model with its data, or a SHAP explanation, into a log that reads with the default settings."""

import json
import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

Floats = npt.NDArray[np.floating[Any]]
Units = Literal["log_odds", "probability", "softmax"]

# The default of `feature_audit_bias_names`: the audit would not score a feature with such a name.
_BIAS_NAMES = {"bias", "biasterm", "(intercept)", "expected_value", "base_value"}
_PROBABILITY_CLIP = 1e-6
# Covers float32 sums over thousands of trees, and is far below any mistake of sign or units.
_TOLERANCE = 1e-3
_ROWS_CHECKED = 1_000
_VALUES_PER_ROW_GROUP = 2_000_000


@dataclass(frozen=True)
class _Explained:
    values: Floats  # rows x outputs x features
    base: Floats  # rows x outputs
    units: Units
    names: Sequence[Any] | None
    # The model's own probabilities for the first rows (rows x outputs), to check the conversion against.
    expected: Floats | None = None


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
    names = _feature_names(explained.names if feature_names is None else feature_names, features)
    known = _classes(source, classes, max(outputs, 2))
    truth = _class_positions(labels, known, rows)
    given = {
        "prediction_id": prediction_id,
        "predicted_at": predicted_at,
        "model_name": model_name,
        "model_version": model_version,
        "dataset": dataset,
        "segment": segment,
        "weight": weight,
    }
    roles = {role: _role_column(role, value, rows) for role, value in given.items() if value is not None}
    _check_against_model(explained)

    def write(position: int, target: Path) -> Path:
        columns = roles | {"label": pa.array((truth == position).astype(np.int8), mask=truth < 0)}
        if len(known) > 2:
            task = f"{known[position]} vs rest"
            model = pd.Series(roles["model_name"], dtype="string") + ": " if "model_name" in roles else None
            titles = task if model is None else model.fillna("") + task
            columns["model_name"] = _role_column("model_name", titles, rows)
        _write(target, explained, position, names, pa.table(columns))
        return target

    path = Path(path)
    if positive_label is not None:
        return write(_position(positive_label, known, "positive_label"), path)
    if len(known) == 2:
        return write(1, path)
    return {name: write(position, _class_path(path, position, name)) for position, name in enumerate(known)}


# Reading each library's contributions. A library is imported only once one of its objects has turned up.


def _explain(source: Any, data: Any, units: Units | None) -> _Explained:
    libraries = {kind.__module__.partition(".")[0] for kind in type(source).__mro__}
    if "shap" in libraries and hasattr(source, "base_values"):
        if data is not None:
            raise ValueError("An Explanation needs no data. Pass the true classes as labels=.")
        return _from_explanation(source, units)
    readers: dict[str, Callable[[Any, Any], _Explained]] = {
        "xgboost": _from_xgboost,
        "lightgbm": _from_lightgbm,
        "catboost": _from_catboost,
    }
    reader = next((reader for library, reader in readers.items() if library in libraries), None)
    if reader is None or not hasattr(source, "predict"):
        raise TypeError(
            f"Cannot explain a {type(source).__name__}. Pass an XGBoost, LightGBM or CatBoost model, "
            "or the shap.Explanation that explainer(data) returns for any other."
        )
    if data is None:
        raise ValueError("A model needs the rows to explain: to_log(model, data, ...).")
    if units is not None:
        raise ValueError("units= is for an Explanation. A model's units follow from its objective.")
    if hasattr(data, "shape") and data.shape[0] == 0:
        raise ValueError("There are no rows to log.")
    return reader(source, data)


def _from_xgboost(model: Any, data: Any) -> _Explained:
    import xgboost

    wrapped = not isinstance(model, xgboost.Booster)
    booster = model.get_booster() if wrapped else model
    learner = json.loads(booster.save_config())["learner"]
    objective = learner["objective"]["name"]
    units = _objective_units(
        objective, {"binary:logistic", "binary:logitraw", "reg:logistic"}, {"multi:softprob", "multi:softmax"}
    )
    if int(learner["learner_model_param"]["num_target"]) > 1:
        raise ValueError("Multi-label models are not supported: each row must have one true class.")

    if not isinstance(data, xgboost.DMatrix):
        data = _in_model_order(data, booster.feature_names)
        data = xgboost.DMatrix(data, missing=model.missing if wrapped else np.nan, enable_categorical=True)
    stopped_early = wrapped and hasattr(booster, "best_iteration") and model.booster != "gblinear"
    options: dict[str, Any] = {
        "iteration_range": (0, booster.best_iteration + 1 if stopped_early else 0),
        "validate_features": data.feature_names is not None,
        "strict_shape": True,
    }
    values = booster.predict(data, pred_contribs=True, **options)
    # The other objectives predict a margin or a class, which is nothing to check a probability against.
    gives_probability = objective not in {"binary:logitraw", "multi:softmax"}
    expected = booster.predict(data, **options)[:_ROWS_CHECKED] if gives_probability else None
    names = booster.feature_names or data.feature_names
    return _Explained(values[..., :-1], values[..., -1], units, names, expected)


def _from_lightgbm(model: Any, data: Any) -> _Explained:
    import lightgbm

    booster = model if isinstance(model, lightgbm.Booster) else model.booster_
    if isinstance(data, lightgbm.Dataset):
        raise ValueError("LightGBM cannot predict from a Dataset. Pass the rows that it was made from.")
    header = booster.dump_model(num_iteration=1)
    objective, *settings = header.get("objective", "custom").split()
    units = _objective_units(objective, {"binary", "cross_entropy", "multiclassova"}, {"multiclass"})

    names = booster.feature_name()
    if names == [f"Column_{i}" for i in range(len(names))]:
        names = None
    # LightGBM stores a space in a name as an underscore.
    data = _in_model_order(data, names, stored_as=lambda name: name.replace(" ", "_"))
    raw: Any = booster.predict(data, pred_contrib=True)
    if not isinstance(raw, np.ndarray):  # Sparse rows give a sparse matrix, or one for each class.
        raw = np.hstack([part.toarray() for part in (raw if isinstance(raw, list) else [raw])])
    values = raw.reshape(len(raw), header["num_tree_per_iteration"], -1)

    # Contributions leave out the sigmoid's slope, and are summed even over trees that the model averages.
    scale = float(dict(setting.partition(":")[::2] for setting in settings).get("sigmoid", 1))
    if header["average_output"]:
        scale /= booster.best_iteration if booster.best_iteration > 0 else booster.current_iteration()
    if scale != 1:
        values *= scale
    head = data.tocsr() if hasattr(data, "tocsr") else data
    expected = np.asarray(booster.predict(head[:_ROWS_CHECKED]))
    names = _column_names(data) or names
    return _Explained(values[..., :-1], values[..., -1], units, names, expected.reshape(len(expected), -1))


def _from_catboost(model: Any, data: Any) -> _Explained:
    import catboost

    if not model.is_fitted():
        raise ValueError("The CatBoost model is not fitted.")
    objective = model.get_all_params()["loss_function"].partition(":")[0]
    units = _objective_units(objective, {"Logloss", "CrossEntropy", "MultiClassOneVsAll"}, {"MultiClass"})

    names = model.feature_names_
    if names == [str(i) for i in range(len(names))]:
        names = _column_names(data) or None
    if not isinstance(data, catboost.Pool):
        data = catboost.Pool(
            _in_model_order(data, names),
            cat_features=model.get_cat_feature_indices(),
            text_features=model.get_text_feature_indices() or None,
            embedding_features=model.get_embedding_feature_indices() or None,
        )
    raw = model.get_feature_importance(data, type="ShapValues")
    values = raw.reshape(len(raw), -1, raw.shape[-1])
    expected = model.predict(data, prediction_type="Probability")[:_ROWS_CHECKED, -values.shape[1] :]
    return _Explained(values[..., :-1], values[..., -1], units, names, expected)


def _objective_units(objective: str, log_odds: set[str], softmax: set[str]) -> Units:
    if objective not in log_odds | softmax:
        raise ValueError(
            f"The objective {objective!r} is not one of {sorted(log_odds | softmax)}. Regression and ranking "
            "models cannot be audited; for another kind of classifier, pass a shap.Explanation."
        )
    return "softmax" if objective in softmax else "log_odds"


def _column_names(data: Any) -> list[Any]:
    """The columns of a pandas or Polars frame or an Arrow table, and none for a bare matrix."""
    return list(data.column_names if isinstance(data, pa.Table) else getattr(data, "columns", []))


def _in_model_order(data: Any, names: Sequence[Any] | None, stored_as: Callable[[str], str] = str) -> Any:
    """Pick a frame's columns by name: LightGBM would take them by position, without a warning."""
    columns = {stored_as(str(column)): column for column in _column_names(data)}
    if names is None or not columns:
        return data
    if missing := [name for name in names if str(name) not in columns]:
        raise ValueError(f"The data lacks the model's features {missing[:10]}.")
    wanted = [columns[str(name)] for name in names]
    return data.select(wanted) if isinstance(data, pa.Table) else data[wanted]


def _from_explanation(explanation: Any, units: Units | None) -> _Explained:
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
    units = units or _infer_units(totals)
    if (
        units == "probability"
        and max(np.abs(totals - 0.5).max(), np.abs(base - 0.5).max()) > 0.5 + _TOLERANCE
    ):
        raise ValueError("The Explanation is not in probability units: it adds up to values outside 0 to 1.")
    if units == "softmax" and outputs == 1:
        raise ValueError("units='softmax' needs the outputs of all classes, and the Explanation has one.")
    return _Explained(values, base, units, explanation.feature_names)


def _infer_units(totals: Floats) -> Units:
    """An Explanation does not record its units, so go by what its rows add up to."""
    if totals.shape[1] > 1:
        if totals.min() > -_TOLERANCE and np.allclose(totals.sum(axis=1), 1, atol=_TOLERANCE):
            return "probability"
        return "log_odds" if np.allclose(_sigmoid(totals).sum(axis=1), 1, atol=_TOLERANCE) else "softmax"
    # The slack catches a regression on 0/1 labels, which overshoots a little.
    if totals.min() > -0.5 and totals.max() < 1.5:
        raise ValueError(
            f"The Explanation adds up to values from {totals.min():.2f} to {totals.max():.2f}, which leaves "
            "its units open. Pass units='probability' or units='log_odds'."
        )
    return "log_odds"


# Converting to one class's log-odds.


def _sigmoid(margin: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -margin)))


def _log_odds(explained: _Explained, position: int, rows: slice) -> tuple[Floats, Floats]:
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
    start, end = np.clip([base, base + total], _PROBABILITY_CLIP, 1 - _PROBABILITY_CLIP)
    base_margin = np.log(start / (1 - start))
    # Where the contributions cancel out, the mean slope is the slope at the base value.
    slope = 1 / (start * (1 - start))
    np.divide(np.log(end / (1 - end)) - base_margin, total, out=slope, where=np.abs(total) > 1e-9)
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


def _check_against_model(explained: _Explained) -> None:
    if explained.expected is None:
        return
    rows, outputs = explained.expected.shape
    for output in range(outputs):
        values, base = _log_odds(explained, 1 if outputs == 1 else output, slice(rows))
        error = np.abs(_sigmoid(base + values.sum(axis=1)) - explained.expected[:, output]).max()
        if not error <= _TOLERANCE:
            raise ValueError(
                f"The library's contributions miss the model's own probabilities by up to {error:.3g}. "
                "Explain its predicted probabilities with shap, and pass that Explanation."
            )


# Names, labels and the other columns.


def _feature_names(given: Sequence[Any] | None, count: int) -> list[str]:
    names = [f"f{i}" for i in range(count)] if given is None else [str(name) for name in given]
    if len(names) != count:
        raise ValueError(f"There are {len(names)} feature names for {count} features.")
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise ValueError(f"The feature names {repeated[:10]} are repeated. Rename them with feature_names=.")
    if reserved := [name for name in names if name.lower() in _BIAS_NAMES]:
        raise ValueError(f"The audit would read {reserved} as the bias. Rename with feature_names=.")
    return names


def _classes(source: Any, given: Sequence[Hashable] | None, count: int) -> list[Hashable]:
    if given is None:
        fitted = getattr(source, "classes_", None)
        given = range(count) if fitted is None or len(fitted) == 0 else fitted
    classes = [name.item() if isinstance(name, np.generic) else name for name in given]
    if len(classes) != count or len(set(classes)) != count:
        raise ValueError(f"classes must be the model's {count} distinct classes, not {classes}.")
    return classes


def _position(label: Hashable, classes: list[Hashable], what: str) -> int:
    if label not in classes:
        raise ValueError(
            f"{what} {label!r} is not one of the classes {classes}. If the model was trained on encoded "
            "labels, pass classes= in the order of their codes. Regression models cannot be audited."
        )
    return classes.index(label)


def _class_positions(labels: Any, classes: list[Hashable], rows: int) -> npt.NDArray[np.int64]:
    """Each label's position in `classes`, and -1 where it is pending."""
    if labels is None:
        return np.full(rows, -1)
    codes, distinct = pd.factorize(_per_row("labels", labels, rows))
    positions = [_position(label, classes, "The label") for label in distinct.tolist()]
    return np.asarray(np.take([*positions, -1], codes))


def _per_row(name: str, values: Any, rows: int) -> pd.Series:
    if np.shape(values) != (rows,):
        raise ValueError(f"{name} has shape {np.shape(values)}, but there are {rows} rows.")
    return pd.Series(values)


def _role_column(role: str, given: Any, rows: int) -> pa.Array:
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


# Writing.


def _class_path(path: Path, position: int, name: Hashable) -> Path:
    # The position keeps classes apart whose names differ only in what a file name cannot hold.
    slug = re.sub(r"\W+", "_", str(name))[:40]
    return path.with_name(f"{path.stem}.{position}-{slug}.parquet")


def _write(path: Path, explained: _Explained, position: int, names: list[str], columns: pa.Table) -> None:
    rows, features = len(columns), len(names)
    step = min(rows, max(1, _VALUES_PER_ROW_GROUP // features))
    # Dictionary keys spare the writer from hashing every name of every row; the file holds plain text.
    keys = pa.DictionaryArray.from_arrays(np.tile(np.arange(features, dtype=np.int32), step), names)
    offsets = np.arange(step + 1, dtype=np.int32) * features

    def row_group(start: int) -> pa.Table:
        values, base = _log_odds(explained, position, slice(start, start + step))
        maps = pa.MapArray.from_arrays(offsets[: len(base) + 1], keys[: values.size], values.ravel())
        return (
            columns.slice(start, step)
            .append_column("probability", pa.array(_sigmoid(base + values.sum(axis=1))))
            .append_column("base_value", pa.array(base))
            .append_column("contribution_map", maps)
        )

    first = row_group(0)
    options = {
        "use_dictionary": [*columns.column_names, "contribution_map.key_value.key"],
        "write_statistics": columns.column_names,
        "store_schema": False,
    }
    # Renamed once complete, so that an audit never reads half a file.
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        with pq.ParquetWriter(partial, first.schema, **options) as writer:
            writer.write_table(first)
            for start in range(step, rows, step):
                writer.write_table(row_group(start))
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
