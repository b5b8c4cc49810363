"""The two monitors that the alerts are compared with. Neither uses labels."""

from dataclasses import dataclass

import numpy as np

from benchmarks.detection.scenarios import Floats, Scenario

NDCG_LIMIT = 0.9
PSI_LIMIT = 0.25


@dataclass(frozen=True)
class Answer:
    """What a detector said about one day."""

    alarm: bool
    suspect: str | None = None


def attribution_ndcg(reference: Floats, current: Floats) -> float:
    """SageMaker Clarify's: the reference importances, discounted in the order of the current ones."""
    before, now = np.abs(reference).mean(axis=0), np.abs(current).mean(axis=0)
    discount = 1 / np.log2(np.arange(len(before)) + 2)
    return float(before[np.argsort(-now)] @ discount / (np.sort(before)[::-1] @ discount))


def psi(reference: Floats, current: Floats) -> float:
    """As shap-monitor 0.0.12 defines it: the reference's deciles, and 1e-10 for an empty bin's share."""
    before, now = reference.astype(np.float32), current.astype(np.float32)
    edges = np.percentile(before, np.linspace(0, 100, 11))
    expected, actual = (np.maximum(np.histogram(x, edges)[0] / len(x), 1e-10) for x in (before, now))
    return float(np.sum((actual - expected) * np.log(actual / expected)))


def reference_of(scenario: Scenario) -> Floats:
    return np.vstack([day.contributions for day in scenario.baseline])


def ask_ndcg(scenario: Scenario) -> Answer:
    return Answer(attribution_ndcg(reference_of(scenario), scenario.today.contributions) < NDCG_LIMIT)


def ask_psi(scenario: Scenario) -> Answer:
    columns = zip(reference_of(scenario).T, scenario.today.contributions.T, strict=True)
    values = [psi(before, now) for before, now in columns]
    if max(values) > PSI_LIMIT:
        return Answer(True, scenario.features[int(np.argmax(values))])
    return Answer(False)
