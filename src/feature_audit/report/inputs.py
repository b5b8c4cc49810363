"""What became of the log's rows."""

from collections.abc import Iterable, Iterator

from rich.console import RenderableType

from feature_audit.marts import Row
from feature_audit.report.parts import heading
from feature_audit.terminal import plain


def input_section(inputs: list[Row], hidden: int) -> Iterator[RenderableType]:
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
        "rows_late": "too late for a frozen day",
        "rows_expired": "expired from the history",
        "values_not_finite": "NaN or infinite values left out",
    }
    counts = [*totals(usual), *((count, words) for count, words in totals(rare) if count)]
    yield from heading("Input")
    yield plain(", ".join(f"{count:,} {words}" for count, words in counts) + ".")
    if example := next((row["rejected_examples"] for row in inputs if row["rejected_examples"]), None):
        yield plain(f"Rejected, for example: {example.splitlines()[0]}")
    if not any(row["rows_labelled"] for row in inputs):
        yield plain("Features are scored once some predictions have a label.")
    if hidden:
        yield plain(f"The tables hold {hidden} more combinations of model, version and dataset.", "dim")
