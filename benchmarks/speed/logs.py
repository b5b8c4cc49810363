"""Synthetic logs of any size and shape. Files are kept between runs of the benchmark."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

FOLDER = Path("build/benchmark")


@dataclass(frozen=True)
class Design:
    files: int = 10
    rows_per_file: int = 100_000
    features: int = 100
    kept: int | None = None
    segments: int = 1
    hours_per_file: float = 24

    @property
    def names(self) -> list[str]:
        # Half are too long for an engine to hold inline.
        return [f"feature_{i}" if i % 2 else f"customer_feature_{i}" for i in range(self.features)]

    @property
    def contributions(self) -> int:
        return self.files * self.rows_per_file * (self.kept or self.features)


def simulate(design: Design, number: int) -> pa.Table:
    """One file of a calibrated model's predictions, with no value equal to 0."""
    random = np.random.default_rng(number)
    rows, width = design.rows_per_file, design.kept or design.features
    values = random.standard_normal((rows, design.features)) * 0.5 / np.sqrt(1 + np.arange(design.features))
    probability = 1 / (1 + np.exp(1 - values.sum(axis=1)))
    positions = np.broadcast_to(np.arange(design.features), values.shape)
    if design.kept:
        positions = np.argpartition(-np.abs(values), design.kept)[:, : design.kept]
        values = np.take_along_axis(values, positions, axis=1)
    seconds = (number + np.sort(random.random(rows))) * design.hours_per_file * 3600
    columns = {
        "prediction_id": np.arange(rows) + number * rows,
        "predicted_at": np.datetime64("2025-01-01", "us") + seconds.astype("timedelta64[s]"),
        "label": (random.random(rows) < probability).astype("int32"),
        "probability": probability,
        "contribution_map": pa.MapArray.from_arrays(
            np.arange(rows + 1, dtype="int32") * width,
            pa.array(design.names).take(positions.ravel()),
            values.ravel(),
        ),
    }
    if design.segments > 1:
        columns["segment"] = random.integers(design.segments, size=rows).astype(str)
    return pa.table(columns)


def once(path: Path, write: Callable[[Path], object]) -> Path:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_name(f".{path.name}")
        write(unfinished)
        unfinished.rename(path)
    return path


def map_file(name: str, design: Design, number: int) -> Path:
    rows_per_group = 2_500_000 // (design.kept or design.features)
    return once(
        FOLDER / name / f"{number:05}.parquet",
        lambda path: pq.write_table(simulate(design, number), path, row_group_size=rows_per_group),
    )


def map_files(name: str, design: Design) -> list[Path]:
    return [map_file(name, design, number) for number in range(design.files)]


def linked(name: str, files: list[Path]) -> Path:
    """A folder of exactly these files."""
    folder = FOLDER / name
    folder.mkdir(parents=True, exist_ok=True)
    for stale in {path.name for path in folder.iterdir()} - {file.name for file in files}:
        (folder / stale).unlink()
    for file in files:
        once(folder / file.name, lambda path, file=file: path.hardlink_to(file))  # type: ignore[misc]
    return folder


def rewritten(name: str, files: list[Path], select: str, suffix: str) -> Path:
    """A folder with each file put through `select`, in the format that the suffix names."""
    for file in files:
        copy = f"copy (select {select} from '{file}') to '{{path}}'"
        once(
            FOLDER / name / f"{file.stem}.{suffix}",
            lambda path, copy=copy: duckdb.execute(copy.replace("{path}", str(path))),  # type: ignore[misc]
        )
    return FOLDER / name
