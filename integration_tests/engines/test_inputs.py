"""Each input shape and the guards, on a warehouse."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from support import logs, reference
from support.compare import assert_same_table

CONTRIBUTIONS = "stg_feature_audit__contributions"
NAMES = [*logs.AWKWARD_NAMES, "${spark.master}"]
LOG = logs.simulated(1, 200, NAMES)
# Column names are not case-sensitive on these engines. 300 is more than one Trino array constructor takes.
WIDE = logs.simulated(2, 40, [f"f{index}" for index in range(300)])


def arrow(table):
    return pa.Table.from_pandas(table, preserve_index=False)


def with_column(log, values):
    return arrow(logs.scalars(log)).append_column("contribution_map", pa.array(values))


def text_labels(log):
    return log.assign(label=np.where(log.label == 1, "Fraud's", "ok"))


SHAPES = {
    "array": (
        LOG,
        lambda log: with_column(log, [[*row.values(), -0.5] for row in logs.as_dicts(log)]),
        {"feature_names": NAMES},
    ),
    "records": (
        LOG,
        lambda log: with_column(
            log, [[{"k": k, "v": v} for k, v in row.items()] for row in logs.as_dicts(log)]
        ),
        {},
    ),
    "struct": (logs.simulated(3), lambda log: with_column(log, logs.as_dicts(log)), {}),
    "wide": (WIDE, lambda log: arrow(text_labels(log)), {"features": "shap_*", "positive_label": "fraud's"}),
    "long": (LOG, lambda log: arrow(pd.concat([logs.as_long(log), logs.as_long(log.iloc[:3])])), {}),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_shape(shape, remote):
    log, write, settings = SHAPES[shape]
    remote.run("--select", f"+{CONTRIBUTIONS}", relation=remote.load("log", write(log)), **settings)

    # Nothing after staging knows the shape.
    keys = ["prediction_id", "feature"]
    found = remote.query(f"""
        select prediction_id, term as feature, help from {remote.name_of(CONTRIBUTIONS)}
        where status = 'labelled' and term not like 'feature_audit %' and term != '(last array value)'
    """)
    assert_same_table(found.sort_values(keys), reference.helps_of(log)[[*keys, "help"]].sort_values(keys))


@pytest.mark.lengthy
def test_json_with_times_as_text_and_then_bad_rows(remote):
    times = ["2026-03-08 02:30:00", "2026-03-08T02:30:00.123Z", "2026-03-08T04:30:00+02:00", "1772937000"]
    log = remote.readable(LOG)
    table = logs.with_text_maps(log, lambda row: json.dumps({**row, "gap": None, "bias": np.nan}))
    table["predicted_at"] = times * 50
    marts = ["--select", "+feature_score_history"]
    remote.run(*marts, relation=remote.load("log", arrow(table)), period="hour")
    history = remote.table("feature_score_history")
    # That hour does not exist in the zone that the engine runs in.
    assert_same_table(history, reference.scores(log).assign(period_start=pd.Timestamp("2026-03-08 02:00")))

    table.loc[:2, "contribution_map"] = ['{"a": 1, "b', '{"speed": 1, "speed": 2}', '{"a": "fast"}']
    message = remote.refusal(*marts, relation=remote.load("log", arrow(table)), period="hour")
    for mention in [
        "1-0: column contribution_map is cut short",
        '1-1: the feature "speed" appears twice',
        '"fast"',
    ]:
        assert mention in message
    assert_same_table(remote.table("feature_score_history"), history, tolerance=0)


@pytest.mark.lengthy
def test_a_wrong_sign_is_refused(remote):
    log = logs.with_type(logs.signed(logs.simulated(4, 600), "true_label")).drop(columns="base_value")
    message = remote.refusal(
        "--select", "+feature_scores", relation=remote.load("log", logs.as_map_table(log))
    )
    assert "They fit feature_audit_sign: true_label." in message
