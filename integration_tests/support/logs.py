"""Logs for tests. In memory a log is one data frame, with a `shap_` column per feature and NaN for absent."""

import functools
import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.special import expit

AWKWARD_NAMES = [
    "it's",
    'say "hi"',
    "a, b",
    "city=NY",
    "age_(18, 25]",
    "größe 😀",
    "back\\slash\\",
    "{{ 1 / 0 }} {% raw %}",
    "100%; -- /* x",
    "Age",
    "age",
]


def contributions(log):
    return log.filter(regex="^shap_").rename(columns=lambda name: name.removeprefix("shap_"))


def scalars(log):
    return log.drop(columns=log.filter(regex="^shap_").columns)


def simulated(seed, rows=400, features=("a", "b", "c", "d"), base=-0.5, **columns):
    """A calibrated model whose features weaken from first to last."""
    random = np.random.default_rng(seed)
    phi = random.normal(size=(rows, len(features))) * 1.2 / np.arange(1, len(features) + 1)
    probability = expit(base + phi.sum(axis=1))
    return pd.DataFrame(
        {
            "prediction_id": [f"{seed}-{row}" for row in range(rows)],
            "label": (random.random(rows) < probability).astype(float),
            "probability": probability,
            "base_value": base,
            **columns,
            **{f"shap_{name}": phi[:, index] for index, name in enumerate(features)},
        }
    )


@functools.cache
def lightgbm_log():
    """Two real models on scikit-learn's digits (3 and 8 against the rest), with awkward feature names."""
    import lightgbm
    from sklearn.datasets import load_digits

    pixels, digit = load_digits(return_X_y=True)
    data = pixels[:, [18, 19, 20, 26, 27, 28, 34, 35, 42, 43, 0]]
    label = np.isin(digit, [3, 8]).astype(int)
    random = np.random.default_rng(0)
    logs = []
    for version, rounds in [("v9", 15), ("v10", 40)]:
        settings = {"objective": "binary", "verbose": -1, "num_threads": 1, "learning_rate": 0.2}
        model = lightgbm.train(settings, lightgbm.Dataset(data[:500], label[:500]), rounds)
        served = data[500:].copy()
        day = np.arange(len(served)) * 4 // len(served)
        served[day == 3, 3] = 16 - served[day == 3, 3]
        phi = model.predict(served, pred_contrib=True)
        logs.append(
            pd.DataFrame(
                {
                    "prediction_id": np.arange(len(served)).astype(str),
                    "predicted_at": pd.Timestamp("2026-03-01 06:00") + pd.to_timedelta(day, unit="D"),
                    "model_name": "digits",
                    "model_version": version,
                    "dataset": np.where(random.random(len(served)) < 0.15, "test", "production"),
                    "segment": random.choice(["north", "south's"], len(served)),
                    "label": np.where(random.random(len(served)) < 0.005, np.nan, label[500:]),
                    "probability": model.predict(served),
                    "base_value": phi[:, -1],
                    **{f"shap_{name}": phi[:, index] for index, name in enumerate(AWKWARD_NAMES)},
                }
            )
        )
    return pd.concat(logs, ignore_index=True)


def as_dicts(log):
    return [{k: v for k, v in row.items() if v == v} for row in contributions(log).to_dict("records")]


def as_map_table(log):
    maps = pa.array([list(row.items()) for row in as_dicts(log)], pa.map_(pa.string(), pa.float64()))
    return pa.Table.from_pandas(scalars(log), preserve_index=False).append_column("contribution_map", maps)


def write_maps(log, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(as_map_table(log), path)
    return path


def write_columns(path, columns):
    """As Parquet's own types, as JSON, or as Python's text in a CSV."""
    if path.suffix == ".parquet":
        pq.write_table(pa.table(columns), path)
    elif path.suffix == ".jsonl":
        pd.DataFrame(columns).to_json(path, orient="records", lines=True)
    else:
        pd.DataFrame(columns).to_csv(path, index=False)
    return path


def with_text_maps(log, spell=json.dumps):
    return scalars(log).assign(contribution_map=[spell(row) for row in as_dicts(log)])


def as_long(log):
    rows = log.melt(id_vars=list(scalars(log)), var_name="feature", value_name="contribution")
    return rows.dropna(subset="contribution").assign(feature=lambda t: t.feature.str.removeprefix("shap_"))


def signed(log, sign):
    """The same log with its contributions and base value pointing another way."""
    direction = {
        "positive_class": 1,
        "negative_class": -1,
        "predicted_class": np.where(log.probability >= 0.5, 1, -1),
        "true_label": np.where(log.label == 1, 1, -1),
    }[sign]
    return log.assign(**{name: log[name] * direction for name in log.filter(regex="^(shap_|base_value)")})


def in_probability_units(log):
    phi, base = log.filter(regex="^shap_"), expit(log.base_value)
    return log.assign(base_value=base, **phi.mul((log.probability - base) / phi.sum(axis=1), axis=0))


def top_k(log, k):
    phi = log.filter(regex="^shap_")
    return log.assign(**phi.where(phi.abs().rank(axis=1, ascending=False, method="first") <= k))


def with_type(log):
    """Only the outcome in place of label and probability."""
    predicted = log.probability >= 0.5
    outcome = np.where(predicted == log.label, "T", "F").astype(object) + np.where(predicted, "P", "N")
    return log.assign(type=outcome).drop(columns=["label", "probability"])
