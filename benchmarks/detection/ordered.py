"""A stream replayed in its own order, to a model that was trained on its beginning."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.detection.scenarios import (
    FAULTS,
    UNTOUCHED,
    Floats,
    Integers,
    Model,
    Period,
    Scenario,
    most_important,
    with_fault,
)
from benchmarks.detection.streams import Stream

TRAINING_SHARE = 0.3
HISTORY_PERIODS = 28
FAULTY_PERIODS = 3
BROKEN_FEATURES = 4
STARTS = 3


def as_numbers(features: pd.DataFrame) -> Floats:
    text = features.select_dtypes(exclude="number")
    codes = {name: pd.factorize(text[name], sort=True)[0] for name in text}
    return np.asarray(features.assign(**codes), dtype=np.float64)


def ordered_scenarios(
    name: str, stream: Stream, seed: int, train: Callable[[Floats, Integers, int], Model] = Model
) -> Iterator[Scenario]:
    """The whole stream untouched, then every fault on each important feature, at random starts."""
    features, classes, times = stream.read()
    names = [str(feature) for feature in features.columns]
    numbers = pd.factorize(times, sort=True)[0]
    first = int(TRAINING_SHARE * numbers.max())
    order = np.argsort(numbers, kind="stable")
    training, served = np.split(order, [np.sum(numbers < first)])
    inputs, labels = as_numbers(features), classes.to_numpy() * 1
    model = train(inputs[training], labels[training], seed)

    inputs, labels, numbers = inputs[served], labels[served], numbers[served] - first
    contributions = model.contributions(inputs)

    def periods(numbers: Integers, *columns: Any) -> list[Period]:
        return [Period(*(column[numbers == number] for column in columns)) for number in np.unique(numbers)]

    whole = periods(numbers, labels, inputs, contributions)
    yield Scenario(name, UNTOUCHED, names, model.base_value, whole[:HISTORY_PERIODS], whole[HISTORY_PERIODS:])

    rng = np.random.default_rng(seed)
    for start in rng.integers(HISTORY_PERIODS, len(whole) - FAULTY_PERIODS, STARTS, endpoint=True):
        history = whole[start - HISTORY_PERIODS : start]
        faulty = (numbers >= start) & (numbers < start + FAULTY_PERIODS)
        for column in most_important(np.vstack([p.contributions for p in history]), BROKEN_FEATURES):
            for fault in FAULTS:
                broken = with_fault(inputs[faulty], column, fault, rng)
                explained = model.contributions(broken)
                size = float(np.abs(explained - contributions[faulty])[:, column].mean())
                judged = periods(numbers[faulty], labels[faulty], broken, explained)
                # A fault that the model cannot feel, such as a 0/1 flag times 10, is not in the log.
                if size > 0:
                    yield Scenario(name, fault, names, model.base_value, history, judged, names[column], size)
