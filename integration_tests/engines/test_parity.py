"""Every mart on a warehouse equals DuckDB's, from the same real logs."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from scipy.special import expit, logit
from support import logs, reference, released
from support.compare import assert_same_marts, assert_same_table
from support.engines import EngineWarehouse
from support.warehouse import Warehouse, errors_of, project_with_metrics

METRICS = {"precision_score": "(tp_help + 3 * fp_help) / nullif(tp_hits + 3 * fp_hits, 0)"}
SETTINGS = {
    "weights": {"FP": 3},
    "groups": {"it's ${x} \\": ["a, b", "back\\slash\\", "100%;*"]},
    "max_bad_row_share": 0.01,
    "accepted": ['say "hi"'],
}


def untidy_log():
    """Weights, zoned times near midnight, NaN, a bias key, a repeat, a bad row, and rows without a time."""
    log = logs.lightgbm_log()
    # One more model whose probabilities were calibrated afterwards, and one that is too small to judge.
    calibrated = log.tail(900).assign(model_name="platt", probability=expit(logit(log.probability) / 2))
    log = pd.concat([log, calibrated, log.head(5).assign(model_name="tiny")], ignore_index=True)
    log = log.assign(
        prediction_id=log.model_name + log.model_version + "/" + log.prediction_id,
        predicted_at=(log.predicted_at - pd.Timedelta("5h"))
        .dt.tz_localize("UTC")
        .where(log.index % 500 != 1),
        loaded_at=pd.Timestamp("2026-04-01"),
        weight=np.where(log.index % 3, 1.0, 2.5),
        shap_BiasTerm=np.where(log.index % 2 & (log.model_name == "digits"), log.base_value, np.nan),
    )
    log["value_age"] = (100 * log.shap_age).round(1).where(log.index % 20 != 0)
    log["value_it's"] = np.where(log.index % 7, np.where(log["shap_it's"] > 0, "größe's", "2d"), log.index)
    log.loc[log.predicted_at.dt.day == 4, "value_age"] *= 10
    log.loc[5, "shap_age"] = np.inf
    log.loc[6, "probability"] = np.nan
    return pd.concat([log, log.iloc[10:20]], ignore_index=True)


def test_a_first_build_and_the_runs_after_it(engine, tmp_path):
    project = project_with_metrics(tmp_path / "project", METRICS)
    remote = EngineWarehouse(engine, tmp_path / "remote", project)

    def assert_parity(command, log, step):
        values = log.filter(regex="^value_")
        table = logs.as_map_table(log.drop(columns=["label", *values]))
        entries = [[(k[6:], str(v)) for k, v in row.items()] for row in values.to_dict("records")]
        table = table.append_column("value_map", pa.array(entries, pa.map_(pa.string(), pa.string())))
        labels = pa.Table.from_pandas(log[["prediction_id", "label"]].dropna(), preserve_index=False)
        sources = {"relation": remote.load("log", table), "labels_relation": remote.load("labels", labels)}
        # Unit tests need temporary tables, which fakesnow keeps in no schema.
        left_out = ["--exclude-resource-type", "unit_test"] * (
            engine.name == "snowflake" and command == "build"
        )
        result = remote.dbt(command, *left_out, **sources, **SETTINGS)
        assert result.success, errors_of(result)

        files = {"path": tmp_path / f"log{step}.parquet", "labels_path": tmp_path / f"labels{step}.parquet"}
        pq.write_table(table, files["path"])
        pq.write_table(labels, files["labels_path"])
        expected = Warehouse(tmp_path / f"duckdb{step}", project).run(**files, **SETTINGS).marts()
        actual = remote.marts()
        for marts in (expected, actual):
            audit = marts["input_audit"]
            audit["rejected_examples"] = audit.rejected_examples.str.replace(r"^\S+, ", "", regex=True)
        assert_same_marts(actual, expected)
        return expected

    log = remote.readable(untidy_log())
    day = log.predicted_at.dt.day
    assert_parity("run", log[day != 4], 1)

    # A new day, corrected contributions on the first day, and corrected labels on the second.
    log.loc[day == 1, ["shap_age", "shap_Age"]] = log.loc[day == 1, ["shap_Age", "shap_age"]].to_numpy()
    log.loc[day == 1, "loaded_at"] += pd.Timedelta("1h")
    log.loc[(day == 2) & (log.index % 50 == 0), "label"] = 1
    marts = assert_parity("build", log, 2)

    assert all(len(table) for table in marts.values())
    assert "precision_score" in marts["feature_score_history"]
    assert len(remote.query(f"select * from {remote.name_of('int_feature_audit__corrections')}"))
    plan = remote.query(f"select * from {remote.name_of('int_feature_audit__current_batches')}")
    stored = remote.query(f"select distinct batch_id from {remote.name_of('int_feature_audit__statistics')}")
    assert set(plan[~plan.was_accepted].slice_start.dt.day) == {1, 2, 4}
    assert set(stored.batch_id) == set(plan.batch_id)


@pytest.mark.lengthy
@pytest.mark.only("trino", "spark")
def test_history_of_format_1_opens_whole(remote, tmp_path):
    def deliver(log):
        return {"relation": remote.load("log", logs.as_map_table(log))}

    released.assert_format_1_opens_whole(remote, deliver, tmp_path / "old")


@pytest.mark.lengthy
def test_a_run_that_dies_while_appending_leaves_nothing_counted_twice(remote):
    def day(number):
        time = pd.Timestamp(2026, 1, number)
        return logs.simulated(number, predicted_at=time, loaded_at=time)

    statistics = remote.name_of("int_feature_audit__statistics")
    remote.run(
        "--select",
        "+int_feature_audit__current_batches",
        relation=remote.load("log", logs.as_map_table(day(1))),
    )
    log = pd.concat([day(1), day(2)])
    relation = remote.load("log", logs.as_map_table(log))

    # The worst that a kill can leave: the new day's batch appended, in part twice, and never accepted.
    remote.run("--select", "+int_feature_audit__statistics", relation=relation)
    in_part = "extract(day from period_start) = 2 and feature = 'a'"
    remote.query(f"insert into {statistics} select * from {statistics} where {in_part}")

    remote.run("--select", "+feature_scores", relation=relation)
    assert_same_table(remote.table("feature_scores"), reference.scores(log))
    assert len(remote.query(f"select distinct batch_id from {statistics}")) == 2
