"""Run from the repository's root: python -m benchmarks.detection"""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks import public_data
from benchmarks.detection import peers
from benchmarks.detection.alerts import Logged, ask_alerts
from benchmarks.detection.ordered import ordered_scenarios
from benchmarks.detection.report import Results, alerting, report_resampled, report_streams
from benchmarks.detection.resampled import resampled_scenarios
from benchmarks.detection.scenarios import FAULTS, UNTOUCHED, Answer, Floats, Scenario
from benchmarks.detection.streams import streams

Pairs = list[tuple[Scenario, list[Answer]]]


def our_logs(ordered: Sequence[Scenario], resampled: Sequence[Scenario]) -> list[tuple[str, Logged]]:
    every = [*ordered, *resampled]
    faults = [scenario for scenario in ordered if scenario.kind in FAULTS]
    return [
        *(("with values", Logged(each, len(each.history + each.judged), True)) for each in every),
        *(("with values, labels late", Logged(each, len(each.history), True)) for each in resampled),
        *(("without", Logged(each, len(each.history + each.judged), False)) for each in every),
        *(("without, labels late", Logged(each, len(each.history), False)) for each in [*faults, *resampled]),
        *(("without, no labels ever", Logged(each, 0, False)) for each in resampled),
    ]


def our_results(ordered: Sequence[Scenario], resampled: Sequence[Scenario]) -> tuple[Results, Results]:
    logs = our_logs(ordered, resampled)
    with tempfile.TemporaryDirectory() as folder:
        answers = ask_alerts([logged for _, logged in logs], Path(folder))
    on_streams: dict[str, Pairs] = {}
    on_days: dict[str, Pairs] = {}
    days = set(map(id, resampled))
    for (detector, logged), said in zip(logs, answers, strict=True):
        results = on_days if id(logged.scenario) in days else on_streams
        results.setdefault(detector, []).append((logged.scenario, said))
    return on_streams, on_days


def peer_results(
    name: str,
    scenarios: Sequence[Scenario],
    scores: Sequence[Floats],
    limit: float,
    share: float | None = None,
) -> Results:
    """At the peer's own limit, and at the one where this share of the untouched periods alerts."""
    scored = list(zip(scenarios, scores, strict=True))
    untouched = [values for scenario, values in scored if scenario.kind == UNTOUCHED]
    limits = [limit] if share is None else [limit, peers.limit_for_share(untouched, share)]
    return {
        f"{name} > {at:.3g}": [
            (scenario, peers.to_answers(scenario, values, at)) for scenario, values in scored
        ]
        for at in limits
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Break features of real models and see who notices.")
    parser.add_argument(
        "--seed", type=int, default=0, help="picks the faults' starts, and the resampled rows"
    )
    parser.add_argument(
        "--folder", type=Path, help="holds electricity.csv.gz and bank-additional-full.csv.gz"
    )
    arguments = parser.parse_args()

    chosen = streams(arguments.folder)
    ordered = [each for name in chosen for each in ordered_scenarios(name, chosen[name], arguments.seed)]
    resampled = [each for name in public_data.DATASETS for each in resampled_scenarios(name, arguments.seed)]
    on_streams, on_days = our_results(ordered, resampled)

    share = float(np.mean([alerts for pair in on_streams["without"] for alerts in alerting(*pair)]))
    psi = peer_results("PSI", ordered, [peers.psi_scores(each) for each in ordered], peers.PSI_LIMIT, share)
    nannyml = peer_results("NannyML", ordered, peers.nannyml_scores(ordered), peers.NANNYML_LIMIT, share)
    print(report_streams({**on_streams, **psi, **nannyml}, chosen), end="\n\n")

    psi = peer_results("PSI", resampled, [peers.psi_scores(each) for each in resampled], peers.PSI_LIMIT)
    print(report_resampled({**on_days, **psi}))


if __name__ == "__main__":
    main()
