"""Retrains without each method's features, and sums the changes up as Markdown tables."""

from collections.abc import Mapping, Sequence

import pandas as pd

from benchmarks.selection.scenarios import Scenario


def measure(scenario: Scenario, dropped: Mapping[str, Sequence[str] | None]) -> pd.DataFrame:
    """One row per method that gave an answer."""
    before = scenario.losses()
    return pd.DataFrame(
        {
            "dataset": scenario.dataset,
            "kind": scenario.kind,
            "method": method,
            "features": len(scenario.features),
            "dropped": len(features),
            "calibrated": scenario.losses(features).calibrated / before.calibrated - 1,
            "as_is": scenario.losses(features).as_is / before.as_is - 1,
        }
        for method, features in dropped.items()
        if features is not None
    )


def summarise(results: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    groups = results.groupby(by, sort=False)
    changes = {
        f"{name}, {label}": groups[column].agg(statistic).map("{:+.1%}".format)
        for column, name in {"calibrated": "calibrated", "as_is": "as is"}.items()
        for statistic, label in {"mean": "mean", "max": "worst"}.items()
    }
    counts = groups[["dropped", "features"]].sum()
    return pd.DataFrame({"models": groups.size(), **dict(counts.items()), **changes})


def markdown(table: pd.DataFrame) -> str:
    flat = table.reset_index()
    lines = [list(flat), ["---"] * flat.shape[1], *flat.astype(str).to_numpy()]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
