"""The alerts' statistics and shifts as docs/alerts.md defines them, from raw rows, with plain loops.

It covers logs whose features never turn harmful, and whose periods have all of their labels or too few.
"""

import numpy as np
import pandas as pd

MIN_SHIFT = 0.15
TOLERANCES = {"mean": 0.33, "size": 0.33, "deviation": 1.33, "correlation": 0.2, "balanced_score": 0.27}
RATIOS = ("deviation", "correlation")
SWAYED = ("mean", "size", "correlation")


def margin_of(rows):
    return np.log(rows["probability"] / (1 - rows["probability"]))


def loss_reduction(rows, column):
    sign, margin = 2 * rows["label"].astype(float) - 1, margin_of(rows)
    return np.mean(np.logaddexp(0, -sign * (margin - rows[column])) - np.logaddexp(0, -sign * margin))


def _balanced_score(values, labels, weights):
    """With its sampling variance."""
    score = variance = 0
    for label, sign in ((1, 1), (0, -1)):
        x, w = values[labels == label], weights[labels == label]
        mean = np.average(x, weights=w)
        score += sign * mean / 2
        variance += np.sum((w * (x - mean)) ** 2) / w.sum() ** 2 / 4
    return score, variance


def _period(rows, columns):
    weights, labels = rows["weight"].to_numpy(), rows["label"].to_numpy(float, na_value=np.nan)
    count = weights.sum() ** 2 / np.sum(weights**2)
    contributions = rows[columns].fillna(0)
    padding = np.average(contributions.abs(), axis=0, weights=weights).mean() / 50
    for column in columns:
        values = contributions[column].to_numpy()
        rest = margin_of(rows).to_numpy() - values
        (variance, covariance), (_, rest_variance) = np.cov(values, rest, aweights=weights, ddof=0)
        padded = np.sqrt(variance) + padding
        context = {
            "feature": column.removeprefix("shap_"),
            "size": np.average(abs(values), weights=weights),
            "deviation": np.sqrt(variance),
            "rest_mean": np.average(rest, weights=weights),
            "rest_deviation": np.sqrt(rest_variance),
        }
        measured = {
            "mean": (np.average(values, weights=weights), variance / count),
            "size": (context["size"], np.cov(abs(values), aweights=weights, ddof=0) / count),
            "deviation": (np.log(padded), variance / padded**2 / count),
            "correlation": (covariance / padded / np.sqrt(rest_variance), variance / padded**2 / count),
            "balanced_score": (np.nan, np.nan)
            if np.isnan(labels).any()
            else _balanced_score(values, labels, weights),
        }
        for statistic, (value, sampling_variance) in measured.items():
            yield context | {"statistic": statistic, "value": value, "sampling_variance": sampling_variance}


def statistics(log):
    columns = list(log.filter(like="shap_").dropna(axis=1, how="all"))
    rows = [
        row | {"period_number": number}
        for number, (_, period) in enumerate(log.groupby("predicted_at"), start=1)
        for row in _period(period, columns)
    ]
    return pd.DataFrame(rows).set_index(["period_number", "feature", "statistic"])


def input_statistics(values, labels, earlier):
    """Of one feature's numbers in one period. `earlier` are those of two periods ago and before."""
    width = earlier.max() - earlier.min()
    beyond = values[(values < earlier.min() - width) | (values > earlier.max() + width)].value_counts()
    return {
        "missing_share": values.isna().mean(),
        "stuck_share": values.value_counts().max() / len(values),
        "new_value_share": max(beyond[beyond.between(10, 0.9 * len(values), "left")], default=0)
        / len(values),
        "value_size": np.log(values[values != 0].abs()).mean(),
        "value_mean": values.mean(),
        "label_correlation": values.corr(labels),
    }


def _judge(table, number, feature, statistic, length):
    """The value, the usual one, a swing, the baseline's deviation, and the distance moved."""
    peers = table[
        (table["statistic"] == statistic) & table["period_number"].between(number - length, number - 1)
    ]
    before = peers[peers["feature"] == feature]
    usual = before.mean(numeric_only=True)
    now = table.query("period_number == @number and feature == @feature and statistic == @statistic").iloc[0]
    scale = max(usual["size"], peers["size"].mean() / 5)
    sway = (
        min(abs(now["rest_mean"] - usual["rest_mean"]) / usual["rest_deviation"], 0.5)
        / 2
        * (statistic in SWAYED)
    )
    is_ratio = statistic in RATIOS
    swing = max(
        before["value"].std(),
        np.sqrt(max(now["sampling_variance"], usual["sampling_variance"]) * (1 + 1 / len(before))),
        MIN_SHIFT * TOLERANCES[statistic] * (scale / usual["size"] if is_ratio else scale),
        sway if is_ratio else sway * usual["deviation"],
    )
    distance = abs(now["value"] - usual["value"]) * (usual["deviation"] if is_ratio else 1)
    return now["value"], usual["value"], swing, before["value"].std(), distance


def shifts(log, length):
    """From the fourth period on: whether each feature shifted, and in which statistic most clearly."""
    table = statistics(log).dropna().reset_index()
    keys = table.loc[table["period_number"] > 3, ["period_number", "feature", "statistic"]]
    judged = {key: _judge(table, *key, length) for key in keys.itertuples(index=False, name=None)}
    rows = []
    for (number, feature, statistic), (value, usual, swing, deviation, distance) in judged.items():
        z = (value - usual) / swing
        strength = abs(value - usual) / max(4 * swing, 6 * deviation)
        if number > 5:
            run = [judged[number - back, feature, statistic] for back in (2, 1, 0)]
            zs = np.array([(period[0] - run[0][1]) / run[0][2] for period in run])
            limit = 3 if statistic == "deviation" else 2.5
            strength = max(strength, zs.min() / limit, -zs.max() / limit)
        if statistic == "balanced_score" and z > 0:
            strength = 0
        rows.append((number, feature, strength > 1, strength * distance, statistic, abs(z)))
    columns = ["period_number", "feature", "has_shifted", "suspicion", "statistic", "z_score"]
    clearest = pd.DataFrame(rows, columns=columns).sort_values(columns[:4]).groupby(columns[:2]).tail(1)
    return clearest.drop(columns="suspicion").reset_index(drop=True)
