"""What needs attention in the latest period."""

from collections.abc import Iterator
from datetime import datetime
from itertools import groupby

from rich.console import RenderableType
from rich.text import Text

from feature_audit.marts import Row
from feature_audit.report.parts import heading, key_of, title_of
from feature_audit.terminal import plain, table

LATEST_ALERTS = """
    select
        *,
        alerting_since as since,
        arg_min(message, period_start) over (
            partition by model_name, model_version, dataset, feature, alerting_since
        ) as first_message
    from feature_alerts
    qualify is_latest_period
    order by
        max(z_score) filter (is_latest_period) over (partition by model_name, model_version, dataset) desc,
        model_name, model_version, dataset, alert_rank
"""


def alerts_section(alerts: list[Row], periods: list[Row], top: int, limit: int) -> Iterator[RenderableType]:
    starts = {row["period_start"] for row in periods} - {None}
    time_format = "%Y-%m-%d %H:%M" if any(start.hour for start in starts) else "%Y-%m-%d"

    def when(start: datetime) -> str:
        return start.strftime(time_format)

    if not alerts:
        yield from heading("Alerts")
        if len(starts) > 1:
            yield plain(f"Nothing needs attention in the latest period, {when(max(starts))}.")
        else:
            yield plain("Nothing. Alerts compare periods, and this log has only one.")

    series = [list(rows) for _, rows in groupby(alerts, key_of)]
    for rows in series[:limit]:
        suspect = rows[0]
        yield from heading(f"Alerts on {when(suspect['period_start'])}", key_of(suspect))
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
        suspects = [f"{rows[0]['feature']} ({title_of(key_of(rows[0]))})" for rows in series[limit:]]
        yield Text()
        yield plain(f"Other prime suspects: {', '.join(suspects)}.")


def _without_name(alert: Row) -> str:
    return str(alert["message"]).removeprefix(f"{alert['feature']} ")
