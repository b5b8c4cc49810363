"""feature_audit beside what a user could write instead, with the results checked equal."""

from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

from benchmarks.speed import logs
from benchmarks.speed.timing import DATABASE, Timing, dbt, python, report

RESULT = logs.FOLDER / "peer.csv"


def checked_peer(module: str, call: str) -> Timing:
    save = "write_csv" if module == "polars_peer" else "set_index('feature').to_csv"
    timing = python(f"from benchmarks.speed.{module} import *; {call}.{save}({str(RESULT)!r})")
    theirs = pd.read_csv(RESULT).set_index("feature").sort_index()
    with duckdb.connect(DATABASE) as connection:
        ours = connection.sql("from feature_scores where hits > 0").df().set_index("feature").sort_index()
    np.testing.assert_allclose(ours[theirs.columns], theirs, rtol=1e-8, atol=1e-12)
    return timing


def compare(days: int) -> None:
    design = logs.Design(files=days)
    files = logs.map_files("days", design)
    folder = logs.linked("main", files)
    print(f"{design.contributions:,} contributions in {days} daily files")
    read_into_page_cache(files)

    first = report("first build, all tables", dbt("run", path=folder))
    report("a run with nothing new", dbt("run", fresh=False, path=folder))
    for name, module, call in [
        ("the article's two queries", "duckdb_peer", f"article_tables('{folder}', True)"),
        (
            "the same, rewritten with unnest in the select list",
            "duckdb_peer",
            f"article_tables('{folder}', False)",
        ),
        ("Polars, the same statistics", "polars_peer", f"same_statistics('{folder}')"),
    ]:
        peer = checked_peer(module, call)
        report(name, peer, f"we are {peer.seconds / first.seconds:.2f} times as fast")
    floor = python(f"from benchmarks.speed.duckdb_peer import *; decode_only('{folder}')")
    report("only decoding the maps", floor, f"we take {first.seconds / floor.seconds:.1f} times as long")

    logs.linked("main", [*files, logs.map_file("days", design, days)])
    daily = report("one new day", dbt("run", fresh=False, path=folder))
    for name, call in {"the same statistics": "same_statistics", "the two tables": "article_tables"}.items():
        peer = checked_peer("polars_peer", f"{call}('{folder}')")
        report(
            f"Polars, rescanning for {name}", peer, f"we are {peer.seconds / daily.seconds:.2f} times as fast"
        )

    report(
        "first build under a 1 GB memory limit",
        dbt("run", memory_limit="1GB", path=logs.linked("main", files)),
    )
    report("first build of a tenth", dbt("run", path=logs.linked("main", files[: max(days // 10, 1)])))
    report("the demo", dbt("run"))
    report("dbt's own start-up and parse, with no model selected", dbt("run", "--select", "tag:none"))
    report("the same with the parse cached", dbt("run", "--select", "tag:none", fresh=False))


def read_into_page_cache(files: list[Path]) -> None:
    """So that whoever goes first does not pay for the disk."""
    for file in files:
        file.read_bytes()
