"""A long scan runs in several statements. Many segments make a short log count as long."""

import re

import numpy as np
import pandas as pd
import pytest
from support import logs, reference
from support.compare import assert_same_table
from support.value_logs import WIDE, simulated
from support.warehouse import Warehouse

MARTS = ["feature_scores", "feature_value_scores", "harmful_predictions"]
FEW = "^(?!.*_(note|year|age))"
SELECTED = ["--select", *(f"+{mart}" for mart in MARTS)]


def test_chunks_add_up_and_a_killed_run_keeps_those_that_it_finished(warehouse, tmp_path):
    (tmp_path / "log").mkdir()
    for day, time in enumerate(pd.date_range("2026-03-01", periods=3)):
        log = simulated(day, 10000, segment=np.arange(10000) % 450).filter(regex=FEW)
        log.assign(predicted_at=time).to_parquet(tmp_path / f"log/{day}.parquet")
    # This model's one pool has rows on every day, so a chunk of raw values needs every file again.
    for day, rows in enumerate([500, 500, 10000]):
        log = simulated(9 + day, rows, predicted_at=pd.Timestamp(2026, 3, 1 + day), model_name="second")
        log.filter(regex=FEW).to_parquet(tmp_path / f"log/second_{day}.parquet")
    settings = {"path": tmp_path / "log", **WIDE}

    warehouse.kill_at("41000 of 41000 rows", *SELECTED, **settings)
    kept = warehouse.query("select distinct batch_id from int_feature_audit__statistics").batch_id
    said = warehouse.said(*SELECTED, **settings)
    accepted = warehouse.query("from int_feature_audit__stored_batches").batch_id
    assert len(kept) and set(kept) <= set(accepted) and len(accepted) == 6
    assert "scanning 41000 rows" not in said and " of 41000 rows" in said

    counted = warehouse.table("feature_value_scores").groupby(["model_name", "feature"]).predictions.sum()
    assert set(counted["default"]) == {30000} and set(counted["second"]) == {11000}

    whole = Warehouse(tmp_path / "whole")
    assert " of 41000 rows" not in whole.said(*SELECTED, columns={"segment": None}, **settings)
    for mart in MARTS:
        found, expected = (
            built.table(mart).drop(columns="segment", errors="ignore") for built in (warehouse, whole)
        )
        assert_same_table(found, expected)


def test_corrections_in_chunks_equal_the_reference(warehouse, tmp_path):
    """The log's threshold is not the setting's, so every day is read again."""
    log = pd.concat(
        logs.simulated(day, 1350, predicted_at=pd.Timestamp(2026, 3, day), segment=np.arange(1350) % 450)
        for day in (1, 2, 3)
    )
    log["prediction"] = (log.probability >= 0.3).astype(int)
    said = warehouse.said("--select", "+feature_scores", path=logs.write_maps(log, tmp_path / "log.parquet"))
    assert said.count("4050 of 4050 rows") == 2
    assert warehouse.query("from int_feature_audit__corrections").batch_id.nunique() == 3
    assert_same_table(warehouse.table("feature_scores"), reference.scores(log, threshold=0.3))


def test_a_part_of_a_batch_is_not_kept(warehouse, tmp_path):
    simulated(1, 50).to_parquet(tmp_path / "log.parquet")
    settings = {"path": tmp_path / "log.parquet", "features": "shap_*"}
    warehouse.run("--select", "+int_feature_audit__statistics", **settings)
    warehouse.query("delete from int_feature_audit__statistics where feature = 'age'")
    assert "age" in set(warehouse.score(**settings).table("feature_scores").feature)


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_a_scan_opens_only_the_files_that_it_needs(warehouse, tmp_path, suffix):
    def deliver(day):
        log = logs.simulated(day, 50, predicted_at=f"2026-03-0{day}")
        (folder := tmp_path / f"log/day={day}").mkdir(parents=True)
        logs.write_columns(folder / f"part.{suffix}", log.to_dict("list"))

    scan = ["--select", "+int_feature_audit__statistics"]
    settings, events = {"path": tmp_path / "log", "features": "shap_*"}, []
    deliver(1)
    deliver(2)
    warehouse.score(**settings)
    deliver(3)
    warehouse.run(*scan, callbacks=[events.append], **settings)

    queries = [event.data.sql for event in events if event.info.name == "SQLQuery"]
    narrowing = [sql for sql in queries if "set variable feature_audit_files" in sql][-1]
    plan = warehouse.query(f"{narrowing}; explain analyze from stg_feature_audit__contributions").iloc[0, 1]
    assert re.findall(r"Scanning Files: (\S+)", plan) == ["1/3"]
