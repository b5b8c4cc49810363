"""Days drawn at random from one pool of rows: three untouched, then one to judge."""

from collections.abc import Iterator

import numpy as np

from benchmarks import public_data
from benchmarks.detection.scenarios import (
    FAULTS,
    REBALANCED,
    UNTOUCHED,
    Integers,
    Model,
    Period,
    Scenario,
    most_important,
    with_fault,
)

ROWS_PER_DAY = 1_500
HISTORY_DAYS = 3
BROKEN_FEATURES = 6
MAX_TRAINING_ROWS = 20_000
MAX_POOL_ROWS = 15_000
ODDS_FACTORS = (1 / 3, 1 / 2, 2, 3)


def resampled_scenarios(dataset: str, seed: int) -> Iterator[Scenario]:
    """Every fault on each of the most important features, and for each an untouched and a rebalanced day."""
    features, classes = public_data.load(dataset)
    names = [str(name) for name in features.columns]
    rng = np.random.default_rng(seed)
    order = rng.permutation(len(classes))
    training, unseen = np.split(order, [min(len(order) // 2, MAX_TRAINING_ROWS)])
    model = Model(features.to_numpy()[training], classes.to_numpy()[training], seed)
    inputs, labels = features.to_numpy()[unseen[:MAX_POOL_ROWS]], classes.to_numpy()[unseen[:MAX_POOL_ROWS]]
    contributions = model.contributions(inputs)

    def draw(odds_factor: float = 1) -> Integers:
        chance = np.where(labels == 1, odds_factor, 1.0)
        return rng.choice(len(chance), ROWS_PER_DAY, p=chance / chance.sum())

    def day(odds_factor: float = 1) -> Period:
        rows = draw(odds_factor)
        return Period(labels[rows], inputs[rows], contributions[rows])

    def scenario(kind: str, today: Period, broken: str | None = None, size: float = 0) -> Scenario:
        history = [day() for _ in range(HISTORY_DAYS)]
        return Scenario(dataset, kind, names, model.base_value, history, [today], broken, size)

    for column in most_important(contributions, BROKEN_FEATURES):
        for fault in FAULTS:
            rows = draw()
            broken = with_fault(inputs[rows], column, fault, rng)
            explained = model.contributions(broken)
            size = float(np.abs(explained - contributions[rows])[:, column].mean())
            yield scenario(fault, Period(labels[rows], broken, explained), names[column], size)
            yield scenario(UNTOUCHED, day())
            yield scenario(REBALANCED, day(rng.choice(ODDS_FACTORS)))
