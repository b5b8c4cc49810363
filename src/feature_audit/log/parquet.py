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


def row_groups(part: Part, names: list[str], columns: pa.Table) -> Iterator[pa.Table]:
    rows, features = len(columns), len(names)
    step = min(rows, max(1, _VALUES_PER_ROW_GROUP // features))
    # Dictionary keys spare the writer from hashing every name of every row; the file holds plain text.
    keys = pa.DictionaryArray.from_arrays(np.tile(np.arange(features, dtype=np.int32), step), names)
    offsets = np.arange(step + 1, dtype=np.int32) * features

    for start in range(0, rows, step):
        values, outputs = part(slice(start, start + step))
        maps = pa.MapArray.from_arrays(offsets[: len(values) + 1], keys[: values.size], values.ravel())
        group = columns.slice(start, step)
        for name, output in outputs.items():
            group = group.append_column(name, pa.array(output))
        yield group.append_column("contribution_map", maps)


def to_frame(groups: Iterator[pa.Table]) -> pd.DataFrame:
    return pa.concat_tables(groups).to_pandas(maps_as_pydicts="strict")


def write_log(path: Path, groups: Iterator[pa.Table]) -> None:
    first = next(groups)
    roles = [name for name in first.column_names[:-1] if name not in ("probability", "base_value")]
    options = {
        "use_dictionary": [*roles, "contribution_map.key_value.key"],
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
