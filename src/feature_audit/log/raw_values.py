"""The features' raw values, as one record per row."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from feature_audit.log.frames import column_names


def value_map(data: Any, sources: Sequence[Any] | None, names: Sequence[str], rows: int) -> pa.StructArray:
    """`sources` are the features as the model knows them. One that no column holds has no value."""
    if data is None:
        raise ValueError("This Explanation holds no data. Pass the rows as values=data.")
    frame = _as_frame(data)
    if len(frame) != rows:
        raise ValueError(f"values has {len(frame)} rows, but {rows} rows are explained.")
    # LightGBM stores a space as an underscore.
    places = {str(name).replace(" ", "_"): i for i, name in enumerate(frame.columns)}
    places |= {str(name): i for i, name in enumerate(frame.columns)}
    if not column_names(data):
        places |= {f"f{i}": i for i in range(frame.shape[1])}
    found = {
        name: places[str(key)]
        for name, source in zip(names, sources or names, strict=True)
        for key in (name, source)
        if str(key) in places
    }
    if not found and frame.shape[1] == len(names):
        found = {name: i for i, name in enumerate(names)}
    if not found:
        raise ValueError(
            "No column of the data is named like a feature. Pass a frame that has them as values=."
        )
    return pa.StructArray.from_arrays([_as_array(frame.iloc[:, i]) for i in found.values()], list(found))


def _as_frame(data: Any) -> pd.DataFrame:
    if hasattr(data, "num_row"):
        raise ValueError("A DMatrix or Pool does not keep the raw values. Pass the rows as values=data.")
    if hasattr(data, "to_pandas"):
        return pd.DataFrame(data.to_pandas())
    return pd.DataFrame(data.toarray() if hasattr(data, "toarray") else data)


def _as_array(column: pd.Series) -> pa.Array:
    """Numbers stay numbers, and anything else is text."""
    plain = (
        column.astype(object) if isinstance(column.dtype, pd.CategoricalDtype | pd.SparseDtype) else column
    )
    plain = plain.infer_objects()
    if pd.api.types.is_numeric_dtype(plain) and not pd.api.types.is_bool_dtype(plain):
        return pa.array(plain.to_numpy(np.float64, na_value=np.nan), from_pandas=True)
    return pa.array(plain.astype("string").to_numpy(object, na_value=None), pa.string())
