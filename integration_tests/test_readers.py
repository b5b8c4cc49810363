"""What the readers make of awkward files. Only staging is built, which is quick."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.logs import write_columns
from support.warehouse import errors_of

ROWS = [{"a": 0.5, "b": -0.25}, {"a": -1.5, "b": 0.75}, {"a": 0.125, "b": 2.0}]
PROBABILITIES = [0.6, 0.3, 0.9]


def read(warehouse, path, **settings):
    """Each prediction, with its contributions as a dict."""
    rows = warehouse.run("--select", "+stg_feature_audit__predictions", path=path, **settings).query(
        "from stg_feature_audit__predictions where status != 'blank' order by model_name, prediction_id"
    )
    pairs = zip(rows.feature_names, rows.feature_contributions, rows.status, strict=True)
    return rows.assign(
        values=[dict(zip(n, c, strict=True)) if s != "rejected" else None for n, c, s in pairs]
    )


def write(path, cells, **columns):
    """Three predictions."""
    table = {"prediction_id": [1, 2, 3], "label": [1, 0, 1], "probability": PROBABILITIES} | columns
    table |= {"contribution_map": cells} if cells else {}
    return write_columns(path, table)


def each(form):
    return [[form(name, value) for name, value in row.items()] for row in ROWS]


RECORDS = each(lambda name, value: {"rank": 1, "feature_value": "x", "Feature": name, "shap_value": value})
UNCLEAR = each(lambda name, value: {"of": name, "x": 7.5, "y": value})
BY_CLASS = each(lambda n, v: {"name": n, "by": [{"is": "yes", "phi": v}, {"is": "no", "phi": -v}]})
LISTS = [{"values": [7, 8], "columns": list(row), "attributions": list(row.values())} for row in ROWS]
VECTORS = [
    {"type": 1, "size": None, "indices": None, "values": [-0.5, 0.5, -0.25]},
    {"type": 1, "size": None, "indices": None, "values": [-0.5, -1.5, 0.75]},
    {"type": 0, "size": 3, "indices": [0, 1, 2], "values": [-0.5, 0.125, 2.0]},
]
NAMED = {"feature_names": ["a", "b"]}
KEYED = [{name: {"yes": value, "no": -value} for name, value in row.items()} for row in ROWS]
YES_OR_NO = {"label": ["yes", "no", "yes"], "probability": [{"no": 1 - p, "yes": p} for p in PROBABILITIES]}
NOISE = np.random.default_rng(0).normal(size=(3, 30)).round(4)


@pytest.mark.parametrize(
    ("suffix", "cells", "columns", "settings"),
    [
        ("parquet", RECORDS, {}, {}),
        ("csv", RECORDS, {}, {}),
        ("jsonl", UNCLEAR, {}, {"columns": {"contribution": "y"}}),
        ("parquet", BY_CLASS, {"label": ["yes", "no", "yes"]}, {"positive_label": "yes"}),
        ("csv", KEYED, YES_OR_NO, {"positive_label": "yes"}),
        ("parquet", LISTS, {}, {}),
        ("jsonl", None, {"feature": each(lambda n, v: n), "contribution": each(lambda n, v: v)}, {}),
        ("jsonl", [{n: [-v, v] for n, v in row.items()} for row in ROWS], {}, {}),
        ("jsonl", each(lambda n, v: [-v, v]), {"probability": [[1 - p, p] for p in PROBABILITIES]}, NAMED),
        (
            "jsonl",
            VECTORS,
            {"probability": [{"type": 1, "values": [1 - p, p]} for p in PROBABILITIES]},
            NAMED,
        ),
    ],
    ids=[
        "records",
        "printed",
        "picked",
        "by class",
        "keyed",
        "lists",
        "columns",
        "pairs",
        "matrix",
        "vectors",
    ],
)
def test_nested_forms(suffix, cells, columns, settings, warehouse, tmp_path):
    rows = read(warehouse, write(tmp_path / f"log.{suffix}", cells, **columns), **settings)
    assert [{name: values[name] for name in "ab"} for values in rows["values"]] == ROWS
    assert list(rows.probability) == PROBABILITIES


def refusal_of(cells, warehouse, path, **settings):
    path.write_text("\n".join(json.dumps({"type": "TP", "contribution_map": cell}) for cell in cells))
    return errors_of(warehouse.dbt("run", "--select", "+stg_feature_audit__log_rows", path=path, **settings))


@pytest.mark.parametrize(
    ("record", "role"),
    [
        (UNCLEAR[0][0], "contribution"),
        ({"feature": "a", "value": 52, "shap": "0.5"}, "contribution"),
        ({"feature": "a", "value": -0.5, "importanceRank": 1, "abs_shap": 0.5}, "contribution"),
        ({"feature": 0, "value": "Paris", "shap": 0.5}, "feature"),
    ],
    ids=["two numbers", "in quotes", "rank and size", "numbered feature"],
)
def test_a_field_that_is_in_doubt_is_asked_for(record, role, warehouse, tmp_path):
    assert f"{{{role}: FIELD}}" in refusal_of([[record]], warehouse, tmp_path / "log.jsonl")


@pytest.mark.parametrize(
    ("first", "last"),
    [
        (np.arange(30) % 2 + 1, NOISE[2]),
        (np.arange(30) % 2 + 1 + NOISE[0] / 1000, NOISE[2]),
        (NOISE[0] / 1000, NOISE[2]),
        (np.zeros(30), abs(NOISE[2])),
        (np.full(30, -0.4), np.full(30, 0.25)),
    ],
    ids=["two biases", "two sampled biases", "sampled near 0", "0", "stuck feature"],
)
def test_a_bias_that_may_be_at_either_end_is_asked_for(first, last, warehouse, tmp_path):
    arrays = np.column_stack([first, NOISE[1], last]).tolist()
    assert "either end" in refusal_of(arrays, warehouse, tmp_path / "log.jsonl", **NAMED)


def test_a_sampled_bias_at_the_front(warehouse, tmp_path):
    arrays = np.column_stack([-0.4 + NOISE[0] / 1000, *NOISE[1:]]).tolist()
    log = pd.DataFrame({"prediction_id": range(10, 40), "type": "TP", "contribution_map": arrays})
    log.to_parquet(tmp_path / "log.parquet")
    rows = read(warehouse, tmp_path / "log.parquet", **NAMED)
    assert [[values[name] for values in rows["values"]] for name in "ab"] == NOISE[1:].tolist()


def test_odd_lines_in_csv_files(warehouse, tmp_path):
    header = "model_name,prediction_id,type,shap_a,shap_b\n"
    body = "@,1,TP,0.5,-0.25\n@,2,TN,-1.5,0.75\n"
    files = {
        "title": 'sep=;\nScores, "March\n\n' + (header + body).replace(",", ";"),
        "spaces": header + " \t \n" + body + "   ",
        "mixed": header + body.replace("\n", "\r\n", 1),
        "two lines": header.replace("\n", ",note\n") + body.replace("\n", ',"one\ntwo"\n'),
        "cut": header + body + "@,1,FP,0.3",
        "cut in quotes": header + body + '@,3,"F',
        "extra": header + "@,3,TP,0,5,1\n" + body,
    }
    for name, text in files.items():
        (tmp_path / f"{name}.csv").write_bytes(text.replace("@", name).encode())
    (tmp_path / "deeper").mkdir()
    (tmp_path / "mixed.csv").rename(tmp_path / "deeper/mixed.csv")

    rows = read(warehouse, tmp_path / "**/*.csv", features="shap_*")
    good, bad = rows[rows.status == "labelled"], rows[rows.status != "labelled"]
    assert good.groupby("model_name")["values"].agg(list).to_dict() == dict.fromkeys(files, ROWS[:2])
    causes = bad.rejection.str.extract("its line has (fewer|more) cells")[0]
    assert dict(zip(bad.model_name, causes, strict=True)) == {
        "cut": "fewer",
        "cut in quotes": "fewer",
        "extra": "more",
    }


def test_a_cut_line_of_json_is_one_bad_row(warehouse, tmp_path):
    path = write(tmp_path / "log.jsonl", ROWS)
    path.write_text(path.read_text()[:-9])
    audit = warehouse.score(path=path, max_bad_row_share=0.4).table("input_audit")
    assert audit[["rows_read", "rows_labelled", "rows_rejected"]].to_numpy().tolist() == [[3, 2, 1]]
    assert "cut short" in str(audit.rejected_examples[0])


@pytest.mark.parametrize(
    ("dates", "days"),
    [
        (["13/03/2026", "1/4/2026 09:30", "02-04-2026"], ["03-13", "04-01", "04-02"]),
        (["3/13/2026 1:00 PM", "04/01/2026", "04/02/2026"], ["03-13", "04-01", "04-02"]),
        (["13/03/2026", "03/14/2026", "01/04/2026"], []),
    ],
    ids=["day first", "month first", "both"],
)
def test_dates_whose_column_shows_their_order(dates, days, warehouse, tmp_path):
    rows = read(warehouse, write(tmp_path / "log.csv", ROWS, predicted_at=dates))
    assert list(rows[rows.status == "labelled"].period_start.dt.strftime("%m-%d")) == days


def test_what_a_star_takes(warehouse, tmp_path):
    log = (
        pd.DataFrame(ROWS)
        .rename(columns={"a": "weight", "b": "model_name"})
        .assign(unused=0, c=[0.1, 0.2, 0.3])
    )
    probability = 1 / (1 + 2.718281828 ** (0.4 - log.sum(axis=1)))
    others = {"row": [0, 7, 14], "at": [1.7e9, 1.7e9 + 0.5, 1.8e9], "none": -0.4, "type": ["x", "y", "x"]}
    others |= {"predicted_at": ["13/03/2026"] * 3}
    path = write(tmp_path / "log.parquet", None, probability=probability, **log.assign(**others))
    rows = read(warehouse, path, features="*", columns={"dataset": "type"})
    assert list(rows["values"]) == log.to_dict("records")
    assert set(zip(rows.weight, rows.base_value, strict=True)) == {(1, -0.4)}


def test_a_star_leaves_out_flags_and_hashed_ids(warehouse, tmp_path):
    flags = {"fold": np.arange(30) % 3, "is_new": 1 * (NOISE[2] > 0), "hash": (NOISE[2] * 1e15).astype(int)}
    pd.DataFrame({"type": "TP", "a": NOISE[0], "b": NOISE[1]} | flags).to_csv(
        tmp_path / "log.csv", index=False
    )
    assert list(read(warehouse, tmp_path / "log.csv", features="*")["values"][0]) == ["a", "b"]


def test_raw_columns_take_no_role(warehouse, tmp_path):
    raw = {"weight": [50, 60, 70], "prediction": [0, 0, 0]}
    raw |= {name: list("xyz") for name in ["segment", "type", "model_name", "model_version", "dataset"]}
    shap = {f"shap_{name}": [0.1, 0.2, 0.3] for name in raw}
    rows = read(warehouse, write(tmp_path / "log.csv", None, **raw, **shap), features="shap_*")
    assert set(zip(rows.weight, rows.status, strict=True)) == {(1, "labelled")}
    assert set(rows[["segment", "model_name", "model_version", "dataset"]].stack()) == {"default"}
    assert list(rows.predicted_class) == ["positive", "negative", "positive"]


def test_the_latest_long_row_says_what_the_prediction_was(warehouse, tmp_path):
    (tmp_path / "log.csv").write_text(
        "prediction_id,label,probability,feature,contribution,loaded_at\n"
        "1,1,0.8,a,0.5,2026-01-01\n1,1,0.8,b,0.7,2026-01-01\n1,0,0.4,a,-0.9,2026-01-02\n"
        "2,1,0.8,a,0.5,2026-01-01\n2,0,0.8,b,0.7,2026-01-01\n"
        "3,1,0.8,a,1,2026-01-01\n3,1,0.8,a,2,2026-01-01\n3,1,0.8,a2,5,2026-01-01\n"
        "3,1,0.8,a,3,2026-01-01 00:00:00.5\n3,1,0.8,a,3,2026-01-01 00:00:00.5\n"
        "4,1,0.8,a,1,2026-01-01\n4,1,0.8,a,2,2026-01-02\n4,1,0.8,a,3,2026-01-02\n"
    )
    corrected, contested, settled, unsettled = read(warehouse, tmp_path / "log.csv").itertuples()
    assert (corrected.true_class, corrected.probability) == ("negative", 0.4)
    assert corrected.values == {"a": -0.9, "b": 0.7}
    assert "rows that differ" in contested.rejection
    assert settled.values == {"a": 3, "a2": 5} and '"a" appears twice' in unsettled.rejection


def test_long_rows_as_people_type_them(warehouse, tmp_path):
    (tmp_path / "log.csv").write_text(
        "prediction_id; label; probability; weight; feature; contribution\n"
        "1; 1; 0,8; 1; a; 0,5\n1; 1; 0,8; 1;b ; 0,7\n2; 1; 0,8;1.500; a; 0,5\n3; 1; 0.8;1.500; a; 0.5\n"
    )
    padded, unclear, plain = read(warehouse, tmp_path / "log.csv").itertuples()
    assert padded.values == {"a": 0.5, "b": 0.7}
    assert 'weight "1.500" is ambiguous' in unclear.rejection
    assert plain.weight == 1.5


def test_a_repeated_key_rejects_its_row_in_a_map_of_any_length(warehouse, tmp_path):
    maps = []
    for length in [0, 1, 2, 7, 60, 250, 251, 600]:
        sound = [(f"feature {length + n}", 0.5) for n in range(length)]
        maps += [sound, sound[:-1] + sound[length // 3 :][:1] if length > 1 else sound]
    table = {"prediction_id": [f"{n:02}" for n in range(len(maps))], "type": ["TP"] * len(maps)}
    table["contribution_map"] = pa.array(maps, pa.map_(pa.string(), pa.float32()))
    pq.write_table(pa.table(table), tmp_path / "log.parquet")

    rows = read(warehouse, tmp_path / "log.parquet")
    assert list(rows.status == "rejected") == [len(dict(entries)) < len(entries) for entries in maps]
    assert '"feature 80" appears twice' in rows.rejection[9]


def test_a_repeated_index_in_a_sparse_vector(warehouse, tmp_path):
    vectors = [*VECTORS[:2], VECTORS[2] | {"indices": [0, 2, 2]}]
    rows = read(warehouse, write(tmp_path / "log.parquet", vectors), feature_names=["bias", "a", "b"])
    assert list(rows.status) == ["labelled", "labelled", "rejected"]


def test_text_is_searched_for_repeated_ids_only_where_its_listing_leaves_doubt(warehouse, tmp_path):
    def repeated_ids(**settings):
        warehouse.run(
            "--select", "+stg_feature_audit__repeats", path=tmp_path / "*.csv", features="a", **settings
        )
        return warehouse.query("from stg_feature_audit__repeats").prediction_id.dropna().tolist()

    header = "prediction_id,predicted_at,type,a\n"
    (tmp_path / "first.csv").write_text(header + "1,2026-03-02,TP,1\n2,2026-03-02,TP,1\n1,2026-03-03,TP,1\n")
    assert repeated_ids() == []
    assert "1 = 0" in next(warehouse.folder.glob("target/run/**/*__repeats.sql")).read_text()
    (tmp_path / "late.csv").write_text(header + "2,2026-03-02,TP,1\n")
    assert repeated_ids() == ["2"]
    (tmp_path / "late.csv").unlink()
    assert repeated_ids(period="week") == ["1"]
