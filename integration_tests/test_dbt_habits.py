"""Ordinary ways of using dbt neither lose history nor leave it stale."""

import shutil

import pandas as pd
import pytest
import yaml
from support import logs, reference
from support.compare import assert_same_marts, assert_same_table
from support.warehouse import PROJECT, errors_of, project_with_metrics

DAYS = [logs.simulated(day, 60, predicted_at=pd.Timestamp(2026, 3, day)) for day in range(1, 4)]


@pytest.fixture
def frozen(warehouse, tmp_path):
    """Settings for a warehouse with two frozen days. The log of the first has expired."""
    settings = {"path": tmp_path / "log", "freeze_after_days": 30}
    for number, log in enumerate(DAYS[:2]):
        logs.write_maps(log, tmp_path / f"log/{number}.parquet")
    warehouse.run(**settings)
    (tmp_path / "log/0.parquet").unlink()
    return settings


def users_project(folder, models):
    project_with_metrics(folder / "dbt_packages/feature_audit", {})
    (folder / "packages.yml").write_text("packages: [{local: dbt_packages/feature_audit}]")
    (folder / "dbt_project.yml").write_text(
        yaml.dump({"name": "shop", "profile": "feature_audit", "models": models})
    )
    return folder


@pytest.mark.parametrize("config", [{"+materialized": "table"}, {"+full_refresh": True}])
def test_a_root_config_that_would_lose_history_is_refused_by_name(config, frozen, warehouse, tmp_path):
    before = warehouse.marts()
    warehouse.project = users_project(tmp_path / "shop", config)
    [(name, value)] = config.items()
    assert f"models: {{shop: {{{name}: {value}}}}}" in warehouse.refusal(**frozen)
    assert_same_marts(warehouse.marts(), before, tolerance=0)

    warehouse.project = PROJECT
    assert_same_table(
        warehouse.score(**frozen).table("feature_scores"), reference.scores(pd.concat(DAYS[:2]))
    )


def test_a_clone_gets_the_whole_history_and_a_deferred_run_changes_none(frozen, warehouse, tmp_path):
    profile = yaml.safe_load((PROJECT / "profiles.yml").read_text())
    outputs = profile["feature_audit"]["outputs"]
    outputs |= {
        schema: outputs["duckdb"] | {"schema": schema} for schema in ("cloned", "deferred", "partial")
    }
    warehouse.project = project_with_metrics(tmp_path / "project", {})
    (warehouse.project / "profiles.yml").write_text(yaml.dump(profile))
    assert warehouse.dbt("parse", "--write-json", **frozen).success
    state = ["--state", str(shutil.copytree(warehouse.folder / "target", tmp_path / "state"))]
    stored = warehouse.query("from int_feature_audit__accepted_batches")
    logs.write_maps(DAYS[2], tmp_path / "log/2.parquet")

    warehouse.target = "cloned"
    cloned = warehouse.dbt("clone", *state, **frozen)
    assert cloned.success, errors_of(cloned)
    warehouse.score(**frozen)
    warehouse.target = "deferred"
    warehouse.score("--defer", *state, **frozen)
    for schema in "cloned", "deferred":
        scores = warehouse.query(f"from {schema}.feature_scores order by feature")
        assert_same_table(scores, reference.scores(pd.concat(DAYS)))

    warehouse.target = "partial"
    selected = ["--select", "base_feature_audit__files+", "--exclude", "int_feature_audit__accepted_batches"]
    assert "lacks 1 frozen batches" in warehouse.refusal("--defer", *state, *selected, **frozen)
    assert_same_table(warehouse.query("from int_feature_audit__accepted_batches"), stored)
    assert len(warehouse.query("select distinct batch_id from int_feature_audit__statistics")) == 2


def test_a_partial_run_after_an_empty_one_keeps_the_history(frozen, warehouse):
    warehouse.score("--empty", **frozen)
    selected = ["+feature_scores", "--exclude", "int_feature_audit__stored_batches"]
    warehouse.run("--select", *selected, **frozen)
    assert_same_table(warehouse.table("feature_scores"), reference.scores(pd.concat(DAYS[:2])))


def test_an_edit_to_how_the_log_is_opened_is_scanned(warehouse, tmp_path):
    path = logs.write_maps(DAYS[0], tmp_path / "log.parquet")
    warehouse.score(path=path)
    warehouse.project = project_with_metrics(tmp_path / "project", {})
    model = warehouse.project / "models/base/base_feature_audit__log.sql"
    source = "{{ select_source('log') }}"
    model.write_text(model.read_text().replace(source, f"select * from ({source}) where label = 1"))
    assert warehouse.score(path=path).table("input_audit").rows_read.item() == DAYS[0].label.sum()


def test_the_demo_and_a_users_log_never_mix(warehouse, tmp_path):
    settings = {"path": logs.write_maps(DAYS[0], tmp_path / "log.parquet"), "freeze_after_days": 30}
    own = warehouse.score().run(**settings).marts()
    assert own["input_audit"][["rows_read", "rows_expired"]].values.tolist() == [[60, 0]]

    assert "the demo would replace" in warehouse.refusal()
    assert_same_marts(warehouse.marts(), own, tolerance=0)
    assert_same_marts(warehouse.run(**settings).marts(), own)


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("macros/tasks/binary.sql", "then -1e0 else 1e0", "then -2e0 else 2e0"),
        (
            "models/intermediate/statistics/int_feature_audit__statistics.sql",
            "cells.w_contribution_size,",
            "2 * cells.w_contribution_size as w_contribution_size,",
        ),
    ],
)
def test_an_edit_scans_again_what_still_has_logs(file, old, new, frozen, warehouse, tmp_path):
    warehouse.project = project_with_metrics(tmp_path / "project", {})
    code = (warehouse.project / file).read_text()
    assert old in code
    (warehouse.project / file).write_text(code.replace(old, new))

    history = warehouse.run("--select", "+feature_score_history", **frozen).table("feature_score_history")
    expected = [DAYS[0].shap_a.abs().mean(), 2 * DAYS[1].shap_a.abs().mean()]
    assert history.query("feature == 'a'").importance.tolist() == pytest.approx(expected)


def test_a_renamed_column_of_a_large_relation_is_scanned_again(warehouse):
    warehouse.query("""
        create table log as
        select 'TP' as type, 0.5 as shap_a, date '2026-01-01' as predicted_at, date '2026-01-02' as loaded_at
        from range(250001)
    """)
    warehouse.score(relation="log", features="shap_*").query("alter table log rename shap_a to shap_b")
    assert warehouse.score(relation="log", features="shap_*").table("feature_scores").feature.item() == "b"


def test_retry_says_that_it_cannot_read_a_corrected_log(warehouse, tmp_path):
    path = logs.write_maps(DAYS[0].assign(label=5), tmp_path / "log.parquet")
    assert '"5"' in warehouse.refusal("--write-json", path=path)
    logs.write_maps(DAYS[0], path)
    message = errors_of(warehouse.dbt("retry", path=path))
    assert "not `dbt retry`" in message
    assert '"5"' not in message


def test_the_profiles_time_zone_moves_no_time(warehouse, tmp_path):
    warehouse.project = project_with_metrics(tmp_path / "project", {})
    profile = (PROJECT / "profiles.yml").read_text().replace("TimeZone: UTC", "TimeZone: Asia/Tokyo")
    (warehouse.project / "profiles.yml").write_text(profile)
    for name, zone in {"naive": None, "zoned": "UTC"}.items():
        log = logs.simulated(1, 5, model_name=name, predicted_at=pd.Timestamp("2026-03-02 01:00", tz=zone))
        logs.write_maps(log, tmp_path / f"log/{name}.parquet")

    warehouse.run("--select", "+model_performance", path=tmp_path / "log", period="hour")
    assert set(warehouse.table("model_performance").period_start) == {pd.Timestamp("2026-03-02 01:00")}


def test_only_plain_models_of_this_project_are_replaced_in_place(warehouse, tmp_path):
    def copied():
        warehouse.run("--select", "+base_feature_audit__log", path=path)
        ran = warehouse.folder.glob("target/run/**/base_*.sql")
        return {file.stem.split("__")[1] for file in ran if "__dbt_tmp" in file.read_text()}

    path = logs.write_maps(DAYS[0], tmp_path / "log.parquet")
    warehouse.project = project_with_metrics(tmp_path / "project", {})
    with (warehouse.project / "models/base/base_feature_audit__files.sql").open("a") as model:
        model.write("{{ config(persist_docs={'relation': true}) }}")
    assert copied() == {"files"}

    warehouse.project = users_project(tmp_path / "shop", {})
    with (warehouse.project / "dbt_project.yml").open("a") as project:
        project.write("flags: {require_explicit_package_overrides_for_builtin_materializations: false}")
    assert copied() == {"files", "file_layouts", "log"}
