"""The project as dbt users meet it: the demo, its tests and gates, custom metrics and the generated docs."""

import json
import re
import shutil

import duckdb
import numpy as np
import pandas as pd
import pytest
from support import logs, reference
from support.warehouse import MART_KEYS, PROJECT, Warehouse, errors_of, project_with_metrics

# For each invariant, an edit that must trip it.
BAD_ROWS = {
    "keys_are_unique_and_present": "insert into model_performance from model_performance limit 1",
    "hits_add_up": "update feature_scores set tp_hits = tp_hits + 1 where feature = 'age'",
    "score_lies_within_its_values": "update feature_scores set score = 99 where feature = 'sex'",
    "deviations_are_not_negative": "update feature_scores set contrib_std = -1 where score_rank = 1",
    "ranks_are_complete": "delete from harmful_predictions where harm_rank = 2",
    "unstable_features_agree_with_their_history": "delete from unstable_features where std_rank = 10",
    "help_points_toward_the_true_class": "update int_feature_audit__prediction_sums set w_probability = -1",
    "every_row_is_accounted_for": "update input_audit set rows_read = 9, rows_labelled = 9, rows_pending = 0",
    "not_null_feature_scores_verdict": "update feature_scores set verdict = null where score_rank = 3",
    "accepted_values_feature_scores_verdict": "update feature_scores set verdict = '?' where score_rank = 4",
    "every_feature_has_a_recommendation": "delete from feature_selection where selection_rank = 10",
    "not_null_feature_selection_recommendation": "insert into feature_selection (model_name) values ('x')",
    "accepted_values_feature_selection_recommendation": "update feature_selection set recommendation = '?' "
    "where selection_rank = 1",
    "alerts_fill_their_incidents": "update feature_incidents set periods = periods + 1",
    "not_null_feature_incidents_status": "insert into feature_incidents (model_name) values ('x')",
    "accepted_values_feature_incidents_status": "update feature_incidents set status = '?' where periods > 0",
    "not_null_feature_alerts_alert": "insert into feature_alerts (model_name) values ('x')",
    "accepted_values_feature_alerts_alert": "update feature_alerts set alert = 'bad' where alert_rank = 1",
}


def statuses(result):
    return {node.node.name: str(node.status) for node in result.result}


def gates(result):
    found = statuses(result).items()
    return {name.removeprefix("feature_audit_gate_"): status for name, status in found if "_gate_" in name}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    warehouse = Warehouse(tmp_path_factory.mktemp("demo"))
    warehouse.built = warehouse.dbt("build")
    return warehouse


def test_the_demo_builds_and_names_the_broken_feature(demo):
    assert demo.built.success, errors_of(demo.built)
    assert gates(demo.built) == {
        "alert": "warn",
        "harmful": "warn",
        "regression": "warn",
        "not_judged": "pass",
    }
    assert any(node.node.resource_type == "unit_test" for node in demo.built.result)
    first = demo.table("feature_alerts").iloc[0]
    assert (first.feature, first.period_start) == ("education", pd.Timestamp("2025-03-10"))


def test_each_invariant_fails_on_a_bad_row(demo, warehouse):
    shutil.copy(demo.database, warehouse.database)
    warehouse.query("; ".join(BAD_ROWS.values()))
    found = statuses(
        warehouse.dbt("test", "--select", "test_type:data", "--exclude", "tag:feature_audit_gate")
    )
    names = {name.split("__")[0].removeprefix("feature_audit_"): status for name, status in found.items()}
    assert names == dict.fromkeys(BAD_ROWS, "fail")


def test_gates_fail_only_when_named_and_not_accepted(demo, warehouse):
    shutil.copy(demo.database, warehouse.database)
    result = warehouse.dbt("test", "--select", "tag:feature_audit_gate", fail_on=["alert", "regression"])
    assert not result.success
    assert gates(result) == {"alert": "fail", "harmful": "warn", "regression": "fail", "not_judged": "pass"}

    selected = [
        "--select",
        "feature_scores",
        "feature_comparisons",
        "int_feature_audit__incident_periods+",
        "--exclude",
        "test_type:unit",
    ]
    accepted = [{"feature": "education", "model": "employment", "until": "2999-01-01"}]
    found = gates(warehouse.dbt("build", *selected, fail_on="harmful", accepted=accepted))
    assert [found[gate] for gate in ("alert", "harmful", "regression")] == ["pass"] * 3


def test_a_retired_version_fails_no_gate(warehouse, tmp_path):
    def day(number, version, is_broken=False):
        log = logs.simulated(number, 1500, model_version=version, predicted_at=pd.Timestamp(2026, 1, number))
        log["shap_b"] *= -3 if is_broken else 1
        return log.assign(probability=1 / (1 + np.exp(-log.base_value - logs.contributions(log).sum(axis=1))))

    def broken_v2(model):
        return [day(number, "v2", number > 4).assign(model_name=model) for number in range(2, 9)]

    replaced = [
        day(1, "v1").assign(model_name="replaced"),
        *broken_v2("replaced"),
        day(9, "v3").assign(model_name="replaced"),
    ]
    rolled_back = [day(n, "v1").assign(model_name="rolled back") for n in (1, 9)] + broken_v2("rolled back")
    path = logs.write_maps(pd.concat(replaced + rolled_back), tmp_path / "log.parquet")
    warehouse.run(path=path)

    assert warehouse.table("feature_alerts").model_name.nunique() == 2
    assert (warehouse.table("feature_scores").verdict == "harmful").sum() == 2
    assert not warehouse.table("feature_alerts").is_latest_period.any()
    assert not warehouse.table("feature_incidents").fails_alert_gate.any()
    newest = warehouse.table("feature_scores").query("is_newest_version")
    assert set(zip(newest.model_name, newest.model_version, strict=True)) == {
        ("replaced", "v3"),
        ("rolled back", "v1"),
    }


def test_the_documented_metrics_become_columns_and_a_bad_one_changes_nothing(tmp_path):
    documented = dict(
        re.findall(r"^ +'(\w+)': '(.+)',$", (PROJECT / "docs/metrics.md").read_text(), re.MULTILINE)
    )
    log = logs.simulated(1, predicted_at=pd.Timestamp(2026, 1, 1))
    path = logs.write_maps(log, tmp_path / "log.parquet")
    warehouse = Warehouse(tmp_path, project_with_metrics(tmp_path / "good", documented)).run(path=path)

    for mart in ["feature_scores", "feature_score_history", "feature_segment_scores"]:
        table = warehouse.table(mart)
        assert np.allclose(
            table.precision_score, reference.scores(log, weights={"FP": 3, "TN": 0, "FN": 0}).score
        )
        assert np.allclose(
            table.recall_score, reference.scores(log, weights={"FN": 3, "TN": 0, "FP": 0}).score
        )

    warehouse.project = project_with_metrics(tmp_path / "colliding", {"Importance": "tp_hits"})
    assert "Importance in feature_metrics collides" in warehouse.refusal(path=path)
    assert "recall_score" in warehouse.table("feature_scores")


def test_docs_generate_on_an_empty_database_and_describe_every_column(demo, warehouse):
    result = warehouse.dbt("docs", "generate")
    assert result.success, result.exception
    manifest = json.loads((warehouse.folder / "target/manifest.json").read_text())
    described = {
        node["name"]: node for node in manifest["nodes"].values() if node["resource_type"] == "model"
    }

    with duckdb.connect(demo.database) as connection:
        for name, node in described.items():
            assert node["description"], name
            documented = {column for column, entry in node["columns"].items() if entry["description"]}
            if name in MART_KEYS:
                assert documented == set(connection.sql(f"from {name}").columns), name
            elif node["config"]["materialized"] != "ephemeral":
                assert documented <= set(connection.sql(f"from {name}").columns), name


def test_dbt_show_returns_rows_for_every_staging_model(demo):
    for model in sorted((PROJECT / "models/staging").glob("*.sql")):
        result = demo.dbt("show", "--select", model.stem)
        assert result.success, errors_of(result)
        [shown] = [node for node in result.result if node.node.name == model.stem]
        assert len(shown.agate_table.rows) > 0, model.stem


def test_the_lineage_starts_at_the_log_and_holds_every_table_that_a_model_reads(demo):
    models = {node.node.name: node.node for node in demo.built.result if node.node.resource_type == "model"}
    for name, model in models.items():
        read = set(re.findall(r'"main"\."(\w+)"', model.compiled_code)) - {name}
        upstream = [*model.depends_on.nodes, *(cte.id for cte in model.extra_ctes)]
        ephemeral_parents = {
            parent for cte in model.extra_ctes for parent in re.findall(r'"main"\."(\w+)"', cte.sql)
        }
        assert read - ephemeral_parents - {"log", "labels"} <= {node.split(".")[-1] for node in upstream}, (
            name
        )
    assert "source.feature_audit.feature_audit.log" in models["base_feature_audit__log"].depends_on.nodes


def test_the_build_fails_when_help_is_negated(tmp_path):
    project = project_with_metrics(tmp_path / "project", {})
    task = project / "macros/tasks/binary.sql"
    task.write_text(task.read_text().replace("'amount * toward_help'", "'-amount * toward_help'"))
    result = Warehouse(tmp_path, project).dbt("build", "--select", "+stg_feature_audit__contributions")
    assert statuses(result)["help_is_the_contribution_toward_the_true_class"] == "fail"
