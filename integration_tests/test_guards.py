"""What `dbt run` refuses, what it says, and what it must let through."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import logs
from support.compare import assert_same_marts
from support.warehouse import errors_of


def evidence_variants(log):
    """The same predictions with less and less to check them against."""
    typed = logs.with_type(log)
    return {"probability": log, "base value": typed, "outcome only": typed.drop(columns="base_value")}


def write_models(variants, path):
    return logs.write_maps(pd.concat([rows.assign(model_name=name) for name, rows in variants.items()]), path)


@pytest.mark.parametrize(
    ("actual", "declared", "evidence"),
    [
        ("negative_class", "positive_class", "probability"),
        ("true_label", "predicted_class", "probability"),
        ("predicted_class", "positive_class", "base value"),
        ("positive_class", "true_label", "outcome only"),
        ("positive_class", "predicted_class", "outcome only"),
        ("true_label", "positive_class", "outcome only"),
    ],
)
def test_a_wrong_sign_is_refused_and_the_right_one_named(actual, declared, evidence, warehouse, tmp_path):
    log = evidence_variants(logs.signed(logs.simulated(1, 600), actual))[evidence]
    message = warehouse.refusal(path=logs.write_maps(log, tmp_path / "log.parquet"), sign=declared)
    assert f"They fit feature_audit_sign: {actual}." in message


@pytest.mark.parametrize("sign", ["positive_class", "predicted_class"])
def test_the_guards_let_correct_logs_through(sign, warehouse, tmp_path):
    many = [f"f{index}" for index in range(30)]
    poor = logs.simulated(2, 3000)
    poor["label"] = np.random.default_rng(2).permutation(poor.label)
    weak = logs.simulated(3, 3000, base=0.0)
    weak = weak.assign(**weak.filter(regex="^shap_") / 20)
    weak["probability"] = 1 / (1 + np.exp(-logs.contributions(weak).sum(axis=1)))
    kinds = {
        "poor": poor,
        "weak": weak,
        "always wrong": logs.simulated(4, 3000).pipe(lambda log: log.assign(label=1 - log.label)),
        "rare": logs.simulated(5, 5000, base=-5),
        "top 1": logs.top_k(logs.simulated(6, 3000, many), 1),
        "top 3 of rare": logs.top_k(logs.simulated(7, 5000, many, base=-3), 3),
        "minor features only": logs.simulated(8, 3000, many).filter(regex="^(?!shap_f.$)"),
        "real": logs.lightgbm_log().dropna(subset="label").query("model_version == 'v9'"),
        **{f"handful {seed}": logs.top_k(logs.simulated(seed, 6 + seed), 1) for seed in range(40)},
    }
    variants = {
        f"{kind}, {evidence}": rows
        for kind, log in kinds.items()
        for evidence, rows in evidence_variants(logs.signed(log, sign)).items()
    }
    warehouse.score(path=write_models(variants, tmp_path / "log.parquet"), sign=sign)
    assert warehouse.table("input_audit").model_name.nunique() == len(variants)


@pytest.mark.parametrize(
    ("actual", "evidence"),
    [
        ("probability", "probability"),
        ("probability", "base value"),
        ("log_odds", "probability"),
        ("log_odds", "outcome only"),
    ],
)
def test_wrong_units_are_refused(actual, evidence, warehouse, tmp_path):
    log = logs.simulated(1)
    log = evidence_variants(logs.in_probability_units(log) if actual == "probability" else log)[evidence]
    declared = "log_odds" if actual == "probability" else "probability"
    message = warehouse.refusal(path=logs.write_maps(log, tmp_path / "log.parquet"), units=declared)
    assert f"They fit feature_audit_units: {actual}." in message


def test_one_bad_day_is_refused_and_the_marts_stay(warehouse, tmp_path):
    def day(number):
        return logs.simulated(number, predicted_at=pd.Timestamp(2026, 1, number))

    logs.write_maps(pd.concat([day(number) for number in range(1, 6)]), tmp_path / "log/good.parquet")
    before = warehouse.run(path=tmp_path / "log").marts()
    logs.write_maps(logs.signed(day(6), "negative_class"), tmp_path / "log/bad.parquet")

    assert "2026-01-06" in warehouse.refusal(path=tmp_path / "log")
    assert_same_marts(warehouse.marts(), before, tolerance=0)
    warehouse.run("--select", "int_feature_audit__accepted_predictions+", path=tmp_path / "log")
    assert_same_marts(warehouse.marts(), before)


BAD_ROWS = [
    ({"contribution_map": '{"a": 1, "speed": "fast"}'}, ['"speed"', '"fast"']),
    ({"contribution_map": '{"a": [0.1, 0.2, 0.3]}'}, ["multiclass"]),
    ({"contribution_map": '{"a": true}'}, ['"true"']),
    ({"contribution_map": "{a=oops, b=0.2}"}, ["a=oops"]),
    ({"contribution_map": "{a=0.1,b=0.2}"}, ["ambiguous"]),
    ({"contribution_map": "{a=0.1, b=0.2"}, ["cut short"]),
    ({"contribution_map": "{a -> 0.1, ... 3 more entries}"}, ["cut short"]),
    ({"contribution_map": "{'a': 0.1, 'b"}, ["cut short"]),
    ({"contribution_map": "{speed=0.1, b=1, speed=0.2}"}, ['"speed" appears twice']),
    ({"contribution_map": "[0.1, 0.2]"}, ["feature_audit_feature_names"]),
    ({"contribution_map": ""}, ["no contributions"]),
    ({"contribution_map": json.dumps(dict.fromkeys(range(20_001), 0))}, ["limit of 20000"]),
    ({"label": "3.7"}, ['"3.7"', "regression"]),
    ({"prediction": "0.73"}, ['"0.73"', "probability"]),
    ({"probability": "73"}, ["73", "from 0 to 1"]),
    ({"probability": "high"}, ["column probability", '"high"']),
    ({"probability": ""}, ["no prediction or probability"]),
    ({"type": "FP"}, ["contradicts"]),
    ({"weight": "-1"}, ["{weight: null}"]),
    ({"weight": "1,234"}, ["ambiguous"]),
    ({"predicted_at": "01/02/2026"}, ["column predicted_at", "feature_audit_timestamp_format"]),
    ({"predicted_at": "01/02/26"}, ["01/02/26"]),
    ({"predicted_at": "2026-01-02 10:00 XYZ"}, ["XYZ"]),
    ({"predicted_at": "46000"}, ["46000"]),
]


def test_each_kind_of_bad_row_names_its_file_id_and_cause(warehouse, tmp_path):
    good = {"label": "1", "probability": "0.9", "contribution_map": '{"a": 0.5}'}
    rows = [
        {**good, **change, "model_name": f"{n:02}", "prediction_id": f"id{n}"}
        for n, (change, _) in enumerate(BAD_ROWS)
    ]
    pd.DataFrame(rows + [good] * 2 * len(rows)).to_csv(tmp_path / "log.csv", index=False)

    audit = warehouse.score(path=tmp_path / "log.csv", max_bad_row_share=0.5).table("input_audit")
    for number, (_, mentions) in enumerate(BAD_ROWS):
        for mention in ["log.csv", f"prediction_id id{number}:", *mentions]:
            assert mention in str(audit.rejected_examples[number])


@pytest.mark.parametrize(
    ("text", "settings", "mention"),
    [
        ("label,prediction,shap_a\ncat,cat,1\ndog,dog,1\nfox,cat,1\n", {"positive_label": "cat"}, "binary"),
        ("label,prediction,shap_a\nfraud,ok,1\n", {"positive_label": "frad"}, "feature_audit_positive_label"),
        ("label,shap_a\n1,1\n", {}, "prediction or probability"),
        ("type,shap_a\nTP,1\n", {"columns": {"segment": "region"}}, "no column region"),
        ("type,a\nTP,1\n", {}, "feature_audit_features"),
        ("type,shap_a\nTP,1e200\n", {}, "over the limit"),
        ("type,type,shap_a\nTP,FP,1\n", {}, "more than one column named type"),
        ("", {}, "no predictions"),
    ],
)
def test_bad_structure(text, settings, mention, warehouse, tmp_path):
    (tmp_path / "log.csv").write_text(text)
    message = warehouse.refusal(path=tmp_path / "log.csv", features="shap_*", **settings)
    assert mention in message
    assert "log.csv" in message


def test_an_array_of_another_length(warehouse, tmp_path):
    pq.write_table(
        pa.table({"type": ["TP"], "contribution_map": [[0.1, 0.2, 0.3, 0.4]]}), tmp_path / "log.parquet"
    )
    assert "has 4 values" in warehouse.refusal(path=tmp_path / "log.parquet", feature_names=["a", "b"])


def test_labels_that_disagree_at_the_same_time(warehouse, tmp_path):
    (tmp_path / "labels.csv").write_text("prediction_id,label\n1-0,1\n1-0,0\n")
    path = logs.write_maps(logs.simulated(1, 5), tmp_path / "log.parquet")
    assert "prediction_id 1-0" in warehouse.refusal(path=path, labels_path=tmp_path / "labels.csv")


@pytest.mark.parametrize(
    ("settings", "mention"),
    [
        ({"min_contributon": 0.2}, "feature_audit_min_contributon is not a setting"),
        ({"sign": "positive"}, "feature_audit_sign is positive"),
        ({"threshold": 50}, "feature_audit_threshold"),
        ({"weights": {"FP": -1}}, "feature_audit_weights"),
        ({"weights": {"XP": 1}}, "feature_audit_weights"),
        ({"weights": {"FP": "1; drop table x"}}, "feature_audit_weights"),
        ({"weights": dict.fromkeys(["TP", "FP", "TN", "FN"], 0)}, "not all 0"),
        ({"columns": {"lable": "y"}}, "The roles are"),
        ({"feature_names": ["a", "a"]}, "holds a twice"),
        ({"groups": {"x": ["a"], "y": ["a"]}}, "holds a twice"),
        ({"fail_on": ["alerts"]}, "feature_audit_fail_on"),
        ({"accepted": [{"feature": "a", "until": "soon"}]}, "feature_audit_accepted"),
        ({"relation": "logs"}, "both set"),
        ({}, "missing.csv"),
    ],
)
def test_bad_settings(settings, mention, warehouse, tmp_path):
    assert mention in warehouse.refusal(path=tmp_path / "missing.csv", **settings)


@pytest.mark.parametrize(
    ("actual", "declared"), [("predicted_class", "positive_class"), ("positive_class", "predicted_class")]
)
def test_a_wrong_sign_in_two_columns_with_rare_positives(actual, declared, warehouse, tmp_path):
    log = logs.with_type(logs.signed(logs.simulated(1, 5000, base=-2.5), actual)).filter(
        regex="^(type|shap_)"
    )
    message = warehouse.refusal(path=logs.write_maps(log, tmp_path / "log.parquet"), sign=declared)
    assert f"They fit feature_audit_sign: {actual}." in message


def test_confidence_in_place_of_probability_is_not_blamed_on_the_sign(warehouse, tmp_path):
    log = logs.simulated(1)
    log = log.assign(
        prediction=log.probability >= 0.5, probability=np.maximum(log.probability, 1 - log.probability)
    )
    message = warehouse.refusal(path=logs.write_maps(log, tmp_path / "log.parquet"))
    assert "probability of the positive class" in message
    assert "They fit" not in message


@pytest.mark.parametrize(
    ("text", "mention"),
    [
        ("type,shap_a,shap_b\n" + "TP,1,2\n" * 50 + "FP,0.5\n", "fewer cells than the header: FP,0.5"),
        ("kind,a,b\nTP,1,2\n", "none has an id, an outcome or a prediction"),
    ],
)
def test_a_file_that_cannot_be_read_is_not_lost_among_good_ones(text, mention, warehouse, tmp_path):
    (tmp_path / "good.csv").write_text("type,shap_a,shap_b\nTP,1,2\n")
    (tmp_path / "other.csv").write_text(text)
    message = warehouse.refusal(path=tmp_path / "*.csv", features="shap_*")
    assert "other.csv" in message
    assert mention in message


def test_a_sign_that_fits_no_better_than_another_must_be_set(warehouse, tmp_path):
    # Both classes' totals are positive on average, and they overlap whichever way they point.
    totals = np.random.default_rng(0).normal([1.0, 0.3] * 250, 0.6)
    log = pd.DataFrame({"type": ["TP", "TN"] * 250, "shap_a": totals})
    path = logs.write_maps(log, tmp_path / "log.parquet")
    assert "predicted_class at least as well" in warehouse.refusal(path=path)
    warehouse.score(path=path, sign="positive_class")


def test_columns_that_are_no_contributions_are_named(warehouse, tmp_path):
    log = logs.simulated(1, 40)
    log = log[["label", "probability"]].join(logs.contributions(log))
    noise = np.random.default_rng(0).normal(size=(3, len(log)))
    strays = {
        "sound": log,
        "calibrated": log.assign(probability=1 / (1 + (1 / log.probability - 1) ** 0.2)),
        "some features": log.drop(columns=log.columns[2]),
        "small": log.assign(latency=0.1 + 0.8 * (noise[0] > 0)),
        "raw": log.assign(height=170 + 9 * noise[1], balance=200 * noise[2]),
    }
    for name, rows in strays.items():
        rows.assign(model_name=name).to_csv(tmp_path / f"{name}.csv", index=False)
    log.assign(offset=0.25, model_name="constant").to_csv(tmp_path / "constant.csv", index=False)

    warehouse.refusal(path=tmp_path / "*.csv", features="*")
    messages = warehouse.query("from int_feature_audit__problems").message
    named = messages.str.extract(r"takes column (\w+)")[0]
    assert sorted(named) == ["balance", "latency", "offset"]


@pytest.mark.parametrize("stray", ["latency", None])
def test_a_small_stray_column_is_named_without_a_probability(stray, warehouse, tmp_path):
    log = logs.simulated(1)
    log = logs.contributions(log).round(2).assign(label=log.label, prediction=1 * (log.probability >= 0.4))
    noise = np.random.default_rng(0).random(len(log))
    if stray:
        log[stray] = 0.8 * noise
    else:
        log.loc[noise < 0.1, "prediction"] ^= 1
    log.to_csv(tmp_path / "log.csv", index=False)

    select = ["--select", "+stg_feature_audit__log_rows"]
    errors = errors_of(warehouse.dbt("run", *select, path=tmp_path / "log.csv", features="*"))
    assert f"takes column {stray}," in errors if stray else not errors


@pytest.mark.parametrize("are_strays", [True, False])
def test_columns_that_are_never_negative_must_add_up(are_strays, warehouse, tmp_path):
    log = logs.simulated(1, 60)
    log = log[["label", "probability"]].join(logs.contributions(log))
    first, second = log.columns[2:4]
    if are_strays:
        log[["latency", "load"]] = np.random.default_rng(0).random((len(log), 2))
    else:
        log[[first, second]] -= log[[first, second]].min()
    log.to_csv(tmp_path / "log.csv", index=False)

    select = ["--select", "+stg_feature_audit__log_rows"]
    errors = errors_of(warehouse.dbt("run", *select, path=tmp_path / "log.csv", features="*"))
    assert "takes column latency and load," in errors if are_strays else not errors


def test_a_feature_in_a_map_that_is_named_like_a_role(warehouse, tmp_path):
    raw = {"weight": 70, "segment": "retail", "model_name": "Golf"}
    log = logs.simulated(1, 20, ["age", *raw]).assign(**raw)
    path = logs.write_maps(log, tmp_path / "log.parquet")
    message = warehouse.refusal(path=path)
    assert all(f"{{{role}: null}}" in message for role in raw)
    warehouse.score(path=path, columns={"weight": None, "segment": "segment", "model_name": None})
