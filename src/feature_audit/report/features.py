"""The worst and the most unstable features."""

from collections.abc import Iterator
from itertools import groupby

from rich.console import RenderableType
from rich.text import Text

from feature_audit.marts import Row
from feature_audit.report.parts import heading, key_of, number
from feature_audit.terminal import plain, table

_VERDICT_STYLES = {"harmful": "bold red", "helpful": "blue"}


def worst_section(scores: list[Row], top: int) -> Iterator[RenderableType]:
    rows = [row for row in scores if row["verdict_rank"] <= top or row["verdict"] == "harmful"]
    rows.sort(key=lambda row: row["verdict_rank"])
    yield from heading(f"Worst features, {len(rows)} of {len(scores)}", key_of(scores[0]))
    yield table(["feature", "verdict"], _EVIDENCE, map(_evidence, rows))
    yield plain("A negative score means harm. The verdict weighs more evidence, and can differ.", "dim")
    if all(row["fp_caused"] is None for row in rows):
        yield plain("Counting errors needs a probability or a base_value in the log.", "dim")


def harmful_elsewhere_section(scores: list[Row]) -> Iterator[RenderableType]:
    for key, rows in groupby((row for row in scores if row["verdict"] == "harmful"), key_of):
        yield from heading("Also harmful", key)
        yield table(["feature", "verdict"], _EVIDENCE, map(_evidence, rows))


_EVIDENCE = ["score", "hits", "FP\ncaused", "FN\ncaused", "FP\nprevented", "FN\nprevented"]


def _evidence(row: Row) -> list[Text]:
    counts = ("hits", "fp_caused", "fn_caused", "fp_prevented", "fn_prevented")
    return [
        plain(row["feature"]),
        plain(row["verdict"] or "-", _VERDICT_STYLES.get(row["verdict"], "")),
        number(row["score"], "+.3f"),
        *(number(row[name], ",.0f") for name in counts),
    ]


def unstable_section(key: tuple[str, ...], rows: list[Row], top: int) -> Iterator[RenderableType]:
    if not rows:
        yield from heading("Unstable features", key)
        yield plain("None.")
        return
    yield from heading(f"Most unstable features, {len(rows[:top])} of {len(rows)}", key)
    yield table(
        ["feature", "kind"],
        ["std", "lowest\nhelp", "highest\nhelp", "harm\nshare"],
        (
            [
                plain(row["feature"]),
                plain(row["kind"].replace("_", " ")),
                number(row["contrib_std"], ".3f"),
                number(row["lowest_help"], "+.3f"),
                number(row["max_contrib"], "+.3f"),
                number(row["harm_share"], ".0%"),
            ]
            for row in rows[:top]
        ),
    )
