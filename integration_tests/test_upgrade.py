"""History that a released commit stored keeps opening."""

import pandas as pd
from scipy.special import expit, logit
from support import logs, released
from support.compare import assert_same_marts, assert_same_table


def test_format_1_opens_whole_through_a_migration_that_is_killed_at_every_step(warehouse, tmp_path):
    def deliver(log):
        return {"path": logs.write_maps(log, tmp_path / "log.parquet")}

    source = released.assert_format_1_opens_whole(warehouse, deliver, tmp_path / "old")
    migrated = warehouse.marts()
    assert_same_marts(warehouse.run("--full-refresh", **source, **released.SETTINGS).marts(), migrated)

    has_margins = warehouse.query("""
        select day(period_start) as day, bool_or(w_help_margin is not null) as known
        from int_feature_audit__statistics group by all order by all
    """)
    assert has_margins.known.tolist() == [False, False, False, True]
    selection = migrated["feature_selection"].query("dataset == 'production'")
    assert set(selection.first_period_start) == set(selection.last_period_start) == {pd.Timestamp(2026, 3, 4)}
    assert {"keep", "drop"} <= set(selection.recommendation)


def test_format_2_opens_whole(warehouse, tmp_path):
    log = released.old_log()
    # A calibrated version, so that corrections are stored too.
    log["probability"] = log.probability.mask(
        (log.model_version == "v10") & (log.probability <= 1),
        expit(logit(log.probability.clip(upper=0.9999999)) / 2),
    )
    settings = {"path": logs.write_maps(log, tmp_path / "log.parquet"), **released.SETTINGS}
    current, warehouse.project = warehouse.project, released.check_out(released.FORMAT_2, tmp_path / "old")
    warehouse.run(**settings)
    unchanged = set(released.FORMAT_1_MARTS) - {"input_audit", "feature_alerts"}
    before = {mart: warehouse.table(mart) for mart in unchanged}
    evidence = warehouse.table("feature_selection")[["feature", "signal"]]
    assert len(warehouse.query("from int_feature_audit__corrections"))

    warehouse.project = current
    logs.write_maps(log[log.predicted_at == log.predicted_at.max()], settings["path"])
    assert_same_marts(warehouse.run(**settings).marts(), before)
    assert_same_table(warehouse.table("feature_selection"), evidence)


def test_frozen_days_in_probability_units_keep_the_default_cutoff_that_they_had(warehouse, tmp_path):
    days = [
        logs.in_probability_units(logs.simulated(day, predicted_at=pd.Timestamp(2026, 1, day)))
        for day in (1, 2)
    ]
    settings = {"path": logs.write_maps(days[0], tmp_path / "log.parquet"), "units": "probability"}
    current, warehouse.project = warehouse.project, released.check_out(released.FORMAT_1, tmp_path / "old")
    warehouse.run("--select", "+int_feature_audit__accepted_batches", **settings, freeze_after_days=30)
    warehouse.project = current
    logs.write_maps(days[1], settings["path"])
    hits = (logs.contributions(pd.concat(days)).abs() >= 0.1).sum()
    assert warehouse.score(**settings).table("feature_scores").hits.tolist() == hits.tolist()


def test_a_demo_of_format_1_does_not_join_the_users_history(warehouse, tmp_path):
    current, warehouse.project = warehouse.project, released.check_out(released.FORMAT_1, tmp_path / "old")
    warehouse.run("--select", "+int_feature_audit__accepted_batches")
    warehouse.project = current
    path = logs.write_maps(logs.simulated(1, predicted_at=pd.Timestamp(2026, 1, 1)), tmp_path / "log.parquet")
    audit = warehouse.score(path=path, freeze_after_days=30).table("input_audit")
    assert audit.rows_read.tolist() == [400]
