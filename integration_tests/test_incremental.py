"""A plain `dbt run` gives what a build from nothing gives, and scans no more than it must."""

import os
import random

import duckdb
import pandas as pd
import pytest
from support import logs
from support.compare import assert_same_marts, assert_same_table
from support.warehouse import MART_KEYS, Warehouse

STATEFUL_MARTS = ["feature_score_history", "harmful_predictions", "input_audit"]


class Lake:
    """Daily files with their labels apart, and the things that happen to them."""

    def __init__(self, folder, seed):
        self.random = random.Random(seed)
        self.folder = folder
        self.files = {}
        self.labels = []
        self.days = 0
        self.settings = {
            "path": folder / "log",
            "labels_path": folder / "labels.parquet",
            "one_label_per_id": True,
        }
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
    batches = warehouse.query("from int_feature_audit__current_batches where batch_id is not null")
    return batches[~batches.was_accepted].slice_start.dt.day.tolist()


def assert_nothing_superseded_is_kept(warehouse):
    stored = warehouse.query("select distinct batch_id from int_feature_audit__statistics")
    accepted = warehouse.query("from int_feature_audit__accepted_batches where batch_id is not null")
    assert sorted(stored.batch_id) == sorted(accepted.batch_id)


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
            # Only a warehouse that has seen a file knows that it is gone.
            expected = fresh.table(mart).drop(columns=["days_expired", "rows_expired"], errors="ignore")
            assert_same_table(warehouse.table(mart), expected, name=mart)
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


@pytest.mark.parametrize(
    ("rows_a_day", "stamp", "restamp", "scanned"),
    [
        (1, "timestamptz '2026-02-01'", "loaded_at", [2]),
        (1, "null::timestamp", "loaded_at", [2]),
        (90_000, "timestamptz '2026-02-01'", "now()", [2]),
        (90_000, "null::timestamp", "loaded_at", [1, 2, 3]),
    ],
)
def test_a_relation_whose_contributions_are_corrected(rows_a_day, stamp, restamp, scanned, warehouse):
    warehouse.query(f"""
        create table "my log" as
        select 'TP' as type, map {{'a': 0.5}} as contribution_map, {stamp} as loaded_at,
            timestamptz '2026-01-01 00:00+00' + interval (range % 3) day as predicted_at
        from range(3 * {rows_a_day})
    """)
    warehouse.score(relation='main."my log"')
    warehouse.query(f"""
        update "my log" set contribution_map = map {{'a': 2}}, loaded_at = {restamp}
        where predicted_at = '2026-01-02 00:00+00'
    """)

    assert warehouse.score(relation='main."my log"').table("feature_scores").score.item() == 1
    assert sorted(scanned_days(warehouse)) == scanned


def test_a_large_relation_is_listed_again_only_where_it_changed(warehouse):
    warehouse.query("""
        create table log as
        select range as prediction_id, case when range % 2 = 0 then 1 end as label, 0.7 as probability,
            'north' as segment, map {'a': 0.5} as contribution_map, timestamp '2026-02-01' as loaded_at,
            timestamp '2026-01-01' + interval (range // 60000) day as predicted_at
        from range(6 * 60000)
    """)
    warehouse.score(relation="log")
    # The segment shows which days are read, since a change to it alone goes unseen.
    warehouse.query("""
        update log set segment = 'south';
        delete from log where day(predicted_at) = 2;
        update log set label = 1 where prediction_id = 120001;
        update log set predicted_at = null where prediction_id = 300000;
    """)
    audit = warehouse.score(relation="log").table("input_audit")

    assert audit[["rows_read", "rows_labelled"]].values.tolist() == [[300_000, 150_001]]
    listed = "select day(slice_start) as day, row_digest from stg_feature_audit__deliveries order by day"
    partly = warehouse.query(listed)
    wholly = warehouse.score("--full-refresh", relation="log").query(listed)
    assert partly.day.tolist()[:5] == [1, 3, 4, 5, 6]
    assert (partly.row_digest == wholly.row_digest).tolist() == [False, True, False, False, True, True]


def test_runs_that_stop_after_any_model_or_repeat_one(warehouse, tmp_path):
    lake = Lake(tmp_path, 1)
    warehouse.score(**lake.settings)
    for last in [
        "int_feature_audit__planned_batches",
        "int_feature_audit__statistics",
        "int_feature_audit__current_batches",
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
    warehouse.kill_at("START.*scanned_batches", **lake.settings)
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

    deliver(3, ["north", "1"])
    segments = warehouse.run(path=tmp_path / "log").table("feature_segment_scores").query("feature == 'a'")
    assert segments.set_index("segment").predictions.to_dict() == {"1": 3, "2": 1, "default": 1, "north": 1}


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_file_that_is_rewritten_with_the_same_size_and_time(suffix, warehouse, tmp_path):
    path = tmp_path / f"log.{suffix}"

    def write(value):
        duckdb.sql(f"copy (select 'TP' as type, {value}e0 as shap_a) to '{path}'")
        os.utime(path, (0, 0))
        return path.stat().st_size

    size = write(0.5)
    warehouse.score(path=path, features="shap_*")
    assert write(0.7) == size
    assert warehouse.score(path=path, features="shap_*").table("feature_scores").score.item() == 0.7


def test_folders_of_any_depth_give_columns_but_replace_none(warehouse, tmp_path):
    folder = tmp_path / "dataset=raw"
    logs.write_maps(logs.simulated(1, 10, dataset="test"), folder / "model_version=v1/a.parquet")
    warehouse.score(path=folder)
    logs.write_maps(logs.simulated(2, 20), folder / "model_version=v%2F2/hour=07/b.parquet")

    for built in warehouse, Warehouse(tmp_path / "fresh"):
        audit = built.score(path=folder).table("input_audit")
        found = audit[["model_version", "dataset", "rows_read"]].values.tolist()
        assert found == [["v/2", "raw", 20], ["v1", "test", 10]]
