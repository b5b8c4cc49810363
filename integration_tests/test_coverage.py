"""Simulation: an estimate ± 1.96 standard errors holds the true value about 95% of the time."""

import numpy as np
import pandas as pd
import pytest
from support import logs, reference
from support.warehouse import Warehouse

REPEATS = 400
# Name: rows per sample, base log-odds, and how many negatives each kept one stands for.
DESIGNS = {"plain": (600, -0.5, 1), "weighted": (2400, -2.0, 8), "1% positives": (5000, -5.5, 1)}
METRICS = ["score", "balanced_score", "loss_reduction", "benefit"]


def draw(design, seed, rows):
    _, base, negative_weight = DESIGNS[design]
    log = logs.simulated(seed, rows, "ab", base).drop(columns="prediction_id")
    log["weight"] = np.where(log.label == 1, 1.0, negative_weight)
    return log[np.random.default_rng(seed + 100).random(rows) * log.weight < 1]


@pytest.mark.parametrize("design", DESIGNS)
def test_intervals_cover_the_truth(design, tmp_path):
    rows = DESIGNS[design][0]
    samples = draw(design, 1, rows * REPEATS)
    path = tmp_path / "samples.parquet"
    samples.assign(segment=samples.index // rows).to_parquet(path, index=False)
    warehouse = Warehouse(tmp_path).run("--select", "+feature_segment_scores", path=path, features="shap_*")
    estimates = warehouse.table("feature_segment_scores")

    # All samples together are 400 times one sample, so their own error is a twentieth of its error.
    truth = pd.DataFrame([reference.feature_row(samples, name) for name in "ab"]).set_index("feature")
    for metric in METRICS:
        error = (estimates[metric] - estimates.feature.map(truth[metric])).abs()
        coverage = (error <= 1.96 * estimates[f"{metric}_stderr"]).mean()
        print(f"{design}, {metric}: {coverage:.1%}")
        assert 0.92 <= coverage <= 0.975
