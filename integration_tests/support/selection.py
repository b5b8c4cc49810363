"""feature_selection by its documented definition: a real least-squares fit on the rows of one log."""

import numpy as np
from scipy.special import expit, logit

from support import reference
from support.logs import contributions

RECOMMENDATIONS = {"harmful": "drop", "no_signal": "drop", "idle": "drop", "too_few_labels": "undecided"}


def selection(log, weights=None, has_margin=True):
    table = reference.group_scores(log, weights=weights, has_margin=has_margin).set_index("feature")
    log = log[log.label.notna()]
    outcome_weights = {"TP": 1, "FP": 1, "TN": 1, "FN": 1} | (weights or {})
    costs = {
        1: outcome_weights["TP"] + outcome_weights["FN"],
        0: outcome_weights["TN"] + outcome_weights["FP"],
    }
    phi, label = contributions(log)[table.index].fillna(0), log.label.to_numpy()
    row_weight = log["weight"].to_numpy() if "weight" in log else np.ones(len(log))
    weight = row_weight * log.label.map(costs).to_numpy()
    margin = logit(reference.clip(log.probability.to_numpy())) if has_margin else phi.sum(axis=1).to_numpy()
    centred_label = label - np.average(label, weights=weight)
    loss = reference.log_loss(label == 1, expit(margin))

    for feature, own in phi.items():
        own = own.to_numpy()
        table.loc[feature, ["signal", "expected_signal", "signal_alone"]] = signals(
            label, own, margin, weight
        )
        table.loc[feature, "separation"] = weight @ (centred_label * own)
        share = reference.benefit_share(log, own) if has_margin else 0.5
        share = costs[1] * share / (costs[1] * share + costs[0] * (1 - share))
        gain = (
            reference.log_loss(label == 1, expit(margin - own)) - loss
            if has_margin
            else own * (2 * label - 1)
        )
        table.loc[feature, ["weighted_benefit", "weighted_benefit_stderr"]] = reference.class_mix(
            gain, row_weight, label == 1, share
        )
        table.loc[feature, "loss"] = (
            reference.class_mix(loss, row_weight, label == 1, share)[0] if has_margin else np.inf
        )

    table["signal_stderr"] = np.sqrt(
        np.sum((weight * centred_label) ** 2) / (weight @ centred_label**2) / weight.sum()
    )
    table["separation_share"] = table.separation / table.separation.clip(lower=0).sum()
    table = table.reset_index().assign(order=lambda t: t.weighted_benefit.round(10))
    table = table.sort_values(["order", "feature"])
    table["reason"] = [
        reason(row) if log.label.value_counts().min() >= 30 else "too_few_labels"
        for row in table.itertuples()
    ]
    can_go = table.reason.isin(["harmful", "no_signal"])
    separates = table.separation_share[can_go & (table.separation_share > 0)].cumsum()
    table.loc[separates.index[separates > 0.15], "reason"] = "needed_together"
    copies = table[can_go & (table.signal_alone >= 1.5 * table.signal_stderr)]
    copies = copies.assign(order=copies.expected_signal.round(10)).sort_values(["order", "feature"])
    table["signal_with_copies"] = copies.signal + copies.expected_signal.cumsum().shift(fill_value=0)
    table.loc[table.signal_with_copies >= 2.5 * table.signal_stderr, "reason"] = "shares_signal"
    table["recommendation"] = table.reason.map(RECOMMENDATIONS).fillna("keep")
    stage = table.recommendation.map({"drop": 1, "undecided": 2, "keep": 3}).mask(
        table.reason == "harmful", 0
    )
    table["selection_rank"] = stage.rank(method="first")
    columns = ["recommendation", "reason", "selection_rank", "verdict", "signal", "signal_stderr"]
    columns += ["signal_alone", "signal_with_copies", "separation_share"]
    columns += ["weighted_benefit", "weighted_benefit_stderr", "net_errors_prevented"]
    return table[["feature", *columns]].sort_values("feature", ignore_index=True)


def signals(label, own, margin, weight):
    """Beside the rest of the margin, at the whole margin's slope, and alone."""
    if np.ptp(own) == 0:
        return 0, 0, 0
    design, root = np.column_stack([own, margin - own, np.ones(len(own))]), np.sqrt(weight)
    coefficients = np.linalg.lstsq(design * root[:, None], label * root)[0]
    residual = label - design @ coefficients
    covariance = np.cov(own, label, aweights=weight, ddof=0)
    size = np.sqrt(covariance[0, 0] / np.average(residual**2, weights=weight))
    slope = max(np.polyfit(margin, label, 1, w=root)[0], 0)
    return coefficients[0] * size, slope * size, covariance[0, 1] / np.sqrt(covariance.diagonal().prod())


def reason(row):
    if row.verdict == "idle":
        return "idle"
    if row.signal >= 2.5 * row.signal_stderr:
        return "has_signal"
    if row.weighted_benefit + row.weighted_benefit_stderr >= 0.01 * row.loss:
        return "lowers_loss" if row.verdict == "helpful" else "too_few_labels"
    return "harmful" if row.verdict == "harmful" else "no_signal"
