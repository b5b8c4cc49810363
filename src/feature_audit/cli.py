"""The `feature-audit` command."""

import re
import sys
from collections.abc import Callable, Container
from contextlib import nullcontext
from importlib import metadata, util
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import duckdb
import typer

from feature_audit.build import Gate, build
from feature_audit.errors import AuditError, InputError
from feature_audit.export import write_csv, write_json
from feature_audit.progress import show_progress
from feature_audit.project import project_dir
from feature_audit.report import TOP, print_report
from feature_audit.report.parts import key_of, title_of
from feature_audit.settings import PREFIX, Settings, merge, normalise, parse_mapping, read_config
from feature_audit.terminal import open_console, print_error
from feature_audit.warehouse import fetch_marts

GATE_FAILED, BAD_INPUT, RUN_FAILED = 1, 2, 3

# The settings that have a flag. Each is also the name of a parameter of `run`.
FLAGS = {
    name: "--" + name.replace("_", "-")
    for name in (
        *("task", "features", "columns", "sign", "units", "positive_label", "threshold", "labels_path"),
        *("format", "values"),
        *("max_bad_row_share", "min_contribution", "weights", "period", "fail_on", "accepted"),
    )
}

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


def _option(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, show_default=False)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(metadata.version("feature-audit"))
        raise typer.Exit


@app.command(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
def run(
    context: typer.Context,
    log: Annotated[
        str | None,
        typer.Argument(metavar="LOG", help="A Parquet, CSV or JSON Lines file, a folder, or a quoted glob."),
    ] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Audit the bundled demo log.")] = False,
    target: Annotated[
        str | None, _option("NAME", "In place of a log: show the audit that dbt built on this target.")
    ] = None,
    project: Annotated[
        Path, _option("FOLDER", "The dbt project of --target. Default: this folder.", "--project-dir")
    ] = Path(),
    task: Annotated[str | None, _option("NAME", "binary (default), multiclass or regression.")] = None,
    features: Annotated[str | None, _option("PATTERN", "Columns of a wide log, e.g. 'shap_*'.")] = None,
    values: Annotated[
        str | None, _option("PATTERN", "Columns of raw feature values, e.g. 'value_*'.")
    ] = None,
    columns: Annotated[
        list[str] | None, _option("ROLE=COLUMN", "A column's role, e.g. label=is_fraud. Repeatable.")
    ] = None,
    sign: Annotated[
        str | None,
        _option(
            "TOWARD",
            "What contributions point to: positive_class (default), negative_class, "
            "predicted_class or true_label.",
        ),
    ] = None,
    units: Annotated[str | None, _option("NAME", "log_odds (default) or probability.")] = None,
    positive_label: Annotated[str | None, _option("LABEL", "The positive class, if not 1 or true.")] = None,
    threshold: Annotated[float | None, _option("P", "The least positive probability. Default 0.5.")] = None,
    labels_path: Annotated[str | None, _option("PATH", "Labels kept apart, by prediction_id.")] = None,
    format: Annotated[str | None, _option("NAME", "The log's format: parquet, csv or json.")] = None,
    max_bad_row_share: Annotated[
        float | None, _option("SHARE", "The share of unreadable rows to tolerate. Default 0.")
    ] = None,
    min_contribution: Annotated[
        float | None, _option("SIZE", "The cutoff for a hit. Default 0.1 in log-odds.")
    ] = None,
    weights: Annotated[
        list[str] | None, _option("OUTCOME=N", "The weight of an outcome or class, e.g. FP=3. Repeatable.")
    ] = None,
    period: Annotated[str | None, _option("NAME", "hour, day (default), week or month.")] = None,
    fail_on: Annotated[
        list[str] | None,
        _option("GATE", "Exit with 1 on: alert, harmful, regression, not_judged. Repeatable."),
    ] = None,
    accepted: Annotated[
        list[str] | None, _option("FEATURE", "A known finding that stays quiet. Repeatable.")
    ] = None,
    config: Annotated[Path | None, _option("FILE", "YAML with any settings. Flags override it.")] = None,
    variables: Annotated[
        str | None, _option("YAML", "Any settings, e.g. '{min_shift: 0.2}'.", "--vars")
    ] = None,
    database: Annotated[
        Path | None,
        _option("FILE", "Keep the tables in this DuckDB file. Later runs read only what changed."),
    ] = None,
    html: Annotated[Path | None, _option("FILE", "Write the dashboard. Needs the dashboard extra.")] = None,
    json: Annotated[
        Path | None, _option("FILE", "Write all tables and gates. - is stdout.", "--json")
    ] = None,
    csv: Annotated[Path | None, _option("FOLDER", "Write one CSV file per table.")] = None,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="Rows per table of the report.")] = TOP,
    every_group: Annotated[bool, typer.Option("--all", help="Report every version and dataset.")] = False,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Print only errors and failed gates.")] = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Find the features that hurt a model, from its logged SHAP values.

    A log has a row per prediction: contributions (a contribution_map column, or --features) and an outcome
    (a label with a probability or a prediction, or a type column of TP, FP, TN and FN). For a regressor, or
    more than two classes, add --task.

    \b
      feature-audit --demo
      feature-audit log.parquet --html report.html
      feature-audit log.csv --features 'shap_*' --columns label=is_fraud
      feature-audit 'logs/*.parquet' --database audit.duckdb --fail-on alert
      feature-audit --target prod --html report.html

    Exit status: 0 done, 1 a gate of --fail-on failed, 2 bad input or usage, 3 any other failure.
    """
    if demo and log:
        raise InputError("give a log or --demo, not both.")
    flags = {name: context.params[name] for name in FLAGS} | {
        "path": log,
        "columns": _pairs("columns", columns),
        "weights": _pairs("weights", weights),
        "fail_on": [gate.strip() for gates in fail_on or [] for gate in gates.split(",")] or None,
        "accepted": accepted or None,
    }
    if target and (demo or config or database or any(flag is not None for flag in flags.values())):
        raise InputError("--target shows what dbt built, so it takes no log, settings, gates or --database.")
    settings = merge(
        read_config(config) if config else {},
        normalise(parse_mapping(variables if variables and not target else "", "--vars"), Path.cwd()),
        normalise(
            {"path": "feature_audit_demo.csv", "features": "shap_*"} if demo else {}, project_dir() / "seeds"
        ),
        normalise(flags, Path.cwd()),
    )
    if not settings.get("path") and not target:
        raise InputError("no log is named. Try feature-audit log.parquet, --demo or --help.")

    # Whatever can be refused is refused before the run, which may be long.
    json_to_stdout = str(json) == "-"
    render_dashboard = _load_dashboard() if html else None
    _prepare_outputs([html, None if json_to_stdout else json], csv, [config, database], settings)

    with TemporaryDirectory(prefix="feature_audit_") as scratch:
        database = database or Path(scratch, "audit.duckdb")
        gates: dict[str, Gate] = {}
        if target:
            fetch_marts(project, target, variables, database)
        else:
            with show_progress(quiet) as on_progress:
                gates = build(settings, database, on_progress)
        if csv:
            write_csv(database, csv)
        if json:
            with nullcontext(sys.stdout) if json_to_stdout else json.open("w") as file:
                write_json(database, gates, file)
        if html and render_dashboard:
            render_dashboard(database, html)
        if not quiet and not json_to_stdout:
            print_report(database, open_console(), top, every_group)
    if gates:
        _enforce(gates, settings.get("fail_on") or [])


def _pairs(name: str, items: list[str] | None) -> Settings | None:
    """KEY=VALUE, or the YAML mapping that the dbt project's messages suggest."""
    pairs: Settings = {}
    for item in items or []:
        if item.startswith("{"):
            pairs |= parse_mapping(item, FLAGS[name])
        elif "=" in item:
            key, _, value = item.partition("=")
            pairs[key] = value
        else:
            raise InputError(f"{FLAGS[name]} takes KEY=VALUE, not {item}.")
    return pairs or None


def _load_dashboard() -> Callable[[Path, Path], None]:
    if util.find_spec("vl_convert") is None:
        raise InputError("--html needs the dashboard extra. Install feature-audit again with [dashboard].")
    from feature_audit.dashboard import render_dashboard

    return render_dashboard


def _prepare_outputs(
    files: list[Path | None], folder: Path | None, inputs: list[Path | None], settings: Settings
) -> None:
    paths = [*inputs, settings.get("path"), settings.get("labels_path")]
    taken = {Path(str(path)).resolve() for path in paths if path}
    for output in filter(None, [*files, folder]):
        if output.resolve() in taken:
            raise InputError(f"{output} is already an input or an output. Choose another name.")
        taken.add(output.resolve())
        if output.exists() and output.is_dir() != (output is folder):
            raise InputError(f"{output} must be a {'folder' if output is folder else 'file'}.")
        try:
            (output if output is folder else output.parent).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot write {output}: {error.strerror}.") from None


def _enforce(gates: dict[str, Gate], enforced: Container[str]) -> None:
    failed = {name: gate for name, gate in gates.items() if gate.status == "fail"}
    for name, gate in failed.items():
        if found := list(dict.fromkeys(row["feature"] for row in gate.findings if row.get("feature"))):
            more = f" and {len(found) - 10} more" if found[10:] else ""
            print_error(f"the {name} gate failed on {', '.join(found[:10])}{more}.")
        for reason in dict.fromkeys(row["message"] for row in gate.findings if not row.get("feature")):
            print_error(f"the {name} gate failed. {reason}")
    # A gate that was asked for, and passed for want of data, says so even with --quiet.
    for row in gates["not_judged"].findings:
        if row["gate"] in enforced and not {row["gate"], "not_judged"} & failed.keys():
            print_error(f"{title_of(key_of(row)) or 'the log'}: {row['message']}")
    if failed:
        raise typer.Exit(GATE_FAILED)


def _name_flags(message: str) -> str:
    names = FLAGS | {"path": "LOG"}
    # The lookarounds spare a file that is named like a var.
    pattern = rf"(?<![\w/\\]){PREFIX}(\w+)\b(?![./\\]\w)(?:: (\{{.*?\}}))?"

    def as_flag(var: re.Match[str]) -> str:
        return names[var[1]] + (f" '{var[2]}'" if var[2] else "") if var[1] in names else var[0]

    return re.sub(pattern, as_flag, re.sub(rf" or {PREFIX}(labels_)?relation\b", "", message))


def main(arguments: list[str] | None = None) -> int:
    try:
        return int(app(arguments, prog_name="feature-audit", standalone_mode=False) or 0)
    except typer.TyperException as error:
        print_error(f"{error.format_message().rstrip('.')}. See --help.")
        return BAD_INPUT
    except (AuditError, OSError, duckdb.Error) as error:
        print_error(_name_flags(str(error)))
        return BAD_INPUT if isinstance(error, InputError) else RUN_FAILED
