"""Runs real dbt against a scratch DuckDB file, in this process, so that a run costs about a second."""

import functools
import json
import os
import pickle
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

import duckdb
from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.cli.main import dbtRunner

from support import dbt_caches

dbt_caches.install()

PROJECT = Path(__file__).resolve().parents[2]

MODEL_KEYS = ["model_name", "model_version", "dataset"]
MART_KEYS = {
    "feature_selection": ["feature"],
    "feature_scores": ["feature"],
    "unstable_features": ["feature"],
    "feature_score_history": ["period_start", "feature"],
    "feature_segment_scores": ["segment", "feature"],
    "feature_class_scores": ["true_class", "feature"],
    "feature_value_scores": ["feature", "value_label"],
    "feature_incidents": ["opened_at", "feature"],
    "feature_alerts": ["period_start", "feature"],
    "feature_comparisons": ["comparison", "feature"],
    "harmful_predictions": ["feature", "harm_rank"],
    "incident_predictions": ["opened_at", "feature", "harm_rank"],
    "model_performance": ["period_start"],
    "unjudged_gates": ["gate"],
    "input_audit": [],
}


def invoke(arguments, folder, project=PROJECT, manifest=None, callbacks=()):
    """One dbt command on the database in `folder`."""
    profiles = project if (project / "profiles.yml").exists() and "--profile" not in arguments else PROJECT
    paths = ["--project-dir", project, "--profiles-dir", profiles, "--log-path", folder / "logs"]
    if arguments[0] != "deps":
        paths += ["--target-path", folder / "target"]
    quiet = ["--log-level", "none", "--log-level-file", "none"]
    quiet += [] if "--write-json" in arguments else ["--no-write-json"]
    try:
        with mock.patch.dict(os.environ, FEATURE_AUDIT_DB=str(folder / "audit.duckdb")):
            return dbtRunner(manifest, list(callbacks)).invoke([*arguments, *map(str, paths), *quiet])
    finally:
        # dbt would otherwise keep the file locked.
        if DuckDBConnectionManager._ENV is not None:
            DuckDBConnectionManager._ENV.close()
        DuckDBConnectionManager.close_all_connections()


@functools.cache
def parsed_project(task, sign):
    with tempfile.TemporaryDirectory() as folder:
        settings = {"feature_audit_path": "any.csv", "feature_audit_task": task, "feature_audit_sign": sign}
        result = invoke(["parse", "--vars", json.dumps(settings)], Path(folder))
    assert result.success, result.exception
    # Only another parse reads them.
    result.result.files.clear()
    return pickle.dumps(result.result)


def fresh_manifest(task="binary", sign=None):
    manifest = pickle.loads(parsed_project(task, sign if task == "multiclass" else None))
    # dbt's pickling mixes up its lookups.
    manifest.rebuild_source_lookup()
    manifest.rebuild_ref_lookup()
    return manifest


def project_with_metrics(folder, metrics):
    """A copy of the project whose feature_metrics macro is edited as a user would edit it."""
    for name in ("macros", "models", "tests", "seeds"):
        shutil.copytree(PROJECT / name, folder / name)
    shutil.copy(PROJECT / "dbt_project.yml", folder)
    macro = folder / "macros/metrics/feature_metrics.sql"
    lines = "".join(f"{name!r}: {sql!r},\n" for name, sql in metrics.items())
    macro.write_text(macro.read_text().replace("return({\n", "return({\n" + lines, 1))
    return folder


def errors_of(result):
    if result.exception:
        return str(result.exception)
    return "\n".join(node.message for node in result.result if node.status in ("error", "fail"))


class Warehouse:
    """Settings are given without their `feature_audit_` prefix."""

    target = "duckdb"

    def __init__(self, folder, project=PROJECT):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.project = project
        self.database = self.folder / "audit.duckdb"

    def dbt(self, *arguments, callbacks=(), **settings):
        named = {
            key if key.startswith("feature_a") else f"feature_audit_{key}": v for key, v in settings.items()
        }
        # Parsing takes longer than most runs, and only ref() and test severities depend on the vars.
        is_plain_run = arguments[0] in ("run", "show") and "ref(" not in str(settings)
        reuse = is_plain_run and self.project == PROJECT and self.target == "duckdb"
        manifest = fresh_manifest(settings.get("task", "binary"), settings.get("sign")) if reuse else None
        as_json = json.dumps(named, default=str, ensure_ascii=False)
        arguments = [*arguments, "--target", self.target, "--vars", as_json]
        return invoke(arguments, self.folder, self.project, manifest, callbacks)

    def run(self, *arguments, **settings):
        result = self.dbt("run", *arguments, **settings)
        assert result.success, errors_of(result)
        return self

    def said(self, *arguments, **settings):
        """Runs dbt, and returns what the project printed."""
        events = []
        self.run(*arguments, callbacks=[events.append], **settings)
        return "\n".join(event.info.msg for event in events if event.info.name == "JinjaLogInfo")

    def kill_at(self, pattern, *arguments, **settings):
        """Runs dbt as a process of its own, and kills it at the first line that matches."""
        named = json.dumps({f"feature_audit_{name}": value for name, value in settings.items()}, default=str)
        command = [Path(sys.executable).with_name("dbt"), "run", *arguments, "--vars", named]
        command += ["--target-path", self.folder / "target", "--log-path", self.folder / "logs"]
        environment = {**os.environ, "FEATURE_AUDIT_DB": str(self.database), "PYTHONUNBUFFERED": "1"}
        with subprocess.Popen(
            command, cwd=PROJECT, env=environment, stdout=subprocess.PIPE, text=True
        ) as process:
            next(line for line in process.stdout if re.search(pattern, line))
            process.kill()
        assert process.returncode == -signal.SIGKILL

    def operation(self, macro, *arguments):
        """Runs a macro, and returns what it said last: its result, or where it stopped and why."""
        events = []
        self.dbt("run-operation", f"feature_audit.{macro}", *arguments, callbacks=[events.append])
        names = ("JinjaLogInfo", "RunningOperationCaughtError", "RunningOperationUncaughtError")
        return "\n".join([event.info.msg[:3000] for event in events if event.info.name in names][-2:])

    def score(self, *arguments, **settings):
        """Builds only feature_scores and input_audit, which is quicker."""
        return self.run("--select", "+feature_scores", "+input_audit", *arguments, **settings)

    def refusal(self, *arguments, **settings):
        result = self.dbt("run", *arguments, **settings)
        assert not result.success, "the run should have been refused"
        return errors_of(result)

    def query(self, sql):
        with duckdb.connect(self.database) as connection:
            return connection.execute(sql).df()

    def table(self, mart):
        return self.query(f"from {mart} order by {', '.join(MODEL_KEYS + MART_KEYS[mart])}")

    def marts(self):
        return {mart: self.table(mart) for mart in MART_KEYS}
