"""The same amount of work in other shapes and layouts."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import duckdb

from benchmarks.speed import logs, tree_shap
from benchmarks.speed.logs import Design
from benchmarks.speed.timing import DATABASE, Timing, dbt, python, report

BASE = Design()
SCALARS = "* exclude (contribution_map)"
VALUES = [f"map_values(contribution_map)[{i + 1}]" for i in range(BASE.features)]
WIDE = ", ".join(
    [SCALARS, *(f"{value} as shap_{name}" for name, value in zip(BASE.names, VALUES, strict=True))]
)
STRUCT = ", ".join(f"{name} := {value}" for name, value in zip(BASE.names, VALUES, strict=True))
LONG = f"""{SCALARS},
    unnest(map_keys(contribution_map)) as feature, unnest(map_values(contribution_map)) as contribution"""

# Long-tailed amounts, whole numbers, flags and measurements, in turn.
RAW_VALUES = """*, map(map_keys(contribution_map), [
    [exp(z + 4), round(10 * z + 40), (z > 0)::double, z][place % 4 + 1]
    for z, place in [2 * sqrt(place) * amount for amount, place in map_values(contribution_map)]
]) as value_map"""


def reshaped(name: str, select: str, suffix: str = "parquet") -> str:
    return str(logs.rewritten(name, logs.map_files("days", BASE), select, suffix))


def with_map(name: str, expression: str, suffix: str = "parquet") -> str:
    return reshaped(name, f"{SCALARS}, {expression} as contribution_map", suffix)


def maps() -> str:
    return str(logs.linked("main", logs.map_files("days", BASE)))


def laid_out(name: str, design: Design) -> str:
    return str(logs.map_files(name, design)[0].parent)


def parse_only(folder: str, select: str) -> Timing:
    files = f"{folder}/*{next(Path(folder).iterdir()).suffix}"
    query = f"select {select} from {files!r}"
    return python(f"from benchmarks.speed.duckdb_peer import *; duckdb.execute({query!r}).fetchall()")


def from_relation() -> Timing:
    folder = maps()
    DATABASE.unlink(missing_ok=True)
    with duckdb.connect(DATABASE) as connection:
        connection.execute(
            f"create table log as select *, predicted_at as loaded_at from '{folder}/*.parquet'"
        )
    return dbt("run", fresh=False, relation="log")


def with_labels_apart() -> Timing:
    labels = reshaped("labels", "prediction_id, label")
    return dbt("run", path=reshaped("unlabelled", "* exclude (label)"), labels_path=labels)


def with_retries(percent: int) -> str:
    files = logs.map_files("days", BASE)
    retried = logs.once(
        logs.FOLDER / f"retried_{percent}.parquet",
        lambda path: duckdb.execute(
            f"copy (from '{maps()}/*.parquet' where prediction_id % 100 < {percent}) to '{path}'"
        ),
    )
    return str(logs.linked("retries", [*files, retried]))


def long_twice() -> str:
    files = logs.map_files("widest", replace(BASE, files=1, rows_per_file=20, features=15_000))
    for day in (1, 2):
        logs.rewritten(f"long_twice/{day}", files, f"{LONG}, date '2025-02-0{day}' as loaded_at", "parquet")
    return str(logs.FOLDER / "long_twice")


def json_in_csv() -> str:
    return with_map("csv", "to_json(contribution_map)", "csv")


def json_lines() -> str:
    return reshaped("jsonl", "*", "jsonl")


def new_day_of_json_lines() -> Timing:
    files = sorted(Path(json_lines()).iterdir())
    dbt("run", path=logs.linked("growing", files[:-1]))
    return dbt("run", fresh=False, path=logs.linked("growing", files))


HOURLY = replace(BASE, files=730, rows_per_file=6850, features=20)
GROUPS = {f"group_{digit}": f"feature_{digit}*" for digit in range(1, 10)}
AS_MAP = "sum(cardinality(contribution_map::json::map(varchar, double)))"

CASES: dict[str, Callable[[], Timing]] = {
    "map": lambda: dbt("run", path=maps()),
    "map, dbt build": lambda: dbt("build", path=maps()),
    "map of real TreeSHAP output": lambda: dbt("run", path=tree_shap.folder()),
    "map with raw values": lambda: dbt("run", path=reshaped("values", RAW_VALUES)),
    "wide": lambda: dbt("run", path=reshaped("wide", WIDE), features="shap_*"),
    "struct": lambda: dbt("run", path=with_map("struct", f"struct_pack({STRUCT})")),
    "array": lambda: dbt(
        "run", path=with_map("array", "map_values(contribution_map)"), feature_names=BASE.names
    ),
    "records": lambda: dbt("run", path=with_map("records", "map_entries(contribution_map)")),
    "long": lambda: dbt("run", path=reshaped("long", LONG)),
    "wide CSV": lambda: dbt("run", path=reshaped("wide_csv", WIDE, "csv"), features="shap_*"),
    "wide CSV, only parsing": lambda: parse_only(reshaped("wide_csv", WIDE, "csv"), "max(columns(*))"),
    "JSON in CSV": lambda: dbt("run", path=json_in_csv()),
    "JSON in CSV, only parsing": lambda: parse_only(json_in_csv(), AS_MAP),
    "JSON Lines": lambda: dbt("run", path=json_lines()),
    "JSON Lines, only parsing": lambda: parse_only(json_lines(), "max(hash(columns(*)))"),
    "JSON Lines, one new day": new_day_of_json_lines,
    "relation": from_relation,
    "labels apart": with_labels_apart,
    "1% delivered twice": lambda: dbt("run", path=with_retries(1)),
    "10% delivered twice": lambda: dbt("run", path=with_retries(10)),
    "20 long predictions of 15,000 features, twice": lambda: dbt("run", path=long_twice()),
    "9 groups": lambda: dbt("run", path=maps(), groups=GROUPS),
    "5,000 features": lambda: dbt(
        "run", path=laid_out("features", replace(BASE, rows_per_file=2000, features=5000))
    ),
    "top-10 maps": lambda: dbt("run", path=laid_out("sparse", replace(BASE, files=100, kept=10))),
    "500 segments": lambda: dbt("run", path=laid_out("segments", replace(BASE, segments=500))),
    "two years of hours": lambda: dbt("run", path=laid_out("hours", HOURLY), period="hour"),
    "one file": lambda: dbt(
        "run", path=laid_out("one", replace(BASE, files=1, rows_per_file=10**6, hours_per_file=240))
    ),
    "10,000 files": lambda: dbt(
        "run", path=laid_out("small", replace(BASE, files=10_000, rows_per_file=100, hours_per_file=0.024))
    ),
}


def survey(names: list[str]) -> None:
    print(f"{BASE.contributions:,} contributions, first build")
    for name in names or CASES:
        report(name, CASES[name]())
