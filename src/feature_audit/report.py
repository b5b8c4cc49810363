"""The marts as one short page of text: `python -m feature_audit.report audit.duckdb`."""

import sys
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby
from pathlib import Path

from rich.console import Console, RenderableType
from rich.text import Text

from feature_audit.errors import AuditError
from feature_audit.marts import Row, fetch_rows, open_marts, select_mart
from feature_audit.terminal import open_console, plain, print_error, print_page, table

TOP = 5
_MODELS_SHOWN = 3
_VERDICT_STYLES = {"harmful": "bold red", "helpful": "blue"}

# A feature's `since` is the start of its unbroken run of periods with an alert.
_LATEST_ALERTS = """
    with runs as (
        select alerts.*, periods.number - row_number() over (
            partition by model_name, model_version, dataset, feature order by period_start
        ) as run
        from feature_alerts as alerts
        join (
            select *, row_number() over (
                partition by model_name, model_version, dataset order by period_start
            ) as number
            from model_performance
        ) as periods using (model_name, model_version, dataset, period_start)
    )
    select *, min(period_start) over run as since, arg_min(message, period_start) over run as first_message
    from runs
    window run as (partition by model_name, model_version, dataset, feature, run)
    qualify is_latest_period
    order by
        max(z_score) filter (is_latest_period) over (partition by model_name, model_version, dataset) desc,
        model_name, model_version, dataset, alert_rank
"""

# Each model's newest version on its largest dataset comes first, models with a harmful feature before others.
_GROUPS = """
    select model_name, model_version, dataset, row_number() over (
        partition by model_name order by bool_or(is_newest_version) desc, max(predictions) desc, dataset
    ) = 1 as is_main
    from feature_scores
    where predictions > 0
    group by model_name, model_version, dataset
    order by is_main desc, bool_or(verdict = 'harmful') desc, max(predictions) desc, 1, 2, 3
"""


def print_report(database: Path, console: Console, top: int = TOP, every_group: bool = False) -> None:
    with open_marts(database) as connection:
        alerts = fetch_rows(connection, _LATEST_ALERTS)
        groups = fetch_rows(connection, _GROUPS)
        scores, unstable, inputs, periods = (
            fetch_rows(connection, select_mart(mart))
            for mart in ("feature_scores", "unstable_features", "input_audit", "model_performance")
        )
    main = [group for group in groups if group["is_main"]][:_MODELS_SHOWN]
    shown = [_key(group) for group in (groups if every_group else main)]

    parts = [*_alerts(alerts, periods, top, len(alerts) if every_group else _MODELS_SHOWN)]
    for key in shown:
        parts += _worst([row for row in scores if _key(row) == key], top)
        parts += _unstable(key, [row for row in unstable if _key(row) == key], top)
    parts += _harmful_elsewhere([row for row in scores if _key(row) not in shown])
    parts += _input(inputs, len(groups) - len(shown))
    print_page(console, parts)


def _alerts(alerts: list[Row], periods: list[Row], top: int, limit: int) -> Iterator[RenderableType]:
    starts = {row["period_start"] for row in periods} - {None}
    time_format = "%Y-%m-%d %H:%M" if any(start.hour for start in starts) else "%Y-%m-%d"

    def when(start: datetime) -> str:
        return start.strftime(time_format)

    if not alerts:
        yield from _heading("Alerts")
        if len(starts) > 1:
            yield plain(f"Nothing needs attention in the latest period, {when(max(starts))}.")
        else:
            yield plain("Nothing. Alerts compare periods, and this log has only one.")

    series = [list(rows) for _, rows in groupby(alerts, _key)]
    for rows in series[:limit]:
        suspect = rows[0]
        yield from _heading(f"Alerts on {when(suspect['period_start'])}", _key(suspect))
        yield plain(f"Prime suspect: {suspect['feature']}, since {when(suspect['since'])}.", "bold red")
        if suspect["since"] != suspect["period_start"]:
            yield plain(f"On {when(suspect['since'])}, {suspect['first_message']}")
        yield Text()
        yield table(
            ["feature", "since", "latest finding"],
            [],
            (
                [plain(row["feature"]), plain(when(row["since"])), plain(_without_name(row))]
                for row in rows[:top]
            ),
        )
        if rows[top:]:
            yield plain(f"And {len(rows) - top} more in feature_alerts.", "dim")
    if series[limit:]:
        suspects = [f"{rows[0]['feature']} ({_title(_key(rows[0]))})" for rows in series[limit:]]
        yield Text()
        yield plain(f"Other prime suspects: {', '.join(suspects)}.")


def _without_name(alert: Row) -> str:
    return str(alert["message"]).removeprefix(f"{alert['feature']} ")


def _worst(scores: list[Row], top: int) -> Iterator[RenderableType]:
    rows = [row for place, row in enumerate(scores) if place < top or row["verdict"] == "harmful"]
    yield from _heading(f"Worst features, {len(rows)} of {len(scores)}", _key(scores[0]))
    yield table(["feature", "verdict"], _EVIDENCE, map(_evidence, rows))
    yield plain("A negative score means harm. The verdict weighs more evidence, and can differ.", "dim")
    if all(row["fp_caused"] is None for row in rows):
        yield plain("Counting errors needs a probability or a base_value in the log.", "dim")


def _harmful_elsewhere(scores: list[Row]) -> Iterator[RenderableType]:
    for key, rows in groupby((row for row in scores if row["verdict"] == "harmful"), _key):
        yield from _heading("Also harmful", key)
        yield table(["feature", "verdict"], _EVIDENCE, map(_evidence, rows))


_EVIDENCE = ["score", "hits", "FP\ncaused", "FN\ncaused", "FP\nprevented", "FN\nprevented"]


def _evidence(row: Row) -> list[Text]:
    counts = ("hits", "fp_caused", "fn_caused", "fp_prevented", "fn_prevented")
    return [
        plain(row["feature"]),
        plain(row["verdict"] or "-", _VERDICT_STYLES.get(row["verdict"], "")),
        _number(row["score"], "+.3f"),
        *(_number(row[name], ",.0f") for name in counts),
    ]


def _unstable(key: tuple[str, ...], rows: list[Row], top: int) -> Iterator[RenderableType]:
    if not rows:
        yield from _heading("Unstable features", key)
        yield plain("None.")
        return
    yield from _heading(f"Most unstable features, {len(rows[:top])} of {len(rows)}", key)
    yield table(
        ["feature", "kind"],
        ["std", "lowest\nhelp", "highest\nhelp", "harm\nshare"],
        (
            [
                plain(row["feature"]),
                plain(row["kind"].replace("_", " ")),
                _number(row["contrib_std"], ".3f"),
                _number(row["lowest_help"], "+.3f"),
                _number(row["max_contrib"], "+.3f"),
                _number(row["harm_share"], ".0%"),
            ]
            for row in rows[:top]
        ),
    )


def _input(inputs: list[Row], hidden: int) -> Iterator[RenderableType]:
    def totals(columns: dict[str, str]) -> Iterable[tuple[int, str]]:
        return ((sum(row[column] for row in inputs), words) for column, words in columns.items())

    usual = {
        "rows_read": "rows read",
        "rows_labelled": "labelled",
        "rows_pending": "pending",
        "rows_rejected": "rejected",
    }
    rare = {
        "rows_duplicated": "duplicated",
        "rows_zero_weight": "of weight 0",
        "values_not_finite": "NaN or infinite values left out",
    }
    counts = [*totals(usual), *((count, words) for count, words in totals(rare) if count)]
    yield from _heading("Input")
    yield plain(", ".join(f"{count:,} {words}" for count, words in counts) + ".")
    if example := next((row["rejected_examples"] for row in inputs if row["rejected_examples"]), None):
        yield plain(f"Rejected, for example: {example.splitlines()[0]}")
    if not any(row["rows_labelled"] for row in inputs):
        yield plain("Features are scored once some predictions have a label.")
    if hidden:
        yield plain(f"The tables hold {hidden} more combinations of model, version and dataset.", "dim")


def _key(row: Row) -> tuple[str, ...]:
    return row["model_name"], row["model_version"], row["dataset"]


def _title(key: tuple[str, ...]) -> str:
    return " / ".join(part for part in key if part != "default")


def _heading(title: str, key: tuple[str, ...] = ()) -> list[Text]:
    return [Text(), plain(f"{title}: {_title(key)}" if _title(key) else title, "bold underline")]


def _number(value: float | None, form: str) -> Text:
    return Text("-" if value is None else format(value, form))


def main(arguments: list[str]) -> int:
    if len(arguments) != 1 or arguments[0].startswith("-"):
        print_error("usage: python -m feature_audit.report DUCKDB_FILE")
        return 2
    try:
        print_report(Path(arguments[0]), open_console())
    except AuditError as error:
        print_error(error)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
