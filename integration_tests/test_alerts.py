"""Each scenario is a model of its own in one log, so that a single dbt run judges them all."""

import re
import zlib

import numpy as np
import pandas as pd
import pytest
from support.warehouse import Warehouse

BASELINE = 6
FIRST_DAY = pd.Timestamp("2025-01-01")
# How many standard deviations each feature's classes lie apart.
STRENGTHS = {"a": 1.3, "b": 1.1, "c": 0.9, "d": 0.8, "e": 0.7, "f": 0.6}
COLUMNS = [f"shap_{name}" for name in [*STRENGTHS, "new"]]


def day(*changes, rows=2000, positives=0.3, trained_on=0.3):
    """A day of a calibrated naive Bayes model, whose log-odds are exactly a sum of contributions."""

    def make(rng):
        label = rng.random(rows) < positives
        log = pd.DataFrame(
            {f"shap_{name}": gap * rng.normal(gap * (label - 0.5)) for name, gap in STRENGTHS.items()}
        ).assign(shap_new=np.nan, label=label.astype(float), weight=1.0)
        for change in changes:
            log = change(log, rng)
        margin = np.log(trained_on / (1 - trained_on)) + log[COLUMNS].sum(axis=1)
        return log.assign(probability=1 / (1 + np.exp(-margin)))

    return make


def altered(feature, how):
    return lambda log, rng: log.assign(**{f"shap_{feature}": how(log[f"shap_{feature}"], rng)})


def moved(feature, by):
    return altered(feature, lambda values, _: values + by)


def scaled(feature, by):
    return altered(feature, lambda values, _: values * by)


def pending(share, lateness=lambda log, rng: rng.random(len(log))):
    """Withholds the labels of that share of the rows, the latest to arrive."""

    def withhold(log, rng):
        order = pd.Series(lateness(log, rng)).rank(method="first", pct=True)
        return log.assign(label=log["label"].mask(order > 1 - share))

    return withhold


def total(log, _):
    return log[COLUMNS].sum(axis=1)


def wrongness(log, rng):
    return total(log, rng) * (1 - 2 * log["label"])


def uneven_weights(log, rng):
    return log.assign(weight=rng.lognormal(0, 1, len(log)))


def thin_negatives(log, rng):
    kept = log[(log["label"] == 1) | (rng.random(len(log)) < 0.1)]
    return kept.assign(weight=10 - 9 * kept["label"])


shuffled = altered("a", lambda values, rng: rng.permutation(values))
inverted = scaled("a", -1)
shifted = moved("c", 0.4)
unlabelled = pending(1)
START = [day()] * 3
FULL = [day()] * BASELINE
RARE = {"positives": 0.01, "trained_on": 0.01}

ARRIVAL_ORDERS = {
    "at random": lambda log, rng: rng.random(len(log)),
    "positives last": lambda log, _: log["label"],
    "negatives last": lambda log, _: -log["label"],
    "high scores last": total,
    "low scores last": lambda log, rng: -total(log, rng),
    "errors last": wrongness,
    "errors first": lambda log, rng: -wrongness(log, rng),
    "by one feature": lambda log, _: log["shap_a"],
}

QUIET = {
    "clean": [day()] * 20,
    "more positives": [*START, day(positives=0.6)],
    "fewer positives": [*START, day(positives=0.05)],
    "more positives, labels late": [*START, day(unlabelled, positives=0.6)],
    "fewer positives, labels late": [*START, day(unlabelled, positives=0.05)],
    "more positives, no labels ever": [day(unlabelled)] * 3 + [day(unlabelled, positives=0.6)],
    "half a day": [*START, day(rows=1000)],
    "a day's first minutes": [*START, day(rows=12)],
    "rare positives": [day(**RARE)] * 12,
    "uneven weights": [day(uneven_weights)] * 12,
    "negatives thinned and weighted": [*START, day(thin_negatives)],
    "too early to judge": [day(), day(), day(inverted)],
    "wobble": [day(rows=80_000)] * 3 + [day(moved("c", 0.04), rows=80_000)],
} | {
    f"{share:.0%} pending, {name}": [*START, day(pending(share, order))]
    for name, order in ARRIVAL_ORDERS.items()
    for share in (0.01, 0.1, 0.5, 0.9)
}

# The days, and the last one's prime suspect.
FOUND = {
    "inverted": ([*START, day(inverted)], "a", "turned_harmful"),
    "shuffled": ([*START, day(shuffled)], "a", "turned_harmful"),
    "zero": ([*START, day(scaled("b", 0))], "b", "went_silent"),
    "absent": ([*START, day(scaled("b", np.nan))], "b", "went_silent"),
    "new": ([*START, day(altered("new", lambda v, rng: rng.normal(0, 0.2, len(v))))], "new", "appeared"),
    "moved": ([*START, day(shifted)], "c", "shifted"),
    "shrunk": ([*START, day(scaled("c", 0.5))], "c", "shifted"),
    "moved, labels late": ([*START, day(shifted, unlabelled)], "c", "shifted"),
    "zero, labels late": ([*START, day(scaled("b", 0), unlabelled)], "b", "went_silent"),
    "moved, no labels ever": ([day(unlabelled)] * 3 + [day(shifted, unlabelled)], "c", "shifted"),
    "moved, first labels": ([day(unlabelled)] * 3 + [day(shifted)], "c", "shifted"),
    "moved, more positives": ([*START, day(shifted, positives=0.6)], "c", "shifted"),
    "moved, half a day": ([*START, day(shifted, rows=1000)], "c", "shifted"),
    "moved, rare positives": ([day(**RARE)] * 3 + [day(shifted, **RARE)], "c", "shifted"),
    "moved, uneven weights": ([day(uneven_weights)] * 3 + [day(shifted, uneven_weights)], "c", "shifted"),
    "shuffled, 2% pending": ([*START, day(shuffled, pending(0.02))], "a", "turned_harmful"),
    "shuffled, 10% pending": ([*START, day(shuffled, pending(0.1))], "a", "turned_harmful"),
    "shuffled, half never labelled": (
        [day(pending(0.5))] * 3 + [day(shuffled, pending(0.5))],
        "a",
        "turned_harmful",
    ),
    "inverted from the start": ([day(inverted)] * 4, "a", "turned_harmful"),
}

STORIES = {
    "spike, then a small fault": [*FULL, day(moved("c", 5)), day(shifted)],
    "recovery": [*FULL, day(inverted), day(inverted), *FULL, day()],
    "late recovery": [*FULL, *[day(inverted, moved("c", 0.6))] * (BASELINE + 2), day(), day()],
    "lasting shift": [*FULL, *[day(scaled("c", 0.3))] * (BASELINE + 3)],
    "stays shuffled": [*FULL, *[day(shuffled)] * (2 * BASELINE + 2)],
    "stays shuffled, small days": [day(rows=600)] * 3 + [day(shuffled)] + [day(shuffled, rows=250)] * 16,
    "stays inverted": [*FULL, *[day(inverted)] * (2 * BASELINE + 2)],
    "stays inverted, labels lag": [*START, day(inverted), day(inverted, pending(0.4))],
    "steady neighbour": [day(scaled("f", 0.01))] * 3 + [day(scaled("f", 0.01), moved("f", 0.15), shifted)],
    "echo": [*START, day(inverted, moved("f", 0.15))],
    "two faults": [*START, day(inverted, moved("c", 0.6))],
    "all drift": [*START, day(*(scaled(name, 0.4) for name in "abcde"), scaled("f", 0))],
}

SCENARIOS = QUIET | {name: days for name, (days, _, _) in FOUND.items()} | STORIES


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("alerts")
    parts = []
    for name, days in SCENARIOS.items():
        rng = np.random.default_rng(zlib.crc32(name.encode()))
        for number, make in enumerate(days):
            parts.append(
                make(rng).assign(model_name=name, predicted_at=FIRST_DAY + pd.Timedelta(days=number))
            )
    pd.concat(parts).astype({"label": "Int8"}).to_parquet(folder / "log.parquet", index=False)
    settings = {"path": folder / "log.parquet", "features": "shap_*", "baseline_periods": BASELINE}
    return Warehouse(folder).run("--select", "+feature_alerts", **settings), settings


def read_alerts(warehouse):
    table = warehouse.table("feature_alerts").sort_values(["period_start", "alert_rank"])
    table["day"] = (table["period_start"] - FIRST_DAY).dt.days + 1
    return {name: table[table["model_name"] == name] for name in SCENARIOS}


@pytest.fixture(scope="module")
def alerts(audit):
    return read_alerts(audit[0])


@pytest.fixture(scope="module")
def alerts_with_settings(audit, alerts):
    """Asks for `alerts` so that those are read before this run replaces them."""
    warehouse, settings = audit
    accepted = [
        "b",
        {"feature": "a", "model": "echo"},
        {"feature": "a", "model": "stays inverted", "until": "2025-01-08"},
    ]
    models = ["int_feature_audit__findings", "feature_alerts"]
    return read_alerts(warehouse.run("--select", *models, **settings, accepted=accepted, min_shift=0.02))


def listed(table, *columns):
    return list(table[list(columns)].itertuples(index=False, name=None))


@pytest.mark.parametrize("name", QUIET)
def test_quiet_when_no_feature_is_at_fault(alerts, name):
    assert list(alerts[name]["message"]) == []


@pytest.mark.parametrize("name", FOUND)
def test_names_the_broken_feature_alone_on_the_fourth_day(alerts, name):
    _, feature, kind = FOUND[name]
    found = listed(alerts[name], "day", "feature", "alert", "alert_rank", "is_latest_period")
    assert found == [(4, feature, kind, 1, True)]


def test_a_fault_cannot_hide_in_its_baseline(alerts):
    assert listed(alerts["spike, then a small fault"], "day", "feature") == [(7, "c"), (8, "c")]


def test_recovery_is_quiet(alerts):
    assert listed(alerts["recovery"], "day", "is_latest_period") == [(7, False), (8, False)]


def test_recovery_is_quiet_after_harm_has_filled_the_baseline(alerts):
    assert set(alerts["late recovery"]["day"]) == set(range(7, 15))


def test_a_lasting_shift_becomes_normal_once_it_fills_the_baseline(alerts):
    assert listed(alerts["lasting shift"], "day", "alert") == [(day, "shifted") for day in range(7, 13)]


@pytest.mark.parametrize("name", ["stays shuffled", "stays inverted"])
def test_a_feature_that_stays_harmful_keeps_alerting(alerts, name):
    expected = [(day, "a", "turned_harmful") for day in range(7, 21)]
    assert listed(alerts[name], "day", "feature", "alert") == expected
    assert "is still harmful" in alerts[name]["message"].iloc[-1]


def test_lasting_harm_does_not_flicker_on_days_too_small_for_a_verdict(alerts):
    expected = [(day, "turned_harmful") for day in range(4, 21)]
    assert listed(alerts["stays shuffled, small days"], "day", "alert") == expected


def test_known_harm_is_still_named_while_labels_lag(alerts):
    assert listed(alerts["stays inverted, labels lag"], "day", "alert") == [
        (4, "turned_harmful"),
        (5, "turned_harmful"),
    ]


def test_the_prime_suspect_moved_furthest_not_most_significantly(alerts):
    table = alerts["steady neighbour"]
    assert list(table["feature"]) == ["c", "f"]
    assert table["z_score"].is_monotonic_increasing


def test_a_faint_echo_is_counted_but_not_listed(alerts):
    assert list(alerts["echo"]["feature"]) == ["a"]
    assert "1 other feature shifted too" in alerts["echo"]["message"].item()


def test_a_second_fault_is_listed(alerts):
    assert listed(alerts["two faults"], "feature", "alert") == [("a", "turned_harmful"), ("c", "shifted")]


def test_broad_drift_lists_three_shifts_and_every_graver_alert(alerts):
    table = alerts["all drift"]
    assert sorted(table["feature"]) == ["a", "b", "c", "f"]
    assert list(table["alert_rank"]) == [1, 2, 3, 4]
    assert "2 other features shifted too" in table["message"].iloc[0]


def test_the_message_gives_the_size_of_the_shift(alerts):
    message = alerts["moved, labels late"]["message"].item()
    before, now = map(float, re.search(r"mean contribution went from (\S+) to (\S+)", message).groups())
    assert now - before == pytest.approx(0.4, abs=0.08)
    assert "without labels" in message
    assert "2000 predictions" in message


def test_the_message_gives_the_errors_that_a_harmful_feature_caused(alerts):
    message = alerts["inverted"]["message"].item()
    caused, prevented = map(int, re.search(r"caused (\d+) errors while preventing (\d+)", message).groups())
    assert caused > prevented


def test_the_wobble_is_real_but_under_min_shift(alerts_with_settings):
    assert list(alerts_with_settings["wobble"]["feature"]) == ["c"]


def test_an_accepted_feature_is_quiet_in_every_model(alerts_with_settings):
    assert alerts_with_settings["zero"].empty
    assert alerts_with_settings["absent"].empty


def test_accepting_for_one_model_quiets_its_echoes_and_no_other_model(alerts_with_settings):
    assert alerts_with_settings["echo"].empty
    assert list(alerts_with_settings["inverted"]["feature"]) == ["a"]


def test_acceptance_ends_after_its_last_day(alerts_with_settings):
    assert list(alerts_with_settings["stays inverted"]["day"]) == list(range(9, 21))
