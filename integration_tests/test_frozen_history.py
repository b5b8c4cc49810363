"""With feature_audit_freeze_after_days, stored statistics are the only copy of old periods."""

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


def test_history_outlives_its_logs(settings, warehouse):
    before = warehouse.run(**settings).marts()
    (settings["path"] / "0.parquet").unlink()
    logs.write_maps(LOGS[1].iloc[:10], settings["path"] / "1.parquet")
    warehouse.run("--empty", **settings)
    assert_same_marts(warehouse.run("--full-refresh", **settings).marts(), before)

    assert "feature_audit_min_contribution = 0.1" in warehouse.refusal(**settings, min_contribution=0.3)
    assert 'feature_audit_period = "month"' in warehouse.refusal(**{**settings, "period": "hour"})

    # Frozen stays frozen even if the setting is forgotten and every log is gone. Today was not frozen.
    shutil.rmtree(settings["path"])
    warehouse.score(path=settings["path"], period="month")
    assert_same_table(warehouse.table("feature_scores"), reference.scores(pd.concat(LOGS[:3])))

    assert warehouse.dbt("run-operation", "forget_history").success
    assert "no predictions" in warehouse.refusal(**settings)


def test_a_changed_setting_recomputes_frozen_periods_whose_logs_are_whole(settings, warehouse):
    warehouse.score(**settings).score(**settings, min_contribution=0.3)
    assert_same_table(warehouse.table("feature_scores"), reference.scores(pd.concat(LOGS), cutoff=0.3))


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
    warehouse.score(**settings).query("update int_feature_audit__accepted_batches set format_version = 2")
    assert "format 2" in warehouse.refusal(**settings)
    assert len(warehouse.query("select distinct batch_id from int_feature_audit__statistics")) == len(DAYS)


def test_a_new_version_on_a_frozen_day_is_added_or_refused_but_never_ignored(settings, warehouse):
    warehouse.score(**settings)
    logs.write_maps(LOGS[0].assign(model_version="v2"), settings["path"] / "v2.parquet")
    assert warehouse.score(**settings).table("input_audit").rows_read.tolist() == [320, 80]

    (settings["path"] / "1.parquet").unlink()
    logs.write_maps(LOGS[1].assign(model_version="v3"), settings["path"] / "v3.parquet")
    assert "version v3" in warehouse.refusal(**settings)
