"""Small files as real tools and people write them, each with its right answer or its refusal."""

import json
from pathlib import Path

import duckdb
import pandas as pd
import pytest

HERE = Path(__file__).parent
CASES = [
    pytest.param(HERE / folder, case, id=f"{folder}/{case['file']}")
    for folder in ("inputs", "recipes")
    for case in json.loads((HERE / folder / "cases.json").read_text())
]


@pytest.mark.parametrize(("folder", "case"), CASES)
def test_case(folder, case, warehouse, tmp_path):
    settings = {
        key: folder / value if key.endswith("_path") else value for key, value in case["vars"].items()
    }
    path = folder / case["file"]
    if "prepare_sql" in case:
        prepared = tmp_path / "prepared.parquet"
        duckdb.sql(case["prepare_sql"].replace("{input}", str(path)).replace("{output}", str(prepared)))
        path = prepared

    if "error_mentions" in case:
        assert case["error_mentions"] in warehouse.refusal(path=path, **settings)
        return

    warehouse.run("--select", "+feature_scores", path=path, **settings)
    scores = warehouse.table("feature_scores").set_index("feature")
    assert sorted(scores.index) == sorted(case["feature_scores"])
    for feature, expected in case["feature_scores"].items():
        for column, value in expected.items():
            actual = scores.loc[feature, column]
            assert pd.isna(actual) if value is None else actual == pytest.approx(value, abs=1e-8)
