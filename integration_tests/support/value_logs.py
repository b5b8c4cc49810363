"""Logs with raw values, which a `value_` column holds beside each `shap_` column."""

import numpy as np
import pandas as pd
from scipy.special import expit

WIDE = {"features": "shap_*", "values": "value_*"}
CITIES = ["Oslo", "O'Fallon", "{{ 1 / 0 }}", "=1+1", "São Paulo", "None"]


def inputs(random, rows):
    """A column of each kind that ranges must follow."""
    return pd.DataFrame(
        {
            "year": random.integers(1990, 2025, rows),
            "latitude": random.normal(42.36, 0.01, rows),
            "amount": random.lognormal(4, 2, rows),
            "refund": random.exponential(30, rows) * (random.random(rows) < 0.1),
            "age": np.where(random.random(rows) < 0.03, -999, random.normal(45, 10, rows).round()),
            "income": np.where(random.random(rows) < 0.02, np.nan, random.lognormal(10, 0.5, rows)),
            "city": np.where(
                random.random(rows) < 0.02,
                [f"hamlet {number}" for number in random.integers(0, 10**9, rows)],
                random.choice(CITIES, rows),
            ),
            "note": [f"secret {number}" for number in random.integers(0, 10**12, rows)],
        }
    )


def explain(values):
    """The contributions of an additive model."""
    return pd.DataFrame(
        {
            "year": (values.year - 2007) / 15,
            "latitude": np.tanh((values.latitude - 42.36) * 60),
            "amount": np.tanh(np.log(values.amount) - 4) * 1.2,
            "refund": (values.refund > 0) * 0.9 - 0.09,
            "age": np.where(values.age < 0, 0, (values.age - 45) / 20),
            "income": (np.log(values.income.clip(lower=1)) - 10).clip(-2, 2).fillna(0.3),
            "city": values.city.map(dict(zip(CITIES, [1, -1, 0.5, -0.5, 0.2, -0.2], strict=True))).fillna(0),
            "note": 0.0,
        }
    )


def simulated(seed, rows, served=lambda values: values, misled=lambda phi, values: phi, **columns):
    """Labels follow the true inputs. `served` breaks those that the model gets, and `misled` the model."""
    random = np.random.default_rng(seed)
    truth = inputs(random, rows)
    label = random.random(rows) < expit(explain(truth).sum(axis=1) - 0.5)
    values = served(truth)
    phi = misled(explain(values), values)
    return pd.DataFrame(
        {
            "prediction_id": [f"{seed}-{row}" for row in range(rows)],
            "label": label.astype(float),
            "probability": expit(phi.sum(axis=1) - 0.5),
            **columns,
        }
    ).join([phi.add_prefix("shap_"), values.add_prefix("value_")])


def rows_of(scored, values):
    """Which of `values` lie in each of one feature's rows of feature_value_scores."""
    named = scored.value_label[scored.value_kind == "category"]
    for row in scored.itertuples():
        if row.value_kind == "range":
            yield values.between(row.value_low, row.value_high)
        elif row.value_kind == "other":
            yield values.notna() & ~values.isin(named)
        else:
            yield values.isna() if row.value_kind == "missing" else values == row.value_label
