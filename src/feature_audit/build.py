"""Building the marts with dbt, outside the installation."""

import glob
import json
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from feature_audit.errors import AuditError, InputError
from feature_audit.marts import Row, fetch_rows, open_marts
from feature_audit.project import project_dir
from feature_audit.settings import PREFIX, Settings
from feature_audit.workers import OnProgress, run_job

DEMO = "seeds/feature_audit_demo.csv"


@dataclass(frozen=True)
class Gate:
    """The outcome of one gate test. With findings it fails if named in `fail_on`, and else warns."""

    status: Literal["pass", "warn", "fail"]
    findings: list[Row]


def build(settings: Settings, database: Path, on_progress: OnProgress | None = None) -> dict[str, Gate]:
    """Build every mart in `database`, then run the gates."""
    for name in ("relation", "labels_relation"):
        if name in settings:
            raise InputError(f"{PREFIX}{name} is for the dbt package. Here, logs and labels are files.")
    if not settings.get("path"):
        raise InputError("no log is named. Give a file, a folder or a glob.")
    for path in (str(settings[name]) for name in ("path", "labels_path") if name in settings):
        if not re.search(r"[*?[]|://", path) and not os.path.exists(path):  # noqa: PTH110 (never raises)
            raise InputError(f"{path} does not exist.")
    _prepare(database)

    outcome = _run_worker(settings, database, on_progress)
    if "error" in outcome:
        raise _explain(outcome["error"])
    with open_marts(database) as connection:
        return {
            gate["name"]: Gate(gate["status"], fetch_rows(connection, f"from ({gate['sql']}\n) order by all"))
            for gate in sorted(outcome["gates"], key=lambda gate: gate["name"])
        }


def _prepare(database: Path) -> None:
    # The file's name becomes the catalog's, which dbt does not escape and DuckDB may have reserved.
    if re.search(r"""['"]|^\.|^(main|memory|system|temp)(\.|$)""", database.name, re.IGNORECASE):
        raise InputError(f"dbt cannot use a database named {database.name}. Try audit.duckdb.")
    try:
        database.parent.mkdir(parents=True, exist_ok=True)
        if database.exists():
            # Given a CSV or Parquet file, DuckDB would silently build in memory.
            with database.open("rb") as file:
                if file.read(12)[8:] != b"DUCK":
                    raise InputError(f"{database} exists and is not a DuckDB database. Choose another file.")
    except OSError as error:
        raise InputError(f"cannot keep the database in {database}: {error.strerror}.") from None


def _run_worker(settings: Settings, database: Path, on_progress: OnProgress | None) -> dict[str, Any]:
    with TemporaryDirectory(prefix="feature_audit_") as scratch:
        _copy_project(Path(scratch))
        # Only a log that no setting names is known as the demo, and kept apart from a user's history.
        if settings["path"] == glob.escape(str(project_dir() / DEMO)):
            shutil.copytree((project_dir() / DEMO).parent, Path(scratch, DEMO).parent)
            settings = {name: value for name, value in settings.items() if name != "path"}
        variables = {PREFIX + name: value for name, value in settings.items()}
        job = {"project": scratch, "database": database.absolute(), "variables": variables}
        return run_job(json.dumps(job, default=_as_json), on_progress)


def _copy_project(target: Path) -> None:
    """Only what the run needs: the docs and the other tests would only lengthen the parse."""
    source = project_dir()
    files = [source / "dbt_project.yml", source / "profiles.yml"]
    files += [
        file for folder in ("macros", "models", "tests/gates") for file in (source / folder).rglob("*.sql")
    ]
    files.append(source / "models/base/_sources.yml")
    for file in files:
        copy = target / file.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)


def _as_json(value: Any) -> Any:
    """NumPy and pandas values, dates and paths."""
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _explain(error: str) -> AuditError:
    """Keeps what a user can act on, without dbt's stack of macros or DuckDB's echo of the SQL."""
    message = re.split(r"\n\s*(?:> in (?:macro|model)|LINE \d+:|Possible fixes:|The search space)", error)[0]
    message = re.sub(r"\A(\s*(Compilation|Runtime|Database) Error.*\n)+", "", message)
    message = "\n".join(line.strip() for line in message.splitlines() if line.strip())
    _, ours, refusal = message.partition("feature_audit: ")
    if ours:
        return InputError(refusal)
    if "Could not set lock" in message:
        return AuditError(f"another program has the database open. Close it, and run again. {message}")
    if re.match("(Invalid Input|Conversion|IO|HTTP|Permission) Error", message):
        return InputError(f"cannot read the input. {message}")
    return AuditError(f"dbt failed. {message}")
