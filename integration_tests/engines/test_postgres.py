"""What only Postgres has: arrays in JSON, short names, and chunks that a test can reach."""

import numpy as np
import pandas as pd
import pytest
from support import logs, reference
from support.compare import assert_same_table
from support.warehouse import project_with_metrics

pytestmark = pytest.mark.only("postgres")


def test_a_json_array_and_a_dotted_path_in_several_chunks(remote):
    log = pd.concat(
        logs.simulated(day, 450, predicted_at=pd.Timestamp(2026, 1, day), segment=np.arange(450))
        for day in (1, 2, 3)
    )
    loaded = remote.load("log", logs.as_map_table(log))
    remote.query(f"""
        create view {loaded}_as_json as
        select
            predicted_at, segment, probability, base_value, jsonb_build_object('is', label) as truth,
            jsonb_path_query_array(contribution_map, '$.*') as contribution_map
        from {loaded}
    """)
    settings = {"feature_names": list("abcd"), "columns": {"label": "truth.is"}}
    said = remote.said("--select", "+feature_scores", relation=f"{loaded}_as_json", **settings)
    assert "900 of 1350 rows" in said or "450 of 1350 rows" in said
    assert_same_table(remote.table("feature_scores"), reference.scores(log))


def test_a_metric_whose_name_would_be_cut_is_refused(remote, tmp_path):
    remote.project = project_with_metrics(tmp_path / "project", {"m" * 57: "hits"})
    assert "has over 56 characters" in remote.refusal("--select", "base_feature_audit__log", relation="log")
