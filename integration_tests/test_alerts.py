"""Each scenario is a model of its own in one log, so that a single dbt run judges them all."""

import re
import zlib

import numpy as np
import pandas as pd
import pytest
from support import alert_reference
from support.warehouse import Warehouse

BASELINE = 14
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


def stuck(feature, at):
    return altered(feature, lambda values, _: values * 0 + at)


def sparse(log, rng):
    return log.assign(shap_e=log["shap_e"].mask(rng.random(len(log)) < 0.3))


def weeks(*changes):
    """Four weeks whose weekends differ, and a Monday."""
    weekend = day(moved("c", 0.3), positives=0.4)
    return [weekend] * 2 + ([day()] * 5 + [weekend] * 2) * 4 + [day(*changes)]


shuffled = altered("a", lambda values, rng: rng.permutation(values))
shuffled_c = altered("c", lambda values, rng: rng.permutation(values))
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
    "weekends differ": weeks(),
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
    "moved, more positives": ([*START, day(moved("c", 1), positives=0.6)], "c", "shifted"),
    "moved, half a day": ([*START, day(shifted, rows=1000)], "c", "shifted"),
    "moved, rare positives": ([day(**RARE)] * 3 + [day(shifted, **RARE)], "c", "shifted"),
    "moved, uneven weights": ([day(uneven_weights)] * 3 + [day(shifted, uneven_weights)], "c", "shifted"),
    "stuck, labels late": ([*START, day(stuck("c", -0.7), unlabelled)], "c", "shifted"),
    "shuffled, 2% pending": ([*START, day(shuffled, pending(0.02))], "a", "turned_harmful"),
    "shuffled, 10% pending": ([*START, day(shuffled, pending(0.1))], "a", "turned_harmful"),
    "shuffled, half never labelled": (
        [day(pending(0.5))] * 3 + [day(shuffled, pending(0.5))],
        "a",
        "turned_harmful",
    ),
}

LONG = 3 * BASELINE
STORIES = {
    "recovery": [*FULL, day(inverted), day(inverted), *START],
    "late recovery": [*FULL, *[day(inverted)] * LONG, *START],
    "relapse": [*FULL, *[day(inverted)] * LONG, *START, *[day(inverted)] * LONG],
    "harm, then a small fault": [*FULL, day(moved("c", 5)), day(), day(shifted, unlabelled)],
    "a shift, then a shuffle": [*FULL, *[day(shifted)] * 3, day(shifted, shuffled_c)],
    "every input stuck": [*START, day(*(stuck(name, gap / 5) for name, gap in STRENGTHS.items()))],
    "a shift on the heels of another": [*FULL, day(shifted), day(shifted), day(moved("c", -0.8))],
    "harmless shift": [*FULL, *[day(scaled("c", 0.5))] * 8],
    "harmless shift, labels lag": [*FULL, *[day(scaled("c", 0.5), unlabelled)] * LONG],
    "shift, no labels ever": [day(unlabelled)] * BASELINE + [day(shifted, unlabelled)] * LONG,
    "blip, labels lag": [*FULL, day(shifted, unlabelled), *[day(unlabelled)] * 2],
    "slight but lasting": [day(rows=20_000)] * 5 + [day(moved("c", 0.115), unlabelled, rows=20_000)] * 3,
    "stays shuffled": [*FULL, *[day(shuffled)] * LONG],
    "stays stuck": [*FULL, *[day(stuck("a", 1))] * LONG],
    "stays stuck, class balance swings": [
        day(
            *[stuck("a", -1.4 if number == 50 else -1)] * (number >= 2 * BASELINE),
            positives=(0.05, 0.5, 0.1, 0.3)[number % 4],
        )
        for number in range(2 * BASELINE + LONG)
    ],
    "stays absent": [*FULL, *[day(scaled("a", np.nan))] * LONG],
    "stays shuffled, small days": [day(rows=600)] * 3 + [day(shuffled)] + [day(shuffled, rows=150)] * LONG,
    "stays rescaled, labels lag": [
        *FULL,
        *[day(scaled("a", 4))] * LONG,
        *[day(scaled("a", 4), unlabelled)] * 7,
    ],
    "repaired, labels lag": [*FULL, day(inverted), *[day(unlabelled)] * 7],
    "harm, then a day's first minutes": [*START, day(inverted), day(rows=12)],
    "shuffled, labels late": [*START, day(shuffled, unlabelled)],
    "shuffled, no labels ever": [day(unlabelled)] * 3 + [day(shuffled, unlabelled)],
    "three faults, labels late": [*START, day(*(moved(name, 3) for name in "abc"), unlabelled)],
    "a fault on a Monday": weeks(inverted),
    "steady neighbour": [day(scaled("f", 0.01))] * 3
    + [day(scaled("f", 0.01), moved("f", 0.2), moved("c", 0.7), unlabelled)],
    "echo": [*START, day(shuffled, moved("f", 0.15))],
    "two faults": [*START, day(scaled("a", -0.3), scaled("f", -8))],
    "all drift": [*START, day(*(scaled(name, 0.4) for name in "abcde"), scaled("f", 0))],
    "wandering": [
        day(uneven_weights, sparse, moved("c", np.sin(number) / 5), scaled("d", 1 + number % 3 / 4), rows=500)
        for number in range(BASELINE + 6)
    ]
    + [day(uneven_weights, moved("b", 0.5), pending(0.6), rows=500)] * 4,
}

SCENARIOS = QUIET | {name: days for name, (days, _, _) in FOUND.items()} | STORIES


@pytest.fixture(scope="module")
def log():
    parts = []
    for name, days in SCENARIOS.items():
        rng = np.random.default_rng(zlib.crc32(name.encode()))
        for number, make in enumerate(days):
            parts.append(
                make(rng).assign(model_name=name, predicted_at=FIRST_DAY + pd.Timedelta(days=number))
            )
    return pd.concat(parts).astype({"label": "Int8"})


@pytest.fixture(scope="module")
def audit(log, tmp_path_factory):
    folder = tmp_path_factory.mktemp("alerts")
    log.to_parquet(folder / "log.parquet", index=False)
    settings = {"path": folder / "log.parquet", "features": "shap_*", "baseline_periods": BASELINE}
    return Warehouse(folder).run("--select", "+feature_incidents", "+unjudged_gates", **settings), settings


def by_scenario(table, **days):
    """Adds day numbers, which count from 1, and are 0 for a missing time."""
    numbers = {
        name: (table[column] - FIRST_DAY).dt.days.fillna(-1).astype(int) + 1 for name, column in days.items()
    }
    table = table.assign(**numbers)
    return {name: table[table["model_name"] == name] for name in SCENARIOS}


def read_alerts(warehouse):
    table = warehouse.table("feature_alerts").sort_values(["period_start", "alert_rank"])
    return by_scenario(table, day="period_start")


@pytest.fixture(scope="module")
def alerts(audit):
    return read_alerts(audit[0])


@pytest.fixture(scope="module")
def incidents(audit):
    return by_scenario(audit[0].table("feature_incidents"), opened="opened_at", closed="closed_at")


@pytest.fixture(scope="module")
def shifts(audit):
    query = "from int_feature_audit__shifts where model_name = 'wandering' order by period_number, feature"
    return audit[0].query(query)


@pytest.fixture(scope="module")
def alerts_with_settings(audit, alerts, incidents, shifts):
    """Asks for the other tables so that those are read before this run replaces them."""
    warehouse, settings = audit
    accepted = [
        "b",
        {"feature": "a", "model": "echo"},
        {"feature": "a", "model": "stays shuffled", "until": "2025-01-20"},
    ]
    models = "int_feature_audit__shifts+"
    return read_alerts(warehouse.run("--select", models, **settings, accepted=accepted, min_shift=0.02))


def listed(table, *columns):
    return list(table[list(columns)].itertuples(index=False, name=None))


def story(incidents, feature):
    return listed(incidents[incidents["feature"] == feature], "opened", "closed", "status", "is_confirmed")


def test_each_statistic_is_the_references(audit, log):
    query = "from int_feature_audit__alert_statistics where model_name = 'wandering'"
    ours = audit[0].query(query).set_index(["period_number", "feature", "statistic"]).sort_index()
    expected = alert_reference.statistics(log[log["model_name"] == "wandering"]).sort_index()
    for column in ("value", "sampling_variance"):
        has_value = expected["value"].notna()
        assert ours["value"].notna().equals(has_value)
        np.testing.assert_allclose(ours[column][has_value], expected[column][has_value], rtol=1e-6, atol=1e-9)


def test_nothing_correlates_with_a_constant_margin(audit):
    query = """
        select value from int_feature_audit__alert_statistics
        where model_name = 'every input stuck' and period_number = 4 and statistic = 'correlation'
    """
    assert list(audit[0].query(query)["value"]) == pytest.approx([0] * len(STRENGTHS), abs=1e-3)


def test_each_shift_is_the_references(shifts, log):
    expected = alert_reference.shifts(log[log["model_name"] == "wandering"], BASELINE)
    assert 0 < expected["has_shifted"].sum() < len(expected)
    pd.testing.assert_frame_equal(shifts[expected.columns], expected, check_dtype=False, rtol=1e-5)


@pytest.mark.parametrize("name", QUIET)
def test_quiet_when_no_feature_is_at_fault(alerts, name):
    assert list(alerts[name]["message"]) == []


@pytest.mark.parametrize("name", FOUND)
def test_names_the_broken_feature_alone_on_the_fourth_day(alerts, name):
    _, feature, kind = FOUND[name]
    found = listed(alerts[name], "day", "feature", "alert", "alert_rank", "is_latest_period")
    assert found == [(4, feature, kind, 1, True)]


FAULT = BASELINE + 1
REPAIR = FAULT + LONG

# A feature's incidents: the day opened, the day closed, the status, and whether labels confirmed harm.
LIVES = {
    "recovery": ("a", [(FAULT, FAULT + 2, "closed", True)]),
    "late recovery": ("a", [(FAULT, REPAIR, "closed", True)]),
    "relapse": ("a", [(FAULT, REPAIR, "closed", True), (REPAIR + 3, 0, "open", True)]),
    "harm, then a small fault": (
        "c",
        [(FAULT, FAULT + 1, "closed", True), (FAULT + 2, 0, "awaiting_labels", False)],
    ),
    "a shift, then a shuffle": ("c", [(FAULT, FAULT + 1, "closed", False), (FAULT + 3, 0, "open", True)]),
    "a shift on the heels of another": (
        "c",
        [(FAULT, FAULT + 1, "closed", False), (FAULT + 2, 0, "open", False)],
    ),
    "harmless shift": ("c", [(FAULT, FAULT + 1, "closed", False)]),
    "harmless shift, labels lag": ("c", [(FAULT, 0, "awaiting_labels", False)]),
    "shift, no labels ever": ("c", [(FAULT, FAULT + BASELINE, "closed", False)]),
    "blip, labels lag": ("c", [(FAULT, FAULT + 1, "closed", False)]),
    "slight but lasting": ("c", [(8, 0, "awaiting_labels", False)]),
    "stays shuffled": ("a", [(FAULT, 0, "open", True)]),
    "stays stuck": ("a", [(FAULT, 0, "open", True)]),
    "stays stuck, class balance swings": ("a", [(2 * BASELINE + 1, 0, "open", True)]),
    "stays absent": ("a", [(FAULT, 0, "open", True)]),
    "stays shuffled, small days": ("a", [(4, 0, "open", True)]),
    "stays rescaled, labels lag": ("a", [(FAULT, 0, "open", True)]),
    "repaired, labels lag": ("a", [(FAULT, 0, "open", True)]),
    "harm, then a day's first minutes": ("a", [(4, 0, "open", True)]),
    "shuffled, labels late": ("a", [(4, 0, "awaiting_labels", False)]),
    "shuffled, no labels ever": ("a", [(4, 0, "awaiting_labels", False)]),
    "a fault on a Monday": ("a", [(31, 0, "open", True)]),
}


@pytest.mark.parametrize("name", LIVES)
def test_the_life_of_an_incident(incidents, alerts, name):
    feature, expected = LIVES[name]
    assert story(incidents[name], feature) == expected

    end = len(SCENARIOS[name]) + 1
    days = [day for opened, closed, _, _ in expected for day in range(opened, closed or end)]
    assert list(alerts[name].query("feature == @feature")["day"]) == days
    failing = incidents[name].query("fails_alert_gate").sort_values("incident_rank")
    assert list(failing["feature"][:1]) == ([] if expected[-1][1] else [feature])


def test_too_few_periods_or_rows_are_no_all_clear(audit):
    unjudged = audit[0].query("select model_name from unjudged_gates where gate = 'alert'")
    expected = {"too early to judge", "a day's first minutes", "harm, then a day's first minutes"}
    assert set(unjudged["model_name"]) == expected


def test_the_prime_suspect_moved_furthest_not_most_significantly(alerts):
    table = alerts["steady neighbour"]
    assert list(table["feature"]) == ["c", "f"]
    assert table["z_score"].is_monotonic_increasing


def test_damage_ranks_before_any_shift(alerts):
    assert list(alerts["two faults"]["feature"][:2]) == ["f", "a"]


def test_a_faint_echo_is_counted_but_not_listed(alerts):
    assert list(alerts["echo"]["feature"]) == ["a"]
    assert re.search(r"\d other features? shifted too", alerts["echo"]["message"].item())


def test_broad_drift_opens_three_incidents(alerts):
    table = alerts["all drift"]
    assert sorted(table["feature"]) == ["a", "b", "f"]
    assert list(table["alert_rank"]) == [1, 2, 3]
    assert "3 other features shifted too" in table["message"].iloc[0]


def test_faults_do_not_excuse_each_other(alerts):
    assert sorted(alerts["three faults, labels late"]["feature"]) == ["a", "b", "c"]


def test_only_a_feature_that_causes_more_errors_than_it_prevents_turned_harmful(incidents):
    harmful = pd.concat(incidents.values()).query("kind == 'turned_harmful'")
    assert len(harmful) > 5
    assert (harmful["errors_caused"] > harmful["errors_prevented"]).all()
    assert incidents["stays absent"]["kind"].item() == "went_silent"


def test_the_message_gives_the_size_of_the_shift(alerts):
    message = alerts["moved, labels late"]["message"].item()
    before, now = map(float, re.search(r"mean contribution went from (\S+) to (\S+)\. ", message).groups())
    assert now - before == pytest.approx(0.4, abs=0.08)
    assert message.endswith("Labels have yet to show whether it does harm.")


def test_the_damage_is_that_of_the_labelled_rows(incidents, log):
    days = [rows for _, rows in log[log["model_name"] == "repaired, labels lag"].groupby("predicted_at")]
    before = np.mean([alert_reference.loss_reduction(rows, "shap_a") for rows in days[:BASELINE]])
    broken = days[BASELINE]
    damage = before - alert_reference.loss_reduction(broken, "shap_a")
    margin, is_positive = alert_reference.margin_of(broken), broken["label"] == 1
    is_right, would_be = (margin >= 0) == is_positive, (margin - broken["shap_a"] >= 0) == is_positive
    caused, prevented = (would_be & ~is_right).sum(), (is_right & ~would_be).sum()

    incident = incidents["repaired, labels lag"].query("feature == 'a'").iloc[0]
    assert incident["damage"] == pytest.approx(damage)
    assert (
        f"On 2000 labelled predictions it cost {damage:.3f} in log loss "
        f"(errors caused: {caused}, prevented: {prevented})."
    ) in incident["message"]


def test_the_wobble_is_real_but_under_min_shift(alerts_with_settings):
    assert list(alerts_with_settings["wobble"]["feature"]) == ["c"]


def test_an_accepted_feature_is_quiet_in_every_model(alerts_with_settings):
    assert "b" not in set(alerts_with_settings["zero"]["feature"])
    assert "b" not in set(alerts_with_settings["absent"]["feature"])


def test_accepting_for_one_model_quiets_its_echoes_and_no_other_model(alerts_with_settings):
    assert alerts_with_settings["echo"].empty
    assert list(alerts_with_settings["inverted"]["feature"]) == ["a"]


def test_acceptance_ends_after_its_last_day(alerts_with_settings):
    days = alerts_with_settings["stays shuffled"].query("feature == 'a'")["day"]
    assert list(days) == list(range(21, REPAIR))
