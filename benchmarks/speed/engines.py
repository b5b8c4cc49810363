"""Runs on Trino or Spark, beside release 0.1.0 and hand-written SQL. It starts the engine as the tests do."""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
from support import engines, log_scans

from benchmarks.speed import logs
from benchmarks.speed.command import check_out

DESIGN = logs.Design(files=100, rows_per_file=20_000, features=50)
UNNEST = {
    "trino": "cross join unnest(contribution_map) as entries (feature, contribution)",
    "spark": "lateral view explode(contribution_map) entries as feature, contribution",
}


def load(remote: Any, name: str, days: range) -> str:
    table = pa.concat_tables(logs.simulate(DESIGN, day) for day in days)
    times = table["predicted_at"].cast(pa.timestamp("us", "UTC"))
    table = table.drop_columns("predicted_at").append_column("predicted_at", times)
    return str(remote.load(name, table.append_column("loaded_at", times), by_day=True))


def append(engine: Any, remote: Any, log: str, days: range) -> None:
    engine.query(f"insert into {log} select * from {load(remote, 'arrived', days)}")


def article_queries(engine: Any, log: str) -> tuple[float, dict[str, float]]:
    hits = f"""(
        select feature, label, probability >= 0.5 as predicted, (2 * label - 1) * contribution as help
        from {log} {UNNEST[engine.name]} where abs(contribution) >= 0.1
    ) as hits"""
    start = time.perf_counter()
    scores = engine.query(f"""
        select feature, sum(help) / sum(n) as score, sum(case when predicted and label = 0 then help / n end)
        from (
            select feature, label, predicted, sum(help) as help, count(*) as n from {hits} group by 1, 2, 3
        ) as sums
        group by feature
    """)
    engine.query(f"select feature, stddev(help), min(help), max(help) from {hits} group by feature")
    return time.perf_counter() - start, dict(zip(scores.feature, scores.score, strict=True))


def same_sums(engine: Any, log: str) -> tuple[float, dict[str, float]]:
    """With no guards and no harmful predictions. The outer query only keeps each sum from being left out."""
    start = time.perf_counter()
    sums = engine.query(f"""
        with predictions as (
            select
                contribution_map, cast(predicted_at as date) as day, label, probability >= 0.5 as predicted,
                (2 * label - 1) * ln(probability / (1 - probability)) as margin,
                -ln(case when label = 1 then probability else 1 - probability end) as loss
            from {log}
        ), helps as (
            select day, label, predicted, margin, loss, feature, (2 * label - 1) * contribution as help
            from predictions {UNNEST[engine.name]}
        ), gains as (
            select *, ln(1 + exp(least(greatest(help - margin, -13.8155e0), 13.8155e0))) - loss as gain
            from helps
        ), sums as (
            select
                feature, abs(help) >= 0.1e0 as is_hit, count(*) as n, sum(help) as total,
                sum(abs(help)) + var_pop(help) + min(help) + max(help) + sum(gain) + sum(gain * gain)
                + sum(help * margin) + count_if(help / margin > 1) as others
            from gains group by day, label, predicted, feature, abs(help) >= 0.1e0
        )
        select feature, sum(total) / sum(n) as score, is_hit, sum(others) from sums group by feature, is_hit
    """).query("is_hit")
    return time.perf_counter() - start, dict(zip(sums.feature, sums.score, strict=True))


def run(engine: Any, remote: Any, name: str, *arguments: str, relation: str) -> None:
    earlier = log_scans.queries_so_far(engine)
    start = time.perf_counter()
    result = remote.dbt("run", *arguments, relation=relation)
    total = time.perf_counter() - start
    assert result.success
    [roll_up] = [node.execution_time for node in result.result if node.node.name.endswith("__statistics")]
    scans = log_scans.scans_since(engine, earlier)
    print(f"{name}: roll-up {roll_up:.1f} s, whole run {total:.1f} s, {scans}", flush=True)


def main(name: str) -> None:
    with TemporaryDirectory() as folder, engines.running(name, Path(folder)) as engine:
        ours = engines.EngineWarehouse(engine, Path(folder, "ours"))
        released = engines.EngineWarehouse(engine, Path(folder, "released"), check_out("ede6426").resolve())
        releases = {"0.1.0": released, "ours": ours}
        log = load(ours, "log", range(10))
        for release, remote in releases.items():
            run(engine, remote, f"{release}, warming up on ten days", relation=log)
        # Ten days at a time, since each open partition takes a writer's memory.
        for first in range(10, DESIGN.files, 10):
            append(engine, ours, log, range(first, first + 10))
        print(f"{DESIGN.contributions:,} contributions in {DESIGN.files} daily partitions")

        for release, remote in releases.items():
            run(engine, remote, f"{release}, every day", "--full-refresh", relation=log)
        scores = ours.table("feature_scores").set_index("feature").score
        for peer in (article_queries, same_sums) * 2:
            seconds, theirs = peer(engine, log)
            assert all(abs(scores[feature] - score) < 1e-9 for feature, score in theirs.items())
            print(f"{peer.__name__}: {seconds:.1f} s", flush=True)

        append(engine, ours, log, range(DESIGN.files, DESIGN.files + 1))
        for release, remote in releases.items():
            run(engine, remote, f"{release}, one new day", relation=log)


if __name__ == "__main__":
    main(sys.argv[1])
