"""Labels, times, groups and repeated deliveries mean what the docs say."""

import numpy as np
import pandas as pd
import pytest
from support import logs, reference
from support.compare import assert_same_table


def write_rows(path, **columns):
    pd.DataFrame({"contribution_map": '{"a": 0.5}', **columns}).to_csv(path, index=False)
    return path


def test_late_labels_are_joined_and_the_latest_wins(warehouse, tmp_path):
    log = logs.simulated(1).assign(prediction_id=np.arange(400))
    log.loc[350:, "label"] = np.nan
    right = log[["prediction_id", "label"]].dropna().astype(float).assign(seen="2026-03-02T01:00:00+00:00")
    # Later on the clock, earlier in UTC.
    wrong = right.iloc[:100].assign(label=1 - right.label, seen="2026-03-02T02:00:00+02:00")
    pd.concat([right, wrong, right.iloc[:5]]).to_csv(tmp_path / "labels.csv", index=False)
    # The log's time has the same name as the labels' own.
    path = logs.write_maps(log.drop(columns="label").assign(seen="2026-02-01"), tmp_path / "log.parquet")

    columns = {"labeled_at": "seen", "predicted_at": "seen"}
    warehouse.score(path=path, labels_path=tmp_path / "labels.csv", columns=columns)
    assert_same_table(warehouse.table("feature_scores"), reference.scores(log))
    assert warehouse.table("input_audit")[["rows_labelled", "rows_pending"]].values.tolist() == [[350, 50]]


@pytest.mark.parametrize(
    ("positive_label", "positives", "negatives"),
    [
        (None, ["1", "TRUE", "1.0", " true"], ["0", "False", "0,0"]),
        ("it's {{ fraud }}", ["It's {{ fraud }}"], ["none", "None"]),
        (True, ["yes", "Yes"], ["no"]),
        (1, ["1"], ["-1", "-1.0"]),
        (0, ["0", "false"], ["1"]),
    ],
)
def test_label_spellings(positive_label, positives, negatives, warehouse, tmp_path):
    path = write_rows(
        tmp_path / "log.csv", label=[*positives, *negatives, "", "NaN", "NA", "pending"], probability=0.9
    )
    scores = warehouse.score(path=path, positive_label=positive_label).table("feature_scores")
    assert scores[["tp_hits", "fp_hits"]].values.tolist() == [[len(positives), len(negatives)]]


def test_times_in_any_spelling_land_in_their_utc_hour(warehouse, tmp_path):
    spellings = {
        "2026-03-01 23:30:00": "2026-03-01 23:00",
        "2026-03-01T23:30:00.123456789Z": "2026-03-01 23:00",
        "2026-03-02T01:30:00+02:00": "2026-03-01 23:00",
        "2026-03-01 18:00:00 -0530": "2026-03-01 23:00",
        "2026-03-02 08:30:00.000 Asia/Tokyo": "2026-03-01 23:00",
        "2026-03-01 23:30:00.000 UTC": "2026-03-01 23:00",
        "2026-03-01 11:30 PM": "2026-03-01 23:00",
        "01.03.2026 23:30": "2026-03-01 23:00",
        "1772407800": "2026-03-01 23:00",
        "1772407800000": "2026-03-01 23:00",
        "2026/3/1": "2026-03-01",
        "20260301": "2026-03-01",
        "Mar 1, 2026": "2026-03-01",
        "1 March 2026": "2026-03-01",
        "03/01/2026": "2026-03-01",
    }
    path = write_rows(
        tmp_path / "log.csv", type="TP", predicted_at=list(spellings), model_name=list(spellings)
    )
    warehouse.run("--select", "+feature_score_history", path=path, period="hour", timestamp_format="%m/%d/%Y")
    found = warehouse.table("feature_score_history").set_index("model_name").period_start
    assert found.to_dict() == {text: pd.Timestamp(hour) for text, hour in spellings.items()}


def test_zoned_times_and_weeks(warehouse, tmp_path):
    # Monday 2 March begins in Tokyo nine hours before it does in UTC.
    times = pd.to_datetime(["2026-03-02 08:59", "2026-03-02 09:00", "2026-03-09 08:00"]).tz_localize(
        "Asia/Tokyo"
    )
    path = logs.write_maps(logs.simulated(1, 3, predicted_at=times), tmp_path / "log.parquet")
    weeks = warehouse.run(path=path, period="week").table("model_performance")
    assert dict(zip(weeks.period_start.astype(str), weeks.predictions, strict=True)) == {
        "2026-02-23": 1,
        "2026-03-02": 2,
    }


def test_groups_are_summed_before_anything_else(warehouse, tmp_path):
    members = {"city": ["city_a", "city_%"], "size": ["city_size_1", "city_size_2"], "it's": ["x", "y"]}
    log = logs.top_k(
        logs.simulated(2, features=[*(m for names in members.values() for m in names), "cityXa"]), 4
    )
    grouped = logs.scalars(log).assign(shap_cityXa=log.shap_cityXa)
    for parent, names in members.items():
        grouped[f"shap_{parent}"] = logs.contributions(log)[names].sum(axis=1, min_count=1)
    log.loc[log.shap_y.isna().idxmax(), "shap_y"] = np.inf

    groups = {"city": "city_*", "size": "city_size_*", "it's": ["x", "y"], "unused": "z*"}
    warehouse.score(path=logs.write_maps(log, tmp_path / "log.parquet"), groups=groups)
    assert_same_table(warehouse.table("feature_scores"), reference.scores(grouped))
    assert warehouse.table("input_audit").values_not_finite.item() == 1


def test_repeated_deliveries_count_once(warehouse, tmp_path):
    day = pd.Timestamp("2026-01-01")
    first = logs.simulated(1, predicted_at=day, loaded_at=day)
    corrected = logs.simulated(2, 50, predicted_at=day, loaded_at=day + pd.Timedelta("1h"))
    corrected["prediction_id"] = first.prediction_id[:50]
    others = [first.assign(predicted_at=day + pd.Timedelta("1D")), first.assign(model_version="v2")]
    without_ids = first.iloc[[0, 0]].assign(prediction_id=None)
    for name, rows in enumerate([first, first.iloc[40:100, ::-1], corrected, *others, without_ids]):
        logs.write_maps(rows, tmp_path / "log" / f"{name}.parquet")

    counted = pd.concat([first.iloc[50:], corrected, *others, without_ids], ignore_index=True)
    warehouse.score(path=tmp_path / "log")
    assert_same_table(
        warehouse.table("feature_scores"), reference.scores(counted.fillna({"model_version": "default"}))
    )
    assert warehouse.table("input_audit")[["rows_read", "rows_duplicated"]].values.tolist() == [
        [912, 110],
        [400, 0],
    ]


def test_tolerated_rows_are_left_out_whole_and_listed(warehouse, tmp_path):
    log = logs.simulated(3, 200)
    table = logs.with_text_maps(log)
    table.loc[0, "contribution_map"] = '{"a": 9, "b": "oops"}'
    table.loc[1, "label"] = 7
    table.loc[2, "contribution_map"] = table.contribution_map[2].replace("}", ', "e": NaN, "bias": 1}')
    table.to_csv(tmp_path / "log.csv", index=False)

    assert "2 of 200 rows" in warehouse.refusal(path=tmp_path / "log.csv", max_bad_row_share=0.005)
    warehouse.score(path=tmp_path / "log.csv", max_bad_row_share=0.01)
    scores = warehouse.table("feature_scores").query("feature != 'e'")
    assert_same_table(scores, reference.scores(log.iloc[2:]).drop(columns="verdict"))
    audit = warehouse.table("input_audit").iloc[0]
    assert audit[["rows_read", "rows_rejected", "values_used", "values_not_finite"]].tolist() == [
        200,
        2,
        792,
        1,
    ]
    assert "prediction_id 3-0" in audit.rejected_examples
    assert "prediction_id 3-1" in audit.rejected_examples


def test_ids_that_restart_each_day_need_dated_labels(warehouse, tmp_path):
    days = [logs.simulated(day, predicted_at=pd.Timestamp(2026, 1, day, 9)) for day in (1, 2)]
    log = pd.concat(days).assign(prediction_id=np.tile(np.arange(400), 2))
    labels = log[["prediction_id", "label"]].assign(labeled_at=log.predicted_at + pd.Timedelta(days=3))
    files = {"labels_path": tmp_path / "labels.csv"}
    files["path"] = logs.write_maps(log.drop(columns="label"), tmp_path / "log.parquet")

    labels.to_csv(files["labels_path"], index=False)
    assert "prediction_id 0 stands for predictions in more than one period" in warehouse.refusal(**files)
    labels.assign(predicted_at=log.predicted_at.dt.date).to_csv(files["labels_path"], index=False)
    assert_same_table(warehouse.score(**files).table("feature_scores"), reference.scores(log))

    # On one day, the time cannot tell two datasets apart.
    one_day = {"predicted_at": log.predicted_at.min()}
    logs.write_maps(
        log.assign(dataset=log.predicted_at.dt.day, **one_day).drop(columns="label"), files["path"]
    )
    labels.assign(**one_day).to_csv(files["labels_path"], index=False)
    assert "more than one dataset" in warehouse.refusal(**files)
