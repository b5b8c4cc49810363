"""The margin, the contributions and the threshold are on one scale, or what needs them is NULL."""

import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.isotonic import IsotonicRegression
from support import logs, reference
from support.compare import assert_same_table
from support.selection import selection
from support.warehouse import Warehouse

FROM_THE_MARGIN = ["loss_reduction", "fp_caused", "fn_caused", "fp_prevented", "fn_prevented"]
DAY = pd.Timestamp("2026-03-01")

SOUND = logs.simulated(1, 2000, features=list("abcdef"), predicted_at=DAY)
RARE = logs.simulated(2, 2000, base=-6, predicted_at=DAY)


def platt(log, slope):
    return log.assign(probability=expit(slope * logit(log.probability) - 0.3))


def isotonic(log):
    steps = IsotonicRegression().fit_transform(log.probability, log.label)
    return log.assign(probability=steps, prediction=(log.probability >= 0.5).astype(int))


def scaled(log, slope):
    return log.assign(**log.filter(regex="^shap_") * slope)


def cut(log, threshold):
    return log.assign(prediction=(log.probability >= threshold).astype(int))


def next_day(log):
    return log.assign(predicted_at=DAY + pd.Timedelta("1D"))


OVERRIDDEN = cut(SOUND, 0.1).assign(predicted_at=DAY + pd.to_timedelta(SOUND.index % 4, unit="D"))
OVERRIDDEN.loc[SOUND.probability.idxmin(), "prediction"] = 1

# Each log, then the rows and the threshold from which the reference gets the right values.
CASES = {
    "platt": (platt(SOUND, 0.5), scaled(platt(SOUND, 0.5), 0.5), 0.5),
    "platt, no base": (platt(SOUND, 2).drop(columns="base_value"), scaled(platt(SOUND, 2), 2), 0.5),
    "platt, refitted": (
        pd.concat([platt(SOUND, 0.5), next_day(platt(SOUND, 0.8))]),
        pd.concat([scaled(platt(SOUND, 0.5), 0.5), scaled(platt(SOUND, 0.8), 0.8)]),
        0.5,
    ),
    "platt, cut": (cut(platt(SOUND, 0.5), 0.3), scaled(platt(SOUND, 0.5), 0.5), 0.3),
    "isotonic": (isotonic(SOUND), SOUND, 0.5),
    "cut": (cut(SOUND, 0.1), SOUND, 0.1),
    "cut, base only": (cut(SOUND, 0.25).drop(columns="probability"), SOUND, 0.25),
    "rounded": (RARE.assign(probability=RARE.probability.round(2)), RARE, 0.5),
    "one override, base only": (OVERRIDDEN.drop(columns="probability"), OVERRIDDEN, 0.1),
    "one override": (OVERRIDDEN, OVERRIDDEN, 0.1),
    "top 3": (logs.top_k(SOUND, 3), logs.top_k(SOUND, 3), 0.5),
}
WITHOUT_A_MARGIN = {
    "isotonic, no base": isotonic(SOUND).drop(columns="base_value"),
    "platt, top 4": logs.top_k(platt(SOUND, 0.5), 4),
    "steeper platt, top 4": logs.top_k(platt(SOUND, 2), 4),
    "mild platt, rounded, one value missing": platt(SOUND, 0.8)
    .round({"probability": 2})
    .assign(shap_f=SOUND.shap_f[1:]),
    "rounded, no base": RARE.assign(probability=RARE.probability.round(2)).drop(columns="base_value"),
    "top 3, base only": logs.top_k(cut(SOUND, 0.5), 3).drop(columns="probability"),
    "top 2, base only, rare": logs.top_k(cut(RARE, 0.5), 2).drop(columns="probability"),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("margins")
    every = {name: case[0] for name, case in CASES.items()} | WITHOUT_A_MARGIN
    every["cut by segment"] = cut(SOUND, 0.1 + 0.1 * (SOUND.index % 2))
    for name, log in every.items():
        logs.write_maps(log.assign(model_version=name), folder / "log" / f"{name}.parquet")
    return Warehouse(folder / "warehouse").run(path=folder / "log").marts()


def rows_of(marts, name, mart="feature_scores"):
    return marts[mart][marts[mart].model_version == name]


@pytest.mark.parametrize("name", CASES)
def test_loss_and_errors_are_those_of_the_model_that_decided(built, name):
    _, right, threshold = CASES[name]
    expected = reference.scores(right, threshold=threshold)[[*FROM_THE_MARGIN, "benefit", "verdict"]]
    assert_same_table(rows_of(built, name), expected, 1e-6)


def test_calibration_leaves_the_logged_values_alone_and_reaches_the_selection(built):
    logged, right, _ = CASES["platt"]
    assert_same_table(rows_of(built, "platt"), reference.scores(logged)[["score", "hits", "importance"]])
    assert_same_table(rows_of(built, "platt", "feature_selection"), selection(right), 1e-6)


@pytest.mark.parametrize("name", WITHOUT_A_MARGIN)
def test_without_a_usable_margin_its_columns_are_null(built, name):
    scores = rows_of(built, name)
    assert scores[FROM_THE_MARGIN].isna().all(axis=None)
    assert scores.set_index("feature").verdict["a"] != "harmful"
    assert set(scores.benefit_measure) == {"balanced_score"}


def test_where_no_threshold_fits_no_errors_are_counted(built):
    scores = rows_of(built, "cut by segment")
    assert scores[FROM_THE_MARGIN[1:]].isna().all(axis=None)
    assert_same_table(scores, reference.scores(SOUND)[["loss_reduction"]])


def test_a_threshold_that_a_later_day_shows_corrects_the_earlier_one(warehouse, tmp_path):
    # No probability of the first day lies between 0.2 and 0.6, so that 0.5 fits it too.
    first = cut(SOUND[~SOUND.probability.between(0.2, 0.6)], 0.3)
    second = next_day(cut(SOUND, 0.3))
    logs.write_maps(first, tmp_path / "log" / "1.parquet")
    warehouse.score(path=tmp_path / "log")
    logs.write_maps(second, tmp_path / "log" / "2.parquet")
    expected = reference.scores(pd.concat([first, second]), threshold=0.3)
    for _ in range(2):
        assert_same_table(warehouse.score(path=tmp_path / "log").table("feature_scores"), expected)


def test_corrections_outlive_their_logs(warehouse, tmp_path):
    logged, right, _ = CASES["platt, refitted"]
    for day, rows in logged.groupby("predicted_at"):
        logs.write_maps(rows, tmp_path / "log" / f"{day:%d}.parquet")
    warehouse.score(path=tmp_path / "log", freeze_after_days=1)
    (tmp_path / "log" / "01.parquet").unlink()
    warehouse.score("--full-refresh", path=tmp_path / "log", freeze_after_days=1)
    assert_same_table(warehouse.table("feature_scores"), reference.scores(right)[FROM_THE_MARGIN], 1e-6)


def test_the_default_cutoff_fits_probability_units(warehouse, tmp_path):
    log = logs.in_probability_units(SOUND)
    warehouse.run(path=logs.write_maps(log, tmp_path / "log.parquet"), units="probability")
    scores = warehouse.table("feature_scores")
    assert_same_table(scores, reference.scores(log, units="probability", cutoff=0.02))
    assert scores.hits.to_numpy() == pytest.approx(reference.scores(SOUND).hits.to_numpy(), rel=0.15)
    assert len(warehouse.table("unstable_features")) == len(reference.unstable(SOUND))


def test_probability_units_beside_a_calibrated_probability_use_the_totals(warehouse, tmp_path):
    log = logs.in_probability_units(SOUND)
    calibrated = log.assign(probability=expit(logit(log.probability) / 4))
    warehouse.score(path=logs.write_maps(calibrated, tmp_path / "log.parquet"), units="probability")
    expected = reference.scores(log, units="probability", cutoff=0.02)
    assert_same_table(warehouse.table("feature_scores"), expected)
