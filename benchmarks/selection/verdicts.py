"""Is a feature blamed for the model's calibration, and is a broken one still caught?"""

from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.selection.ours import Logs, features_where
from benchmarks.selection.scenarios import Rows, Scenario
from feature_audit import Audit

SOUND = ("plain", "class weight 8", "a quarter of the positives")
BROKEN_FEATURES = 2


def _broken(scenario: Scenario) -> dict[tuple[str, str], Rows]:
    """The audited rows by fault and feature, for the most important features."""
    rng = np.random.default_rng(scenario.seed)
    features, labels = scenario.audit
    return {
        (fault, name): Rows(features.assign(**{name: values}), labels)
        for name in scenario.importance.nlargest(BROKEN_FEATURES).index
        for fault, values in {"shuffled": rng.permutation(features[name].to_numpy()), "stuck": 0.0}.items()
    }


def verdict_logs(scenario: Scenario) -> Logs:
    rows = scenario.audit
    is_kept = (rows.labels == 0) | (np.random.default_rng(scenario.seed).random(len(rows.labels)) < 0.25)
    sound = [
        (scenario.model, rows),
        (replace(scenario, positive_weight=8).model, rows),
        (scenario.model, rows.take(np.flatnonzero(is_kept))),
    ]
    return {f"{scenario.name}: {kind}": log for kind, log in zip(SOUND, sound, strict=True)} | {
        f"{scenario.name}: {fault} {name}": (scenario.model, broken)
        for (fault, name), broken in _broken(scenario).items()
    }


def judge_verdicts(scenarios: list[Scenario], tables: Audit) -> pd.DataFrame:
    def harmful(scenario: Scenario, kind: str) -> list[str]:
        return features_where(tables, "feature_scores", "verdict == 'harmful'", f"{scenario.name}: {kind}")

    found = [
        (f"harmful features: {kind}", len(harmful(scenario, kind)))
        for scenario in scenarios
        for kind in SOUND
    ] + [
        (f"share of {fault} top features called harmful", name in harmful(scenario, f"{fault} {name}"))
        for scenario in scenarios
        for fault, name in _broken(scenario)
    ]
    rows = pd.DataFrame(found, columns=["verdicts", "value"]).astype({"value": float})
    return rows.groupby("verdicts", sort=False)["value"].agg(logs="size", mean="mean").round(2)
