"""Seeded changes to a log or its settings that must leave every mart as it is."""

import numpy as np
import pytest
from support import logs
from support.compare import assert_same_marts
from support.warehouse import Warehouse

WEIGHTS = {"TP": 1, "FP": 3, "TN": 0.5, "FN": 2}


@pytest.fixture(scope="module")
def log():
    return logs.lightgbm_log().dropna(subset="label")


@pytest.fixture(scope="module")
def original(log, tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    return Warehouse(folder).run(path=logs.write_maps(log, folder / "log.parquet"), weights=WEIGHTS).marts()


def test_the_order_of_rows_features_and_files_does_not_matter(log, original, warehouse, tmp_path):
    shuffled = log.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2)
    for part, rows in shuffled.groupby(np.arange(len(log)) % 3):
        logs.write_maps(rows, tmp_path / "log" / f"{part}.parquet")
    assert_same_marts(warehouse.run(path=tmp_path / "log", weights=WEIGHTS).marts(), original)


@pytest.mark.parametrize("sign", ["negative_class", "predicted_class", "true_label"])
def test_each_sign_convention_gives_the_same_tables(sign, log, original, warehouse, tmp_path):
    path = logs.write_maps(logs.signed(log, sign), tmp_path / "log.parquet")
    assert_same_marts(warehouse.run(path=path, sign=sign, weights=WEIGHTS).marts(), original)


def test_scaling_all_outcome_weights_changes_only_the_net_errors(log, original, warehouse, tmp_path):
    factor = np.random.default_rng(3).uniform(0.01, 100)
    scaled = {outcome: factor * weight for outcome, weight in WEIGHTS.items()}
    path = logs.write_maps(log, tmp_path / "log.parquet")
    marts = warehouse.run(path=path, weights=scaled).marts()
    for table in marts.values():
        if "net_errors_prevented" in table:
            table["net_errors_prevented"] /= factor
    assert_same_marts(marts, original)


def test_a_row_of_weight_three_counts_as_three_rows(warehouse, tmp_path):
    log = logs.simulated(4, weight=np.random.default_rng(4).integers(0, 4, 400)).drop(columns="prediction_id")
    logs.write_maps(log.assign(model_name="weighted"), tmp_path / "log" / "weighted.parquet")
    repeated = log.loc[log.index.repeat(log.weight)].drop(columns="weight")
    logs.write_maps(repeated.assign(model_name="repeated"), tmp_path / "log" / "repeated.parquet")

    scores = warehouse.score(path=tmp_path / "log").table("feature_scores").set_index("model_name")
    estimates = scores.select_dtypes("number").filter(regex="^(?!over_|under_).*(?<!stderr)$")
    assert np.allclose(estimates.loc["weighted"].astype(float), estimates.loc["repeated"].astype(float))
