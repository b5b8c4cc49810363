"""Regenerate the demo's seed. Run from the repository's root: python -m scripts.make_demo"""

from dataclasses import dataclass
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd

from benchmarks import public_data

SEED_FILE = Path(__file__).resolve().parent.parent / "seeds" / "feature_audit_demo.csv"

FIRST_DAY = pd.Timestamp("2025-03-01")
ROWS_PER_DAY = 900
TEST_ROWS = 1_200
BROKEN_DAYS = 3
PENDING_FROM_HOUR = 17

SHARED_FEATURES = [
    "age",
    "education",
    "household_role",
    "marital_status",
    "disability",
    "sex",
    "citizenship",
    "military_service",
    "moved_last_year",
]
UNORDERED_FEATURES = ["household_role", "marital_status", "citizenship", "military_service"]


@dataclass(frozen=True)
class Version:
    name: str
    features: list[str]
    training_rows: int
    days: int


VERSIONS = [
    Version("v1", [*SHARED_FEATURES, "ancestry"], training_rows=5_000, days=4),
    Version("v2", [*SHARED_FEATURES, "cognitive_difficulty"], training_rows=40_000, days=8),
]


def load_people(rng: np.random.Generator) -> pd.DataFrame:
    """People of working age and over, shuffled so that the planted fault is the only drift."""
    features, labels = public_data.load("employment")
    people = features.assign(label=labels).query("age >= 16")
    people["segment"] = pd.cut(people["age"], [0, 24, 44, 64, 200], labels=["16-24", "25-44", "45-64", "65+"])
    return people.iloc[rng.permutation(len(people))].reset_index(drop=True)


def train(version: Version, people: pd.DataFrame) -> lightgbm.Booster:
    rows = people.head(version.training_rows)
    data = lightgbm.Dataset(rows[version.features], rows["label"], categorical_feature=UNORDERED_FEATURES)
    settings = {"objective": "binary", "num_leaves": 15, "learning_rate": 0.08, "verbose": -1}
    repeatable = {"seed": 0, "deterministic": True, "force_row_wise": True, "num_threads": 1}
    return lightgbm.train(settings | repeatable, data, num_boost_round=100)


def spread_over_day(rows: pd.DataFrame, day: int, rng: np.random.Generator) -> pd.DataFrame:
    seconds = np.sort(rng.integers(0, 24 * 3600, len(rows)))
    return rows.assign(predicted_at=FIRST_DAY + pd.Timedelta(days=day) + pd.to_timedelta(seconds, unit="s"))


def break_education(rows: pd.DataFrame) -> pd.DataFrame:
    """An upstream table renumbers its 24 levels from the top down. Every code is still a valid one."""
    return rows.assign(education=25 - rows["education"])


def explain(model: lightgbm.Booster, version: Version, dataset: str, rows: pd.DataFrame) -> pd.DataFrame:
    inputs = rows[version.features]
    contributions = np.asarray(model.predict(inputs, pred_contrib=True)).round(3) + 0.0  # no "-0.0"
    return pd.DataFrame(
        {
            "predicted_at": rows["predicted_at"],
            "model_name": "employment",
            "model_version": version.name,
            "dataset": dataset,
            "segment": rows["segment"],
            "label": rows["label"].astype("Int64"),
            "probability": np.asarray(model.predict(inputs)).round(4),
            "base_value": contributions[:, -1],
        }
        | {f"shap_{name}": contributions[:, i] for i, name in enumerate(version.features)}
        | {name: rows[name].astype("Int64") for name in version.features}
    )


def make_demo() -> pd.DataFrame:
    rng = np.random.default_rng(0)
    people = load_people(rng)
    unseen = people.iloc[max(version.training_rows for version in VERSIONS) :]
    test, live = unseen.iloc[:TEST_ROWS], unseen.iloc[TEST_ROWS:]
    total_days = sum(version.days for version in VERSIONS)

    parts = []
    release_day = 0
    for version in VERSIONS:
        model = train(version, people)
        # Each version is scored on the same test set, on the eve of its release.
        parts.append(explain(model, version, "test", spread_over_day(test, release_day - 1, rng)))
        for day in range(release_day, release_day + version.days):
            rows = spread_over_day(live.iloc[day * ROWS_PER_DAY : (day + 1) * ROWS_PER_DAY], day, rng)
            if day >= total_days - BROKEN_DAYS:
                rows = break_education(rows)
            parts.append(explain(model, version, "production", rows))
        release_day += version.days

    log = pd.concat(parts, ignore_index=True)
    labelled_until = FIRST_DAY + pd.Timedelta(days=total_days - 1, hours=PENDING_FROM_HOUR)
    log["label"] = log["label"].where(log["predicted_at"] < labelled_until)
    log.insert(0, "prediction_id", log.index + 1)
    return log


if __name__ == "__main__":
    demo = make_demo()
    demo.to_csv(SEED_FILE, index=False, lineterminator="\n")
    print(f"Wrote {len(demo):,} predictions to {SEED_FILE.name} ({SEED_FILE.stat().st_size:,} bytes)")
