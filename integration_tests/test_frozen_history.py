"""With feature_audit_freeze_after_days, stored statistics are the only copy of old periods."""

import os
import shutil

import pandas as pd
import pytest
from support import logs, reference
from support.compare import assert_same_marts, assert_same_table

TODAY = pd.Timestamp.now("UTC").tz_localize(None).normalize()
# Three days of one month long past, and today.
DAYS = [*pd.date_range("2026-03-01", periods=3), TODAY]
LOGS = [logs.simulated(seed, 80, predicted_at=day) for seed, day in enumerate(DAYS)]


@pytest.fixture
def settings(tmp_path):
    for number, log in enumerate(LOGS):
        logs.write_maps(log, tmp_path / "log" / f"{number}.parquet")
    return {"path": tmp_path / "log", "freeze_after_days": 30, "period": "month"}


def audit_of(warehouse, *columns):
    rows = warehouse.table("input_audit").set_index("model_name")[list(columns)]
    return {model: row.tolist() for model, row in rows.iterrows()}


def test_history_outlives_its_logs(settings, warehouse):
    before = warehouse.run(**settings).marts()
    (settings["path"] / "0.parquet").unlink()
    logs.write_maps(LOGS[1].iloc[:10], settings["path"] / "1.parquet")
    warehouse.run("--empty", **settings)
    before["input_audit"] = before["input_audit"].assign(days_changed_after_freezing=1, rows_late=10)
    assert_same_marts(warehouse.run("--full-refresh", **settings).marts(), before)

    assert "feature_audit_min_contribution = 0.1" in warehouse.refusal(**settings, min_contribution=0.3)
    assert 'feature_audit_period = "month"' in warehouse.refusal(**{**settings, "period": "hour"})

    # Frozen stays frozen even if the setting is forgotten and every log is gone. Today was not frozen.
    shutil.rmtree(settings["path"])
    warehouse.score(path=settings["path"], period="month")
    assert_same_table(warehouse.table("feature_scores"), reference.scores(pd.concat(LOGS[:3])))

    assert warehouse.dbt("run-operation", "forget_history").success
    assert "no predictions" in warehouse.refusal(**settings)


def test_changed_settings_recompute_frozen_days_whose_logs_are_whole(settings, warehouse):
    spread = LOGS[0].assign(predicted_at=DAYS[0] + pd.to_timedelta(LOGS[0].index % 5, unit="h"))
    logs.write_maps(spread, settings["path"] / "0.parquet")
    warehouse.score(**settings).score(**settings | {"period": "hour"}, min_contribution=0.3)
    assert_same_table(warehouse.table("feature_scores"), reference.scores(pd.concat(LOGS), cutoff=0.3))


def test_a_column_that_is_named_later_moves_frozen_days_and_repeats_hide_no_loss(warehouse, tmp_path):
    settings = {"path": tmp_path / "log", "freeze_after_days": 30}
    halves = [LOGS[0].iloc[:40].assign(release="v7"), LOGS[0].iloc[40:].assign(release="v7")]
    files = [logs.write_maps(half, tmp_path / f"log/{number}.parquet") for number, half in enumerate(halves)]
    warehouse.score(**settings)
    settings["columns"] = {"model_version": "release"}
    audit = warehouse.score(**settings).table("input_audit")
    assert audit[["model_version", "rows_read", "rows_expired"]].values.tolist() == [["v7", 80, 0]]

    logs.write_maps(halves[1], files[0])
    assert "has lost predictions" in warehouse.refusal(**settings, min_contribution=0.3)


def test_logs_that_expire_before_the_first_run_that_freezes(settings, warehouse):
    warehouse.score(path=settings["path"], period="month")
    (settings["path"] / "0.parquet").unlink()
    late = logs.simulated(9, 20, predicted_at=DAYS[2])
    logs.write_maps(late, settings["path"] / "late.parquet")
    assert_same_table(
        warehouse.score(**settings).table("feature_scores"), reference.scores(pd.concat([*LOGS, late]))
    )


def test_a_refused_run_freezes_nothing(settings, warehouse):
    logs.write_maps(LOGS[0].assign(label=5), settings["path"] / "0.parquet")
    assert '"5"' in warehouse.refusal(**settings)
    logs.write_maps(LOGS[0], settings["path"] / "0.parquet")
    assert_same_table(warehouse.score(**settings).table("feature_scores"), reference.scores(pd.concat(LOGS)))


def test_history_of_a_later_format_is_refused_and_kept(settings, warehouse):
    warehouse.score(**settings).query("update int_feature_audit__accepted_batches set format_version = 3")
    assert "format 3" in warehouse.refusal(**settings)
    assert len(warehouse.query("select distinct batch_id from int_feature_audit__statistics")) == len(DAYS)


def test_each_model_of_a_day_is_judged_by_itself_and_every_change_is_told(warehouse, tmp_path):
    def deliver(model, log, name="first"):
        return logs.write_maps(log.assign(model_name=model), tmp_path / f"log/{model} {name}.parquet")

    def on_the_last_open_day(log):
        return log.assign(predicted_at=TODAY - pd.Timedelta(days=30) + pd.to_timedelta(log.index, unit="min"))

    late, settings = (
        logs.simulated(9, 20, predicted_at=DAYS[0]),
        {"path": tmp_path / "log", "freeze_after_days": 30},
    )
    files = {
        model: deliver(model, LOGS[0])
        for model in ["expired", "twice", "late", "expired, then late", "relabelled", "untouched"]
    }
    files["open"] = deliver("open", LOGS[3])
    deliver("corrected", on_the_last_open_day(LOGS[1]))
    files["expiring"] = deliver("expiring", on_the_last_open_day(LOGS[1]).iloc[:30])
    deliver("expiring", on_the_last_open_day(LOGS[1]).iloc[30:], "second")
    before = warehouse.score(**settings).table("feature_scores")

    for model in ["expired", "expired, then late", "open", "expiring"]:
        files[model].unlink()
    deliver("twice", LOGS[0], "again")
    deliver("late", late, "late")
    deliver("expired, then late", late, "late")
    deliver("relabelled", LOGS[0].assign(label=1 - LOGS[0].label))
    deliver("corrected", on_the_last_open_day(LOGS[1]).iloc[30:])
    deliver("new", LOGS[0])
    os.utime(files["untouched"])
    said = warehouse.said("--select", "+feature_scores", "+input_audit", **settings)

    columns = ["rows_read", "days_frozen", "days_changed_after_freezing", "rows_late", "rows_expired"]
    assert audit_of(warehouse, *columns) == {
        "expired": [80, 1, 0, 0, 0],
        "twice": [80, 1, 1, 80, 0],
        "late": [80, 1, 1, 20, 0],
        "expired, then late": [80, 1, 1, 20, 0],
        "relabelled": [80, 1, 1, 0, 0],
        "untouched": [80, 1, 0, 0, 0],
        "new": [80, 1, 0, 0, 0],
        "open": [0, 0, 0, 0, 80],
        "corrected": [50, 0, 0, 0, 0],
        "expiring": [80, 0, 0, 0, 0],
    }
    assert "At least 120 rows or labels came late" in said
    assert "80 rows of 1 days" in said
    kept = "model_name not in ['new', 'open', 'corrected']"
    assert_same_table(warehouse.table("feature_scores").query(kept), before.query(kept))


def test_an_expired_day_is_shown_until_it_returns(settings, warehouse):
    warehouse.score(path=settings["path"])
    (settings["path"] / "0.parquet").unlink()
    warehouse.score(path=settings["path"]).score(path=settings["path"])
    assert audit_of(warehouse, "rows_read", "days_expired", "rows_expired") == {"default": [240, 1, 80]}

    logs.write_maps(LOGS[0], settings["path"] / "0.parquet")
    warehouse.score(path=settings["path"])
    assert audit_of(warehouse, "rows_read", "days_expired", "rows_expired") == {"default": [320, 0, 0]}


def test_a_part_of_the_history_can_be_given_up(settings, warehouse):
    def forget(arguments):
        return warehouse.dbt("run-operation", "forget_history", "--args", arguments)

    logs.write_maps(pd.concat(LOGS[:2]).assign(model_name="it's"), settings["path"] / "other.parquet")
    warehouse.score(**settings)
    shutil.rmtree(settings["path"])

    assert not forget("{model_name: misspelt}").success
    assert not forget("{model_name: }").success
    assert forget("""{model_name: "it's", last_day: 2026-03-01}""").success
    assert forget("{first_day: 2026-03-03}").success
    assert audit_of(warehouse.score(**settings), "rows_read") == {"default": [160], "it's": [80]}
