"""Tracing each column that a scikit-learn pipeline makes back to the column that it was made from."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from feature_audit.log.explained import Floats
from feature_audit.log.frames import column_names, head


def transform(steps: Sequence[Any], data: Any) -> Any:
    for step in steps:
        # "passthrough" does nothing, and a resampler acts only in training.
        if data is not None and hasattr(step, "transform"):
            data = step.transform(data)
    return data


def trace(steps: Sequence[Any], data: Any, names: Sequence[Any] | None) -> list[str]:
    """The source of each output column. One that mixes several, as a PCA's does, keeps its own name."""
    rows = head(data)
    width = np.shape(rows)[1] if np.ndim(rows) == 2 else 0
    sources = [f"f{i}" for i in range(width)] if names is None else [str(name) for name in names]
    for step in steps:
        if hasattr(step, "transform"):
            sources, rows = _trace_step(step, rows, sources), step.transform(rows)
    return sources


def sum_by_name(values: Floats, names: Sequence[str]) -> tuple[Floats, list[str]]:
    codes, distinct = pd.factorize(np.array(names, dtype=object))
    order = np.argsort(codes, kind="stable")
    starts = np.searchsorted(codes[order], np.arange(len(distinct)))
    return np.add.reduceat(values[..., order], starts, axis=2, dtype=np.float64), list(distinct)


def _trace_step(step: Any, rows: Any, sources: list[str]) -> list[str]:
    if hasattr(step, "steps"):
        return trace([inner for _, inner in step.steps], rows, sources)
    if hasattr(step, "transformer_list"):
        parts = [trace([part], rows, sources) for _, part in step.transformer_list if part != "drop"]
        return _joined(parts, sources)
    if hasattr(step, "transformers_"):
        return _trace_columns(step, rows, sources)
    if hasattr(step, "drop_idx_"):
        return list(np.repeat(sources, _one_hot_widths(step)).tolist())

    made = step.transform(rows)
    if len(set(sources)) == 1:
        return sources[:1] * (made.shape[1] if made.ndim == 2 else 1)
    inputs = [str(name) for name in getattr(step, "feature_names_in_", column_names(rows))]
    inputs = inputs or sources
    if hasattr(step, "get_feature_names_out"):
        outputs = step.get_feature_names_out(inputs or None)
    elif not (outputs := column_names(made)):
        return _probe(step, rows, sources)
    source_of = dict(zip(inputs, sources, strict=True))
    # Bins and splines are named <input>_<n>. A user's own "price_per_room" is no part of "price".
    expands = hasattr(step, "bin_edges_") or hasattr(step, "bsplines_") or hasattr(step, "encodings_")
    return [_source(str(name), source_of, expands) for name in outputs]


def _trace_columns(step: Any, rows: Any, sources: list[str]) -> list[str]:
    from sklearn.utils import _safe_indexing

    named = pd.DataFrame([sources], columns=column_names(rows) or None)
    parts = []
    for name, part, columns in step.transformers_:
        if step.output_indices_[name].stop > step.output_indices_[name].start:
            chosen = np.ravel(_safe_indexing(named, columns, axis=1)).tolist()
            parts.append(trace([part], _safe_indexing(rows, columns, axis=1), chosen))
    return _joined(parts, sources)


def _joined(parts: list[list[str]], sources: list[str]) -> list[str]:
    """Side by side. Two branches may each make a `pca0`, and those are not one feature."""
    joined: list[str] = []
    for number, part in enumerate(parts, start=1):
        taken = set(joined) - set(sources)
        joined += [f"{name} ({number})" if name in taken else name for name in part]
    return joined


def _one_hot_widths(encoder: Any) -> list[int]:
    """Counted, since names cannot tell `city` = "size_big" from `city_size` = "big"."""
    nothing = [None] * len(encoder.categories_)
    dropped = nothing if encoder.drop_idx_ is None else encoder.drop_idx_
    pooled = getattr(encoder, "infrequent_categories_", nothing)
    return [
        len(categories) - (drop is not None) - (0 if rare is None else len(rare) - 1)
        for categories, drop, rare in zip(encoder.categories_, dropped, pooled, strict=True)
    ]


def _source(name: str, source_of: dict[str, str], expands: bool) -> str:
    stem = name if name in source_of else name.removeprefix("missingindicator_")
    while expands and stem not in source_of and "_" in stem:
        stem = stem.rpartition("_")[0]
    return source_of.get(stem, name)


def _probe(step: Any, rows: Any, sources: list[str]) -> list[str]:
    """For a step that names nothing: move each input between rows, and see which outputs follow."""

    def output(table: Any) -> pd.DataFrame:
        made = step.transform(table)
        return pd.DataFrame(made.toarray() if hasattr(made, "toarray") else made)

    before = output(rows)
    causes: list[set[str]] = [set() for _ in before.columns]
    for column, source in enumerate(sources if isinstance(rows, pd.DataFrame | np.ndarray) else []):
        moved = rows.copy()
        cells = moved.iloc if isinstance(moved, pd.DataFrame) else moved
        cells[:, column] = np.roll(cells[:, column], 1)
        for changed in before.compare(output(moved)).columns.unique(level=0):
            causes[changed].add(source)
    kind = type(step).__name__.lower()
    return [found.pop() if len(found) == 1 else f"{kind}{i}" for i, found in enumerate(causes)]
