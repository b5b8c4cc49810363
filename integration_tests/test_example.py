"""The example project, with the real dbt-utils."""

import os
import shutil

import duckdb
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from support.warehouse import PROJECT, errors_of
from test_package import dbt, publish

EXAMPLE = PROJECT / "examples" / "team_project"


def expected_scores(version):
    """Mean help over hits, with false positives counted twice."""
    log = pd.read_csv(EXAMPLE / "seeds" / f"scoring_log_{version}.csv")
    contributions = log.filter(like="shap_").rename(columns=lambda name: name.removeprefix("shap_"))
    weight = np.where((log["label"] == 0) & (log["probability"] >= 0.5), 2, 1)
    hits = (contributions.abs() >= 0.1).mul(weight, axis=0)
    return (contributions.mul(2 * log["label"] - 1, axis=0) * hits).sum() / hits.sum()


@pytest.mark.skipif(
    not os.environ.get("DBT_UTILS_GIT_URL"),
    reason="needs dbt-utils: set DBT_UTILS_GIT_URL to its git URL, or to the file:// URL of a clone",
)
def test_the_example_builds(tmp_path, monkeypatch):
    leftovers = shutil.ignore_patterns("dbt_packages", "package-lock.yml", "target", "logs", "*.duckdb")
    project = shutil.copytree(EXAMPLE, tmp_path / "example", ignore=leftovers)
    monkeypatch.setenv("FEATURE_AUDIT_GIT_URL", publish(tmp_path / "origin"))

    installed = dbt(project, "deps")
    assert installed.success, installed.exception
    built = dbt(project, "build", "--profile", "feature_audit")
    assert built.success, errors_of(built)

    own_tests = [
        result.status
        for result in built.result
        if (result.node.package_name, result.node.resource_type) == ("team_project", "test")
    ]
    assert own_tests == ["pass"] * 3
    with duckdb.connect(project / "audit.duckdb") as connection:
        pivoted = connection.sql("from score_by_version order by feature").df().set_index("feature")
        assert "precision_score" in connection.table("main_audit.feature_scores").columns
    expected = pd.DataFrame({f"score_{version}": expected_scores(version) for version in ("v1", "v2")})
    assert list(pivoted.index) == sorted(expected.index)
    assert_allclose(pivoted[expected.columns], expected.sort_index(), atol=1e-9)
