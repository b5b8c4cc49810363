"""What the command and audit() keep between calls: the parsed project, settled SQL and a worker."""

import json
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import duckdb
import numpy as np
import pandas as pd
import pytest
from support.warehouse import fresh_manifest

from feature_audit import AuditError, InputError, audit, parse_cache, workers

AWKWARD = "{% endraw %}{{ 6 * 7 }} \\n \r\n é😀'"

# Answers each job with its process id, after one report of progress.
ECHO = """
import json, os, sys
for job in sys.stdin:
    if job == "fail\\n":
        sys.exit("last words")
    print(json.dumps({"node": "model", "done": 0, "total": 1}))
    print(json.dumps({"gates": os.getpid()}), flush=True)
"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    yield tmp_path / "cache"
    workers.stop_waiting()


@pytest.fixture
def echo(monkeypatch):
    monkeypatch.setattr(workers, "COMMAND", [sys.executable, "-S", "-c", ECHO])
    return lambda on_progress=None, job="job": workers.run_job(job, on_progress)["gates"]


def exists(process):
    try:
        os.kill(process, 0)
    except ProcessLookupError:
        return False
    return True


def map_log(rows, features):
    """The last feature is noise, and so harmful."""
    generator = np.random.default_rng(rows)
    amounts = generator.normal(size=(rows, len(features))) * 1.5
    return pd.DataFrame(
        {
            "predicted_at": pd.Timestamp("2025-01-01") + pd.to_timedelta(np.arange(rows) % 5, "D"),
            "label": generator.logistic(size=rows) < amounts[:, :-1].sum(axis=1),
            "probability": 1 / (1 + np.exp(-amounts.sum(axis=1))),
            "contribution_map": [dict(zip(features, row, strict=True)) for row in amounts.tolist()],
        }
    )


def test_kept_sql_is_the_same_for_any_log_and_gives_the_same_tables(cache, tmp_path):
    def kept_sql():
        (file,) = cache.rglob("*.json")
        return file

    settings = {"accepted": [AWKWARD], "fail_on": "harmful"}
    log = map_log(2000, ["a", "b", AWKWARD])
    log["value_map"] = [list(row.items()) for row in log["contribution_map"]]
    compiled_anew = audit(log, **settings)
    first = parse_cache.load(kept_sql(), json.loads)
    assert {"model.feature_audit.feature_scores", "test.feature_audit.feature_audit_gate_alert"} < set(first)
    assert any("{% endraw %}" in sql for sql in first.values())

    kept_sql().unlink()
    assert not audit(map_log(1000, ["c", "d"]), database=tmp_path / "audit.duckdb", **settings).passed
    assert parse_cache.load(kept_sql(), json.loads) == first
    ((worker, _),) = workers._waiting
    with pytest.raises(InputError, match="feature_audit_period is year"):
        audit(log, period="year", database=tmp_path / "audit.duckdb", **settings)
    # The waiting worker outlives a refusal, and holds no lock.
    duckdb.connect(tmp_path / "audit.duckdb").close()

    reused = audit(log, **settings)
    assert [each for each, _ in workers._waiting] == [worker]
    assert reused.passed and reused.gates == compiled_anew.gates
    assert reused["feature_scores"].set_index("feature")["verdict"][AWKWARD] == "harmful"
    assert len(reused["feature_value_scores"]) > 0
    for name, table in compiled_anew.items():
        pd.testing.assert_frame_equal(reused[name], table)


def test_a_new_process_reuses_what_is_kept_and_that_holds_nothing_of_the_log(cache, tmp_path):
    log = map_log(500, ["confidential", "b"])
    log = log.join(pd.DataFrame(list(log.pop("contribution_map"))).add_prefix("shap_"))
    log.to_csv(tmp_path / "log.csv", index=False)
    first = audit(tmp_path / "log.csv", features="shap_*")
    kept = {file.suffix: parse_cache.load(file, bytes) for file in cache.rglob("*.*")}
    assert kept.keys() == {".msgpack", ".json", ".memos"}
    assert not any(b"confidential" in content or b"2025-01-0" in content for content in kept.values())

    workers.stop_waiting()
    again = audit(tmp_path / "log.csv", features="shap_*")
    pd.testing.assert_frame_equal(again["feature_scores"], first["feature_scores"])
    assert kept == {file.suffix: parse_cache.load(file, bytes) for file in cache.rglob("*.*")}


def test_files_are_named_by_code_and_settings_but_not_by_the_log(tmp_path, monkeypatch):
    def files_for(database="audit.duckdb", **settings):
        named = {f"feature_audit_{name}": value for name, value in ({"path": "a"} | settings).items()}
        return parse_cache.cache_files(tmp_path, Path(database), named)

    parsed, compiled = files_for()
    assert files_for("elsewhere/audit.duckdb", path="b") == (parsed, compiled)
    assert files_for(period="week")[0] == parsed and files_for(period="week")[1] != compiled
    others = [*files_for("other.duckdb"), *files_for(fail_on=["alert"])]
    (tmp_path / "model.sql").write_text("select {{ env_var('ANY_NUMBER', 1) }}")
    others += files_for()
    monkeypatch.setenv("ANY_NUMBER", "2")
    assert len({parsed, compiled, *others, *files_for()}) == 10

    parse_cache.save(compiled, b'{"kept": 1}')
    assert parse_cache.load(compiled, json.loads) == {"kept": 1}
    whole = compiled.read_bytes()
    for damaged in (whole[:5], whole.replace(b": 1", b": 3")):
        compiled.write_bytes(damaged)
        assert parse_cache.load(compiled, json.loads) is None


def test_other_settings_change_no_ref_and_no_config(warehouse):
    others = {
        **{"format": "csv", "csv_options": {"skip": 1}, "timestamp_format": "%Y", "columns": {"label": "y"}},
        **{"features": "a*", "feature_names": ["a"], "values": "*", "bias_names": ["b"], "threshold": 0.3},
        **{"units": "probability", "positive_label": "p", "negative_label": "n", "labels_path": "labels.csv"},
        **{"one_label_per_id": True, "groups": {"g": "a*"}, "max_bad_row_share": 0.1, "min_contribution": 1},
        **{"weights": {"FP": 2}, "unstable_high": 2, "unstable_low": 1, "period": "hour", "min_shift": 1},
        **{"baseline_periods": 5, "accepted": ["a"], "freeze_after_days": 3},
    }
    assert not set(others) & set(parse_cache.PARSED_SETTINGS)

    def outline(manifest):
        return {
            name: (set(node.depends_on.nodes), node.config.to_dict()) for name, node in manifest.nodes.items()
        }

    assert outline(warehouse.dbt("parse", **others).result) == outline(fresh_manifest())


def test_a_worker_is_replaced_when_it_has_died_or_its_surroundings_have_changed(echo, monkeypatch, tmp_path):
    seen = [echo()]
    assert echo() == seen[0]
    os.kill(seen[0], signal.SIGKILL)
    workers._waiting[0][0].process.wait()
    seen.append(echo())
    monkeypatch.setenv("FEATURE_AUDIT_MEMORY_LIMIT", "1GB")
    seen.append(echo())
    monkeypatch.chdir(tmp_path)
    seen.append(echo())
    assert [exists(process) for process in seen] == [False, False, False, True]
    with pytest.raises(AuditError, match=r"status 1\. last words"):
        echo(job="fail")


def test_an_interrupt_or_a_long_wait_ends_the_worker(echo, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    first = echo()
    with pytest.raises(KeyboardInterrupt):
        echo(interrupt)
    assert not exists(first)

    monkeypatch.setattr(workers, "IDLE_SECONDS", 0.2)
    second = echo()
    workers._waiting[0][1].join()
    assert not exists(second)


def test_threads_get_a_worker_each_and_one_is_kept(echo):
    together = Barrier(3, timeout=30)
    with ThreadPoolExecutor(3) as pool:
        seen = set(pool.map(echo, [lambda *_: together.wait()] * 3))
    assert sorted(map(exists, seen)) == [False, False, True]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_neither_uses_nor_holds_its_parents_worker(echo):
    parents = echo()
    wait, release = os.pipe()
    if not (child := os.fork()):
        try:
            os.close(release)
            os._exit(int(echo() == parents) + len(os.read(wait, 1)))
        finally:
            os._exit(2)
    try:
        assert echo() == parents
        workers._waiting[0][0].process.stdin.close()
        assert workers._waiting[0][0].process.wait(30) == 0
    finally:
        os.close(release)
    assert os.waitpid(child, 0)[1] == 0
