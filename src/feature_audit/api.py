"""The audit as one function, for notebooks and scripts."""

import shutil
from collections.abc import Mapping
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from feature_audit.build import Gate, build
from feature_audit.dashboard import write_page
from feature_audit.dashboard.page import render_summary
from feature_audit.dashboard.plot import Plot, plot
from feature_audit.dashboard.queries import Queries
from feature_audit.errors import InputError
from feature_audit.marts import MARTS, open_marts, select_mart
from feature_audit.progress import show_progress
from feature_audit.report import print_report
from feature_audit.settings import merge, normalise, read_config
from feature_audit.terminal import open_console


class Audit(dict[str, pd.DataFrame]):
    """Each mart by its name. Printed, it is the command's report. A notebook shows the dashboard's top."""

    def __init__(
        self,
        tables: dict[str, pd.DataFrame],
        gates: dict[str, Gate],
        report: str,
        marts: dict[str, pa.Table] | None = None,
    ) -> None:
        super().__init__(tables)
        self.gates = gates
        self.report = report
        # The same tables with their SQL types, out of reach of edits to the frames.
        self._marts = marts or tables

    @property
    def passed(self) -> bool:
        """False if a gate named in `fail_on` has a finding."""
        return all(gate.status != "fail" for gate in self.gates.values())

    def features_to_drop(
        self, model_name: str | None = None, model_version: str | None = None, dataset: str | None = None
    ) -> list[str]:
        """The first to drop comes first. Where the log has several, name a model and a dataset.

        The version defaults to the newest.
        """
        rows = self._selection(model_name, model_version, dataset)
        return list(rows.loc[rows["recommendation"] == "drop", "feature"])

    def features_to_keep(
        self, model_name: str | None = None, model_version: str | None = None, dataset: str | None = None
    ) -> list[str]:
        """All the others, undecided ones included. The most useful comes first."""
        rows = self._selection(model_name, model_version, dataset)[::-1]
        return list(rows.loc[rows["recommendation"] != "drop", "feature"])

    def plot(
        self,
        chart: str = "benefit",
        feature: str | None = None,
        *,
        model_name: str | None = None,
        model_version: str | None = None,
        dataset: str | None = None,
    ) -> Plot:
        """One of the dashboard's charts. `trend`, `size`, `values`, `segments` and others take a feature.

        The version defaults to the newest, and the dataset to its largest. An unknown name is refused with
        the list of charts.
        """
        keys = {"model_name": model_name, "model_version": model_version, "dataset": dataset}
        with self._connect() as connection:
            return plot(Queries(connection), chart, feature, keys)

    def to_html(self, path: str | Path) -> Path:
        """Writes the dashboard: one file that works offline."""
        with self._connect() as connection:
            write_page(connection, Path(path))
        return Path(path)

    def _connect(self) -> duckdb.DuckDBPyConnection:
        connection = duckdb.connect()
        for name, mart in self._marts.items():
            connection.register(name, mart)
        return connection

    def _selection(self, *wanted: str | None) -> pd.DataFrame:
        keys = dict(zip(["model_name", "model_version", "dataset"], wanted, strict=True))
        every = self["feature_selection"]
        rows = every if keys["model_version"] is not None else every[every["is_newest_version"]]
        for key, value in keys.items():
            rows = rows if value is None else rows[rows[key] == str(value)]
        if len(rows[list(keys)].drop_duplicates()) != 1:
            choices = list(every[list(keys)].drop_duplicates().itertuples(index=False, name=None))
            raise InputError(f"name one model_name, model_version and dataset of these: {choices}.")
        return rows

    def __repr__(self) -> str:
        return self.report

    def _repr_html_(self) -> str:
        with self._connect() as connection:
            return render_summary(Queries(connection))


def audit(
    log: str | Path | pd.DataFrame | Mapping[Any, Path | pd.DataFrame] | None = None,
    *,
    config: str | Path | None = None,
    database: str | Path | None = None,
    **settings: Any,
) -> Audit:
    """Run the audit and return its tables as data frames.

    Args:
        log: A file, a folder, a glob, a pandas data frame, or whatever `to_log` returned. Defaults to the
            config file's `path`.
        config: A YAML file of settings. Paths in it are relative to it.
        database: A DuckDB file to keep, so that the next run reads only what has changed.
        **settings: The dbt vars without their prefix, e.g. `features="shap_*"`. They override `config`.

    Raises:
        InputError: The log or a setting was refused.
        AuditError: The run failed for another reason. A failed gate is no error: see `passed`.
    """
    from_file = read_config(Path(config)) if config is not None else {}
    with TemporaryDirectory(prefix="feature_audit_") as scratch:
        if isinstance(log, pd.DataFrame | Mapping):
            log = _gather(log, Path(scratch, "log"))
        if log is not None:
            settings["path"] = log
        target = Path(scratch, "audit.duckdb") if database is None else Path(database)
        with show_progress() as on_progress:
            gates = build(merge(from_file, normalise(settings, Path.cwd())), target, on_progress)

        return read_audit(target, gates)


def read_audit(database: Path, gates: dict[str, Gate]) -> Audit:
    report = StringIO()
    print_report(database, open_console(report))
    with open_marts(database) as connection:
        marts = {mart: connection.sql(select_mart(mart)).to_arrow_table() for mart in MARTS}
        tables = {name: connection.from_arrow(mart).df() for name, mart in marts.items()}
    return Audit(tables, gates, report.getvalue(), marts)


def _gather(log: pd.DataFrame | Mapping[Any, Path | pd.DataFrame], folder: Path) -> Path:
    """A frame, or the log of each class, as a folder of Parquet files."""
    folder.mkdir()
    for number, part in enumerate([log] if isinstance(log, pd.DataFrame) else log.values()):
        file = folder / f"{number}.parquet"
        try:
            if isinstance(part, pd.DataFrame):
                pq.write_table(_as_table(part), file)
            else:
                shutil.copy2(part, file)
        except (OSError, ValueError, TypeError, NotImplementedError) as error:
            raise InputError(f"cannot store the log as Parquet: {error}") from None
    return folder


def _as_table(frame: pd.DataFrame) -> pa.Table:
    """pandas holds a map as a list of pairs or as a dict, which Arrow takes for a list or a struct."""
    maps = {}
    for name, column in frame.items():
        cells = (cell for cell in column if isinstance(cell, list | dict) and cell)
        first = next(cells, None) if column.dtype == object else None
        is_map = not isinstance(first, dict) or name == "contribution_map"
        if is_map and (kind := _map_type(first)) is not None:
            maps[name] = pa.array(column, kind, from_pandas=True)
    table = pa.Table.from_pandas(frame.drop(columns=list(maps)), preserve_index=False)
    return pa.table([*table.columns, *maps.values()], names=[*table.column_names, *maps])


def _map_type(cell: Any) -> pa.DataType | None:
    """Of text to numbers, to text, or to such maps."""
    pairs = list(cell.items()) if isinstance(cell, dict) else cell if isinstance(cell, list) else []
    if not pairs or not all(isinstance(pair, tuple) and isinstance(pair[0], str) for pair in pairs):
        return None
    if all(isinstance(pair[-1], float | None) for pair in pairs):
        return pa.map_(pa.string(), pa.float64())
    if all(isinstance(pair[-1], str | None) for pair in pairs):
        return pa.map_(pa.string(), pa.string())
    inner = _map_type(pairs[0][-1])
    return None if inner is None else pa.map_(pa.string(), inner)
