"""One log of many models for the dashboard's tests. Each model is awkward in its own way."""

import numpy as np
import pandas as pd
from scipy.special import expit

from support import logs

ODD_NAMES = [
    "<img src=x onerror=alert(1)>",
    "</script><b>bold</b>",
    "<!--<script>",
    "{{ 7 * 7 }} {% raw %}",
    "a.b[0] \"q\" 'r' &amp; #x=1",
    "=1+1",
    "constructor",
    "__proto__",
    "年齢 é",
]
LONG_NAMES = [f"customer_transactions_rolling_{n}_days_amount_sum_by_merchant_category" for n in range(300)]
SEGMENTS = [f"Northern sales region {n}, online customers" for n in range(40)]


def sound(model, features="abc", days=1, rows=300, strength=None, seed=0, **columns):
    """A calibrated model, with `rows` predictions a day from 1 January 2025."""
    random = np.random.default_rng(seed)
    day = np.repeat(np.arange(days), rows)
    strength = 2 / np.arange(1, len(features) + 1) if strength is None else strength
    phi = random.normal(size=(len(day), len(features))) * strength
    log = {
        "model_name": model,
        "prediction_id": [f"{model}-{number}" for number in range(len(day))],
        "predicted_at": pd.Timestamp(2025, 1, 1) + pd.to_timedelta(day, unit="D"),
        "label": (random.random(len(day)) < expit(phi.sum(axis=1))).astype(float),
        "probability": expit(phi.sum(axis=1)),
        **columns,
    }
    return pd.DataFrame(log | {f"shap_{name}": phi[:, index] for index, name in enumerate(features)})


def inverted(log, features, where=True):
    log = log.assign(**{f"shap_{name}": np.where(where, -1, 1) * log[f"shap_{name}"] for name in features})
    return log.assign(probability=expit(logs.contributions(log).sum(axis=1)))


def month():
    """`a` is broken on the 6th, repaired, and broken again on the 30th. `noise` is only noise."""
    log = sound("month", days=30)
    log["shap_noise"] = np.random.default_rng(1).normal(0, 0.3, len(log))
    return inverted(log, "a", log.predicted_at.dt.day.isin([6, 30]))


def late_labels():
    """The last five days have three labels each, all on false positives."""
    log = sound("late", days=12)
    is_false_alarm = (log.probability > 0.5) & (log.label == 0)
    is_kept = is_false_alarm & (is_false_alarm.groupby(log.predicted_at).cumsum() <= 3)
    return log.assign(label=log.label.where((log.predicted_at.dt.day <= 7) | is_kept))


def regions():
    """`a` is inverted in one of 40 segments, and `b` in all."""
    log = sound("regions", rows=8000, strength=[2, 1, 1], segment=SEGMENTS * 200)
    return inverted(inverted(log, "a", log.segment == SEGMENTS[27]), "b")


def versions():
    """25 of 30 features get worse in v11."""
    names = [f"f{number:02}" for number in range(30)]
    v9, v10, v11 = (
        sound("versions", names, rows=1500, strength=0.6, seed=seed, model_version=f"v{seed}")
        for seed in (9, 10, 11)
    )
    return [v9, v10, inverted(v11, names[:25])]


def awkward_models():
    half = sound("half", segment=["north", "south"] * 150)
    odd = sound("<b>odd</b>", ODD_NAMES, days=6, segment=["north", "<i>south</i>"] * 900)
    odd = inverted(odd, ODD_NAMES[:1], odd.predicted_at.dt.day == 6)
    odd.loc[0, "probability"] = 7
    unlabelled = sound("unlabelled", days=6).assign(label=np.nan)
    unlabelled.loc[unlabelled.predicted_at.dt.day == 6, "shap_b"] = 0
    no_margin = sound("no margin", days=2)
    return [
        month(),
        late_labels(),
        regions(),
        *versions(),
        sound("wide", LONG_NAMES, days=3, rows=60),
        half.assign(label=half.label.where(half.segment == "north")),
        sound("one class").query("label == 1"),
        odd,
        inverted(unlabelled, []),
        no_margin.assign(prediction=(no_margin.probability > 0.5).astype(float), probability=np.nan),
    ]


def bare_regressor():
    """No ids, timestamps, segments or names. The model has `age` the wrong way round over 60."""
    random = np.random.default_rng(0)
    age, income = random.integers(20, 80, 3000), random.normal(size=3000)
    log = pd.DataFrame({"age": age, "shap_age": np.where(age > 60, -100, 300) * (age - 50.0)})
    log = log.assign(shap_income=2000 * income, base_value=50_000.0)
    label = 50_000 + 300 * (age - 50) + 2000 * income + random.normal(0, 1000, 3000)
    return log.assign(label=label, prediction=50_000 + log.shap_age + log.shap_income)


def write(path):
    pd.concat(map(logs.with_text_maps, awkward_models())).to_parquet(path, index=False)
    return path
