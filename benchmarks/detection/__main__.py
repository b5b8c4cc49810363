"""Run from the repository's root: python -m benchmarks.detection"""

import argparse
import tempfile
from pathlib import Path

from benchmarks import public_data
from benchmarks.detection.alerts import ask_alerts
from benchmarks.detection.peers import NDCG_LIMIT, PSI_LIMIT, ask_ndcg, ask_psi
from benchmarks.detection.report import report
from benchmarks.detection.scenarios import make_scenarios


def main() -> None:
    parser = argparse.ArgumentParser(description="Break features of real models and see who notices.")
    parser.add_argument("--seed", type=int, default=0, help="picks the training rows and the days")
    names = list(public_data.DATASETS)
    parser.add_argument("--datasets", nargs="+", choices=names, default=names)
    arguments = parser.parse_args()

    scenarios = [
        scenario
        for name in arguments.datasets
        for scenario in make_scenarios(name, *public_data.load(name), arguments.seed)
    ]
    with tempfile.TemporaryDirectory() as folder:
        answers = ask_alerts(scenarios, Path(folder))
    answers[f"NDCG < {NDCG_LIMIT}"] = [ask_ndcg(scenario) for scenario in scenarios]
    answers[f"PSI > {PSI_LIMIT}"] = [ask_psi(scenario) for scenario in scenarios]
    print(report(scenarios, answers))


if __name__ == "__main__":
    main()
