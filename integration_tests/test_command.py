"""The command and audit(). Starting dbt is slow, so each real run checks many things."""

import csv
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

import duckdb
import pandas as pd
import pytest
from support.warehouse import MART_KEYS, PROJECT

from feature_audit import InputError, audit, cli, progress

# Help on TP, FP, TN, FN is 1, -0.4, 1, 0.3 for the first feature, and 0.5, 0.3, -0.2, -0.6 for the second.
# The names are a spreadsheet formula and Jinja.
FORMULA, JINJA = "=1+1", "{{ 6 * 7 }}"
LOG = pd.DataFrame(
    {
        "truth": ["{{ yes }}", "no", "no", "{{ yes }}"],
        "probability": [0.9, 0.6, 0.2, 0.4],
        f"shap_{FORMULA}": [1.0, 0.4, -1.0, 0.3],
        f"shap_{JINJA}": [0.5, -0.3, 0.2, -0.6],
    }
)
SETTINGS = {"features": "shap_*", "columns": {"label": "truth"}, "positive_label": "{{ yes }}"}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def install_wheel(folder):
    """Builds the sdist, then the wheel from that, and unpacks it."""
    hatchling = [sys.executable, "-m", "hatchling", "build", "--directory", folder, "--target"]
    subprocess.run([*hatchling, "sdist"], cwd=PROJECT, check=True, capture_output=True)
    shutil.unpack_archive(next(folder.glob("*.tar.gz")), folder / "source")
    subprocess.run([*hatchling, "wheel"], cwd=next(folder.glob("source/*")), check=True, capture_output=True)
    shutil.unpack_archive(next(folder.glob("*.whl")), folder / "site", "zip")
    return folder / "site"


def files_under(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_the_wheel_audits_the_demo_outside_the_checkout(tmp_path):
    site = install_wheel(tmp_path / "dist")
    assert "feature-audit = feature_audit.cli:main" in next(site.glob("*/entry_points.txt")).read_text()
    installed = files_under(site)
    for name in ("home", "work", "tmp"):
        Path(name).mkdir()
    environment = os.environ | {
        "PYTHONPATH": str(site),
        "PYTHONDONTWRITEBYTECODE": "1",
        "HOME": str(tmp_path / "home"),
        "TMPDIR": str(tmp_path / "tmp"),
        "DBT_TARGET": "the_users_own",
    }

    def python(*arguments):
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd="work", env=environment, capture_output=True, encoding="utf-8")

    located = python("-c", "from feature_audit.project import project_dir; print(project_dir())")
    assert Path(located.stdout.strip()).is_relative_to(site)

    outputs = ["--json", "audit.json", "--html", "audit.html"]
    run = python("-m", "feature_audit", "--demo", "--fail-on", "harmful", *outputs)
    assert run.returncode == 1, run.stderr
    assert run.stderr.splitlines()[-1] == "feature_audit: the harmful gate failed on education."
    # docs/demo.md says what was staged.
    assert "Prime suspect: education, since 2025-03-10." in run.stdout
    quoted = (PROJECT / "README.md").read_text(encoding="utf-8").partition("```text\n")[2].partition("```")[0]
    assert "education" in quoted
    assert set(quoted.splitlines()) <= set(run.stdout.splitlines())
    assert "13,200 rows read, 12,916 labelled, 284 pending, 0 rejected." in run.stdout
    assert len(run.stdout.splitlines()) < 50

    document = json.loads(Path("work/audit.json").read_text())
    assert set(document) == {"gates", *MART_KEYS}
    assert set(document["gates"]) == {"alert", "harmful", "regression", "not_judged"}
    assert document["gates"]["alert"]["status"] == "warn"
    assert document["feature_alerts"][0]["period_start"] == "2025-03-10T00:00:00+00:00"
    assert "education" in Path("work/audit.html").read_text(encoding="utf-8")

    assert files_under(site) == installed
    assert {file.name for file in Path("work").iterdir()} == {"audit.html", "audit.json"}
    # dbt's telemetry would leave its id in ~/.dbt.
    assert not Path("home/.dbt").exists()
    assert not files_under(Path("tmp"))


def test_a_kept_database_is_incremental_and_names_are_data(capsys):
    folder = Path("team [a]")
    folder.mkdir()
    log = folder / "{{ log }}.csv"
    LOG.to_csv(log, index=False)
    (folder / "audit.yml").write_text(json.dumps(SETTINGS | {"path": log.name}))

    arguments = ["--config", str(folder / "audit.yml"), "--database", "kept/my audit.v2.duckdb"]
    assert cli.main([*arguments, "--csv", "out", "--json", "-", "--fail-on", "alert,harmful"]) == 1
    output = capsys.readouterr()
    assert "the harmful gate failed. Harm could not be judged" in output.err
    scores = json.loads(output.out)["feature_scores"]
    assert {row["feature"]: row["score"] for row in scores} == pytest.approx({FORMULA: 1.9 / 4, JINJA: 0})
    assert {file.stem for file in Path("out").iterdir()} == set(MART_KEYS)
    with Path("out/feature_scores.csv").open() as file:
        cells = [(row["feature"], row["min_contrib"]) for row in csv.DictReader(file)]
    assert cells == [(JINJA, "-0.6"), (f"'{FORMULA}", "-0.4")]

    tables = audit(config=arguments[1], database=arguments[3], weights={"FP": 3})
    with duckdb.connect(arguments[3]) as kept:
        assert kept.sql("select was_accepted from int_feature_audit__current_batches").fetchall() == [(True,)]
    assert set(tables) == set(MART_KEYS)
    assert tables.passed
    assert JINJA in repr(tables) and JINJA in tables._repr_html_()
    weighted = tables["feature_scores"].set_index("feature")["score"].to_dict()
    assert weighted == pytest.approx({FORMULA: 1.1 / 6, JINJA: 0.6 / 6})


def test_a_refusal_by_dbt_names_the_flag(capsys):
    LOG.to_csv("log.csv", index=False)
    assert cli.main(["log.csv", "--vars", "{feature_audit_sign: '{{ 6 * 7 }}'}"]) == 2
    out, error = capsys.readouterr()
    assert out == ""
    assert error.splitlines()[-1].startswith("feature_audit: --sign is {{ 6 * 7 }}, but must be one of")


def test_audit_hands_a_data_frame_to_dbt_as_a_file():
    def build(settings, *_):
        pd.testing.assert_frame_equal(duckdb.read_parquet(settings["path"]).df(), LOG)
        raise InputError("checked")

    with mock.patch("feature_audit.api.build", build), pytest.raises(InputError, match="checked"):
        audit(LOG, **SETTINGS)


def test_flags_override_vars_which_override_the_config_file(tmp_path):
    Path("conf").mkdir()
    Path("conf/audit.yml").write_text(
        "path: old.csv\nlabels_path: labels/*.csv\nfeature_audit_period: week\nthreshold: 0.1\n"
        "units: probability\nfail_on: [alert]\ncolumns: {label: y, segment: region}\n"
    )
    flags = "new.csv --config conf/audit.yml --threshold 0.3 --columns label=a=b --weights FP=3"
    with mock.patch.object(cli, "build", side_effect=InputError) as build:
        cli.main([*flags.split(), "--columns", "{type: null}", "--vars", "{threshold: 0.2, period: hour}"])
    assert build.call_args.args[0] == {
        "path": str(tmp_path / "new.csv"),
        "labels_path": str(tmp_path / "conf/labels/*.csv"),
        "period": "hour",
        "threshold": 0.3,
        "units": "probability",
        "fail_on": ["alert"],
        "columns": {"label": "a=b", "segment": "region", "type": None},
        "weights": {"FP": "3"},
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "no log is named"),
        ("absent.csv", "absent.csv does not exist"),
        ("log.csv --demo", "not both"),
        ("log.csv --bogus", "No such option"),
        ("log.csv --threshold high", "--threshold"),
        ("log.csv --columns label", "--columns takes KEY=VALUE"),
        ("log.csv --config absent.yml", "cannot read the config file"),
        ("log.csv --config broken.yml", "broken.yml is not valid YAML at line"),
        ("log.csv --vars [1]", "--vars must hold a mapping"),
        ("log.csv --config table.yml", "is for the dbt package"),
        ("log.csv --database log.csv", "is not a DuckDB database"),
        ("log.csv --database main.duckdb", "cannot use a database named"),
        ("log.csv --json log.csv", "already an input"),
        ("log.csv --csv broken.yml", "must be a folder"),
        ("log.csv --json log.csv/out.json", "cannot write"),
        ("log.csv --html out.html", "needs the dashboard extra"),
    ],
)
def test_bad_usage_is_one_line_and_touches_nothing(arguments, message, tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "vl_convert", None)
    for name, text in {"log.csv": "type\n", "broken.yml": "a: [", "table.yml": "relation: logs"}.items():
        Path(name).write_text(text)
    before = files_under(tmp_path)
    assert cli.main(arguments.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("feature_audit: ")
    assert message in line
    assert files_under(tmp_path) == before


@pytest.mark.parametrize(
    ("worker", "status", "message"),
    [
        (
            {"error": "Compilation Error in model m (m.sql)\n  feature_audit: /logs/feature_audit_sign.csv: "
             "set feature_audit_columns: {type: null} or feature_audit_groups.\n  \n  > in macro refuse"},
            2,
            "/logs/feature_audit_sign.csv: set --columns '{type: null}' or feature_audit_groups.",
        ),
        (
            {"error": "Runtime Error in model m\n  Invalid Input Error: too small\n  \n  LINE 3: from"},
            2,
            "cannot read the input. Invalid Input Error: too small",
        ),
        ({"error": "Runtime Error\n  Out of Memory Error: full"}, 3, "dbt failed. Out of Memory Error: full"),
    ],
)  # fmt: skip
def test_errors_from_dbt_lose_their_stack(worker, status, message, capsys):
    with mock.patch("feature_audit.build._run_worker", return_value=worker):
        assert cli.main(["--demo"]) == status
    assert capsys.readouterr().err == f"feature_audit: {message}\n"


def test_help_and_the_manual_list_every_flag(capsys):
    assert cli.main(["--help"]) == 0
    flags = {word for word in capsys.readouterr().out.split() if word.startswith("--") and word[-1].isalpha()}
    assert flags > set(cli.FLAGS.values())
    manual = (PROJECT / "docs" / "command.md").read_text(encoding="utf-8")
    assert {flag for flag in flags if flag not in manual} == set()


def test_a_long_run_reports_progress_to_a_ci_log(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", 0.01)
    seen, deadline = "", time.monotonic() + 10
    with progress.show_progress() as update:
        update("int_feature_audit__statistics", 7, 20)
        while "scanning" not in seen and time.monotonic() < deadline:
            time.sleep(0.02)
            seen += capsys.readouterr().err
    assert "step 8 of 20, scanning the log" in seen
