"""One log, written in every shape and format, gives the reference's scores."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import logs, reference
from support.compare import assert_same_table

NAMES = logs.AWKWARD_NAMES
# More rows than any reader samples. The first ones are dull, so that a guess from them would be wrong.
LOG = logs.simulated(1, 2600, NAMES).assign(prediction_id=[*map(str, range(2599)), "007, the last"])
LOG.loc[:2299, "label"] = np.nan
LOG.loc[:2299, "shap_age"] = 0.0
LOG.loc[:2399, "shap_it's"] = np.nan
LOG["shap_a, b"] *= np.where(LOG.index % 7, 1, 1e-9)
DENSE = LOG.fillna({"shap_it's": 0})

TEXT_FORMS = {
    "json": json.dumps,
    "json with quoted numbers": lambda row: json.dumps(
        {k: str(v) for k, v in row.items()}, ensure_ascii=False
    ),
    "json records": lambda row: json.dumps([{"value": v, "name": k} for k, v in row.items()], indent=1),
    "trino": lambda row: "{" + ", ".join(f"{k}={v}" for k, v in row.items()) + "}",
    "trino records": lambda row: "[" + ", ".join(f"{{name={k}, shap={v}}}" for k, v in row.items()) + "]",
    "spark": lambda row: "{" + ", ".join(f"{k} -> {v:.17E}" for k, v in row.items()) + "}",
    "python": str,
    "numpy": lambda row: str({np.str_(k): np.float64(v) for k, v in row.items()}),
    "python pairs": lambda row: str(list(row.items())),
    "python records": lambda row: str([{"feature": k, "shap": v} for k, v in row.items()]),
}


def assert_scores(warehouse, log, path, **settings):
    assert_same_table(warehouse.score(path=path, **settings).table("feature_scores"), reference.scores(log))


def test_maps_as_text(warehouse, tmp_path):
    log = pd.concat([LOG.iloc[2200:].assign(model_name=form) for form in TEXT_FORMS], ignore_index=True)
    written = [logs.with_text_maps(rows, TEXT_FORMS[form]) for form, rows in log.groupby("model_name")]
    pd.concat(written).to_csv(tmp_path / "log.csv.gz", index=False)
    assert_scores(warehouse, log, tmp_path / "log.csv.gz")


def test_wide_files_with_different_separators_and_columns(warehouse, tmp_path):
    (tmp_path / "log").mkdir()
    LOG.iloc[:100].drop(columns=["shap_it's", "label"]).to_csv(tmp_path / "log/a.tsv", sep="\t", index=False)
    LOG.iloc[100:2500].to_csv(tmp_path / "log/b.csv", sep=";", decimal=",", na_rep="NA")
    title = "Contributions, exported\n\n"
    (tmp_path / "log/c.csv").write_text(title + LOG.iloc[2500:].to_csv(index=False) + "\n" + "," * 14 + "\n")
    assert_scores(warehouse, LOG, tmp_path / "log", features="shap_*")
    assert warehouse.table("input_audit").rows_read.item() == len(LOG)


@pytest.mark.parametrize("suffix", ["parquet", "jsonl"])
def test_wide_with_a_list_of_columns(suffix, warehouse, tmp_path):
    path = tmp_path / f"log.{suffix}"
    table = logs.scalars(LOG).join(logs.contributions(LOG)).assign(ignored="text")
    if suffix == "parquet":
        table.to_parquet(path)
    else:
        path.write_text("".join(json.dumps(row.dropna().to_dict()) + "\n" for _, row in table.iterrows()))
    assert_scores(warehouse, LOG, path, features=NAMES)


def test_json_lines_whose_keys_appear_late(warehouse, tmp_path):
    rows = [
        {**row.dropna().to_dict(), "Contribution_Map": values}
        for (_, row), values in zip(logs.scalars(LOG).iterrows(), logs.as_dicts(LOG), strict=True)
    ]
    (tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert_scores(warehouse, LOG, tmp_path / "log.jsonl")


@pytest.mark.parametrize("shape", ["struct", "records"])
def test_nested_parquet(shape, warehouse, tmp_path):
    rows = logs.as_dicts(LOG)
    nested = rows if shape == "struct" else [[{"phi": v, "of": k} for k, v in row.items()] for row in rows]
    table = pa.Table.from_pandas(logs.scalars(LOG)).append_column("shap", pa.array(nested))
    pq.write_table(table, tmp_path / "log.parquet")
    assert_scores(warehouse, LOG, tmp_path / "log.parquet", columns={"contribution_map": "SHAP"})


def test_arrays_as_text_with_and_without_the_bias(warehouse, tmp_path):
    spellings = [
        lambda values: json.dumps([*values, -0.5]),
        lambda values: np.array2string(np.array(values), precision=17),
        lambda values: str([np.float64(value) for value in values]),
        lambda values: "{" + ",".join(map(str, values)) + "}",
    ]
    arrays = [
        spellings[row % 4](values) for row, values in enumerate(logs.contributions(DENSE).values.tolist())
    ]
    logs.scalars(DENSE).assign(contribution_map=arrays).to_csv(tmp_path / "log.csv", index=False)
    assert_scores(warehouse, DENSE, tmp_path / "log.csv", feature_names=NAMES)


def test_long_rows_spread_over_files_repeated_and_corrected(warehouse, tmp_path):
    rows = logs.as_long(LOG).sample(frac=1, random_state=0)
    rows["loaded_at"] = pd.Timestamp("2026-01-02") + pd.to_timedelta(np.arange(len(rows)), unit="s")
    (tmp_path / "log").mkdir()
    rows.iloc[:9000].to_parquet(tmp_path / "log/a.parquet")
    rows.iloc[8000:].to_parquet(tmp_path / "log/b.parquet")
    rows.iloc[:500].assign(contribution=9.0, loaded_at=pd.Timestamp("2026-01-01")).to_parquet(
        tmp_path / "log/c.parquet"
    )
    assert_scores(warehouse, LOG, tmp_path / "log/*.parquet")


def test_partitioned_folders_whose_path_looks_like_code(warehouse, tmp_path):
    folder = tmp_path / "it's {{ 1 / 0 }}; --"
    log = LOG.assign(model_version=np.where(LOG.index % 2, "01", "1.10"))
    for version, rows in log.groupby("model_version"):
        logs.write_maps(
            rows.drop(columns="model_version"), folder / f"model_version={version}" / "part[0].parquet"
        )
    (folder / "_SUCCESS").write_text("done")
    assert_scores(warehouse, log, folder)


def test_ten_thousand_features(warehouse, tmp_path):
    log = logs.simulated(2, 3, [f"f{index}" for index in range(10_000)])
    logs.with_text_maps(log).to_csv(tmp_path / "log.csv", index=False)
    scores = warehouse.score(path=tmp_path / "log.csv").table("feature_scores").set_index("feature")
    assert np.allclose(scores.importance, logs.contributions(log).abs().mean()[scores.index])
    assert len(scores) == 10_000
