"""A LightGBM model with three sets of rows: one to train on, one to audit and one that only tests."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import lightgbm
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from benchmarks.selection.datasets import Dataset

MAX_ROWS = {"training": 6_000, "audit": 4_000, "test": 10_000}
NOISE_FEATURES = 20
CLASS_WEIGHT = 4

PLAIN, NOISE, WEIGHTED, SHIFT = "plain", "noise features", "class weight", "shift"


class Rows(NamedTuple):
    features: pd.DataFrame
    labels: pd.Series

    def take(self, positions: Any) -> Rows:
        return Rows(*(part.iloc[positions].reset_index(drop=True) for part in self))


class Losses(NamedTuple):
    as_is: float
    calibrated: float


@dataclass(frozen=True)
class Scenario:
    dataset: str
    kind: str
    seed: int
    training: Rows
    audit: Rows
    test: Rows
    positive_weight: float = 1
    _losses: dict[frozenset[str], Losses] = field(default_factory=dict, init=False)

    @property
    def name(self) -> str:
        return f"{self.dataset}, {self.kind}, {self.seed}"

    @property
    def features(self) -> list[str]:
        return list(self.training.features)

    def untrained(self) -> lightgbm.LGBMClassifier:
        return lightgbm.LGBMClassifier(
            n_estimators=100,
            num_leaves=15,
            learning_rate=0.05,
            scale_pos_weight=self.positive_weight,
            random_state=self.seed,
            deterministic=True,
            force_row_wise=True,
            n_jobs=1,
            verbose=-1,
        )

    @cached_property
    def model(self) -> lightgbm.LGBMClassifier:
        return self.untrained().fit(*self.training)

    @cached_property
    def contributions(self) -> pd.DataFrame:
        """On the audited rows, with a last column `base_value`."""
        values = self.model.predict(self.audit.features, pred_contrib=True)
        return pd.DataFrame(values, columns=[*self.features, "base_value"])

    @cached_property
    def importance(self) -> pd.Series:
        return self.contributions[self.features].abs().mean()

    def losses(self, without: Collection[str] = ()) -> Losses:
        """Log loss on the test rows after retraining: as it is, and Platt-scaled on the audited rows."""
        dropped = frozenset(without)
        if dropped not in self._losses:
            audit, test = self._margins([name for name in self.features if name not in dropped])
            platt = LogisticRegression(C=1e6).fit(audit[:, None], self.audit.labels)
            toward_truth = 2 * self.test.labels.to_numpy() - 1
            margins = test, platt.decision_function(test[:, None])
            self._losses[dropped] = Losses(*(np.logaddexp(0, -toward_truth * m).mean() for m in margins))
        return self._losses[dropped]

    def _margins(self, kept: list[str]) -> list[Any]:
        if not kept:
            share = self.training.labels.mean()
            return [
                np.full(len(rows.labels), np.log(share / (1 - share))) for rows in (self.audit, self.test)
            ]
        model = self.untrained().fit(self.training.features[kept], self.training.labels)
        return [model.predict(rows.features[kept], raw_score=True) for rows in (self.audit, self.test)]


def _with_noise(rows: Rows, rng: np.random.Generator) -> Rows:
    """Adds shuffled copies of real features."""
    originals = rng.choice(list(rows.features), NOISE_FEATURES)
    noise = {
        f"noise_{n}": rng.permutation(rows.features[name].to_numpy()) for n, name in enumerate(originals)
    }
    return Rows(rows.features.assign(**noise), rows.labels)


def make_scenarios(name: str, dataset: Dataset, seed: int) -> Iterator[Scenario]:
    rows = Rows(*dataset.read())
    count = len(rows.labels)
    rng = np.random.default_rng(seed)

    def scenario(kind: str, source: Rows, parts: list[Any]) -> Scenario:
        training, audit, test = (
            source.take(part[:most]) for part, most in zip(parts, MAX_ROWS.values(), strict=True)
        )
        return Scenario(name, kind, seed, training, audit, test)

    at_random = np.split(rng.permutation(count), [int(0.4 * count), int(0.7 * count)])
    plain = scenario(PLAIN, rows, at_random)
    yield plain
    yield scenario(NOISE, _with_noise(rows, rng), at_random)
    yield replace(plain, kind=WEIGHTED, positive_weight=CLASS_WEIGHT)
    if dataset.shift_after is not None:
        before, after = map(rng.permutation, np.split(np.arange(count), [round(dataset.shift_after * count)]))
        yield scenario(SHIFT, rows, [before, *np.array_split(after, 2)])
