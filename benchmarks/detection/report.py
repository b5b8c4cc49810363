"""Turns the detectors' answers into Markdown tables."""

from collections.abc import Callable, Collection, Mapping, Sequence

from benchmarks.detection.scenarios import FAULTS, REBALANCED, UNTOUCHED, Answer, Scenario
from benchmarks.detection.streams import Stream

# The default cutoff for a hit, in log-odds.
SMALL = 0.1

# For each detector, the scenarios that it saw, with what it said about each of their judged periods.
Results = Mapping[str, Sequence[tuple[Scenario, Sequence[Answer]]]]
Rows = Mapping[str, Callable[[Scenario], bool]]
Measure = Callable[[Scenario, Sequence[Answer]], list[bool]]


def named_first(scenario: Scenario, said: Sequence[Answer]) -> list[bool]:
    return (
        [any(answer.suspect == scenario.broken_feature for answer in said)] if scenario.kind in FAULTS else []
    )


def alerting(scenario: Scenario, said: Sequence[Answer]) -> list[bool]:
    return [] if scenario.kind in FAULTS else [answer.suspect is not None for answer in said]


def opening(scenario: Scenario, said: Sequence[Answer]) -> list[bool]:
    return [] if scenario.kind in FAULTS else [answer.opens for answer in said]


def table(title: str, measure: Measure, rows: Rows, results: Results) -> str:
    lines = [[title, "cases", *results], ["---"] * (len(results) + 2)]
    for name, is_wanted in rows.items():
        columns = [
            [
                outcome
                for scenario, said in pairs
                if is_wanted(scenario)
                for outcome in measure(scenario, said)
            ]
            for pairs in results.values()
        ]
        if columns[0]:
            shares = [f"{sum(outcomes) / len(outcomes):.1%}" if outcomes else "" for outcomes in columns]
            lines.append([name, f"{len(columns[0]):,}", *shares])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def having(field: str, values: Collection[str]) -> Callable[[Scenario], bool]:
    return lambda scenario: getattr(scenario, field) in values


def by(field: str, values: Collection[str]) -> Rows:
    return {value: having(field, [value]) for value in values}


EVERYTHING: Rows = {"all": lambda _: True}
BY_FAULT: Rows = {
    f"size {SMALL} or more": lambda scenario: scenario.size >= SMALL,
    f"size under {SMALL}": lambda scenario: scenario.size < SMALL,
    **by("kind", FAULTS),
}


def report_streams(results: Results, streams: Mapping[str, Stream]) -> str:
    held_out = [name for name, stream in streams.items() if stream.is_held_out]
    rows = {**EVERYTHING, "held out": having("dataset", held_out), **by("dataset", streams)}
    tables = [
        table("real streams: named first", named_first, {**rows, **BY_FAULT}, results),
        table("untouched periods that open an incident", opening, rows, results),
        table("untouched periods with any alert", alerting, rows, results),
    ]
    return "\n\n".join(tables)


def report_resampled(results: Results) -> str:
    tables = [
        table("resampled days: named first", named_first, {**EVERYTHING, **BY_FAULT}, results),
        table("false alarms", alerting, {**EVERYTHING, **by("kind", [UNTOUCHED, REBALANCED])}, results),
    ]
    return "\n\n".join(tables)
