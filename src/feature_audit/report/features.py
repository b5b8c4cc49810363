"""What to drop, what is harmful, the article's ranking and the most unstable features."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from rich.console import RenderableType
from rich.text import Text

from feature_audit.marts import Row
from feature_audit.report.parts import heading, key_of, number
from feature_audit.terminal import plain, table

# feature_scores with each feature's recommendation, worst first.
JUDGED_FEATURES = """
    select scores.*, selection.recommendation, selection.selection_rank
    from feature_scores as scores
    join feature_selection as selection using (model_name, model_version, dataset, feature)
    order by model_name, model_version, dataset, verdict_rank
"""

_VERDICT_STYLES = {"harmful": "bold red", "helpful": "blue"}
_NAMES_SHOWN = 30
_BENEFITS = {
    "loss_reduction": "Benefit is the log loss that a feature saves, whatever the class balance.",
    "balanced_score": "Benefit is the balanced score, as the log has no margin to give losses and errors.",
}


def decision_section(features: list[Row], top: int) -> Iterator[RenderableType]:
    drops = sorted(
        (row for row in features if row["recommendation"] == "drop"), key=lambda row: row["selection_rank"]
    )
    counts = Counter(row["recommendation"] for row in features)
    yield from heading(f"Features to drop, {len(drops)} of {len(features)}", key_of(features[0]))
    if drops:
        names = ", ".join(row["feature"] for row in drops[:_NAMES_SHOWN])
        more = f", and {len(drops) - _NAMES_SHOWN} more in feature_selection" if drops[_NAMES_SHOWN:] else ""
        yield plain(f"Drop, in this order: {names}{more}.", "bold")
    undecided = f" Too few labels to decide on {counts['undecided']}." if counts["undecided"] else ""
    harmful = sum(row["verdict"] == "harmful" for row in features)
    yield plain(f"Keep {counts['keep']}.{undecided} Harmful beyond noise: {harmful or 'none'}.")

    suspects = [row for row in features if row["verdict"] == "harmful" or row["recommendation"] == "drop"]
    if suspects:
        yield Text()
        yield _evidence(suspects[: max(top, harmful)])
        yield plain(f"{_BENEFITS[features[0]['benefit_measure']]} Negative means harm.", "dim")
    if any(row["recommendation"] == "keep" for row in suspects):
        yield plain(
            "A harmful feature to keep still tells about the label: repair its input, or retrain.", "dim"
        )


def calibration_note(periods: list[Row]) -> Iterator[RenderableType]:
    """About the latest period that has enough labels."""
    judged = [row for row in periods if row["calibration"]]
    if judged and (latest := judged[-1])["calibration"] != "fits":
        when = f" on {latest['period_start']:%Y-%m-%d}" if latest["period_start"] else ""
        yield Text()
        yield plain(
            f"The model's probabilities are {latest['calibration'].replace('_', ' ')}{when}: they average "
            f"{latest['mean_probability']:.1%}, and {latest['positive_share']:.1%} of the cases are "
            "positive. Class weights, a changed class balance or a broken input can do that."
        )


def harmful_elsewhere_section(features: list[Row]) -> Iterator[RenderableType]:
    for key, rows in groupby((row for row in features if row["verdict"] == "harmful"), key_of):
        yield from heading("Also harmful", key)
        yield _evidence(rows)


def _evidence(features: Iterable[Row]) -> RenderableType:
    return table(
        ["feature", "advice", "verdict"],
        ["benefit", "standard\nerror", "net errors\nprevented"],
        (
            [
                plain(row["feature"]),
                plain(row["recommendation"]),
                _verdict(row),
                number(row["benefit"], "+.4f"),
                number(row["benefit_stderr"], ".4f"),
                number(row["net_errors_prevented"], "+,.0f"),
            ]
            for row in features
        ),
    )


def _verdict(row: Row) -> Text:
    return plain(row["verdict"], _VERDICT_STYLES.get(row["verdict"], ""))


def score_section(features: list[Row], top: int) -> Iterator[RenderableType]:
    rows = sorted(features, key=lambda row: row["score_rank"])[:top]
    counts = ("hits", "fp_caused", "fn_caused", "fp_prevented", "fn_prevented")
    yield from heading(f"The article's ranking by score, lowest {len(rows)}", key_of(features[0]))
    yield table(
        ["feature", "verdict"],
        ["score", "hits", "FP\ncaused", "FN\ncaused", "FP\nprevented", "FN\nprevented"],
        (
            [
                plain(row["feature"]),
                _verdict(row),
                number(row["score"], "+.3f"),
                *(number(row[name], ",.0f") for name in counts),
            ]
            for row in rows
        ),
    )
    yield plain("A feature that leans toward the rare class scores low, and can still be helpful.", "dim")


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
