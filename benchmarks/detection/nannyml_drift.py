"""Runs in NannyML's environment: reads the scenarios' blocks from standard input, and saves their scores."""

import pickle
import sys
import warnings

import nannyml
import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]

METHOD = "jensen_shannon"


def to_frame(periods: list[Floats]) -> pd.DataFrame:
    days = np.repeat(pd.date_range("2025-01-01", periods=len(periods)), [len(period) for period in periods])
    return pd.DataFrame(np.vstack(periods)).add_prefix("feature_").assign(day=days)


def fit(reference: list[Floats]) -> nannyml.UnivariateDriftCalculator:
    frame = to_frame(reference)
    features = list(frame.columns.drop("day"))
    return nannyml.UnivariateDriftCalculator(
        features,
        treat_as_numerical=features,
        timestamp_column_name="day",
        chunk_period="D",
        continuous_methods=METHOD,
    ).fit(frame)


def scores(calculator: nannyml.UnivariateDriftCalculator, periods: list[Floats]) -> Floats:
    """Standard deviations above the reference periods' mean distance. By default, NannyML alerts at 3."""
    table = calculator.calculate(to_frame(periods)).to_df()
    distances = table[[(feature, METHOD, "value") for feature in calculator.column_names]].to_numpy(
        np.float64
    )
    usual = distances[table["chunk", "chunk", "period"] == "reference"]
    return np.asarray((distances[-len(periods) :] - usual.mean(axis=0)) / (usual.std(axis=0) + 1e-9))


def main() -> None:
    warnings.simplefilter("ignore")
    answers, fitted_on = [], None
    for blocks in pickle.load(sys.stdin.buffer):
        rows = []
        for reference, periods in blocks:
            # The faults that start together share their reference.
            if reference[-1] is not fitted_on:
                calculator, fitted_on = fit(reference), reference[-1]
            rows.append(scores(calculator, periods))
        answers.append(np.nan_to_num(np.vstack(rows)))
    np.savez(sys.argv[1], *answers)


if __name__ == "__main__":
    main()
