"""Logs of a real LightGBM model, in which one input may be broken on purpose."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

UNTOUCHED = "untouched"
REBALANCED = "class balance"

MODEL_SETTINGS: dict[str, object] = {"num_leaves": 15, "learning_rate": 0.08, "verbose": -1}
MODEL_SETTINGS |= {"deterministic": True, "force_row_wise": True, "num_threads": 1}

FAULTS: dict[str, Callable[[Floats, np.random.Generator], Floats]] = {
    "shuffled": lambda values, rng: rng.permutation(values),
    "stuck": lambda values, _: np.zeros_like(values),
    "rescaled": lambda values, _: values * 10,
    "inverted": lambda values, _: np.nanmin(values) + np.nanmax(values) - values,
    "missing": lambda values, _: np.full_like(values, np.nan),
}


@dataclass(frozen=True)
class Period:
    labels: Integers
    inputs: Floats
    contributions: Floats


@dataclass(frozen=True)
class Scenario:
    dataset: str
    kind: str
    features: list[str]
    # A number, or one for each output.
    base_value: Any
    history: list[Period]
    judged: list[Period]
    broken_feature: str | None = None
    # The mean absolute change that the fault makes to that feature's contribution, row by row.
    size: float = 0


@dataclass(frozen=True)
class Answer:
    """What a detector said about one period."""

    suspect: str | None
    # Whether it named a feature that it did not name in the period before.
    opens: bool


class Model:
    def __init__(self, inputs: Floats, labels: Integers, seed: int, positive_weight: float = 1) -> None:
        settings = MODEL_SETTINGS | {"objective": "binary", "scale_pos_weight": positive_weight, "seed": seed}
        self.booster = lightgbm.train(settings, lightgbm.Dataset(inputs, labels), 100)
        self.base_value: Any = float(self._explain(inputs[:1])[0, -1])

    def _explain(self, inputs: Floats) -> Floats:
        return np.asarray(self.booster.predict(inputs, pred_contrib=True, num_threads=1))

    def contributions(self, inputs: Floats) -> Floats:
        return self._explain(inputs)[:, :-1]


def with_fault(inputs: Floats, column: int, fault: str, rng: np.random.Generator) -> Floats:
    broken = inputs.copy()
    broken[:, column] = FAULTS[fault](inputs[:, column], rng)
    return broken


def most_important(contributions: Floats, count: int) -> list[int]:
    return [
        int(column) for column in np.argsort(-np.abs(np.atleast_3d(contributions)).mean(axis=(0, 2)))[:count]
    ]
