"""What needs attention now: incidents, regressions, and what could not be judged."""

from collections.abc import Iterator
from datetime import datetime
from itertools import groupby

from duckdb import DuckDBPyConnection
from rich.console import RenderableType
from rich.text import Text

from feature_audit.marts import Row, fetch_rows, select_mart
from feature_audit.report.parts import heading, key_of, title_of
from feature_audit.terminal import plain, table

OPEN_INCIDENTS = """
    from feature_incidents
    where fails_alert_gate
    order by
        max(damage) over (partition by model_name, model_version, dataset) desc nulls last,
        model_name, model_version, dataset, incident_rank
"""
_REGRESSIONS = """
    select model_name, model_version, dataset, regressed_in, list(feature order by benefit_change) as features
    from feature_comparisons
    where is_open_regression
    group by all
    order by all
"""
_PERIODS = "select distinct period_start from model_performance where period_start is not null order by 1"


def attention_sections(
    connection: DuckDBPyConnection, incidents: list[Row], top: int, limit: int | None
) -> Iterator[RenderableType]:
    """`limit` is how many models, versions and datasets a section may spell out."""
    regressions, unjudged, periods = (
        fetch_rows(connection, query) for query in (_REGRESSIONS, select_mart("unjudged_gates"), _PERIODS)
    )
    starts = [row["period_start"] for row in periods]
    time_format = "%Y-%m-%d %H:%M" if any(start.hour for start in starts) else "%Y-%m-%d"

    if incidents:
        yield from _incidents(incidents, time_format, top, limit)
    else:
        yield from _no_incident(starts, time_format, all(row["gate"] != "alert" for row in unjudged))
    yield from _listed("Regressions", [(row, _regression(row, top)) for row in regressions], limit)
    yield from _listed("Not judged", [(row, row["message"]) for row in unjudged], limit and 3 * limit)


def _no_incident(starts: list[datetime], time_format: str, is_judged: bool) -> Iterator[RenderableType]:
    yield from heading("Incidents")
    if not starts:
        yield plain("Finding incidents takes a predicted_at, and this log has none.")
    elif is_judged:
        yield plain(f"None is open in the latest period, {starts[-1]:{time_format}}.")
    else:
        yield plain("None is known, but not everything could be judged.")


def _incidents(
    incidents: list[Row], time_format: str, top: int, limit: int | None
) -> Iterator[RenderableType]:
    series = [list(rows) for _, rows in groupby(incidents, key_of)]
    for suspect, *others in series[:limit]:
        yield from heading("Incidents", key_of(suspect))
        since = format(suspect["opened_at"], time_format)
        yield plain(f"Prime suspect: {suspect['feature']}, since {since}.", "bold red")
        yield plain(suspect["message"])
        if others:
            yield Text()
            cells = (
                (row["feature"], format(row["opened_at"], time_format), _without_name(row))
                for row in others[: top - 1]
            )
            yield table(["also", "since", "incident"], [], ([plain(cell) for cell in row] for row in cells))
        if hidden := others[top - 1 :]:
            yield plain(f"And {len(hidden)} more in feature_incidents.", "dim")
    if rest := series[limit or len(series) :]:
        suspects = [f"{rows[0]['feature']} ({title_of(key_of(rows[0]))})" for rows in rest]
        yield Text()
        yield plain(f"Other prime suspects: {', '.join(suspects)}.")


def _without_name(incident: Row) -> str:
    return str(incident["message"]).removeprefix(f"{incident['feature']} ")


def _regression(row: Row, top: int) -> str:
    more = f" and {len(row['features']) - top} more" if row["features"][top:] else ""
    lasting = "" if row["regressed_in"] == row["model_version"] else ", and that has lasted"
    return f"{', '.join(row['features'][:top])}{more} got worse in {row['regressed_in']}{lasting}."


def _listed(title: str, lines: list[tuple[Row, str]], limit: int | None) -> Iterator[RenderableType]:
    if lines:
        yield from heading(title)
    for row, line in lines[:limit]:
        yield plain(": ".join(filter(None, [title_of(key_of(row)), line])))
    if hidden := lines[limit or len(lines) :]:
        yield plain(f"And {len(hidden)} more.", "dim")
