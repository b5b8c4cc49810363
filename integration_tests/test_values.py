"""Scores by raw value. The models of one log share a run."""

import lightgbm
import numpy as np
import pandas as pd
import pytest
from support import alert_reference, reference, value_logs
from support.compare import assert_same_marts, assert_same_table
from support.value_logs import WIDE, rows_of, simulated
from support.warehouse import Warehouse

from feature_audit import audit, to_log

START = pd.Timestamp("2026-03-01")


def days(rows, count):
    return START + pd.to_timedelta(np.arange(rows) * count // rows, unit="D")


def misled(phi, values):
    flip = {"amount": values.amount.between(85, 200), "city": values.city == "O'Fallon"}
    return phi.assign(**{name: phi[name].mask(rows, -phi[name]) for name, rows in flip.items()})


def planted():
    """A large day and small ones, with weights and pending labels."""
    log = simulated(
        1, 9000, misled=misled, predicted_at=days(9000, 9).map(lambda day: max(day, days(9, 9)[5]))
    )
    return log.assign(weight=np.where(log.index % 3, 1, 2.5), label=log.label.mask(log.index % 50 == 0))


def broken(lasting=1, rows=500, **changes):
    """Five sound days, then some on which an input is broken."""
    served = [lambda values: values] * 5 + [lambda values: values.assign(**changes)] * lasting
    return pd.concat(
        simulated(10 + day, rows, serve, predicted_at=START + pd.Timedelta(days=day), weight=1.0)
        for day, serve in enumerate(served)
    )


def first(count, value, column):
    return lambda values: values[column].mask(values.index < count, value)


def broken_beside_an_old_incident():
    """`amount` does harm from the fifth day on, and `income` goes missing on the tenth, which is small."""
    return pd.concat(
        simulated(
            30 + day,
            20 if day == 9 else 500,
            lambda values, day=day: values.assign(income=np.nan) if day == 9 else values,
            lambda phi, _, day=day: phi.assign(amount=-2 * phi.amount) if day > 3 else phi,
            predicted_at=START + pd.Timedelta(days=day),
            weight=1.0,
        )
        for day in range(10)
    )


INCIDENTS = {
    "beside": (broken_beside_an_old_incident(), "income", r"missing in 100% of rows"),
    "missing": (
        broken(income=first(485, np.nan, "income")),
        "income",
        r"missing in 9[78]% of rows, from [12]%\.",
    ),
    "stuck": (broken(year=0), "year", r"stuck at 0 in 100% of rows\."),
    "stuck category": (broken(city="O'Fallon"), "city", 'stuck at "O\'Fallon" in 100% of rows'),
    "rescaled": (
        broken(income=lambda values: values.income * 10),
        "income",
        r"(9\.\d|10(\.\d)?) times their usual",
    ),
    "new": (broken(city=first(200, "Lyon", "city")), "city", r'a new value, "Lyon", holds 40% of rows\.'),
    "sentinel": (broken(age=first(200, -999, "age")), "age", r"stuck at -999 in 4[12]% of rows\."),
    "sentinel among zeros": (
        broken(refund=first(200, 9999, "refund")),
        "refund",
        r"a new value, 9999, holds 40% of rows\.",
    ),
    "shuffled": (
        broken(1, 3000, year=lambda values: values.year.to_numpy()[::-1]),
        "year",
        r"correlation with the label went from 0\.[12]\d+ to -?0\.0\d+\.",
    ),
    "half missing": (
        broken(6, 3000, amount=first(1500, np.nan, "amount")),
        "amount",
        r"missing in 50% of rows, from 0%\. On 18000 labelled predictions it cost",
    ),
}
SPELLINGS = ["-7", " \u22127 ", "-$7", "-700%", "-7e0", "1,250 ", "$1,250.00", "'1250", "1250.", "1250\xa0€"]
SPELLINGS += ["2d", "1_0", "#DIV/0!"]
MODELS = {
    "planted": planted(),
    "sound": simulated(2, 6000, predicted_at=days(6000, 8), weight=1.0),
    "class weight": simulated(4, 6000, misled=misled, weight=1.0).eval(
        "probability = 8 * probability / (1 + 7 * probability)"
    ),
    "no margin": simulated(2, 3000, weight=1.0)
    .eval("prediction = probability > 0.5")
    .assign(probability=np.nan),
    "one thin day": pd.concat(
        [
            simulated(5, 10000, predicted_at=START, weight=1.0),
            simulated(
                6,
                10000,
                lambda values: values.assign(
                    amount=values.amount.where(values.index < 15),
                    age=values.age.mask((values.age < 0) & (values.index > 150), 45),
                ),
                predicted_at=START + pd.Timedelta("1D"),
                weight=1.0,
            ),
        ]
    ),
    "two cities": simulated(7, 6000, weight=1.0).eval("value_latitude = value_latitude - 6.5 * label"),
    "padded": simulated(2, 130, weight=1.0).assign(value_note=SPELLINGS * 10),
    "logged later": broken().pipe(
        lambda log: log.assign(
            **log.filter(like="value_").where(log.predicted_at > START + pd.Timedelta("3D"))
        )
    ),
    **{name: log for name, (log, _, _) in INCIDENTS.items()},
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("values")
    log = pd.concat(log.assign(model_name=name) for name, log in MODELS.items())
    log.to_parquet(folder / "log.parquet", index=False)
    return Warehouse(folder).run(path=folder / "log.parquet", **WIDE)


def scored(built, model, feature):
    rows = built.table("feature_value_scores").query("model_name == @model and feature == @feature")
    return rows.sort_values("value_order", ignore_index=True)


def gain_of(log, feature):
    positive, probability = log.label == 1, log.probability
    without = 1 / (1 + (1 - probability) / probability * np.exp(log[f"shap_{feature}"]))
    return reference.log_loss(positive, without) - reference.log_loss(positive, probability)


def range_benefit(log, rows, feature):
    """The mean loss reduction, weighed so that misses cancel outside the cities that harm."""
    harms = (log.weight * gain_of(log, "city")).groupby(log.value_city).transform("sum") < -1e-9
    miss = log.weight * (log.label - log.probability).abs()
    every, suspect = miss.groupby(log.label).sum(), (miss * harms).groupby(log.label).sum()
    misses = every * (1 - suspect / (every + log.weight.groupby(log.label).mean()))
    gain = gain_of(log, feature)
    mean, stderr = reference.mean_and_stderr(gain, log.weight / log.label.map(misses), rows)
    return mean, stderr if log[f"shap_{feature}"][rows].any() else np.nan


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("feature", ["year", "latitude", "amount", "refund", "age", "income", "city"])
def test_ranges_part_the_rows_and_have_the_references_scores(built, feature):
    log, found = MODELS["planted"], scored(built, "planted", feature)
    values, labelled = log[f"value_{feature}"], log[log.label.notna()]
    parts = list(rows_of(found, values))
    assert (sum(parts) == 1).all()

    expected = pd.DataFrame(reference.feature_row(log[rows & log.label.notna()], feature) for rows in parts)
    expected[["benefit", "benefit_stderr"]] = [
        range_benefit(labelled, rows[labelled.index], feature) for rows in parts
    ]
    for column, end in {"value_low": "min", "value_high": "max"}.items():
        expected[column] = [np.nan if feature == "city" else values[rows].agg(end) for rows in parts]
    shared = expected.columns.intersection(found.columns)
    assert {"score", "fn_caused", "fp_prevented", "loss_reduction", "harm_share"} <= set(shared)
    assert_same_table(found, expected[shared])


def test_a_number_may_be_spelt_as_a_spreadsheet_shows_it(built):
    found = scored(built, "padded", "note")
    assert dict(zip(found.value_label, found.predictions, strict=True)) == {
        "-7": 50,
        "1250": 50,
        "1_0": 10,
        "2d": 10,
        "(missing)": 10,
    }


def test_ranges_follow_the_data(built):
    for feature in ["year", "latitude", "amount"]:
        shares = scored(built, "sound", feature).predictions / 6000
        assert 8 <= len(shares) <= 12 and shares.between(0.05, 0.15).all(), feature
    refunds, ages = scored(built, "sound", "refund"), scored(built, "sound", "age")
    assert refunds.value_label[0] == "0" and 4 <= len(refunds) <= 7
    assert ages.value_label[0] == "-999" and 9 <= len(ages) <= 13
    assert scored(built, "sound", "year").value_label.str.fullmatch(r"\d{4} to \d{4}").all()
    assert scored(built, "sound", "latitude").value_label.str.fullmatch(r"42\.\d+ to 42\.\d+").all()
    assert list(scored(built, "sound", "income").value_kind[-2:]) == ["range", "missing"]
    assert set(scored(built, "sound", "city").value_label) == {*value_logs.CITIES, "(other)"}
    assert list(scored(built, "sound", "note").value_label) == ["(other)"]


@pytest.mark.parametrize("model", ["planted", "class weight"])
def test_only_the_planted_values_are_harmful(built, model):
    harmful = built.table("feature_value_scores").query("verdict == 'harmful' and model_name == @model")
    assert set(harmful.feature) == {"amount", "city"}
    assert list(harmful.query("feature == 'city'").value_label) == ["O'Fallon"]
    amounts = MODELS[model].value_amount
    found, truth = sum(rows_of(harmful.query("feature == 'amount'"), amounts)) > 0, amounts.between(85, 200)
    assert (found & truth).sum() / (found | truth).sum() > 0.7


def test_a_sound_model_has_no_harmful_range_and_no_margin_gives_no_verdict(built):
    verdicts = built.table("feature_value_scores").groupby("model_name").verdict.agg(set)
    assert verdicts["sound"] == {"helpful", "inconclusive", "idle"}
    assert verdicts["no margin"] == {"inconclusive"}


def test_unstable_features_say_where_they_harm(built):
    unstable = built.table("unstable_features").query("model_name == 'planted'").set_index("feature")
    assert set(unstable.query("potential_rank <= 2").index) == {"amount", "city"}
    assert set(unstable.potential.dropna().index) == {"amount", "city"}

    log = MODELS["planted"].dropna(subset="label")
    there = log.value_city == "O'Fallon"
    harm = log.weight * (log.shap_city * (1 - 2 * log.label)).clip(lower=0)
    city = unstable.loc["city"]
    assert (city.worst_value, city.worst_value_is_significant) == ("O'Fallon", True)
    assert city.worst_value_share_of_harm == pytest.approx(harm[there].sum() / harm.sum())
    assert city.worst_value_share_of_predictions == pytest.approx(log.weight[there].sum() / log.weight.sum())


@pytest.mark.parametrize("fault", INCIDENTS)
def test_an_incident_says_what_happened_to_the_input(built, fault):
    _, feature, words = INCIDENTS[fault]
    incident = built.table("feature_incidents").query("model_name == @fault and incident_rank == 1")
    assert list(incident.feature) == [feature] and incident.has_input_changed.all()
    assert incident.message.str.count(words).item() == 1, incident.message.item()


def test_an_old_incident_stays_open_behind_an_input_that_has_just_broken(built):
    second = built.table("feature_incidents").query("model_name == 'beside' and incident_rank == 2")
    assert (second.feature.item(), second.is_confirmed.item(), second.periods.item()) == ("amount", True, 6)


def test_a_broken_input_that_keeps_part_of_its_worth_stays_open(built):
    log = MODELS["half missing"].fillna({"shap_amount": 0})
    gains = np.array([gain_of(day, "amount").mean() for _, day in log.groupby("predicted_at")])
    before, since = gains[:5].mean(), gains[5:].mean()
    assert since > before / 3

    incident = built.table("feature_incidents").query("model_name == 'half missing' and feature == 'amount'")
    assert (incident.status.item(), incident.is_confirmed.item(), incident.periods.item()) == (
        "open",
        True,
        6,
    )
    assert incident.damage.item() == pytest.approx(before - since)


@pytest.mark.parametrize(
    ("model", "feature"),
    [
        *(("sound", name) for name in ["year", "amount", "refund", "income"]),
        ("sentinel among zeros", "refund"),
    ],
)
def test_the_statistics_of_an_input_are_those_of_its_rows(built, model, feature):
    rows = f"int_feature_audit__alert_statistics where model_name = '{model}' and feature = '{feature}'"
    found = built.query(f"""
        pivot (from {rows})
        on statistic using any_value(value) group by period_start order by period_start
    """)
    log = MODELS[model]
    for row, (start, day) in zip(found.itertuples(), log.groupby("predicted_at"), strict=True):
        values = day[f"value_{feature}"]
        earlier = log.loc[log.predicted_at < start - pd.Timedelta(days=1), values.name]
        # Some take a cell's numbers for their mean.
        errors = {"missing_share": 1e-9, "new_value_share": 1e-9, "value_mean": 0.03 * values.std()}
        errors["label_correlation"] = 0.04
        errors["value_size"] = 0.03 + 0.06 * np.log(values[values > 0]).std()
        for name, expected in alert_reference.input_statistics(values, day.label, earlier).items():
            assert getattr(row, name) == pytest.approx(expected, abs=errors.get(name, 0.03)), name


def test_values_that_were_not_yet_logged_are_not_missing(built):
    assert not set(built.table("feature_incidents").model_name) & {"logged later", "sound"}
    assert scored(built, "logged later", "year").predictions.sum() == 1000


def test_no_table_holds_a_rare_category_or_a_value_beside_an_id(built):
    tables = built.query("select table_name from information_schema.tables where table_type = 'BASE TABLE'")
    for name in tables.table_name:
        leaks = f"select count(*) as n from {name} as t where regexp_matches(t::varchar, 'secret|hamlet')"
        assert built.query(leaks).n.item() == 0, name
    stored = built.query("from int_feature_audit__value_statistics")
    assert "prediction_id" not in stored
    assert (
        stored.groupby(["model_name", "category"])
        .row_count.sum()
        .drop(["(missing)", "(other)"], level=1)
        .min()
        >= 10
    )
    assert len(stored.query("model_name == 'sound' and feature == 'note'")) <= 8 * 4


def test_every_stored_span_of_numbers_is_shared_by_ten_predictions(built):
    """A stored sum of one prediction's help can be matched to its id, which must not give its number away."""
    cells = built.query("""
        select model_name, feature, low, high, mean, sum(row_count) as row_count
        from int_feature_audit__value_statistics where low is not null group by all
    """)
    assert cells.row_count.min() >= 10
    for cell in cells.query("model_name == 'planted'").itertuples():
        assert MODELS["planted"][f"value_{cell.feature}"].between(cell.low, cell.high).sum() >= 10


def test_a_day_with_a_handful_of_numbers_leaves_the_other_days_their_ranges(built):
    found = scored(built, "one thin day", "amount").set_index("value_label")
    assert (found.value_kind == "range").sum() >= 8
    assert found.predictions[["(other)", "(missing)"]].tolist() == [15, 9985]
    assert scored(built, "one thin day", "age").value_label[0] == "-999"


def test_numbers_that_crowd_in_two_places_get_ranges_in_both(built):
    shares = scored(built, "two cities", "latitude").predictions / 6000
    assert len(shares) >= 8 and shares.max() < 0.26


def test_an_incremental_build_equals_a_fresh_one_and_frozen_values_outlive_their_logs(warehouse, tmp_path):
    def deliver(day, rows, seed):
        log = simulated(seed, rows, predicted_at=START + pd.Timedelta(days=day))
        log.to_parquet(tmp_path / "log" / f"{day}.parquet", index=False)

    (tmp_path / "log").mkdir()
    settings = {"path": tmp_path / "log", **WIDE}
    selected = ["--select", "+feature_value_scores"]
    for day, rows in enumerate([14000, 300, 200, 200]):
        deliver(day, rows, day)
    warehouse.run(*selected, **settings)
    deliver(1, 250, 7)
    deliver(4, 300, 8)
    (tmp_path / "log/2.parquet").unlink()
    fresh = Warehouse(tmp_path / "fresh").run(**settings).marts()
    fresh["input_audit"] = fresh["input_audit"].assign(days_expired=1, rows_expired=200)
    assert_same_marts(warehouse.run(**settings).marts(), fresh)

    warehouse.run(*selected, **settings, freeze_after_days=30)
    ages = fresh["feature_value_scores"].query("feature == 'age'")
    assert ages.predictions.sum() == 14000 + 250 + 200 + 300 and 10 <= len(ages) <= 13
    for day in (0, 1):
        (tmp_path / f"log/{day}.parquet").unlink()
    warehouse.run(*selected, "--full-refresh", **settings, freeze_after_days=30)
    assert_same_table(warehouse.table("feature_value_scores"), fresh["feature_value_scores"])

    assert warehouse.dbt("run-operation", "forget_history", "--args", "{last_day: '2026-03-02'}").success
    left = warehouse.query(
        "select sum(row_count) as n from int_feature_audit__value_statistics where feature = 'age'"
    )
    assert left.n.item() == 500


def test_a_real_models_values_reach_the_report(tmp_path):
    log = simulated(3, 9000)
    data = log.filter(regex="value_(year|amount|city)").rename(columns=lambda name: name[6:])
    data["city"] = data.city.where(data.city.isin(value_logs.CITIES)).astype("category")
    mislabelled = log.label.mask((data.city == "O'Fallon") & (log.index % 3 == 0), 1)
    model = lightgbm.LGBMClassifier(n_estimators=30, num_leaves=7, verbose=-1, n_jobs=1)
    model.fit(data[:4000], mislabelled[:4000])
    to_log(model, data[4000:], labels=log.label[4000:], values=True, path=tmp_path / "log.parquet")

    result = audit(pd.read_parquet(tmp_path / "log.parquet"))
    cities = result["feature_value_scores"].query("feature == 'city'").set_index("value_label")
    assert (
        cities.predictions.to_dict()
        == data.city[4000:].astype(object).fillna("(missing)").value_counts().to_dict()
    )
    assert "city harms where its value is O'Fallon (" in " ".join(result.report.split())
