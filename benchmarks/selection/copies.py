"""Is one of a useful feature's near-copies always kept?"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier

from benchmarks.selection.ours import audit_all
from benchmarks.selection.scenarios import Rows, Scenario

# The second most important feature becomes 8 copies, the third 4, and so on.
COPY_COUNTS = (8, 4, 2, 8, 4, 2)
COPIES = [f"copy_{n}" for n in range(max(COPY_COUNTS))]
SMALL_LOG = 500


def _copied(rows: Rows, feature: str, count: int, rng: np.random.Generator) -> Rows:
    values = rows.features[feature]
    copies = {name: values + rng.normal(0, 0.05 * values.std(), len(values)) for name in COPIES[:count]}
    return Rows(rows.features.drop(columns=feature).assign(**copies), rows.labels)


def _logs(scenario: Scenario) -> Iterator[tuple[str, tuple[LGBMClassifier, Rows]]]:
    rng = np.random.default_rng(scenario.seed)
    features = scenario.importance.sort_values(ascending=False).index[1:]
    for feature, count in zip(features, COPY_COUNTS, strict=False):
        # Each tree sees half of the features, so that the model uses every copy.
        model = scenario.untrained().set_params(colsample_bytree=0.5)
        model.fit(*_copied(scenario.training, feature, count, rng))
        rows = _copied(scenario.audit, feature, count, rng)
        yield f"{scenario.name}, {feature}: {SMALL_LOG} rows", (model, rows.take(slice(SMALL_LOG)))
        yield f"{scenario.name}, {feature}: all rows", (model, rows)


def judge_copies(scenarios: list[Scenario]) -> pd.DataFrame:
    """Counts the logs in which the copies have signal as one group."""
    logs = {name: log for scenario in scenarios for name, log in _logs(scenario)}
    as_one = audit_all(logs, groups={"copies": COPIES})["feature_selection"]
    useful = as_one.query("feature == 'copies' and reason == 'has_signal'")["model_name"]
    apart = audit_all(logs)["feature_selection"]
    copies = apart[apart["feature"].isin(COPIES) & apart["model_name"].isin(useful)]
    is_lost = (copies["recommendation"] == "drop").groupby(copies["model_name"]).all()
    size = is_lost.index.str.rpartition(": ").get_level_values(2).rename("copies of a useful feature")
    return is_lost.groupby(size).agg(**{"logs": "size", "all dropped": "sum"})
