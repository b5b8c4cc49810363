"""Daily runs, frozen history and the report: on Postgres, Trino's Hive catalog, and Spark through Thrift."""

import pandas as pd
import pytest
from support import logs, reference
from support.compare import assert_same_table
from support.warehouse import PROJECT

from feature_audit import cli

DELIVERIES = "stg_feature_audit__deliveries"


def day(number):
    # Over 20,000 rows in two days, so that loaded_at decides what is read.
    time = pd.Timestamp(2026, 1, number, 23, 59, 59, 999_000)
    return logs.simulated(number, 10_100, "ab", predicted_at=time, loaded_at=time)


@pytest.mark.only("postgres", "trino", "spark")
def test_frozen_days_outlive_their_logs_until_they_are_forgotten(engine, request, tmp_path, capsys):
    remote = request.getfixturevalue("remote" if engine.name == "postgres" else "other_remote")

    def run(days, *selection):
        relation = remote.load("log", logs.as_map_table(pd.concat(map(day, days))))
        remote.run(*selection, relation=relation, freeze_after_days=7)

    run([1, 2, 3], "--select", "+int_feature_audit__current_batches")
    said = remote.operation("forget_history", "--args", "{last_day: 2026-01-01}")
    assert said.endswith("gave up 1 stored batches. The next run rebuilds the marts."), said
    run([3, 4])
    log = pd.concat(map(day, [2, 3, 4]))
    assert_same_table(remote.table("feature_scores"), reference.scores(log))
    if engine.name == "postgres":
        assert len(remote.query(f"select * from {remote.name_of(DELIVERIES)}__valid")) == 1
    else:
        assert remote.query(f"select table_file from {remote.name_of(DELIVERIES)}").table_file.notna().all()

    def report(*arguments):
        capsys.readouterr()
        assert cli.main([*map(str, arguments)]) == 0, capsys.readouterr().err
        return capsys.readouterr().out

    page = tmp_path / "page.html"
    with remote.connected():
        found = report("--target", remote.target, "--project-dir", PROJECT, "--html", page)
    assert found == report(logs.write_maps(log, tmp_path / "log.parquet"))
    assert "2026-01-04" in page.read_text()
