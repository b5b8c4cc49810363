"""feature_selection and the verdict, on logs whose useful features are known. Each is one model."""

import numpy as np
import pytest
from scipy.special import expit
from support import logs
from support.compare import assert_same_table
from support.selection import selection
from support.warehouse import Warehouse

from feature_audit import Audit, InputError

ROWS = 4000
REAL = ["a", "b", "c", "d"]
# How many copies there are, and how they correlate with another feature.
SMALL_COPIES = {
    f"{count} small copies, {overlap}": (count, overlap) for count in (2, 4, 8, 20) for overlap in (0, 0.6)
}


def served(log, **shap):
    """The same labels, under a model with these further or other contributions."""
    log = log.assign(**{f"shap_{name}": values for name, values in shap.items()})
    return log.assign(probability=expit(log.base_value + logs.contributions(log).sum(axis=1)))


def make_logs():
    random = np.random.default_rng(0)
    sound = logs.simulated(1, ROWS, base=-1.5)
    noisy = served(
        sound, noise=random.normal(0, 0.03, ROWS), loud=random.normal(0, 1, ROWS), unused=np.zeros(ROWS)
    )
    copies = {f"copy_{n}": sound.shap_a / 2 + random.normal(0, 0.001, ROWS) for n in range(2)}
    only_copies = served(sound.drop(columns=[f"shap_{name}" for name in REAL]), **copies)
    # Each is a twelfth of a signal that the model overrates, so that none looks needed alone.
    many = {f"copy_{n}": sound.shap_a / 10 for n in range(12)}
    is_kept = (noisy.label == 1) | (random.random(ROWS) < 0.25)
    return {
        "noisy": noisy,
        "copies": served(sound.drop(columns="shap_a"), **copies),
        "only copies": only_copies,
        "many copies": served(sound.drop(columns="shap_a"), **many),
        **{name: small_copies(*case) for name, case in SMALL_COPIES.items()},
        "many weak": many_weak(),
        "row weights": noisy[is_kept].assign(weight=np.where(noisy.label[is_kept] == 1, 1.0, 4.0)),
        "top 3": logs.top_k(noisy, 3),
        "no margin": logs.with_type(noisy).drop(columns="base_value"),
        "few labels": noisy.assign(label=noisy.label.where(noisy.index < 60)),
        "no labels": noisy.assign(label=np.nan),
        # Contributions that are skewed, as those of trees are, and a prior that is 8 times too high.
        "class weight": served(skewed().assign(base_value=-2.5 + np.log(8))),
        "fewer positives": skewed().query("label == 0 or index % 4 == 0"),
        "stuck": served(sound, a=np.full(ROWS, 2.0)),
        "stuck at times": served(sound, d=np.where(sound.index % 4 == 0, -3, sound.shap_d)),
        "shuffled": served(sound.assign(base_value=0.5), a=random.permutation(sound.shap_a)),
    }


def small_copies(count, overlap):
    """So few rows that a copy of a useful feature hardly shows beside the other copies."""
    random = np.random.default_rng(count)
    a, b, c, own = random.normal(size=(4, 500))
    useful = 0.5 * (overlap * a + np.sqrt(1 - overlap**2) * own)
    copies = {f"copy_{n}": (useful + random.normal(0, 0.01, len(a))) / count for n in range(count)}
    return labelled_by_itself(random, a=a, b=b, c=c, **copies)


def many_weak():
    random = np.random.default_rng(4)
    return labelled_by_itself(random, **{f"weak_{n}": random.normal(0, 0.1, 500) for n in range(60)})


def labelled_by_itself(random, **shap):
    log = served(logs.simulated(0, 500, features=[], base=0), **shap)
    return log.assign(label=(random.random(len(log)) < log.probability).astype(float))


def skewed():
    random = np.random.default_rng(2)
    log = served(
        logs.simulated(2, 3 * ROWS, base=-2.5),
        **{name: np.where(random.random(3 * ROWS) < 0.3, 0.7, 0) for name in REAL[1:]},
    )
    return log.assign(label=(random.random(len(log)) < log.probability).astype(float))


LOGS = make_logs()


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("selection")
    for name, log in LOGS.items():
        logs.write_maps(log.assign(model_name=name), folder / "log" / f"{name}.parquet")
    return Warehouse(folder / "warehouse").run(path=folder / "log").marts()


def rows_of(marts, mart, name):
    return marts[mart][marts[mart].model_name == name]


def column_of(marts, name, column):
    return rows_of(marts, "feature_selection", name).set_index("feature")[column].to_dict()


@pytest.mark.parametrize(
    "name",
    [
        "noisy",
        "row weights",
        "top 3",
        "class weight",
        "few labels",
        "stuck",
        "8 small copies, 0",
        "many weak",
    ],
)
def test_it_equals_a_fit_on_the_rows(built, name):
    assert_same_table(rows_of(built, "feature_selection", name), selection(LOGS[name]), 1e-6)


def test_a_log_without_a_margin_is_fitted_on_its_totals(built):
    expected = selection(LOGS["noisy"], has_margin=False)
    assert_same_table(rows_of(built, "feature_selection", "no margin"), expected, 1e-6)


@pytest.mark.parametrize("name", ["noisy", "row weights", "no margin"])
def test_noise_is_dropped_and_signal_kept(built, name):
    assert column_of(built, name, "recommendation") == dict.fromkeys(REAL, "keep") | dict.fromkeys(
        ["loud", "noise", "unused"], "drop"
    )


def test_the_most_harmful_feature_is_the_first_to_drop(built):
    first = rows_of(built, "feature_selection", "noisy").query("selection_rank == 1")
    assert first[["feature", "reason"]].values.tolist() == [["loud", "harmful"]]


def test_the_lists_of_features_are_those_of_one_model(built):
    tables = Audit({"feature_selection": built["feature_selection"].sort_values("selection_rank")}, {}, "")
    assert tables.features_to_drop("noisy")[0] == "loud"
    assert tables.features_to_keep("noisy") == REAL
    assert len(tables.features_to_keep("few labels")) == 7
    for name in (None, "no such model"):
        with pytest.raises(InputError, match="name one model_name"):
            tables.features_to_drop(name)


@pytest.mark.parametrize("name", ["copies", "only copies", "many copies", *SMALL_COPIES])
def test_near_copies_are_not_all_dropped(built, name):
    found = column_of(built, name, "recommendation")
    assert "keep" in [recommendation for feature, recommendation in found.items() if "copy" in feature]


def test_weak_features_that_make_up_the_model_are_not_all_dropped(built):
    found = rows_of(built, "feature_selection", "many weak")
    assert "needed_together" in set(found.reason)
    assert found.query("recommendation == 'drop'").separation_share.clip(lower=0).sum() <= 0.15


@pytest.mark.parametrize("name", ["8 small copies, 0", "20 small copies, 0.6"])
def test_copies_are_judged_as_their_sum_would_be(built, name):
    copies = LOGS[name].filter(like="copy")
    as_one = selection(LOGS[name].drop(columns=list(copies)).assign(shap_sum=copies.sum(axis=1)))
    found = rows_of(built, "feature_selection", name).query("feature.str.contains('copy')")
    assert (found.signal < 2.5 * found.signal_stderr).all()
    assert found.signal_with_copies.max() == pytest.approx(
        as_one.set_index("feature").signal["sum"], rel=0.15
    )


@pytest.mark.parametrize("name", ["few labels", "no labels"])
def test_too_few_labels_decide_nothing(built, name):
    assert set(column_of(built, name, "recommendation").values()) == {"undecided"}


@pytest.mark.parametrize("name", ["class weight", "fewer positives"])
def test_the_model_and_no_feature_is_blamed_for_its_calibration(built, name):
    scores = rows_of(built, "feature_scores", name)
    assert (scores.loss_reduction < -3 * scores.loss_reduction_stderr).any()
    assert "harmful" not in set(scores.verdict)
    assert not scores.fails_harmful_gate.any()

    performance = rows_of(built, "model_performance", name).iloc[0]
    assert performance.calibration == "too_high"
    assert performance.mean_probability == pytest.approx(LOGS[name].probability.mean())
    assert performance.positive_share == pytest.approx(LOGS[name].label.mean())
    assert rows_of(built, "model_performance", "copies").calibration.item() == "fits"


@pytest.mark.parametrize(("name", "broken"), [("stuck", "a"), ("stuck at times", "d"), ("shuffled", "a")])
def test_a_broken_feature_is_harmful_whatever_the_calibration(built, name, broken):
    assert [
        feature for feature, verdict in column_of(built, name, "verdict").items() if verdict == "harmful"
    ] == [broken]


def test_the_order_follows_the_users_weights(warehouse, tmp_path):
    """Two features add equal noise, one on actual negatives and one on actual positives."""
    log = logs.simulated(3, ROWS, base=0)
    noise = np.random.default_rng(3).choice([-1.5, 1.5], ROWS)
    log = served(log, on_negatives=noise * (1 - log.label), on_positives=noise * log.label)
    path = logs.write_maps(log, tmp_path / "log.parquet")
    for weights, worst in [({"FP": 5}, "on_negatives"), ({"FN": 5}, "on_positives")]:
        found = warehouse.run("--select", "+feature_selection", path=path, weights=weights).table(
            "feature_selection"
        )
        assert_same_table(found, selection(log, weights), 1e-6)
        assert found.query("selection_rank == 1").feature.item() == worst


def test_a_group_is_kept_or_dropped_as_one(warehouse, tmp_path):
    log = LOGS["noisy"]
    path = logs.write_maps(log, tmp_path / "log.parquet")
    warehouse.run("--select", "+feature_selection", path=path, groups={"both": ["d", "noise"]})
    grouped = log.assign(shap_both=log.shap_d + log.shap_noise).drop(columns=["shap_d", "shap_noise"])
    assert_same_table(warehouse.table("feature_selection"), selection(grouped), 1e-6)
