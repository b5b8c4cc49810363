"""Turns the detectors' answers into Markdown tables."""

from collections.abc import Mapping, Sequence

from benchmarks.detection.peers import Answer
from benchmarks.detection.scenarios import CLEAN, FAULTS, REBALANCED, Scenario

# The default cutoff for a hit, in log-odds.
SMALL = 0.1

Answers = Mapping[str, Sequence[Answer]]
Rows = Mapping[str, Sequence[int]]


def table(title: str, rows: Rows, outcomes: Mapping[str, Sequence[bool]]) -> str:
    """For each row's scenarios, the share with that outcome under each detector."""
    lines = [[title, "days", *outcomes], ["---"] * (len(outcomes) + 2)]
    for name, numbers in rows.items():
        if not numbers:
            continue
        shares = [sum(outcome[number] for number in numbers) / len(numbers) for outcome in outcomes.values()]
        lines.append([name, str(len(numbers)), *(f"{share:.1%}" for share in shares)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def report(scenarios: Sequence[Scenario], answers: Answers) -> str:
    of_kind = {
        kind: [number for number, scenario in enumerate(scenarios) if scenario.kind == kind]
        for kind in [*FAULTS, CLEAN, REBALANCED]
    }
    faults = [number for fault in FAULTS for number in of_kind[fault]]
    totals = {
        "all faults": faults,
        f"damage of {SMALL} or more": [number for number in faults if scenarios[number].damage >= SMALL],
        f"damage under {SMALL}": [number for number in faults if scenarios[number].damage < SMALL],
    }
    by_dataset = {
        dataset: [number for number in faults if scenarios[number].dataset == dataset]
        for dataset in dict.fromkeys(scenario.dataset for scenario in scenarios)
    }
    alarms = {detector: [answer.alarm for answer in said] for detector, said in answers.items()}
    named = {
        detector: [a.alarm and a.suspect == s.broken_feature for a, s in zip(said, scenarios, strict=True)]
        for detector, said in answers.items()
    }
    tables = [
        table("named first", totals | {fault: of_kind[fault] for fault in FAULTS} | by_dataset, named),
        table("any alarm", totals, alarms),
        table("false alarms", {kind: of_kind[kind] for kind in (CLEAN, REBALANCED)}, alarms),
    ]
    return "\n\n".join(tables)
