"""Comparing versions, and the gates where that cannot be done. Each case is a model of its own in one log."""

import numpy as np
import pandas as pd
import pytest
from support import logs
from support.warehouse import Warehouse

MONDAY = pd.Timestamp(2026, 1, 5)


def version(seed, name, *, week=0, second=0, rows=4000, is_broken=False, **columns):
    time = MONDAY + pd.Timedelta(weeks=week, seconds=second)
    log = logs.simulated(seed, rows, model_version=name, predicted_at=time, **columns)
    log["shap_b"] *= -1 if is_broken else 1
    return log.assign(probability=1 / (1 + np.exp(-log.base_value - logs.contributions(log).sum(axis=1))))


CASES = {
    "shared week": [
        version(1, "v1", second=23),
        version(2, "v2", second=40),
        version(3, "v10", is_broken=True),
    ],
    "inherited": [
        version(1, "v1"),
        version(2, "v2", week=1, is_broken=True),
        version(3, "v3", week=2, is_broken=True),
    ],
    "repaired": [version(1, "v1"), version(2, "v2", week=1, is_broken=True), version(3, "v3", week=2)],
    "25 labels": [version(1, "v1"), version(2, "v2", week=1, rows=25, is_broken=True)],
    "a test set beside the traffic": [
        *(version(1, "v1", dataset=dataset) for dataset in ("test", "live")),
        version(2, "v2", week=1, dataset="test"),
        version(3, "v2", week=1, dataset="live", rows=25),
    ],
}


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("versions")
    log = pd.concat([part.assign(model_name=name) for name, parts in CASES.items() for part in parts])
    log = log.fillna({"dataset": "default"}).reset_index(drop=True)
    settings = {"path": logs.write_maps(log, folder / "log.parquet"), "period": "week"}
    return Warehouse(folder).run("--select", "+unjudged_gates", **settings), settings


def newest(audit, name):
    table = audit[0].table("feature_comparisons")
    return table[table.is_newest_version & (table.model_name == name) & (table.comparison == "version")]


def test_versions_first_seen_in_one_period_go_in_natural_order(audit):
    failing = newest(audit, "shared week").query("fails_regression_gate")
    assert failing[["model_version", "compared_version", "feature"]].values.tolist() == [["v10", "v2", "b"]]


def test_a_regression_is_shown_until_it_is_repaired(audit):
    inherited = newest(audit, "inherited").set_index("feature").loc["b"]
    assert (inherited.change, inherited.regressed_in, inherited.fails_regression_gate) == (
        "within_noise",
        "v2",
        False,
    )
    assert pd.isna(newest(audit, "repaired").set_index("feature").regressed_in["b"])


def test_too_few_labels_are_no_all_clear(audit):
    assert set(newest(audit, "25 labels").change) == {"not_judged"}
    unjudged = audit[0].table("unjudged_gates").query("gate != 'alert'")
    assert unjudged[["model_name", "model_version", "gate"]].values.tolist() == [
        ["25 labels", "v2", "harmful"],
        ["25 labels", "v2", "regression"],
    ]


def test_an_enforced_gate_fails_where_it_could_not_judge(audit):
    warehouse, settings = audit
    selected = ["--select", "feature_audit_gate_regression"]
    results = [
        warehouse.dbt("test", *selected, **settings, fail_on=gate).result[0]
        for gate in ("none", "regression")
    ]
    assert [(str(result.status), result.failures) for result in results] == [("warn", 1), ("fail", 2)]
