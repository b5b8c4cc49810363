"""This project as a package of someone else's, installed by git URL."""

import shutil
import subprocess

import duckdb
import pytest
import yaml
from support.warehouse import MART_KEYS, PROJECT, errors_of, invoke

USER_FILES = {
    "seeds/scored.csv": "type,shap_a,shap_b\nTP,1.0,0.5\nFP,0.4,-0.3\nTN,-1.0,0.2\nFN,0.3,-0.6\n",
    "models/predictions.sql": "select * from {{ ref('scored') }}",
    # A model and a macro whose names the package uses too.
    "models/feature_scores.sql": "select {{ setting() }} as mine",
    "macros/setting.sql": "{% macro setting() %}42{% endmacro %}",
    "macros/audit.sql": """
        {% macro default__feature_score() %}fp_help + fn_help{% endmacro %}
        {% macro default__feature_metrics() %}{{ return({'right_help': 'tp_help + tn_help'}) }}{% endmacro %}
    """,
}


def publish(folder):
    """A git repository of the work tree's dbt project, uncommitted edits included. Returns its URL."""
    for name in ("macros", "models", "seeds", "tests"):
        shutil.copytree(PROJECT / name, folder / name)
    for file in PROJECT.glob("*.yml"):
        shutil.copy(file, folder)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for command in (["init", "--initial-branch=main"], ["add", "."], ["commit", "--no-verify", "-m", "test"]):
        subprocess.run([*git, *command], cwd=folder, check=True, capture_output=True)
    return folder.as_uri()


def dbt(project, *arguments):
    # `dbt deps` changes the working directory.
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(project)
        return invoke(list(arguments), project, project)


def test_a_users_project_installs_and_builds_the_package(tmp_path):
    project = tmp_path / "shop"
    config = {"name": "shop", "profile": "feature_audit", "models": {"feature_audit": {"+schema": "audit"}}}
    config["flags"] = {"require_ref_searches_node_package_before_root": True}
    settings = {"feature_audit_relation": "{{ ref('predictions') }}", "feature_audit_features": "shap_*"}
    files = USER_FILES | {
        "packages.yml": yaml.dump({"packages": [{"git": publish(tmp_path / "origin"), "revision": "main"}]}),
        "dbt_project.yml": yaml.dump(config | {"vars": settings}),
    }
    for name, text in files.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text)

    installed = dbt(project, "deps")
    assert installed.success, installed.exception
    built = dbt(project, "build")
    assert built.success, errors_of(built)

    ours = [result.node for result in built.result if result.node.package_name == "feature_audit"]
    assert {node.resource_type for node in ours} - {"exposure"} == {"model", "test"}
    with duckdb.connect(project / "audit.duckdb") as connection:
        tables = connection.sql("select table_schema, table_name, table_type from information_schema.tables")
        assert set(tables.filter("table_schema != 'main_audit'").fetchall()) == {
            ("main", "scored", "BASE TABLE"),
            ("main", "predictions", "VIEW"),
            ("main", "feature_scores", "VIEW"),
        }
        assert set(MART_KEYS) <= {name for schema, name, _ in tables.fetchall() if schema == "main_audit"}
        assert connection.sql("from main.feature_scores").fetchall() == [(42,)]
        scores = connection.sql("select score, right_help from main_audit.feature_scores order by feature")
        # Help on TP, FP, TN, FN is 1, -0.4, 1, 0.3 for a, and 0.5, 0.3, -0.2, -0.6 for b.
        assert scores.fetchall() == [pytest.approx((-0.1, 2.0)), pytest.approx((-0.3, 0.3))]

    (project / "audit.duckdb").unlink()
    (project / "dbt_project.yml").write_text(yaml.dump(config))
    forgotten = dbt(project, "run")
    assert not forgotten.success
    assert "feature_audit: no log is named" in errors_of(forgotten)
    with duckdb.connect(project / "audit.duckdb") as connection:
        built_anyway = connection.sql("select table_name from duckdb_tables()").fetchall()
    assert not set(MART_KEYS) & {name for (name,) in built_anyway}


def test_a_project_on_another_adapter_still_parses(tmp_path):
    target = {"type": "postgres", "host": "127.0.0.1", "port": 1, "user": "u", "password": "", "dbname": "d"}
    config = {
        "name": "shop",
        "profile": "shop",
        "vars": {"feature_audit_relation": "{{ ref('predictions') }}"},
    }
    (tmp_path / "profiles.yml").write_text(
        yaml.dump({"shop": {"outputs": {"default": target | {"schema": "s"}}}})
    )
    (tmp_path / "dbt_project.yml").write_text(yaml.dump(config))
    (tmp_path / "packages.yml").write_text(yaml.dump({"packages": [{"local": str(PROJECT)}]}))
    (tmp_path / "models").mkdir()
    (tmp_path / "models/predictions.sql").write_text("select 1 as label")

    assert dbt(tmp_path, "deps").success
    parsed = dbt(tmp_path, "parse")
    assert parsed.success, parsed.exception
    assert {"model.shop.predictions", "model.feature_audit.feature_scores"} <= set(parsed.result.nodes)
