"""The scan's cost per contribution in each task. Run: python -m benchmarks.speed.tasks"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.special import softmax

from benchmarks.speed import logs
from benchmarks.speed.timing import dbt

CONTRIBUTIONS, FEATURES, FILES = 60_000_000, 100, 10


def binary(rows: int, number: int) -> pa.Table:
    return logs.simulate(logs.Design(rows_per_file=rows, features=FEATURES), number)


def regression(rows: int, number: int) -> pa.Table:
    log = binary(rows, number)
    probability = log["probability"].to_numpy()
    prediction = np.log(probability / (1 - probability))
    label = prediction + np.random.default_rng(number).standard_normal(rows)
    columns = {"label": label, "prediction": prediction, "base_value": np.full(rows, -1.0)}
    return pa.table({name: log[name] for name in log.column_names if name != "probability"} | columns)


def multiclass(classes: int, in_one_row: bool, rows: int, number: int) -> pa.Table:
    """Each of the binary log's rows explains one class."""
    count = rows // classes
    log, names = binary(count * classes, number), pa.array([f"class_{k}" for k in range(classes)])
    scores = log["contribution_map"].combine_chunks().items.to_numpy().reshape(count, classes, -1).sum(axis=2)
    label = (scores + np.random.default_rng(number).gumbel(size=scores.shape)).argmax(axis=1)
    keys = names.take(np.tile(np.arange(classes), count))
    shared = log.select(["prediction_id", "predicted_at"])[:count].append_column("label", names.take(label))
    by_class = {
        "base_value": pa.array(np.zeros(scores.size)),
        "probability": pa.array(softmax(scores, axis=1).ravel()),
        "contribution_map": log["contribution_map"].combine_chunks(),
    }
    if in_one_row:
        by_class = {
            name: pa.MapArray.from_arrays(np.arange(count + 1) * classes, keys, items)
            for name, items in by_class.items()
        }
    else:
        shared = shared.take(np.repeat(np.arange(count), classes)).append_column("explained_class", keys)
    return pa.table([*shared.columns, *by_class.values()], [*shared.column_names, *by_class])


CASES: dict[str, tuple[str, Callable[[int, int], pa.Table]]] = {
    "binary": ("binary", binary),
    "regression": ("regression", regression),
    **{f"{k} classes": ("multiclass", partial(multiclass, k, True)) for k in (3, 10, 100)},
    "10 classes, a row each": ("multiclass", partial(multiclass, 10, False)),
}


def scan_seconds(name: str, contributions: int) -> float:
    task, simulate = CASES[name]
    folder, rows = logs.FOLDER / f"{name}, {contributions}", contributions // FEATURES // FILES

    def write(number: int, path: Path) -> None:
        log = simulate(rows, number)
        pq.write_table(log, path, row_group_size=-(-len(log) // 3))

    for number in range(FILES):
        logs.once(folder / f"{number}.parquet", partial(write, number))
    return dbt("run", "--select", "+int_feature_audit__statistics", path=folder, task=task).cpu_seconds


def main() -> None:
    """A run on a small log shows what is dbt's."""
    small = 100 * FEATURES * FILES
    seconds = {}
    for name in CASES:
        seconds[name] = (
            (scan_seconds(name, CONTRIBUTIONS + small) - scan_seconds(name, small)) * 1e8 / CONTRIBUTIONS
        )
        print(
            f"{name:<24}{seconds[name]:6.1f} CPU s per 100 million{seconds[name] / seconds['binary']:6.2f} x",
            flush=True,
        )


if __name__ == "__main__":
    main()
