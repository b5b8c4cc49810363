"""The properties that let a run scale, read from the engine's own statistics."""

import pandas as pd
import pytest
from support import logs
from support.log_scans import queries_so_far, scans_since

ROWS_A_DAY = 3000
DELIVERIES = "stg_feature_audit__deliveries"


def days(*numbers):
    times = {number: pd.Timestamp(2026, 1, number, 12, tz="UTC") for number in numbers}
    return pd.concat(
        logs.simulated(number, ROWS_A_DAY, predicted_at=time, loaded_at=pd.NaT if number == 13 else time)
        for number, time in times.items()
    ).assign(loaded_at=lambda log: pd.to_datetime(log.loaded_at, utc=True))


@pytest.mark.only("trino", "spark")
def test_the_maps_are_scanned_once_and_then_only_changed_days_are_read(engine, remote):
    relation = remote.name_of("log")

    def insert(rows, how="into"):
        arrived = remote.load("arrived", logs.as_map_table(rows), by_day=True)
        remote.query(f"insert {how} {relation} select * from {arrived}")

    def scans():
        """Those of the maps, and those of any column."""
        earlier = queries_so_far(engine)
        remote.run("--select", "+int_feature_audit__current_batches", relation=relation)
        return scans_since(engine, earlier), scans_since(engine, earlier, "predicted_at|loaded_at|label")

    remote.load("log", logs.as_map_table(days(*range(1, 13))), by_day=True)
    [first], _ = scans()
    assert first.rows_read == 12 * ROWS_A_DAY
    assert first.workers > 1
    assert not first.sorts_contributions
    # Unnested, there are five rows for each one read.
    assert 0 < first.rows_sent < first.rows_read / 10

    # The table is written anew, with one more day, and with its first day in two files.
    log = days(*range(1, 14))
    remote.load("log", logs.as_map_table(log.iloc[100:]), by_day=True)
    insert(log.iloc[:100])
    [rewritten], _ = scans()
    assert rewritten.rows_read == ROWS_A_DAY

    # A new day, labels corrected in place, and deleted rows. Day 13 has no loaded_at, and is unchanged.
    corrected, thinned = days(3).assign(label=lambda day: 1 - day.label), days(5).query("label == 1")
    insert(days(14))
    if engine.name == "trino":
        on_day = "day(at_timezone(predicted_at, 'UTC'))"
        remote.query(f"update {relation} set label = 1 - label where {on_day} = 3")
        remote.query(f"delete from {relation} where {on_day} = 5 and label = 0")
    else:
        insert(pd.concat([corrected, thinned]), "overwrite")
    [daily], of_any_column = scans()
    batches = remote.query(f"select * from {remote.name_of('int_feature_audit__current_batches')}")
    assert set(batches[~batches.was_accepted].slice_start.dt.day) == {3, 5, 14}
    # Iceberg still reads the rows that it has deleted.
    assert daily.rows_read <= max(scan.rows_read for scan in of_any_column) <= 4 * ROWS_A_DAY

    log = pd.concat([days(1, 2, 4, *range(6, 15)), corrected, thinned])
    stored = remote.query(f"""
        select extract(day from period_start) as day, true_class, sum(value_count) as predictions
        from {remote.name_of("int_feature_audit__statistics")} where term_kind = 'total' group by 1, 2
    """)
    expected = log.groupby([log.predicted_at.dt.day, log.label.map({0: "negative", 1: "positive"})]).size()
    assert stored.set_index(["day", "true_class"]).predictions.to_dict() == expected.to_dict()


@pytest.mark.only("trino")
def test_labels_that_are_swapped_in_by_renaming_a_column_are_seen(remote):
    log = days(*range(1, 8))
    relation = remote.load("log", logs.as_map_table(log))
    remote.query(f"alter table {relation} rename column label to later_label")
    remote.query(f"alter table {relation} add column label integer")

    def labels():
        remote.run("--select", "+stg_feature_audit__deliveries", relation=relation)
        return remote.query(f"select sum(labelled_count) from {remote.name_of(DELIVERIES)}").iloc[0, 0]

    assert labels() == 0
    remote.query(f"alter table {relation} drop column label")
    remote.query(f"alter table {relation} rename column later_label to label")
    assert labels() == len(log)
