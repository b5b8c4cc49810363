"""A real model's contributions, many of which are 0 or alike."""

from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.special import expit

from benchmarks import public_data
from benchmarks.detection.scenarios import Floats, Integers, Model
from benchmarks.speed import logs

DESIGN = logs.Design()
EXPLAINED_ROWS = 20_000


@cache
def explained() -> tuple[Floats, Floats, Integers]:
    """LightGBM on the commonest 100 one-hot columns of a census."""
    features, classes = public_data.load("employment")
    flags = pd.get_dummies(features[: 2 * EXPLAINED_ROWS].astype(str))
    inputs = flags[flags.sum().nlargest(DESIGN.features).index].to_numpy(float)
    labels = classes.to_numpy(np.int64)[: len(inputs)]
    model = Model(inputs[EXPLAINED_ROWS:], labels[EXPLAINED_ROWS:], seed=0)
    contributions = model.contributions(inputs[:EXPLAINED_ROWS])
    return contributions, expit(model.base_value + contributions.sum(axis=1)), labels[:EXPLAINED_ROWS]


def write(number: int, path: Path) -> None:
    contributions, probability, labels = explained()
    rows = np.random.default_rng(number).integers(EXPLAINED_ROWS, size=DESIGN.rows_per_file)
    log = logs.simulate(DESIGN, number)
    maps = log["contribution_map"].combine_chunks()
    columns = {
        "label": labels[rows],
        "probability": probability[rows],
        "contribution_map": pa.MapArray.from_arrays(maps.offsets, maps.keys, contributions[rows].ravel()),
    }
    pq.write_table(
        pa.table({name: log[name] for name in log.column_names} | columns), path, row_group_size=25_000
    )


def folder() -> str:
    for number in range(DESIGN.files):
        logs.once(logs.FOLDER / "tree_shap" / f"{number}.parquet", partial(write, number))
    return str(logs.FOLDER / "tree_shap")
