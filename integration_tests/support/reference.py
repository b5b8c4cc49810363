"""The documented definitions in NumPy, one prediction at a time. It shares nothing with the SQL."""

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit, logit
from scipy.stats import norm

from support.logs import contributions

KEYS = ["model_name", "model_version", "dataset"]


def scores(log, by=(), **settings):
    """feature_scores, or with `by` its history or segments, in the order that Warehouse.table() gives."""
    log = log.assign(**{key: "default" for key in [*KEYS, "segment"] if key not in log})
    if "period_start" in by:
        log = log.assign(period_start=log.predicted_at.dt.floor("D"))
    keys = [*KEYS, *by]
    tables = [
        group_scores(group, **settings).assign(**dict(zip(keys, values, strict=True)))
        for values, group in log.groupby(keys)
    ]
    return pd.concat(tables).sort_values([*keys, "feature"], ignore_index=True)


def group_scores(log, **settings):
    features = contributions(log).dropna(axis=1, how="all").columns
    labelled = log[log.label.notna()]
    table = pd.DataFrame([feature_row(labelled, feature, **settings) for feature in features])

    worst_first = table.assign(order=table.score.round(10)).sort_values(["order", "feature"])
    table["score_rank"] = pd.Series(np.arange(len(table)) + 1, index=worst_first.index)
    is_clear = table.benefit.abs() > norm.isf(0.025 / len(table)) * table.benefit_stderr
    is_clear &= min((labelled.label == 0).sum(), (labelled.label == 1).sum()) >= 10
    table["verdict"] = np.select(
        [
            table.importance < 0.01 * table.importance.mean(),
            ~is_clear | (table.non_zero < 30),
            table.benefit < 0,
        ],
        ["idle", "inconclusive", "harmful"],
        "helpful",
    )
    return table.drop(columns="non_zero")


def feature_row(log, feature, cutoff=0.1, weights=None, threshold=0.5, units="log_odds", has_margin=True):
    phi = np.nan_to_num(log[f"shap_{feature}"].to_numpy(), posinf=0, neginf=0)
    weight = log["weight"].to_numpy() if "weight" in log else np.ones(len(log))
    positive = log.label.to_numpy() == 1
    probability = log.probability.to_numpy()
    predicted = log["prediction"].to_numpy() == 1 if "prediction" in log else probability >= threshold
    helps = np.where(positive, phi, -phi)
    hit = (np.abs(phi) >= cutoff) & np.isfinite(log[f"shap_{feature}"].to_numpy())
    outcomes = {
        "tp": positive & predicted,
        "fp": ~positive & predicted,
        "tn": ~positive & ~predicted,
        "fn": positive & ~predicted,
    }

    row = {
        "feature": feature,
        "predictions": weight.sum(),
        "hits": weight[hit].sum(),
        "non_zero": (phi != 0).sum(),
    }
    score_weight = weight.astype(float)
    for name, rows in outcomes.items():
        row[f"{name}_hits"] = weight[rows & hit].sum()
        row[f"{name}_help"] = (weight * helps)[rows & hit].sum()
        row[f"{name}_score"] = mean_and_stderr(helps, weight, rows & hit)[0]
        score_weight[rows] *= (weights or {}).get(name.upper(), 1)
    row["score"], row["score_stderr"] = mean_and_stderr(helps, score_weight, hit)
    wrong_hits = row["fp_hits"] + row["fn_hits"]
    row["true_false_ratio"] = (row["tp_hits"] + row["tn_hits"]) / wrong_hits if wrong_hits else np.nan
    row["importance"] = np.average(np.abs(phi), weights=weight)
    row["harm_share"] = -(weight * helps)[helps < 0].sum() / (weight @ np.abs(phi)) if phi.any() else np.nan
    row["min_contrib"] = helps[hit].min() if hit.any() else np.nan
    row["max_contrib"] = helps[hit].max() if hit.any() else np.nan
    row["contrib_std"] = np.nan
    if row["hits"] > 1:
        spread = weight[hit] @ (helps[hit] - np.average(helps[hit], weights=weight[hit])) ** 2
        row["contrib_std"] = np.sqrt(spread / (row["hits"] - 1))

    (on_positives, error_1), (on_negatives, error_2) = (
        mean_and_stderr(helps, weight, c) for c in (positive, ~positive)
    )
    row["balanced_score"] = (on_positives + on_negatives) / 2
    row["balanced_score_stderr"] = np.hypot(error_1, error_2) / 2

    without = probability - phi if units == "probability" else expit(logit(clip(probability)) - phi)
    gain = log_loss(positive, without) - log_loss(positive, probability)
    row["loss_reduction"], row["loss_reduction_stderr"] = mean_and_stderr(
        gain, weight, np.ones(len(log), bool)
    )
    flips = ((probability >= threshold) == predicted) & ((without >= threshold) != predicted)
    for column, outcome in {
        "fp_caused": "fp",
        "fn_caused": "fn",
        "fp_prevented": "tn",
        "fn_prevented": "tp",
    }.items():
        row[column] = weight[flips & outcomes[outcome]].sum() if has_margin else np.nan
    costs = {"FP": 1, "FN": 1} | (weights or {})
    row["net_errors_prevented"] = sum(
        costs[error.upper()] * (row[f"{error}_prevented"] - row[f"{error}_caused"]) for error in ("fp", "fn")
    )
    if not has_margin:
        row["loss_reduction"] = row["loss_reduction_stderr"] = np.nan
        row["benefit"], row["benefit_stderr"] = row["balanced_score"], row["balanced_score_stderr"]
    elif positive.all() or not positive.any():
        row["benefit"], row["benefit_stderr"] = row["loss_reduction"], row["loss_reduction_stderr"]
    else:
        row["benefit"], row["benefit_stderr"] = class_mix(
            gain, weight, positive, benefit_share(log, phi, units)
        )
    return row


def benefit_share(log, phi, units="log_odds"):
    """The share of positives at which the mean probability equals it, unless the feature is to blame."""
    weight = log["weight"].to_numpy() if "weight" in log else np.ones(len(log))
    positive, probability = log.label.to_numpy() == 1, log.probability.to_numpy()
    seen = np.average(positive, weights=weight)
    fitting = brentq(
        lambda share: class_mix(probability, weight, positive, share)[0] - share, 0, 1, xtol=1e-14
    )
    error = fitting - seen if units == "probability" else logit(clip(fitting)) - logit(seen)
    offsets = np.array([class_mix(phi, weight, positive, share)[0] for share in (seen, fitting)])
    is_constant = abs(offsets[0]) > np.sqrt(np.cov(phi, aweights=weight, ddof=0))
    return seen if is_constant or (offsets / error > 0.5).all() else fitting


def class_mix(values, weight, positive, share):
    (mean_1, error_1), (mean_0, error_0) = (mean_and_stderr(values, weight, c) for c in (positive, ~positive))
    return share * mean_1 + (1 - share) * mean_0, np.hypot(share * error_1, (1 - share) * error_0)


def unstable(log):
    table = scores(log)
    lowest = helps_of(log).fillna({"help": 0}).groupby([*KEYS, "feature"]).help.min().rename("lowest_help")
    table = table.join(lowest, on=[*KEYS, "feature"]).query("max_contrib > 0.2 and lowest_help < 0.02").copy()
    table["kind"] = np.where(table.min_contrib < 0.02, "sometimes_harmful", "sometimes_idle")
    table["std_rank"] = table.groupby(KEYS).contrib_std.rank(
        ascending=False, method="first", na_option="bottom"
    )
    return table[
        [*KEYS, "feature", "contrib_std", "min_contrib", "max_contrib", "harm_share", "kind", "std_rank"]
    ]


def helps_of(log):
    """One row per labelled prediction and feature."""
    log = log.assign(**{key: "default" for key in KEYS if key not in log})[log.label.notna()]
    helps = contributions(log).mul(2 * log.label - 1, axis=0)
    return helps.join(log[[*KEYS, "prediction_id"]]).melt([*KEYS, "prediction_id"], None, "feature", "help")


def mean_and_stderr(values, weight, rows):
    if not rows.any():
        return np.nan, np.nan
    values, weight = values[rows], weight[rows]
    mean = np.average(values, weights=weight)
    return mean, np.sqrt(np.sum(weight**2 * (values - mean) ** 2)) / weight.sum() if len(
        values
    ) > 1 else np.nan


def clip(probability):
    return np.clip(probability, 1e-6, 1 - 1e-6)


def log_loss(positive, probability):
    return -np.log(clip(np.where(positive, probability, 1 - probability)))
