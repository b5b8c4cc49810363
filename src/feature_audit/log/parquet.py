"""Making a log a row group at a time, so that memory stays flat."""

import re
from collections.abc import Callable, Hashable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from feature_audit.log.explained import Explained, Floats
from feature_audit.log.log_odds import log_odds, sigmoid

# For some rows: their contributions, and the columns that say what those add up to.
Part = Callable[[slice], tuple[Floats, dict[str, Floats]]]

_VALUES_PER_ROW_GROUP = 2_000_000


def class_path(path: Path, position: int, name: Hashable) -> Path:
    # The position keeps classes apart whose names differ only in what a file name cannot hold.
    slug = re.sub(r"\W+", "_", str(name))[:40]
    return path.with_name(f"{path.stem}.{position}-{slug}.parquet")


def in_log_odds(explained: Explained, position: int, rows: slice) -> tuple[Floats, dict[str, Floats]]:
    values, base = log_odds(explained, position, rows)
    return values, {"probability": sigmoid(base + values.sum(axis=1)), "base_value": base}


def row_groups(part: Part, names: list[str], columns: pa.Table, classes: list[str]) -> Iterator[pa.Table]:
    """With `classes`, the contributions and the outputs are maps by class."""
    step = max(1, _VALUES_PER_ROW_GROUP // (len(names) * max(len(classes), 1)))
    for start in range(0, len(columns), step):
        values, outputs = part(slice(start, start + step))
        group = columns.slice(start, step)
        arrays = {name: pa.array(output.ravel()) for name, output in outputs.items()}
        arrays["contribution_map"] = _maps(names, pa.array(values.ravel()))
        for name, array in arrays.items():
            group = group.append_column(name, _maps(classes, array) if classes else array)
        yield group


def _maps(names: list[str], items: pa.Array) -> pa.MapArray:
    size = len(names)
    # Dictionary keys spare the writer from hashing every name of every row; the file holds plain text.
    keys = pa.DictionaryArray.from_arrays(np.tile(np.arange(size, dtype=np.int32), len(items) // size), names)
    return pa.MapArray.from_arrays(np.arange(0, len(items) + 1, size, dtype=np.int32), keys, items)


def to_frame(groups: Iterator[pa.Table]) -> pd.DataFrame:
    return pa.concat_tables(groups).to_pandas(maps_as_pydicts="strict")


def write_log(path: Path, groups: Iterator[pa.Table]) -> None:
    first = next(groups)
    roles = [name for name in first.column_names[:-1] if name not in ("probability", "base_value")]
    maps = ["contribution_map", "contribution_map.key_value.value", "probability", "base_value"]
    options = {
        "use_dictionary": [*roles, *(f"{name}.key_value.key" for name in maps)],
        "write_statistics": roles,
        "store_schema": False,
    }
    # Renamed once complete, so that an audit never reads half a file.
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        with pq.ParquetWriter(partial, first.schema, **options) as writer:
            writer.write_table(first)
            for group in groups:
                writer.write_table(group)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
