"""The little that is needed of the rows: a pandas or Polars frame, an Arrow table or a matrix."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from feature_audit.log.explained import Floats

ROWS_CHECKED = 1_000


def column_names(data: Any) -> list[Any]:
    """A frame's columns, and none for a bare matrix."""
    return list(data.column_names if isinstance(data, pa.Table) else getattr(data, "columns", []))


def in_model_order(data: Any, names: Sequence[Any] | None, stored_as: Callable[[str], str] = str) -> Any:
    """Pick a frame's columns by name: LightGBM would take them by position, without a warning."""
    columns = {stored_as(str(column)): column for column in column_names(data)}
    if names is None or not columns:
        return data
    if missing := [str(name) for name in names if str(name) not in columns]:
        raise ValueError(f"The data lacks the model's features {missing[:10]}.")
    wanted = [columns[str(name)] for name in names]
    return data.select(wanted) if isinstance(data, pa.Table) else data[wanted]


def head(data: Any) -> Any:
    """Enough rows to check a result on."""
    return (data.tocsr() if hasattr(data, "tocsr") else data)[:ROWS_CHECKED]


def dense(data: Any) -> Floats:
    return np.asarray(data.toarray() if hasattr(data, "toarray") else data, dtype=np.float64)
