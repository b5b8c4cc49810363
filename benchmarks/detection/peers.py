"""The drift monitors that the alerts are compared with. They score contributions, without labels."""

import hashlib
import os
import pickle
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.detection.ordered import FAULTY_PERIODS
from benchmarks.detection.scenarios import Answer, Floats, Scenario
from benchmarks.public_data import WHEELS

PSI_LIMIT = 0.25
NANNYML_LIMIT = 3
BUILD = Path(__file__).resolve().parents[2] / "build" / "nannyml"


def blocks(scenario: Scenario) -> Iterator[tuple[list[Floats], list[Floats]]]:
    """Three periods at a time, with those before as their reference, which so never holds a fault."""
    periods = [period.contributions for period in scenario.history + scenario.judged]
    length = len(scenario.history)
    for start in range(length, len(periods), FAULTY_PERIODS):
        yield periods[start - length : start], periods[start : start + FAULTY_PERIODS]


def psi(reference: Floats, periods: Sequence[Floats]) -> Floats:
    """As shap-monitor 0.0.12 defines it: the reference's deciles, and 1e-10 for an empty bin's share."""
    edges = np.percentile(reference.astype(np.float32), np.linspace(0, 100, 11))
    expected, *actual = (
        np.maximum(np.histogram(values.astype(np.float32), edges)[0] / len(values), 1e-10)
        for values in (reference, *periods)
    )
    return np.array([np.sum((shares - expected) * np.log(shares / expected)) for shares in actual])


def psi_scores(scenario: Scenario) -> Floats:
    """A row per judged period, and a column per feature."""
    scores = []
    for reference, judged in blocks(scenario):
        columns = enumerate(np.vstack(reference).T)
        scores.append(np.column_stack([psi(before, [now[:, j] for now in judged]) for j, before in columns]))
    return np.vstack(scores)


def nannyml_python() -> Path:
    """NannyML takes no Python after 3.12, so it gets an environment of its own."""
    python, ready = BUILD / "venv" / "bin" / "python", BUILD / "venv" / "ready"
    if not ready.exists():
        subprocess.run(
            [os.environ.get("NANNYML_PYTHON", "python3.11"), "-m", "venv", BUILD / "venv"], check=True
        )
        # NannyML imports statsmodels without declaring it.
        requirements = [f"{package}=={WHEELS[package]}" for package in ("nannyml", "statsmodels")]
        subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements], check=True)
        ready.touch()
    return python


def nannyml_scores(scenarios: Sequence[Scenario]) -> list[Floats]:
    """Like psi_scores, for each scenario. The answers are kept, and serve while the question is the same."""
    script = Path(__file__).with_name("nannyml_drift.py")
    question = pickle.dumps([list(blocks(scenario)) for scenario in scenarios])
    digest = hashlib.sha256(script.read_bytes())
    for scenario in scenarios:
        for period in scenario.history + scenario.judged:
            digest.update(period.contributions.tobytes())
    answer = BUILD / f"{digest.hexdigest()[:16]}.npz"
    if not answer.exists():
        quiet = os.environ | {"NML_DISABLE_USAGE_LOGGING": "1"}
        subprocess.run([nannyml_python(), "-P", script, answer], input=question, env=quiet, check=True)
    return list(np.load(answer).values())


def limit_for_share(scores: Sequence[Floats], share: float) -> float:
    """The limit at which this share of the periods alerts."""
    return float(np.quantile(np.concatenate([periods.max(axis=1) for periods in scores]), 1 - share))


def to_answers(scenario: Scenario, scores: Floats, limit: float) -> list[Answer]:
    """The feature with the highest score is the suspect."""
    is_over = scores > limit
    was_over = np.vstack([np.zeros_like(is_over[:1]), is_over[:-1]])
    return [
        Answer(scenario.features[row.argmax()] if now.any() else None, bool((now & ~before).any()))
        for row, now, before in zip(scores, is_over, was_over, strict=True)
    ]
