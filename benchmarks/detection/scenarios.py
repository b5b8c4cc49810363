"""Logs of a real LightGBM model: three clean days, then one that is faulty, clean or rebalanced."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import lightgbm
import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

ROWS_PER_DAY = 1_500
CLEAN_DAYS = 3
BROKEN_FEATURES = 6
MAX_TRAINING_ROWS = 20_000
MAX_POOL_ROWS = 15_000

CLEAN = "clean"
REBALANCED = "class balance"
ODDS_FACTORS = (1 / 3, 1 / 2, 2, 3)

FAULTS: dict[str, Callable[[Floats, np.random.Generator], Floats]] = {
    "shuffled": lambda values, rng: rng.permutation(values),
    "stuck": lambda values, _: np.zeros_like(values),
    "rescaled": lambda values, _: values * 10,
    "inverted": lambda values, _: values.min() + values.max() - values,
    "missing": lambda values, _: np.full_like(values, np.nan),
}


@dataclass(frozen=True)
class Day:
    labels: Integers
    contributions: Floats


@dataclass(frozen=True)
class Scenario:
    dataset: str
    kind: str
    features: list[str]
    base_value: float
    baseline: list[Day]
    today: Day
    broken_feature: str | None = None
    # The mean absolute change that the fault makes to that feature's contribution, row by row.
    damage: float = 0


def train(inputs: Floats, labels: Integers, seed: int) -> lightgbm.Booster:
    settings = {"objective": "binary", "num_leaves": 15, "learning_rate": 0.08, "verbose": -1}
    repeatable = {"seed": seed, "deterministic": True, "force_row_wise": True, "num_threads": 1}
    return lightgbm.train(settings | repeatable, lightgbm.Dataset(inputs, labels), num_boost_round=100)


class Pool:
    """A model and rows that it was not trained on, from which days are drawn with replacement."""

    def __init__(self, features: pd.DataFrame, labels: pd.Series, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        order = self.rng.permutation(len(labels))
        training, unseen = np.split(order, [min(len(order) // 2, MAX_TRAINING_ROWS)])
        inputs, classes = features.to_numpy(np.float64), labels.to_numpy(np.int64)
        self.model = train(inputs[training], classes[training], seed)
        self.inputs, self.labels = inputs[unseen[:MAX_POOL_ROWS]], classes[unseen[:MAX_POOL_ROWS]]
        explained = self.explain(self.inputs)
        self.contributions, self.base_value = explained[:, :-1], float(explained[0, -1])

    def explain(self, inputs: Floats) -> Floats:
        return np.asarray(self.model.predict(inputs, pred_contrib=True, num_threads=1))

    def draw(self, odds_factor: float = 1) -> Integers:
        chance = np.where(self.labels == 1, odds_factor, 1.0)
        return self.rng.choice(len(chance), ROWS_PER_DAY, p=chance / chance.sum())

    def day(self, odds_factor: float = 1) -> Day:
        rows = self.draw(odds_factor)
        return Day(self.labels[rows], self.contributions[rows])

    def broken_day(self, column: int, fault: str) -> tuple[Day, float]:
        rows = self.draw()
        inputs = self.inputs[rows]
        inputs[:, column] = FAULTS[fault](inputs[:, column], self.rng)
        contributions = self.explain(inputs)[:, :-1]
        damage = np.abs(contributions[:, column] - self.contributions[rows, column]).mean()
        return Day(self.labels[rows], contributions), float(damage)


def make_scenarios(dataset: str, features: pd.DataFrame, labels: pd.Series, seed: int) -> Iterator[Scenario]:
    """Every fault on each of the most important features, and for each a clean and a rebalanced day."""
    pool = Pool(features, labels, seed)
    names = [str(name) for name in features.columns]

    def scenario(kind: str, today: Day, broken: str | None = None, damage: float = 0) -> Scenario:
        baseline = [pool.day() for _ in range(CLEAN_DAYS)]
        return Scenario(dataset, kind, names, pool.base_value, baseline, today, broken, damage)

    for column in np.argsort(-np.abs(pool.contributions).mean(axis=0))[:BROKEN_FEATURES]:
        for fault in FAULTS:
            today, damage = pool.broken_day(column, fault)
            yield scenario(fault, today, names[column], damage)
            yield scenario(CLEAN, pool.day())
            yield scenario(REBALANCED, pool.day(pool.rng.choice(ODDS_FACTORS)))
