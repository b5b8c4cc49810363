"""A plain `dbt run` gives what a build from nothing gives, and scans no more than it must."""

import os
import random
import signal
import subprocess
import sys
from pathlib import Path

import duckdb
import pandas as pd
import pytest
from support import logs
from support.compare import assert_same_marts, assert_same_table
from support.warehouse import MART_KEYS, PROJECT, Warehouse

STATEFUL_MARTS = ["feature_score_history", "harmful_predictions", "input_audit"]


class Lake:
    """Daily files with their labels apart, and the things that happen to them."""

    def __init__(self, folder, seed):
        self.random = random.Random(seed)
        self.folder = folder
        self.files = {}
        self.labels = []
        self.days = 0
        self.settings = {"path": folder / "log", "labels_path": folder / "labels.parquet"}
        for _ in range(4):
            self.new_day()

    def deliver(self, day, name=None, ids=None):
        seed = self.random.randrange(10**9)
        # Days 1 to 4 end a week and a month.
        time = pd.Timestamp("2026-05-27 12:00") + pd.Timedelta(days=day)
        log = logs.simulated(
            seed, 60, predicted_at=time, loaded_at=pd.Timestamp(2026, 7, 1) + pd.Timedelta(seed)
        )
        log = log if ids is None else log.assign(prediction_id=ids)
        self.write(name or f"{seed}.parquet", log)
        self.label(log.iloc[:50])

    def write(self, name, log):
        self.files[name] = log
        signed = logs.signed(log, self.settings.get("sign", "positive_class"))
        logs.write_maps(signed.drop(columns="label"), self.folder / "log" / name)

    def label(self, rows):
        at = pd.Timestamp(2026, 7, 1) + pd.Timedelta(hours=len(self.labels))
        self.labels.append(rows[["prediction_id", "label"]].assign(labeled_at=at))
        pd.concat(self.labels).to_parquet(self.settings["labels_path"], index=False)

    def any_file(self):
        return self.random.choice(list(self.files.items()))

    def new_day(self):
        self.days += 1
        self.deliver(self.days)

    def late_file(self):
        self.deliver(self.random.randint(1, self.days))

    def ids_delivered_again(self):
        self.deliver(self.random.randint(1, self.days), ids=self.any_file()[1].prediction_id)

    def late_labels(self):
        self.label(self.any_file()[1].iloc[50:])

    def corrected_labels(self):
        rows = self.any_file()[1].iloc[:10]
        self.label(rows.assign(label=1 - rows.label))

    def corrected_contributions(self):
        name, log = self.any_file()
        self.write(name, log.assign(shap_a=log.shap_b, shap_b=log.shap_a))

    def deleted_file(self):
        name, _ = self.any_file()
        del self.files[name]
        (self.folder / "log" / name).unlink()

    def nothing(self):
        pass

    def changed_cutoff(self):
        self.settings["min_contribution"] = self.random.uniform(0, 0.5)

    def changed_grouping(self):
        self.settings["groups"] = {"group": self.random.sample("abcd", 2)}

    def changed_period(self):
        self.settings["period"] = self.random.choice(["hour", "week", "month"])

    def changed_sign(self):
        self.settings["sign"] = "negative_class"
        for name, log in list(self.files.items()):
            self.write(name, log)


CHANGES = [
    Lake.new_day,
    Lake.late_file,
    Lake.ids_delivered_again,
    Lake.late_labels,
    Lake.corrected_labels,
    Lake.corrected_contributions,
    Lake.deleted_file,
    Lake.nothing,
    Lake.changed_cutoff,
    Lake.changed_grouping,
    Lake.changed_period,
    Lake.changed_sign,
]


def scanned_days(warehouse):
    return warehouse.query("from stg_feature_audit__batches where needs_scan").slice_start.dt.day.tolist()


def assert_nothing_superseded_is_kept(warehouse):
    stored = warehouse.query("select distinct batch_id from int_feature_audit__statistics")
    assert set(stored.batch_id) == set(warehouse.query("from stg_feature_audit__batches").batch_id)


@pytest.mark.parametrize("seed", range(int(os.environ.get("FEATURE_AUDIT_TEST_SEEDS", "1"))))
def test_any_sequence_of_changes_equals_a_fresh_build(seed, warehouse, tmp_path):
    lake = Lake(tmp_path, seed)
    warehouse.run(**lake.settings)
    for step, change in enumerate(lake.random.sample(CHANGES, len(CHANGES))):
        print(change.__name__)
        change(lake)
        # The other marts are made from the same tables as these, and are compared after the last change.
        marts = MART_KEYS if step == len(CHANGES) - 1 else STATEFUL_MARTS
        selected = ["--select", *(f"+{mart}" for mart in marts)]
        fresh = Warehouse(tmp_path / f"fresh{step}").run(*selected, **lake.settings)
        warehouse.run(*selected, **lake.settings)
        for mart in marts:
            assert_same_table(warehouse.table(mart), fresh.table(mart), name=mart)
        assert_nothing_superseded_is_kept(warehouse)


def test_only_what_changed_is_scanned(warehouse, tmp_path):
    lake = Lake(tmp_path, 0)
    warehouse.score(**lake.settings)
    lake.new_day()
    assert scanned_days(warehouse.score(**lake.settings)) == [1]
    lake.label(next(iter(lake.files.values())))
    assert scanned_days(warehouse.score(**lake.settings)) == [28]
    assert scanned_days(warehouse.score(**lake.settings, weights={"FP": 2}, baseline_periods=5)) == []
    assert len(scanned_days(warehouse.score("--full-refresh", **lake.settings))) == 5
    assert_nothing_superseded_is_kept(warehouse)


def test_a_new_file_may_lack_a_column_that_the_log_needs(warehouse, tmp_path):
    logs.write_maps(logs.simulated(1, predicted_at=pd.Timestamp(2026, 1, 1)), tmp_path / "log/1.parquet")
    warehouse.score(path=tmp_path / "log")
    unlabelled = logs.simulated(2, 70, predicted_at=pd.Timestamp(2026, 1, 2)).drop(columns="label")
    logs.write_maps(unlabelled, tmp_path / "log/2.parquet")
    audit = warehouse.score(path=tmp_path / "log").table("input_audit")
    assert audit[["rows_labelled", "rows_pending"]].values.tolist() == [[400, 70]]


@pytest.mark.parametrize("has_loaded_at", [True, False])
def test_a_relation_whose_contributions_are_corrected(has_loaded_at, warehouse):
    stamp = ", timestamptz '2026-02-01' as loaded_at" if has_loaded_at else ""
    with duckdb.connect(warehouse.database) as connection:
        connection.execute(f"""
            create table "my log" as
            select 'TP' as type, map {{'a': 0.5}} as contribution_map, range as predicted_at {stamp}
            from range(timestamptz '2026-01-01 00:00+00', timestamptz '2026-01-04 00:00+00', interval 1 day)
        """)
    warehouse.score(relation='main."my log"')
    restamp = ", loaded_at = now()" if has_loaded_at else ""
    warehouse.query(f"""
        update "my log" set contribution_map = map {{'a': 2}} {restamp}
        where predicted_at = '2026-01-02 00:00+00'
    """)

    assert warehouse.score(relation='main."my log"').table("feature_scores").score.item() == 1
    assert sorted(scanned_days(warehouse)) == ([2] if has_loaded_at else [1, 2, 3])


def test_runs_that_stop_after_any_model_or_repeat_one(warehouse, tmp_path):
    lake = Lake(tmp_path, 1)
    warehouse.score(**lake.settings)
    for last in [
        "stg_feature_audit__batches",
        "int_feature_audit__statistics",
        "int_feature_audit__accepted_batches",
    ]:
        lake.corrected_contributions()
        lake.new_day()
        warehouse.run("--select", f"+{last}", **lake.settings)
        warehouse.run("--select", last, **lake.settings)
    warehouse.run("--select", "int_feature_audit__statistics+", **lake.settings)
    assert_same_marts(warehouse.marts(), Warehouse(tmp_path / "fresh").run(**lake.settings).marts())


def test_a_killed_run(warehouse, tmp_path):
    lake = Lake(tmp_path, 2)
    warehouse.score(**lake.settings)
    lake.corrected_contributions()
    settings = str({f"feature_audit_{name}": str(value) for name, value in lake.settings.items()})
    command = [Path(sys.executable).with_name("dbt"), "run", "--vars", settings]
    command += ["--target-path", tmp_path / "target", "--log-path", tmp_path / "logs"]
    environment = {**os.environ, "FEATURE_AUDIT_DB": str(warehouse.database), "PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(
        command, cwd=PROJECT, env=environment, stdout=subprocess.PIPE, text=True
    ) as process:
        next(line for line in process.stdout if "START" in line and "accepted_batches" in line)
        process.kill()

    assert process.returncode == -signal.SIGKILL
    assert_same_marts(
        warehouse.run(**lake.settings).marts(), Warehouse(tmp_path / "fresh").run(**lake.settings).marts()
    )


def test_a_key_whose_type_differs_between_files_loses_no_row(warehouse, tmp_path):
    def deliver(seed, segment):
        logs.write_maps(logs.simulated(seed, 2, segment=segment), tmp_path / f"log/{seed}.parquet")

    deliver(1, [1, 2])
    warehouse.score(path=tmp_path / "log")
    deliver(2, [1, None])
    segments = warehouse.run(path=tmp_path / "log").table("feature_segment_scores").query("feature == 'a'")
    assert dict(zip(segments.segment, segments.predictions, strict=True)) == {"1": 2, "2": 1, "default": 1}

    # Beside text, the float becomes "1.0", and no longer matches what was listed before.
    deliver(3, ["north", "south"])
    assert "same type in every file" in warehouse.refusal(path=tmp_path / "log")
